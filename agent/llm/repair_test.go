package llm

import (
	"encoding/json"
	"testing"
)

func TestRepairCall(t *testing.T) {
	known := func(name string) bool { return name == "search_kb" }
	for text, want := range map[string]string{
		`<tool_call>[{"name": "search_kb", "arguments": {"query": "a {b}"}}]</tool_call>`: "a {b}",
		`{"function": {"name": "search_kb", "arguments": "{\"query\": \"fees\"}"}}`:       "fees",
		`{"tool": "search_kb", "args": {"query": "fees"}}`:                                "fees",
		`<|tool_call>call:search_kb{query:<|"|>late, fees<|"|>}<tool_call|>`:              "late, fees",
		`call:search_kb{query: late fees}`:                                                "late fees",
		"```tool_code\nprint(search_kb(query='fees'))\n```":                               "fees",
		`search_kb(query="the \"late\" fee")`:                                             `the "late" fee`,
	} {
		call, ok := RepairCall(text, known)
		var args struct{ Query string }
		if !ok || json.Unmarshal(call.Arguments, &args) != nil || args.Query != want || CallStart(text) != 0 {
			t.Errorf("%s: %v %s, starting at %d", text, ok, call.Arguments, CallStart(text))
		}
	}
	for _, prose := range []string{`I used search_kb for that.`, `Send {"name": "Ada"} to the API.`, `Call other_tool(x=1).`, `{`} {
		if call, ok := RepairCall(prose, known); ok {
			t.Errorf("%s: taken for %+v", prose, call)
		}
	}
}

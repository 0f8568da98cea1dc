package llm

import (
	"encoding/json"
	"regexp"
	"strconv"
	"strings"
)

var (
	callOpening  = regexp.MustCompile("<\\|?tool_call|<start_function_call|```(?:json|tool_\\w+)|\\[?\\s*\\{\\s*\"|\\bcall:|\\b[a-z]+(?:_[a-z]+)+\\s*[({]")
	functionForm = regexp.MustCompile(`(?s)\b([a-z]+(?:_[a-z]+)+)\s*(?:\((.*?)\)(?:[\s)]|` + "`" + `|<|$)|\{(.*?)\})`)
	argumentForm = regexp.MustCompile(`(?s)"?(\w+)"?\s*[:=]\s*(?:"((?:[^"\\]|\\.)*)"|'([^']*)'|([^,}]+))`)
)

// CallStart returns where text begins to look like a tool call, or -1. A stream
// is held back from there until RepairCall has had its say.
func CallStart(text string) int {
	if at := callOpening.FindStringIndex(text); at != nil {
		return at[0]
	}
	return -1
}

// RepairCall finds a call to a known tool that the model wrote as text: as JSON
// in any wrapping, as name(key="value"), or in Gemma's own call:name{key:value}.
func RepairCall(text string, known func(name string) bool) (ToolCall, bool) {
	for i := range len(text) {
		if text[i] != '{' {
			continue
		}
		if call, ok := jsonCall(text[i:]); ok && known(call.Name) {
			return call, true
		}
	}
	text = strings.NewReplacer(`<|"|>`, `"`, "<escape>", `"`).Replace(text)
	for _, m := range functionForm.FindAllStringSubmatch(text, -1) {
		if known(m[1]) {
			return ToolCall{Name: m[1], Arguments: looseArguments(m[2] + m[3])}, true
		}
	}
	return ToolCall{}, false
}

func jsonCall(text string) (ToolCall, bool) {
	var v struct {
		Name, Tool                  string
		Arguments, Parameters, Args json.RawMessage
	}
	if json.NewDecoder(strings.NewReader(text)).Decode(&v) != nil {
		return ToolCall{}, false
	}
	call := ToolCall{Name: v.Tool, Arguments: json.RawMessage("{}")}
	if call.Name == "" {
		call.Name = v.Name
	}
	for _, args := range []json.RawMessage{v.Args, v.Parameters, v.Arguments} {
		var quoted string
		if json.Unmarshal(args, &quoted) == nil {
			args = json.RawMessage(quoted)
		}
		if json.Valid(args) && args[0] == '{' {
			call.Arguments = args
		}
	}
	return call, call.Name != ""
}

func looseArguments(text string) json.RawMessage {
	args := map[string]string{}
	for _, m := range argumentForm.FindAllStringSubmatch(text, -1) {
		value := m[2]
		if plain, err := strconv.Unquote(`"` + value + `"`); err == nil {
			value = plain
		}
		args[m[1]] = value + m[3] + strings.TrimSpace(m[4])
	}
	raw, _ := json.Marshal(args) // a map of strings always encodes
	return raw
}

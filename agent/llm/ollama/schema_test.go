package ollama

import (
	"encoding/json"
	"testing"

	"lotse/agent/llm"
)

func TestASchemaReachesTheModelWhole(t *testing.T) {
	tools := []llm.Tool{{Name: "add_item", Schema: json.RawMessage(`{"type":"object","required":["description"],
		"$defs":{"tag":{"type":"object","properties":{"type":{"const":"<turn|>"}}}},
		"properties":{"description":{"type":"string","description":"What it is.","maxLength":80},
			"size":{"type":"integer","enum":[1,2]},"tags":{"type":"array","items":{"$ref":"#/$defs/tag"}}}}`)}}
	wire, err := wireTools(tools)
	if err != nil {
		t.Fatal(err)
	}
	const want = `{"type":"object","required":["description_"],"properties":{` +
		`"description_":{"type":"string","description":"What it is. (maxLength 80)"},` +
		`"size":{"type":"integer","description":"(enum [1,2])","enum":[1,2]},` +
		`"tags":{"type":"array","items":{"type":"object","properties":{"type_":{"type":"string","enum":["\u003c turn|\u003e"]}}}}}}`
	if got, _ := json.Marshal(wire[0].Function.Parameters); string(got) != want {
		t.Errorf("declared\n%s\nwant\n%s", got, want)
	}

	const shown, own = `{"description_":"Desk","size":12345678901234567890,"tags":[{"type_":"a"}]}`, `{"description":"Desk","size":12345678901234567890,"tags":[{"type":"a"}]}`
	if got := aliased(tools, llm.ToolCall{Name: "add_item", Arguments: json.RawMessage(shown)}, true); string(got) != own {
		t.Errorf("the tool gets %s", got)
	}
	if got := aliased(tools, llm.ToolCall{Name: "add_item", Arguments: json.RawMessage(own)}, false); string(got) != shown {
		t.Errorf("the model is reminded of %s", got)
	}
}

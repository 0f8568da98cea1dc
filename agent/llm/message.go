package llm

import "encoding/json"

// Role is who speaks.
type Role string

// The roles.
const (
	RoleSystem    Role = "system"
	RoleUser      Role = "user"
	RoleAssistant Role = "assistant"
	RoleTool      Role = "tool"
)

// Message is one entry of a prompt. All its text counts as untrusted: a
// provider breaks up the model's control tokens in it.
type Message struct {
	Role     Role
	Content  string
	Thinking string
	// Calls are an assistant's. Their results follow it directly, in order.
	Calls []ToolCall
	// CallID and ToolName tie a RoleTool message to its call.
	CallID   string
	ToolName string
}

// ToolCall is a model's request to run a tool.
type ToolCall struct {
	ID   string
	Name string
	// Arguments is a JSON object that nobody has validated yet.
	Arguments json.RawMessage
	// Replay is what the provider must be sent again with the first call of a reply,
	// such as signed thinking. Nobody else reads or changes it.
	Replay json.RawMessage
}

// Tool declares a function to the model.
type Tool struct {
	Name        string
	Description string
	Params      []Param
	// Schema, when set, is the JSON Schema of the arguments, and stands in place of Params.
	Schema json.RawMessage
}

// Param is a parameter of a Tool.
type Param struct {
	Name string
	// Type is a JSON Schema type: string or integer.
	Type        string
	Description string
	Required    bool
	// Lines marks a string with one item a line, which a model may also send as a list or an object.
	Lines bool
}

// Parameters is the JSON Schema of the tool's arguments.
func (t Tool) Parameters() json.RawMessage {
	if len(t.Schema) > 0 {
		return t.Schema
	}
	properties, required := object{}, []string{}
	for _, p := range t.Params {
		properties = append(properties, member{p.Name, encode(map[string]string{"type": p.Type, "description": p.Description})})
		if p.Required {
			required = append(required, p.Name)
		}
	}
	return object{{"type", encode("object")}, {"properties", properties.json()}, {"required", encode(required)}}.json()
}

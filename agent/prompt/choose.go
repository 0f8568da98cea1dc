package prompt

import (
	"encoding/json"

	"lotse/agent/llm"
)

// The parts of the template that put a Choice.
const (
	ChoosePlan      = "choose_plan"
	ChooseValues    = "choose_values"
	ChooseFields    = "choose_fields"
	ChooseClick     = "choose_click"
	ChooseTool      = "choose_tool"
	ChooseArguments = "choose_arguments"
)

// choiceTokens bounds the reply to a Choice that drafts no text.
const choiceTokens = 256

// Choice is a narrow question on a task: one of Options, or a value for each of
// Fields, which is one of Options if there are any.
type Choice struct {
	Part    string
	Request string
	// Own are the user's notes that match the request.
	Own []string
	// Done are the steps so far.
	Done    []string
	Options []Target
	// None allows the reply that no option fits.
	None   bool
	Fields []string
	// Tool is the one whose parameters the Fields are.
	Tool string
	// Draft lets the model write text of its own.
	Draft bool
}

// Chosen is the reply to a Choice.
type Chosen struct {
	Pick   string            `json:"pick"`
	Values map[string]string `json:"values"`
}

// Choose is the request for a Choice. It begins with the Prefix.
func (p *Prompt) Choose(c Choice) llm.Request {
	req := p.Prefix()
	req.Messages = append(req.Messages, p.says(render("got_context", p)), user(render(c.Part, c)))
	req.Schema, req.MaxTokens = json.RawMessage(c.schema()), choiceTokens
	if c.Draft {
		req.MaxTokens = AnswerTokens
	}
	return req
}

func (c Choice) schema() string {
	var names []string
	for _, o := range c.Options {
		names = append(names, o.Label)
	}
	if c.None {
		names = append(names, "none")
	}
	shape := `{"type":"string"}`
	if len(names) > 0 {
		shape = `{"enum":` + encode(names) + `}`
	}
	if len(c.Fields) == 0 {
		return object([]string{`"pick":` + shape}, []string{"pick"})
	}
	properties := make([]string, len(c.Fields))
	for i, field := range c.Fields {
		properties[i] = encode(field) + ":" + shape
	}
	return object([]string{`"values":` + object(properties, c.Fields)}, []string{"values"})
}

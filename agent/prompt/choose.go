package prompt

import (
	"encoding/json"

	"lotse/agent/llm"
)

// The parts of the template that put a Choice.
const (
	ChoosePlan   = "choose_plan"
	ChooseValues = "choose_values"
	ChooseClick  = "choose_click"
)

// choiceTokens bounds the reply to a Choice that drafts no text.
const choiceTokens = 256

// Choice is a narrow question on a task: one of Options, or a value for each of Fields.
type Choice struct {
	Part    string
	Request string
	// Task is the name of the plan that the values are for, and Own the user's notes on it.
	Task string
	Own  []string
	// Done are the steps so far.
	Done    []string
	Options []Target
	// None allows the reply that no option fits.
	None   bool
	Fields []string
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
	if len(c.Fields) > 0 {
		properties := make([]string, len(c.Fields))
		for i, field := range c.Fields {
			properties[i] = encode(field) + `:{"type":"string"}`
		}
		return object([]string{`"values":` + object(properties, c.Fields)}, []string{"values"})
	}
	var names []string
	for _, o := range c.Options {
		names = append(names, o.Label)
	}
	if c.None {
		names = append(names, "none")
	}
	return object([]string{`"pick":{"enum":` + encode(names) + `}`}, []string{"pick"})
}

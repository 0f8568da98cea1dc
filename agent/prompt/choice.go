package prompt

import (
	"bytes"
	"cmp"
	"encoding/json"
	"regexp"
	"strings"

	"lotse/agent/llm"
)

// choice is a reply on the constrained path: an answer, or one call.
type choice struct {
	Answer    string          `json:"answer,omitempty"`
	Tool      string          `json:"tool,omitempty"`
	Arguments json.RawMessage `json:"arguments,omitempty"`
}

// Option is a tool that the model may choose now. Names lists, by parameter,
// the only values that exist. A schema is not part of the prompt, so it may
// change from call to call at no cost to the cache.
type Option struct {
	Tool  llm.Tool
	Names map[string][]string
}

// Schema allows an answer, or a call to one of options. It is written out by
// hand because the order of properties decides the order of generation.
func Schema(options []Option) json.RawMessage {
	answer := object([]string{`"answer":{"type":"string"}`}, []string{"answer"})
	if len(options) == 0 {
		return json.RawMessage(answer)
	}
	shapes := []string{answer}
	for _, o := range options {
		var properties, required []string
		for _, p := range o.Tool.Params {
			shape := `{"type":` + encode(p.Type) + `}`
			if names := o.Names[p.Name]; len(names) > 0 {
				shape = `{"enum":` + encode(names) + `}`
			}
			properties = append(properties, encode(p.Name)+":"+shape)
			if p.Required {
				required = append(required, p.Name)
			}
		}
		arguments := cmp.Or(string(o.Tool.Schema), object(properties, required))
		shapes = append(shapes, object(
			[]string{`"tool":{"const":` + encode(o.Tool.Name) + `}`, `"arguments":` + arguments},
			[]string{"tool", "arguments"}))
	}
	return json.RawMessage(`{"oneOf":[` + strings.Join(shapes, ",") + `]}`)
}

func object(properties, required []string) string {
	return `{"type":"object","properties":{` + strings.Join(properties, ",") + `},"required":` +
		encode(append([]string{}, required...)) + `,"additionalProperties":false}`
}

var answerOpening = regexp.MustCompile("^\\s*(?:```(?:json)?\\s*)?\\{\\s*\"answer\"\\s*:\\s*\"")

// AnswerSoFar reads the answer out of a constrained reply that may be unfinished.
// As the reply grows, each result begins with the one before.
func AnswerSoFar(reply string) (text string, isAnswer bool) {
	opening := answerOpening.FindString(reply)
	if opening == "" {
		return "", false
	}
	body := reply[len(opening):]
	end := 0
	for end < len(body) && body[end] != '"' {
		n := 1
		if body[end] == '\\' {
			n = escapeLength(body[end:])
		}
		if end+n > len(body) {
			break
		}
		end += n
	}
	quoted := `"` + strings.NewReplacer("\n", `\n`, "\r", "", "\t", `\t`).Replace(body[:end]) + `"`
	if json.Unmarshal([]byte(quoted), &text) != nil {
		return body[:end], true
	}
	return text, true
}

// escapeLength keeps the two halves of a surrogate pair together.
func escapeLength(s string) int {
	switch {
	case len(s) < 2 || s[1] != 'u':
		return 2
	case len(s) >= 4 && strings.ContainsAny(s[2:3], "dD") && strings.ContainsAny(s[3:4], "89abAB"):
		return 12
	}
	return 6
}

// encode writes JSON as a model would, with < and & left as they are.
func encode(v any) string {
	var b bytes.Buffer
	e := json.NewEncoder(&b)
	e.SetEscapeHTML(false)
	if err := e.Encode(v); err != nil {
		return "{}" // only a model's malformed arguments fail to encode
	}
	return strings.TrimSpace(b.String())
}

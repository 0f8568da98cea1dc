package skill

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"lotse/agent/llm"
	"lotse/agent/page"
	"lotse/store/catalog"
)

const (
	// maxChoices bounds the values of an enum that a model is shown.
	maxChoices = 40
	// roomySchema is the tokens beyond which a schema is declared without its descriptions.
	roomySchema = 600
)

// detail is how much of a schema is written out.
type detail int

const (
	shapeOnly detail = iota
	withChoices
	withWords
)

// Param is one of a skill's arguments.
type Param struct {
	// Name is the model's, which differs from the application's where that is unsafe.
	Name, Label, Description, Type string
	Required                       bool
	Choices                        []string
}

// flat merges allOf, and an alternative whose only rival is null, into the node itself.
func (n node) flat() node {
	parts := field[[]node](n, "allOf")
	others := slices.DeleteFunc(n.alternatives(), func(o node) bool { return slices.Equal(o.types(), []string{"null"}) })
	if len(parts) == 0 && len(others) != 1 {
		return n
	}
	own := maps.Clone(n)
	delete(own, "allOf")
	if len(others) == 1 {
		parts = slices.Concat(parts, others)
		delete(own, "anyOf")
		delete(own, "oneOf")
	}
	merged, properties, required := node{}, map[string]node{}, []string{}
	for _, part := range slices.Concat(parts, []node{own}) {
		part = part.flat()
		maps.Copy(merged, part)
		maps.Copy(properties, part.properties())
		required = append(required, part.required()...)
	}
	merged["properties"], merged["required"] = properties, required
	return merged
}

// kind is the one type that a model is told, or empty where there are several or none.
func (n node) kind() string {
	types := slices.DeleteFunc(slices.Clone(n.types()), func(t string) bool { return t == "null" })
	switch {
	case len(types) == 1:
		return types[0]
	case len(types) == 0 && len(n.properties()) > 0:
		return "object"
	}
	return ""
}

// choices are an enum, a const, or alternatives that are each a const.
func (n node) choices() []any {
	if c := n["const"]; c != nil {
		return []any{c}
	}
	all := field[[]any](n, "enum")
	for _, o := range n.alternatives() {
		if o["const"] == nil || n["enum"] != nil {
			return field[[]any](n, "enum")
		}
		all = append(all, o["const"])
	}
	return all
}

// order lists the properties, the required ones first.
func (n node) order() []string {
	required := n.required()
	place := func(name string) uint { return uint(slices.Index(required, name)) } // -1 comes last
	return slices.SortedFunc(maps.Keys(n.properties()), func(a, b string) int { return cmp.Or(cmp.Compare(place(a), place(b)), cmp.Compare(a, b)) })
}

var unsafeKey = regexp.MustCompile(`[^A-Za-z0-9_.-]+`)

// keys gives each property a name that every provider takes. One with a space costs Gemma 4 the whole call.
func (n node) keys() map[string]string {
	keys, taken := map[string]string{}, map[string]bool{}
	for name := range n.properties() {
		taken[name] = true
	}
	for _, name := range n.order() {
		if keys[name] = name; unsafeKey.MatchString(name) || len(name) > maxName {
			safe := cmp.Or(strings.Trim(unsafeKey.ReplaceAllString(name, "_"), "_"), "field")
			keys[name] = unique(safe[:min(len(safe), maxName)], nil, taken)
		}
	}
	return keys
}

// plain has only keywords that models are shown and that grammars can be made of.
func (n node) plain(d detail) map[string]any {
	n = n.flat()
	out, kind, choices := map[string]any{}, n.kind(), n.choices()
	if kind == "" && (len(choices) > 0 && len(texts(choices)) == len(choices) || slices.Contains(n.types(), "string")) {
		kind = "string"
	}
	if kind != "" {
		out["type"] = kind
	}
	if d >= withChoices && len(choices) > 0 && len(choices) <= maxChoices && len(Exact(choices)) <= maxChoices*maxName {
		out["enum"] = choices
	}
	if d == withWords {
		for key, value := range map[string]any{"description": n.remark(), "minimum": n["minimum"], "maximum": n["maximum"]} {
			if value != nil && value != "" {
				out[key] = value
			}
		}
	}
	switch kind {
	case "array":
		out["items"] = field[node](n, "items").plain(d)
	case "object":
		properties, required, keys := map[string]any{}, []string{}, n.keys()
		for _, name := range n.order() {
			if properties[keys[name]] = n.properties()[name].plain(d); slices.Contains(n.required(), name) {
				required = append(required, keys[name])
			}
		}
		if out["properties"] = properties; len(required) > 0 {
			out["required"] = required
		}
	case "":
		var others []any
		for _, o := range n.alternatives() {
			others = append(others, o.plain(d))
		}
		if len(others) > 0 && len(choices) == 0 {
			out["anyOf"] = others
		}
	}
	return out
}

func (n node) remark() string {
	remark := cmp.Or(field[string](n, "description"), field[string](n, "title"))
	if format := field[string](n, "format"); format != "" {
		remark = strings.TrimSpace(remark + " (" + format + ")")
	}
	return remark
}

// Shape has names and types, and no value: an enum's may be somebody's data.
func (s *Schema) Shape() json.RawMessage { return json.RawMessage(Exact(s.root.plain(shapeOnly))) }

// Grammar is the schema for constrained output.
func (s *Schema) Grammar() json.RawMessage {
	plain := s.root.plain(withChoices)
	plain["additionalProperties"] = s.root.flat().open(true)
	return json.RawMessage(Exact(plain))
}

// Declared is the schema that a model is shown.
func (s *Schema) Declared() json.RawMessage {
	text := Exact(s.root.plain(withWords))
	if catalog.EstimateTokens(text) > roomySchema {
		text = Exact(s.root.plain(withChoices))
	}
	return json.RawMessage(text)
}

// Params lists the arguments, the required ones first.
func (s *Schema) Params() []Param {
	root := s.root.flat()
	keys := root.keys()
	var params []Param
	for _, name := range root.order() {
		n := root.properties()[name].flat()
		params = append(params, Param{
			Name: keys[name], Label: n.label(name), Description: n.remark(), Type: n.kind(),
			Required: slices.Contains(root.required(), name), Choices: texts(n.choices()),
		})
	}
	return params
}

func (n node) label(name string) string { return cmp.Or(field[string](n, "title"), InWords(name)) }

// About tells a model what the skill is for. It begins with the title, by which Knowledge names it.
func (s *Skill) About() string {
	about := strings.TrimSuffix(s.Title, ".") + ". " + s.Description
	if s.Source == page.SourceObserved && s.Description == "" {
		about += "A request that the application makes."
	}
	if about = strings.TrimSpace(about); !s.Reads() {
		about = strings.TrimSuffix(about, ".") + ". The user is asked to approve it."
	}
	return about
}

// Declaration is for a model with tool calls.
func (s *Skill) Declaration() llm.Tool {
	return llm.Tool{Name: s.Name, Description: s.About(), Schema: s.Schema.Declared()}
}

// Signature is one line, for a model without them.
func (s *Skill) Signature() string {
	var names, remarks []string
	for _, p := range s.Schema.Params() {
		name := p.Name
		if !p.Required {
			name += "?"
		}
		switch {
		case len(p.Choices) > 0 && len(p.Choices) <= maxChoices:
			name += ": " + Line(strings.Join(p.Choices, "|"), maxDescription)
		case p.Type != "" && p.Type != "string":
			name += ": " + p.Type
		}
		if names = append(names, name); p.Description != "" {
			remarks = append(remarks, p.Name+": "+p.Description)
		}
	}
	line := fmt.Sprintf("%s(%s): %s", s.Name, strings.Join(names, ", "), s.About())
	if more := strings.Join(remarks, "; "); more != "" && catalog.EstimateTokens(more) <= roomySchema {
		line += " (" + more + ")"
	}
	return line
}

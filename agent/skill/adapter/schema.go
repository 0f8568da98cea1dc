package adapter

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"

	"lotse/store/catalog"
	"lotse/store/fault"
)

type schema struct {
	Type        string      `json:"type,omitempty"`
	Title       string      `json:"title,omitempty"`
	Description string      `json:"description,omitempty"`
	Enum        []any       `json:"enum,omitempty"`
	Format      string      `json:"format,omitempty"`
	Pattern     string      `json:"pattern,omitempty"`
	MaxLength   int         `json:"maxLength,omitempty"`
	Minimum     json.Number `json:"minimum,omitempty"`
	Maximum     json.Number `json:"maximum,omitempty"`

	Items      *schema           `json:"items,omitempty"`
	Properties map[string]schema `json:"properties,omitzero"`
	Required   []string          `json:"required,omitempty"`
	Additional *bool             `json:"additionalProperties,omitempty"`
}

// Schema is the JSON Schema of a Tool's arguments.
func Schema(t *catalog.Tool) json.RawMessage {
	s := schema{Type: "object"}
	s.setProperties(t.Parameters, t.Requires)
	data, err := json.Marshal(s)
	if err != nil {
		// Only a number that Validate refuses can fail, and then no arguments fit.
		return json.RawMessage(`{"not":{}}`)
	}
	return data
}

func (s *schema) setProperties(parameters map[string]catalog.Parameter, required func(string) bool) {
	s.Properties, s.Additional = map[string]schema{}, new(false)
	for _, name := range slices.Sorted(maps.Keys(parameters)) {
		s.Properties[name] = schemaOf(parameters[name])
		if required(name) {
			s.Required = append(s.Required, name)
		}
	}
}

func schemaOf(p catalog.Parameter) schema {
	s := schema{
		Type: p.Type, Title: p.Title, Description: p.Description,
		Format: p.Format, Pattern: p.Pattern, MaxLength: p.MaxLength, Minimum: p.Minimum, Maximum: p.Maximum,
	}
	for _, value := range p.Enum {
		if p.Type == "string" {
			s.Enum = append(s.Enum, value)
		} else {
			s.Enum = append(s.Enum, json.Number(value))
		}
	}
	switch {
	case p.Items != nil:
		s.Items = new(schemaOf(*p.Items))
	case p.Type == "array":
		// Some providers refuse an array without items.
		s.Items = &schema{}
	case len(p.Properties) > 0:
		s.setProperties(p.Properties, func(name string) bool { return p.Properties[name].Required })
	}
	return s
}

// Arguments reads a JSON object that must fit the Tool's Schema. Its numbers keep every digit.
func Arguments(t *catalog.Tool, data json.RawMessage) (map[string]any, error) {
	var s jsonschema.Schema
	if err := json.Unmarshal(Schema(t), &s); err != nil {
		return nil, err
	}
	resolved, err := s.Resolve(nil)
	if err != nil {
		return nil, err
	}
	plain, exact := map[string]any{}, map[string]any{}
	if len(data) > 0 && (json.Unmarshal(data, &plain) != nil || decodeExact(data, &exact) != nil) {
		return nil, fault.New(fault.Invalid, "The arguments are not a JSON object. Give them by name.")
	}
	if err := resolved.Validate(plain); err != nil {
		return nil, fault.New(fault.Invalid, "The arguments do not fit the parameters of %s (%.300v). Correct them.", t.Name, err)
	}
	return exact, nil
}

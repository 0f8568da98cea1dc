package openapi

import (
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"lotse/agent/skill/adapter"
	"lotse/store/catalog"
)

const (
	// maxSteps is how many schemas one operation may read, and maxEnum how many values are listed.
	maxSteps = 2000
	maxEnum  = 60
)

var number = regexp.MustCompile(`^-?(0|[1-9]\d{0,14})(\.\d+)?$`)

// schema makes a parameter. above holds the references of the schemas around it, one for each level.
func (b *builder) schema(name string, value any, description string, above []string) (p catalog.Parameter, err error) {
	s, err := b.merged(value, 0)
	if err != nil {
		return p, err
	}
	p.Type = typeOf(s)
	switch format := s.text("format"); {
	case p.Type == "file" || format == "binary" || s["contentMediaType"] != nil && s["contentEncoding"] == nil:
		return p, errors.New("a Tool cannot send a file")
	case p.Type == "string" && (format == "password" || adapter.CredentialName(name)):
		return p, errors.New("a credential must not pass through a model")
	}
	p.Description = prose(cmp.Or(description, s.text("description"), s.text("title")), maxNote)
	if value := s.text("default"); value != "" {
		p.Description = strings.TrimSpace(p.Description + " (default: " + prose(value, 40) + ")")
	}
	ref := asNode(value).text("$ref")
	last := len(above) >= catalog.MaxParameterDepth-1 || ref != "" && slices.Contains(above, ref)
	above = append(slices.Clone(above), ref)
	switch {
	case p.Type == "array" && !last && s.at("items") != nil:
		items, err := b.schema(name, s["items"], "", above)
		p.Items = &items
		return p, err
	case p.Type == "object" && !last:
		p.Properties, err = b.properties(s, above)
		return p, err
	case p.Type == "string":
		if format := s.text("format"); slices.Contains([]string{"date", "date-time", "time", "email", "uri", "uuid"}, format) {
			p.Format = format
		}
		if _, err := regexp.Compile(s.text("pattern")); err == nil {
			p.Pattern = s.text("pattern")
		}
		if length, err := strconv.ParseUint(s.text("maxLength"), 10, 31); err == nil {
			p.MaxLength = int(length)
		}
	case p.Type == "number" || p.Type == "integer":
		for key, bound := range map[string]*json.Number{"minimum": &p.Minimum, "maximum": &p.Maximum} {
			if number.MatchString(s.text(key)) {
				*bound = json.Number(s.text(key))
			}
		}
	default:
		return p, nil
	}
	if values := enumOf(s); len(values) <= maxEnum && (p.Type == "string" || !slices.ContainsFunc(values, func(v string) bool { return !number.MatchString(v) })) {
		p.Enum = values
	}
	return p, nil
}

func enumOf(s node) []string { return append(s.texts("enum"), s.texts("const")...) }

func (b *builder) properties(s node, above []string) (map[string]catalog.Parameter, error) {
	properties := map[string]catalog.Parameter{}
	for _, name := range s.at("properties").keys() {
		value, required := s.at("properties")[name], slices.Contains(s.texts("required"), name)
		if own, _ := b.resolve(value); own.is("readOnly") { // A broken reference is reported below.
			continue
		}
		p, err := b.schema(name, value, "", above)
		if err == nil {
			p.Required = required
			properties[name] = p
		} else if err := b.without(name, required || b.steps > maxSteps, err); err != nil {
			return nil, err
		}
	}
	return properties, nil
}

func typeOf(s node) string {
	for _, t := range s.texts("type") {
		if t != "null" {
			return t
		}
	}
	switch {
	case s["properties"] != nil || s["additionalProperties"] != nil:
		return "object"
	case s["items"] != nil:
		return "array"
	}
	return "string"
}

// merged makes one schema of allOf, oneOf and anyOf. Of alternatives it keeps those of the first
// one's type, with all their properties and values, and requires what all of them require.
func (b *builder) merged(value any, depth int) (node, error) {
	if b.steps++; b.steps > maxSteps || depth > 20 {
		return nil, errors.New("its schema is too large, or is made of itself")
	}
	s, err := b.resolve(value)
	if err != nil {
		return nil, err
	}
	var parts []node
	for _, key := range []string{"allOf", "oneOf", "anyOf"} {
		var choices []node
		for _, value := range s.list(key) {
			part, err := b.merged(value, depth+1)
			switch {
			case err != nil:
				return nil, err
			case key == "allOf":
				parts = append(parts, part)
			case part.text("type") != "null" && (choices == nil || typeOf(part) == typeOf(choices[0])):
				choices = append(choices, part)
			}
		}
		if choices != nil {
			parts = append(parts, either(choices))
		}
	}
	properties, required := map[string]any{}, slices.Clone(s.list("required"))
	inherit(properties, s.at("properties"))
	for _, part := range parts {
		inherit(properties, part.at("properties"))
		required = append(required, part.list("required")...)
		inherit(s, part)
	}
	if s["required"] = required; len(properties) > 0 {
		s["properties"] = properties
	}
	return s, nil
}

func either(choices []node) node {
	if len(choices) == 1 {
		return choices[0]
	}
	alike := map[string][]node{}
	var required, values []any
	open := false
	for _, choice := range choices {
		for name, value := range choice.at("properties") {
			alike[name] = append(alike[name], asNode(value))
		}
		for _, value := range enumOf(choice) {
			if !slices.Contains(values, any(value)) {
				values = append(values, value)
			}
		}
		open = open || len(enumOf(choice)) == 0
	}
	for _, name := range choices[0].texts("required") {
		if !slices.ContainsFunc(choices, func(c node) bool { return !slices.Contains(c.texts("required"), name) }) {
			required = append(required, name)
		}
	}
	s := node{"required": required}
	if !open {
		s["enum"] = values
	}
	// A property of several alternatives, such as a discriminator, may be as any of them has it.
	properties := map[string]any{}
	for name, versions := range alike {
		var list []any
		for _, version := range versions {
			list = append(list, map[string]any(version))
		}
		properties[name] = map[string]any{"anyOf": list}
	}
	first := maps.Clone(choices[0])
	for _, narrowing := range []string{"enum", "const", "format", "pattern", "maxLength", "minimum", "maximum"} {
		delete(first, narrowing)
	}
	if len(properties) > 0 {
		s["properties"] = properties
	}
	inherit(s, first)
	return s
}

package skill

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/google/jsonschema-go/jsonschema"

	"lotse/store/fault"
)

const (
	// MaxArguments is the bytes of one call's arguments, as JSON.
	MaxArguments = 16 << 10
	// maxExact is the largest whole number that a browser holds exactly.
	maxExact = 1<<53 - 1
)

// Check returns the arguments as the application takes them, if they fit the schema.
// It forgives how a small model writes a value ("3" for 3), and never what it writes.
func (s *Schema) Check(raw json.RawMessage) (map[string]any, error) {
	if len(raw) > MaxArguments {
		return nil, fault.New(fault.TooLarge, "The arguments have %d bytes, and the limit is %d. Send less.", len(raw), MaxArguments)
	}
	given, ok := decode(string(raw))
	if len(bytes.TrimSpace(raw)) == 0 || ok && given == nil {
		given = map[string]any{}
	}
	object, ok := given.(map[string]any)
	if !ok {
		return nil, fault.New(fault.Invalid, "The arguments must be a JSON object.")
	}
	args, err := s.root.flat().fitObject(object, true)
	if err != nil {
		return nil, err
	}
	var schema jsonschema.Schema
	if err := json.Unmarshal([]byte(Exact(s.root)), &schema); err != nil {
		return nil, fmt.Errorf("reading a compiled schema: %w", err)
	}
	resolved, err := schema.Resolve(nil)
	if err != nil {
		return nil, fmt.Errorf("resolving a compiled schema: %w", err)
	}
	if err := resolved.Validate(args); err != nil {
		return nil, fault.New(fault.Invalid, "The arguments do not fit: %s. Correct them, or ask the user.", reason(err))
	}
	return args, nil
}

var validating = regexp.MustCompile(`validating (\S+): `)

// reason keeps the innermost of the places that the validator names.
func reason(err error) string {
	text, place := err.Error(), ""
	if all := validating.FindAllStringSubmatch(text, -1); len(all) > 0 && all[len(all)-1][1] != "root" {
		place = strings.TrimPrefix(strings.ReplaceAll(all[len(all)-1][1], "/properties/", "."), ".") + ": "
	}
	return Line(place+validating.ReplaceAllString(text, ""), maxDescription)
}

// decode keeps a number's digits, which may be meant as text.
func decode(text string) (v any, ok bool) {
	d := json.NewDecoder(strings.NewReader(text))
	d.UseNumber()
	if !json.Valid([]byte(text)) || d.Decode(&v) != nil {
		return nil, false
	}
	return v, true
}

var numeral = regexp.MustCompile(`^[+-]?\d+(?:\.\d+)?$`)

// fit converts a value to the node's type where that is plain, and else leaves it to the validator.
func (n node) fit(v any) (any, error) {
	n = n.flat()
	kind := n.kind()
	if text, ok := v.(string); ok {
		v = n.fitText(text)
	}
	if _, isList := v.([]any); kind == "array" && !isList && v != nil {
		v = []any{v}
	}
	switch v := v.(type) {
	case map[string]any:
		return n.fitObject(v, false)
	case []any:
		items := make([]any, len(v))
		for i := range v {
			var err error
			if items[i], err = field[node](n, "items").fit(v[i]); err != nil {
				return nil, err
			}
		}
		return items, nil
	case bool:
		if kind == "string" {
			return strconv.FormatBool(v), nil
		}
	case json.Number:
		if kind == "string" {
			return v.String(), nil
		}
		f, err := v.Float64()
		if err != nil || math.Abs(f) > maxExact {
			return nil, fault.New(fault.Invalid, "The number %.40s is too large to be sent exactly.", v)
		}
		return f, nil
	}
	return v, nil
}

func (n node) fitText(text string) any {
	bare := strings.TrimSpace(text)
	switch n.kind() {
	case "number", "integer":
		if numeral.MatchString(bare) {
			return json.Number(bare)
		}
	case "boolean":
		if b, ok := map[string]bool{"true": true, "yes": true, "false": false, "no": false}[strings.ToLower(bare)]; ok {
			return b
		}
	case "array", "object":
		if v, ok := decode(bare); ok && strings.ContainsAny(bare[:1], "[{") {
			return v
		}
	}
	choices := texts(n.choices())
	if at := slices.IndexFunc(choices, func(c string) bool { return strings.EqualFold(c, bare) }); at >= 0 && !slices.Contains(choices, text) {
		return choices[at]
	}
	return text
}

// open reports whether an object takes properties that it does not list. One that lists
// any does so only by its own word: a misspelt filter must not pass for none.
func (n node) open(top bool) bool {
	if more, said := n["additionalProperties"].(node); said {
		return more["not"] == nil
	}
	return len(n.alternatives()) > 0 || !top && len(n.properties()) == 0
}

func (n node) fitObject(given map[string]any, top bool) (map[string]any, error) {
	keys, names := n.keys(), map[string]string{}
	for name, key := range keys {
		names[key], names[name] = name, name
	}
	fitted := map[string]any{}
	for _, key := range slices.Sorted(maps.Keys(given)) {
		value := given[key]
		name, declared := names[key]
		property := n.properties()[name]
		if !declared {
			name, property = key, field[node](n, "additionalProperties")
		}
		switch kind := property.flat().kind(); {
		case !declared && n.open(top):
		case !declared && value != nil:
			return nil, fault.New(fault.Invalid, "There is no argument %.70q. The arguments are %q.", key, slices.Sorted(maps.Values(keys)))
		case value == nil && !slices.Contains(property.types(), "null") && !slices.Contains(n.required(), name),
			value == "" && kind != "string" && kind != "":
			continue // a model's way to leave an argument out
		}
		var err error
		if fitted[name], err = property.fit(value); err != nil {
			return nil, err
		}
	}
	return fitted, nil
}

// Exact is a value as compact JSON with sorted keys, in which every character can be seen.
func Exact(v any) string {
	var b bytes.Buffer
	e := json.NewEncoder(&b)
	e.SetEscapeHTML(false)
	_ = e.Encode(v) // It is given only what was decoded from JSON.
	return escaped(strings.TrimSpace(b.String()))
}

func escaped(text string) string {
	if !strings.ContainsFunc(text, invisible) {
		return text
	}
	var b strings.Builder
	for _, r := range text {
		if !invisible(r) {
			b.WriteRune(r)
			continue
		}
		for _, unit := range utf16.Encode([]rune{r}) {
			fmt.Fprintf(&b, `\u%04x`, unit)
		}
	}
	return b.String()
}

// Value is one scalar of a call's arguments, or something empty.
type Value struct {
	Label string
	Value any
}

// Text is the value as it is written out for a person.
func (v Value) Text() string {
	if text, ok := v.Value.(string); ok && strings.TrimSpace(text) != "" {
		return escaped(text)
	}
	return Exact(v.Value)
}

// Values lists all that checked arguments hold, each under the labels that lead to it.
func (s *Schema) Values(args map[string]any) []Value {
	if len(args) == 0 {
		return nil
	}
	return s.root.values("", args)
}

func (n node) values(label string, v any) []Value {
	n = n.flat()
	var all []Value
	switch v := v.(type) {
	case map[string]any:
		others := slices.DeleteFunc(slices.Sorted(maps.Keys(v)), func(name string) bool { return n.properties()[name] != nil })
		for _, name := range append(n.order(), others...) {
			if value, given := v[name]; given {
				property := n.properties()[name]
				all = append(all, property.values(strings.TrimPrefix(label+" › "+Line(property.flat().label(name), maxKey), " › "), value)...)
			}
		}
	case []any:
		for i, item := range v {
			numbered := label
			if len(v) > 1 {
				numbered = strings.TrimSpace(fmt.Sprintf("%s %d", label, i+1))
			}
			all = append(all, field[node](n, "items").values(numbered, item)...)
		}
	}
	if len(all) == 0 {
		return []Value{{label, v}}
	}
	return all
}

package skill

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Limits on a schema. Nodes are counted with each $ref in its place.
const (
	maxSchema   = 64 << 10
	maxNodes    = 500
	maxDepth    = 16
	maxKey      = 100
	maxRemark   = 200
	maxFormat   = 30
	maxPatterns = 300
)

// node is a JSON Schema with only keywords that we know, each of the right type, and no reference.
type node map[string]any

// Schema is the shape of a skill's arguments.
type Schema struct{ root node }

// Compile reads a JSON Schema of any draft. It fetches nothing: a $ref must point into the schema itself.
func Compile(raw json.RawMessage) (*Schema, error) {
	if len(raw) > maxSchema {
		return nil, fmt.Errorf("its schema has %d bytes, and the limit is %d; describe fewer parameters", len(raw), maxSchema)
	}
	var given map[string]any
	if len(raw) > 0 && json.Unmarshal(raw, &given) != nil {
		return nil, errors.New("its schema is not a JSON object; correct it")
	}
	c := compiler{document: given, open: []string{"#"}}
	root := c.node(given, 0)
	if types := root.types(); len(types) > 0 && !slices.Contains(types, "object") {
		return nil, errors.New("its schema does not describe an object; give the arguments as properties")
	}
	if c.err != nil {
		return nil, c.err
	}
	root["type"] = []string{"object"}
	return &Schema{root}, nil
}

type compiler struct {
	document map[string]any
	// open are the references that are being expanded.
	open  []string
	nodes int
	err   error
}

func (c *compiler) node(v any, depth int) node {
	if c.nodes++; c.nodes > maxNodes && c.err == nil {
		c.err = fmt.Errorf("its schema has more than %d parts; describe fewer parameters", maxNodes)
	}
	n := node{}
	given, _ := v.(map[string]any)
	if v == false {
		return node{"not": n}
	}
	if c.err != nil || depth > maxDepth {
		return n
	}
	// A schema that holds itself allows anything where it recurs.
	if ref, ok := given["$ref"].(string); ok && !slices.Contains(c.open, ref) {
		c.open = append(c.open, ref)
		n = c.node(c.resolve(ref), depth+1)
		c.open = c.open[:len(c.open)-1]
	}
	for key, value := range given {
		if kept := c.keyword(key, value, depth+1); kept != nil {
			n[key] = kept
		}
	}
	if types := n.types(); given["nullable"] == true && len(types) > 0 && !slices.Contains(types, "null") {
		n["type"] = append(types, "null")
	}
	if given["patternProperties"] != nil {
		n["additionalProperties"] = node{}
	}
	return n
}

func (c *compiler) resolve(ref string) any {
	var at any = c.document
	pointer, local := strings.CutPrefix(ref, "#/")
	for key := range strings.SplitSeq(pointer, "/") {
		switch within := at.(type) {
		case map[string]any:
			at = within[strings.NewReplacer("~1", "/", "~0", "~").Replace(key)]
		case []any:
			at = nil
			if i, err := strconv.Atoi(key); err == nil && i >= 0 && i < len(within) {
				at = within[i]
			}
		default:
			at = nil
		}
	}
	if !local || at == nil {
		c.err = fmt.Errorf("its schema refers to %.100q, which is not part of it; put that definition under $defs", ref)
	}
	return at
}

// keyword returns nil for what is unknown or malformed, which then constrains nothing.
func (c *compiler) keyword(key string, value any, depth int) any {
	text, isText := value.(string)
	number, isNumber := value.(float64)
	list, _ := value.([]any)
	switch key {
	case "type":
		known := []string{"string", "number", "integer", "boolean", "array", "object", "null"}
		return nonEmpty(slices.DeleteFunc(texts(append(list, value)), func(t string) bool { return !slices.Contains(known, t) }))
	case "required":
		return nonEmpty(texts(list))
	case "enum":
		return nonEmpty(list)
	case "const":
		return value
	case "title", "description":
		return when(isText, Line(text, maxRemark))
	case "format":
		return when(isText, Line(text, maxFormat))
	case "pattern":
		if len(text) > maxPatterns || !isText {
			return nil
		}
		_, err := regexp.Compile(text)
		return when(err == nil, text)
	case "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum":
		return when(isNumber, number)
	case "multipleOf":
		return when(number >= 1, number) // a fraction such as 0.01 divides no binary number exactly
	case "minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties":
		return when(isNumber && number >= 0 && number <= math.MaxInt32, int(number))
	case "uniqueItems":
		return when(value == true, true)
	case "items", "additionalProperties", "not", "if", "then", "else", "contains":
		return c.node(value, depth)
	case "anyOf", "oneOf", "allOf":
		var nodes []node
		for _, item := range list {
			nodes = append(nodes, c.node(item, depth))
		}
		return nonEmpty(nodes)
	case "properties":
		given, _ := value.(map[string]any)
		properties := map[string]node{}
		for name, item := range given {
			if name == "" || name != Line(name, maxKey) {
				c.err = fmt.Errorf("its parameter %.100q has no short, plain name; rename it", name)
			}
			properties[name] = c.node(item, depth)
		}
		return properties
	}
	return nil
}

func when(ok bool, v any) any {
	if !ok {
		return nil
	}
	return v
}

func nonEmpty[T any](list []T) any { return when(len(list) > 0, list) }

// texts keeps a list's strings, each once.
func texts(list []any) []string {
	var all []string
	for _, item := range list {
		if text, ok := item.(string); ok && !slices.Contains(all, text) {
			all = append(all, text)
		}
	}
	return all
}

func field[T any](n node, key string) T {
	v, _ := n[key].(T)
	return v
}

func (n node) types() []string             { return field[[]string](n, "type") }
func (n node) required() []string          { return field[[]string](n, "required") }
func (n node) properties() map[string]node { return field[map[string]node](n, "properties") }

func (n node) alternatives() []node {
	return slices.Concat(field[[]node](n, "anyOf"), field[[]node](n, "oneOf"))
}

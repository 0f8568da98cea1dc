package openapi

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"lotse/store/fault"
)

// MaxDocument is in bytes.
const MaxDocument = 32 << 20

// node is a set of keys in a document. The document is read as plain data, and not by a library
// that validates it, so that a flaw or an external reference costs one operation and not all.
type node map[string]any

func asNode(value any) node {
	n, _ := value.(map[string]any)
	return n
}

func (n node) at(key string) node { return asNode(n[key]) }
func (n node) keys() []string     { return slices.Sorted(maps.Keys(n)) }
func (n node) is(key string) bool { return strings.EqualFold(n.text(key), "true") }

func (n node) list(key string) []any {
	list, _ := n[key].([]any)
	return list
}

func (n node) text(key string) string { return scalar(n[key]) }

// texts takes a single value as a list of one.
func (n node) texts(key string) (texts []string) {
	for _, item := range append(slices.Clone(n.list(key)), n[key]) {
		if text := scalar(item); text != "" {
			texts = append(texts, text)
		}
	}
	return texts
}

func scalar(value any) string {
	switch value.(type) {
	case string, bool, json.Number:
		return fmt.Sprint(value)
	}
	return ""
}

type document struct {
	root    node
	swagger bool
}

func parse(data []byte) (*document, error) {
	if len(data) > MaxDocument {
		return nil, fault.New(fault.TooLarge, "The document is larger than the limit of %d MiB. Remove the paths that you do not need.", MaxDocument>>20)
	}
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil || !utf8.Valid(data) || bytes.IndexByte(data, 0) >= 0 {
		return nil, fault.New(fault.Invalid, "The document is not UTF-8 text, nor UTF-16 with a byte order mark. Save it as UTF-8.")
	}
	tree, err := decode(data)
	if err != nil {
		return nil, fault.New(fault.Invalid, "The document is neither JSON nor YAML (%.300v). Give the API's OpenAPI file.", err)
	}
	d := &document{root: asNode(tree)}
	switch version := cmp.Or(d.root.text("openapi"), d.root.text("swagger")); {
	case version == "":
		return nil, fault.New(fault.Invalid, `The document has no "openapi" or "swagger" key. Give the API's OpenAPI file, and not the page that shows it.`)
	case !strings.HasPrefix(version+".", "2.") && !strings.HasPrefix(version+".", "3."):
		return nil, fault.New(fault.Invalid, "The document is of version %.20s. Convert it to OpenAPI 3.0, 3.1 or Swagger 2.", version)
	default:
		d.swagger = version[0] == '2'
	}
	return d, nil
}

func decode(data []byte) (tree any, err error) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	notJSON := decoder.Decode(&tree)
	if notJSON == nil && json.Valid(data) {
		return tree, nil
	}
	var root yaml.Node
	if err = yaml.Unmarshal(data, &root); err == nil {
		return fromYAML(&root, map[*yaml.Node]any{}), nil
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](notJSON); ok && bytes.HasPrefix(bytes.TrimSpace(data), []byte("{")) {
		return nil, fmt.Errorf("line %d: %w", 1+bytes.Count(data[:min(int(syntax.Offset), len(data))], []byte("\n")), notJSON)
	}
	return nil, err
}

// fromYAML keeps every scalar as it is written, and shares what an alias repeats.
func fromYAML(n *yaml.Node, anchored map[*yaml.Node]any) (value any) {
	switch n.Kind {
	case yaml.DocumentNode:
		return fromYAML(n.Content[0], anchored)
	case yaml.AliasNode:
		return anchored[n.Alias]
	case yaml.SequenceNode:
		items := make([]any, len(n.Content))
		for i, item := range n.Content {
			items[i] = fromYAML(item, anchored)
		}
		value = items
	case yaml.MappingNode:
		members := map[string]any{}
		for pair := range slices.Chunk(n.Content, 2) {
			members[pair[0].Value] = fromYAML(pair[1], anchored)
		}
		for _, merged := range append(slices.Clone(node(members).list("<<")), members["<<"]) {
			inherit(members, asNode(merged))
		}
		delete(members, "<<")
		value = members
	case yaml.ScalarNode:
		if n.ShortTag() != "!!null" {
			value = n.Value
		}
	}
	if n.Anchor != "" {
		anchored[n] = value
	}
	return value
}

// inherit adds the keys that a node lacks.
func inherit(into, from node) {
	for key, value := range from {
		if _, own := into[key]; !own {
			into[key] = value
		}
	}
}

// resolve returns a copy with its references inside the document followed. Keys beside a reference win.
func (d *document) resolve(value any) (node, error) {
	const maxHops = 20
	n := node{}
	inherit(n, asNode(value))
	for hops := 0; n.text("$ref") != ""; hops++ {
		ref := n.text("$ref")
		pointer, inside := strings.CutPrefix(ref, "#/")
		if !inside {
			return nil, fmt.Errorf("it refers to %.100s, and references outside the document are not followed", ref)
		}
		if decoded, err := url.PathUnescape(pointer); err == nil {
			pointer = decoded
		}
		var target any = map[string]any(d.root)
		for step := range strings.SplitSeq(pointer, "/") {
			items, _ := target.([]any)
			if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < len(items) {
				target = items[i]
			} else {
				target = asNode(target)[strings.NewReplacer("~1", "/", "~0", "~").Replace(step)]
			}
		}
		if target == nil || hops == maxHops {
			return nil, fmt.Errorf("its reference %.100s leads nowhere", ref)
		}
		delete(n, "$ref")
		inherit(n, asNode(target))
	}
	return n, nil
}

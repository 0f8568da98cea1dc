package folder

import (
	"encoding/json"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/unicode/norm"

	"lotse/store/catalog"
)

// decoder fills a catalog's types from YAML nodes. Unlike the library's own, it
// notes each value's line, goes on after an error, and keeps 007 or no as written.
type decoder struct {
	*reader
	file  string
	lines []string
}

// field is a key of a struct.
type field struct {
	key   string
	index []int
}

func fieldsOf(t reflect.Type) (fields []field) {
	for _, f := range reflect.VisibleFields(t) {
		if key, _, _ := strings.Cut(f.Tag.Get("json"), ","); key != "" && f.Tag.Get("folder") != "-" {
			fields = append(fields, field{key, f.Index})
		}
	}
	return fields
}

func (d decoder) fail(n *yaml.Node, at catalog.Path, format string, args ...any) {
	d.errorf(place{d.file, n.Line}, format, args...)
	d.reported[at] = true
}

// value decodes n into v. name is what a message calls it.
func (d decoder) value(n *yaml.Node, at catalog.Path, name string, v reflect.Value) {
	if n.Kind == yaml.AliasNode {
		n = n.Alias
	}
	switch {
	case n.Style&yaml.TaggedStyle != 0 && n.Tag != "!!str":
		d.fail(n, at, "YAML takes %.70s for a tag; put the text in quotes", n.Tag)
	case isNull(n) && (n.Value == "" || n.Value == "~" || v.Kind() != reflect.String):
	case v.Type() == reflect.TypeFor[json.RawMessage]():
		d.json(n, at, name, v)
	case v.Kind() == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		d.value(n, at, name, v.Elem())
	case v.Kind() == reflect.Slice:
		d.list(n, at, name, v)
	case v.Kind() == reflect.Struct || v.Kind() == reflect.Map:
		d.mapping(n, at, name, v)
	default:
		d.scalar(n, at, name, v)
	}
}

func (d decoder) scalar(n *yaml.Node, at catalog.Path, name string, v reflect.Value) {
	if n.Kind != yaml.ScalarNode {
		remedy := "give just one"
		if n.Style&yaml.FlowStyle != 0 {
			remedy = "put it in quotes if it begins with [ or {"
		}
		d.fail(n, at, "%s is a single value, not a list or a set of keys; %s", name, remedy)
		return
	}
	switch v.Kind() {
	case reflect.Bool:
		switch strings.ToLower(n.Value) {
		case "true", "yes", "on":
			v.SetBool(true)
		case "false", "no", "off":
			v.SetBool(false)
		default:
			d.fail(n, at, "%s cannot be %.70q; write true or false", name, n.Value)
		}
	case reflect.Int:
		number, err := strconv.ParseInt(n.Value, 10, 32)
		if err != nil {
			d.fail(n, at, "%s cannot be %.70q; write a whole number in digits only", name, n.Value)
			return
		}
		v.SetInt(number)
	default:
		v.SetString(norm.NFC.String(n.Value))
		if n.Style == 0 && gluedComment.MatchString(n.LineComment) {
			d.warnf(place{d.file, n.Line}, "YAML takes %.70q for a comment; if it is part of the value, put the whole value in quotes", n.LineComment)
		}
	}
}

var gluedComment = regexp.MustCompile(`^#[^\s#]`)

// list takes a single value as a list of one.
func (d decoder) list(n *yaml.Node, at catalog.Path, name string, v reflect.Value) {
	items := n.Content
	if n.Kind != yaml.SequenceNode {
		if n.Kind != yaml.ScalarNode || v.Type().Elem().Kind() != reflect.String {
			d.fail(n, at, `%s is a list; begin each item with "- "`, name)
			return
		}
		items = []*yaml.Node{n}
	}
	v.Set(reflect.MakeSlice(v.Type(), len(items), len(items)))
	for i, item := range items {
		d.places[at.Index(i)] = place{d.file, item.Line}
		d.value(item, at.Index(i), "an item of "+strings.Replace(name, "this", "this list", 1), v.Index(i))
	}
}

func (d decoder) mapping(n *yaml.Node, at catalog.Path, name string, v reflect.Value) {
	if n.Kind != yaml.MappingNode {
		d.fail(n, at, `%s is a set of keys; write each as "key: value", with a space after the colon`, name)
		return
	}
	var fields []field
	if v.Kind() == reflect.Struct {
		fields = fieldsOf(v.Type())
	} else {
		v.Set(reflect.MakeMap(v.Type()))
	}
	for _, p := range d.pairs(n, at) {
		key := norm.NFC.String(p.key.Value)
		at := at.Key(key)
		d.places[at] = place{d.file, p.key.Line}
		if d.swallowed(p) {
			d.fail(p.key, at, "the value of %.70s begins with #, which YAML takes for a comment; put it in quotes", key)
			continue
		}
		if colour := d.commentedColour(p); colour != "" {
			d.warnf(place{d.file, p.key.Line}, `YAML takes %s for a comment, so there is no colour; write color: %[1]q`, colour)
		}
		if v.Kind() == reflect.Map {
			item := reflect.New(v.Type().Elem()).Elem()
			d.value(p.value, at, key, item)
			v.SetMapIndex(reflect.ValueOf(key), item)
		} else if i := slices.IndexFunc(fields, func(f field) bool { return f.key == key }); i >= 0 {
			d.value(p.value, at, key, v.FieldByIndex(fields[i].index))
		} else {
			d.unknownKey(n, p, parent(at), fields)
		}
	}
}

// swallowed catches "locator: #save", which would otherwise be an empty locator.
func (d decoder) swallowed(p pair) bool {
	if !isNull(p.value) || p.value.Value != "" || p.key.Line > len(d.lines) {
		return false
	}
	_, after, _ := strings.Cut(d.lines[p.key.Line-1], p.key.Value+":")
	return gluedComment.MatchString(strings.TrimSpace(after))
}

var colourComment = regexp.MustCompile(`^[^#\n]*\s*(#[[:xdigit:]]{3}([[:xdigit:]]{3})?)\b`)

// commentedColour finds what swallowed does not: a colour after a quoted or spaced key, or on the next line.
func (d decoder) commentedColour(p pair) string {
	if p.key.Value != "color" || !isNull(p.value) || p.value.Value != "" || p.key.Line > len(d.lines) {
		return ""
	}
	if m := colourComment.FindStringSubmatch(strings.Join(d.lines[p.key.Line-1:min(p.key.Line+1, len(d.lines))], "\n")); m != nil {
		return m[1]
	}
	return ""
}

func (d decoder) unknownKey(in *yaml.Node, p pair, at catalog.Path, fields []field) {
	key, where := p.key.Value, place{d.file, p.key.Line}
	var known []string
	for _, f := range fields {
		if !strings.HasSuffix(f.key, "_i18n") || strings.Contains(key, "18") {
			known = append(known, f.key)
		}
	}
	kind, _, _ := strings.Cut(string(at), "/")
	switch {
	case key == "id" && (kind == catalog.KindPlan || kind == catalog.KindKnowledge) && parent(at) == catalog.Path(kind):
		d.errorf(where, `unknown key "id"; the file's name is the id, so remove this line`)
	case in.Style&yaml.FlowStyle != 0 && isNull(p.value):
		d.errorf(where, "unknown key %.70q; inside braces, put a text that holds a comma in quotes, and a space after each colon", key)
	default:
		d.errorf(where, "unknown key %.70q; %s", key, catalog.Suggest(key, known))
		if meant, near := catalog.Nearest(key, known); near && !slices.ContainsFunc(in.Content, func(n *yaml.Node) bool { return n.Value == meant }) {
			d.reported[at.Key(meant)] = true
		}
	}
}

type pair struct{ key, value *yaml.Node }

// pairs returns a mapping's own keys, and then the others of those it merges with <<.
func (d decoder) pairs(n *yaml.Node, at catalog.Path) (pairs []pair) {
	var merged []*yaml.Node
	seen := map[string]int{}
	for i := 0; i+1 < len(n.Content); i += 2 {
		key, value := n.Content[i], n.Content[i+1]
		switch first, repeated := seen[key.Value]; {
		case key.Kind != yaml.ScalarNode:
			d.fail(key, at, "a key is a plain word; put a text that begins with { or [ in quotes")
		case key.ShortTag() == "!!merge" && value.Kind == yaml.SequenceNode:
			merged = append(merged, value.Content...)
		case key.ShortTag() == "!!merge":
			merged = append(merged, value)
		case repeated:
			d.errorf(place{d.file, key.Line}, `the key %.70q is on line %d already; remove one, or begin a new item with "- "`, key.Value, first)
		default:
			seen[key.Value], pairs = key.Line, append(pairs, pair{key, value})
		}
	}
	for _, m := range merged {
		if m.Kind == yaml.AliasNode {
			m = m.Alias
		}
		if m.Kind != yaml.MappingNode {
			d.fail(m, at, "<< merges a set of keys; point it at one")
			continue
		}
		for _, p := range d.pairs(m, at) {
			if _, overridden := seen[p.key.Value]; !overridden {
				seen[p.key.Value], pairs = p.key.Line, append(pairs, p)
			}
		}
	}
	return pairs
}

// json decodes free-form data.
func (d decoder) json(n *yaml.Node, at catalog.Path, name string, v reflect.Value) {
	data, err := json.Marshal(d.data(n, at))
	if err != nil {
		d.fail(n, at, "%s cannot be sent as JSON (%v); put the value in quotes", name, err)
		return
	}
	v.SetBytes(data)
}

func (d decoder) data(n *yaml.Node, at catalog.Path) any {
	switch n.Kind {
	case yaml.AliasNode:
		return d.data(n.Alias, at)
	case yaml.SequenceNode:
		items := make([]any, len(n.Content))
		for i, item := range n.Content {
			items[i] = d.data(item, at)
		}
		return items
	case yaml.MappingNode:
		if n.Style&yaml.FlowStyle != 0 && len(n.Content) == 2 && isNull(n.Content[1]) && n.Content[1].Value == "" {
			d.fail(n, at, `YAML takes {%.70s} for a set of keys; put it in quotes`, n.Content[0].Value)
		}
		members := map[string]any{}
		for _, p := range d.pairs(n, at) {
			members[norm.NFC.String(p.key.Value)] = d.data(p.value, at)
		}
		return members
	}
	if n.Style == 0 && n.Value != "" && json.Valid([]byte(n.Value)) {
		return json.RawMessage(n.Value)
	}
	if isNull(n) {
		return nil
	}
	return norm.NFC.String(n.Value)
}

package folder

import (
	"bytes"
	"encoding/json"
	"errors"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/unicode/norm"
)

// maxInline is the bytes of text up to which a list of words stays on one line.
const maxInline = 70

// encodeYAML leaves out what is empty, and always gives the same bytes for the same value.
func encodeYAML(value any) ([]byte, error) {
	n, err := encodeNode(reflect.ValueOf(value))
	if err != nil {
		return nil, err
	}
	if n.Kind != yaml.SequenceNode {
		return emit(n)
	}
	// A blank line sets the entities of a list apart.
	items := make([][]byte, len(n.Content))
	for i, item := range n.Content {
		if items[i], err = emit(&yaml.Node{Kind: yaml.SequenceNode, Content: []*yaml.Node{item}}); err != nil {
			return nil, err
		}
	}
	return bytes.Join(items, []byte("\n")), nil
}

func emit(n *yaml.Node) ([]byte, error) {
	var out bytes.Buffer
	e := yaml.NewEncoder(&out)
	e.SetIndent(2)
	err := errors.Join(e.Encode(n), e.Close())
	return out.Bytes(), err
}

func encodeNode(v reflect.Value) (*yaml.Node, error) {
	if !v.IsValid() {
		return &yaml.Node{Kind: yaml.ScalarNode, Value: "null"}, nil
	}
	switch value := v.Interface().(type) {
	case json.Number:
		return &yaml.Node{Kind: yaml.ScalarNode, Value: value.String()}, nil
	case json.RawMessage:
		var data any
		d := json.NewDecoder(bytes.NewReader(value))
		d.UseNumber()
		if err := d.Decode(&data); err != nil {
			return nil, err
		}
		return encodeNode(reflect.ValueOf(data))
	}
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		return encodeNode(v.Elem())
	case reflect.Bool:
		return &yaml.Node{Kind: yaml.ScalarNode, Value: strconv.FormatBool(v.Bool())}, nil
	case reflect.Int:
		return &yaml.Node{Kind: yaml.ScalarNode, Value: strconv.FormatInt(v.Int(), 10)}, nil
	case reflect.Slice:
		return encodeList(v)
	case reflect.Struct, reflect.Map:
		return encodeMapping(v)
	}
	return encodeString(v.String()), nil
}

func encodeList(v reflect.Value) (*yaml.Node, error) {
	n := &yaml.Node{Kind: yaml.SequenceNode, Style: yaml.FlowStyle}
	length := 0
	for i := range v.Len() {
		item, err := encodeNode(v.Index(i))
		if err != nil {
			return nil, err
		}
		length += len(item.Value)
		if item.Kind != yaml.ScalarNode || length > maxInline || strings.ContainsAny(item.Value, " \n:") {
			n.Style = 0
		}
		n.Content = append(n.Content, item)
	}
	return n, nil
}

func encodeMapping(v reflect.Value) (*yaml.Node, error) {
	var keys []string
	values := map[string]reflect.Value{}
	if v.Kind() == reflect.Map {
		for key, value := range v.Seq2() {
			keys, values[key.String()] = append(keys, key.String()), value
		}
		slices.Sort(keys)
	} else {
		for _, f := range fieldsOf(v.Type()) {
			if value := v.FieldByIndex(f.index); !isEmpty(value) {
				keys, values[f.key] = append(keys, f.key), value
			}
		}
		// The application's name comes from a struct of its own, and belongs right after the id.
		if i := slices.Index(keys, "app"); i > 1 {
			keys = slices.Concat(keys[:1], keys[i:], keys[1:i])
		}
	}
	n := &yaml.Node{Kind: yaml.MappingNode}
	for _, key := range keys {
		value, err := encodeNode(values[key])
		if err != nil {
			return nil, err
		}
		n.Content = append(n.Content, encodeString(key), value)
	}
	return n, nil
}

func isEmpty(v reflect.Value) bool {
	switch v.Kind() {
	case reflect.Slice, reflect.Map:
		return v.Len() == 0
	case reflect.Struct:
		return !slices.ContainsFunc(fieldsOf(v.Type()), func(f field) bool { return !isEmpty(v.FieldByIndex(f.index)) })
	}
	return v.IsZero()
}

// encodeString quotes what the library would write in a style that does not read back the same.
func encodeString(s string) *yaml.Node {
	s = norm.NFC.String(s)
	n := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: s}
	body := strings.TrimSuffix(s, "\n")
	if body == "" || body != strings.TrimSpace(body) || s == "<<" || json.Valid([]byte(s)) ||
		strings.ContainsFunc(s, func(r rune) bool { return r != '\n' && !unicode.IsPrint(r) }) {
		n.Style = yaml.DoubleQuotedStyle
	}
	return n
}

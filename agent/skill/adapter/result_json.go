package adapter

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"
)

// maxDepth is how deep a reply's JSON is read.
const maxDepth = 64

// object keeps its members in the service's order, which puts what matters first.
type object []member

type member struct {
	key   string
	value any
}

// parseJSON returns as much as is whole of a text that was cut. Several values in a row make a list.
func parseJSON(text string, wasCut bool) (any, bool) {
	d := json.NewDecoder(strings.NewReader(text))
	d.UseNumber()
	var values []any
	for {
		value, err := parseValue(d, 0)
		_, isObject := value.(object)
		_, isList := value.([]any)
		ended := errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
		switch {
		case err == nil && (isObject || isList):
			values = append(values, value)
			continue
		case err == nil && len(values) == 0 && !wasCut && json.Valid([]byte(text)):
			return value, true
		case ended && wasCut && (isObject || isList):
			values = append(values, value)
		case !ended || value != nil || len(values) == 0:
			return nil, false
		}
		if len(values) == 1 {
			return values[0], true
		}
		return values, true
	}
}

// parseValue returns what it has read of an object or a list, also with an error.
func parseValue(d *json.Decoder, depth int) (any, error) {
	token, err := d.Token()
	if _, opens := token.(json.Delim); err != nil || !opens {
		// A number at the very end of a text that was cut may lack digits.
		if _, isNumber := token.(json.Number); isNumber && depth > 0 && !d.More() && nothingLeft(d) {
			return nil, io.ErrUnexpectedEOF
		}
		return token, err
	}
	if depth > maxDepth {
		return nil, errors.New("nested too deep")
	}
	members, items := object{}, []any{}
	for err == nil && d.More() {
		var key, value any
		if token == json.Delim('{') {
			if key, err = d.Token(); err != nil {
				break
			}
		}
		if value, err = parseValue(d, depth+1); err != nil && value == nil {
			break
		}
		if name, ok := key.(string); ok {
			members = append(members, member{name, value})
		} else {
			items = append(items, value)
		}
	}
	if err == nil {
		_, err = d.Token()
	}
	if token == json.Delim('{') {
		return members, err
	}
	return items, err
}

func nothingLeft(d *json.Decoder) bool {
	n, _ := d.Buffered().Read(make([]byte, 1))
	return n == 0
}

func splitPaths(pick []string) (paths [][]string) {
	for _, path := range pick {
		paths = append(paths, strings.Split(path, "."))
	}
	return paths
}

// picked keeps what the paths name. They pass through lists, and * is any key. It reports whether anything was found.
func picked(data any, paths [][]string) (any, bool) {
	if len(paths) == 0 || slices.ContainsFunc(paths, func(path []string) bool { return len(path) == 0 }) {
		return data, true
	}
	switch data := data.(type) {
	case []any:
		items, found := []any{}, len(data) == 0
		for _, item := range data {
			// An item without the fields stays as an empty one, so that the count is right.
			item, ok := picked(item, paths)
			items, found = append(items, item), found || ok
		}
		return items, found
	case object:
		members := object{}
		for _, m := range data {
			var rest [][]string
			for _, path := range paths {
				if path[0] == m.key || path[0] == "*" {
					rest = append(rest, path[1:])
				}
			}
			if len(rest) == 0 {
				continue
			}
			if value, ok := picked(m.value, rest); ok {
				members = append(members, member{m.key, value})
			}
		}
		return members, len(members) > 0
	}
	return nil, data == nil
}

// fitted writes JSON without credentials in about limit characters. It shortens lists and long
// texts until the whole fits, and says in place what it left out.
func (r reader) fitted(data any, limit int) string {
	var text string
	for _, room := range [][2]int{{limit, limit}, {100, 1000}, {50, 500}, {30, 300}, {20, 300}, {15, 200}, {10, 200}, {7, 200}, {5, 200}, {3, 200}, {2, 100}, {1, 100}} {
		w := &jsonWriter{reader: r, items: room[0], characters: room[1], stop: limit * utf8.UTFMax}
		w.write(data)
		if text = w.String(); utf8.RuneCountInString(text) <= limit {
			return text
		}
	}
	return cut(text, limit) + "\n[The reply goes on; this is only its beginning.]"
}

type jsonWriter struct {
	reader
	strings.Builder
	// items and characters bound each list and text. Past stop bytes, writing more is of no use.
	items, characters, stop int
}

func (w *jsonWriter) write(data any) {
	switch data := data.(type) {
	case object:
		w.WriteByte('{')
		// A credential may also come as {"name": "Authorization", "value": …}.
		named := slices.ContainsFunc(data, func(m member) bool {
			name, ok := m.value.(string)
			return ok && (strings.EqualFold(m.key, "name") || strings.EqualFold(m.key, "key")) && CredentialName(name)
		})
		for i, m := range data {
			if w.Len() > w.stop {
				return
			}
			if i > 0 {
				w.WriteByte(',')
			}
			w.write(m.key)
			w.WriteByte(':')
			if _, flag := m.value.(bool); !flag && m.value != nil && (CredentialName(m.key) || named && strings.EqualFold(m.key, "value")) {
				m.value = removed
			}
			w.write(m.value)
		}
		w.WriteByte('}')
	case []any:
		w.WriteByte('[')
		for i, item := range data {
			if w.Len() > w.stop {
				return
			}
			if i > 0 {
				w.WriteByte(',')
			}
			if i == w.items {
				fmt.Fprintf(w, `"… and %d more, not shown"`, len(data)-i)
				break
			}
			w.write(item)
		}
		w.WriteByte(']')
	case string:
		w.WriteString(encode(cut(w.clean(data), w.characters)))
	default:
		if text := encode(data); w.hide(text) == text {
			w.WriteString(text)
		} else {
			w.write(removed)
		}
	}
}

package adapter

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"net/url"
	"strings"

	"lotse/store/account"
	"lotse/store/catalog"
	"lotse/store/fault"
)

// values fills the templates of one call. Each template is read once, so no value is ever taken for a placeholder.
type values struct {
	tool    *catalog.Tool
	user    account.Principal
	args    map[string]any
	secrets map[string]string
	// err is the first value that did not fit its place.
	err error
}

func (v *values) refuse(p catalog.Placeholder, why string) {
	if v.err != nil {
		return
	}
	v.err = fault.New(fault.Invalid, "Nothing was sent, since the argument %s %s. Give another value.", p.Name, why)
	if p.From != catalog.FromArgument {
		v.misfit("{%s:%s} %s", p.From, p.Name, why)
	}
}

// misfit is a fault of the runtime spec, and not of the arguments.
func (v *values) misfit(format string, args ...any) {
	v.err = &trouble{fault.Invalid, notSetUp, fmt.Errorf(format, args...)}
}

// of returns nil for what is absent.
func (v *values) of(p catalog.Placeholder) any {
	switch {
	case p.From == catalog.FromArgument:
		return v.args[p.Name]
	case p.From == catalog.FromSecret:
		return v.secrets[p.Name]
	case v.user.Kind != account.User:
		return nil
	case p.Name == "name":
		return v.user.Name
	case p.Name == "id":
		return v.user.ID
	}
	groups := []any{}
	for _, group := range v.user.Groups {
		groups = append(groups, group)
	}
	return groups
}

func (v *values) parameter(p catalog.Placeholder) catalog.Parameter {
	if p.From != catalog.FromArgument {
		return catalog.Parameter{}
	}
	return v.tool.Parameters[p.Name]
}

// place is how a part of a request writes the author's text, and a value.
type place struct {
	literal func(string) string
	value   func(p catalog.Placeholder, text string) string
	// separator writes what stands between an array's items.
	separator func(string) string
}

func asItIs(text string) string { return text }

func escaped(literal, value func(string) string) place {
	return place{literal, func(_ catalog.Placeholder, text string) string { return value(text) }, literal}
}

// text fills a template. It reports false where that has placeholders and all of them are absent.
func (v *values) text(template string, in place) (string, bool) {
	var out strings.Builder
	found, done, present := catalog.Placeholders(template), 0, false
	for _, p := range found {
		out.WriteString(in.literal(template[done:p.Start]))
		done = p.End
		value := v.of(p)
		if value == nil {
			continue
		}
		present = true
		items, isList := value.([]any)
		if !isList {
			items = []any{value}
		}
		for i, item := range items {
			if i > 0 {
				out.WriteString(in.separator(cmp.Or(v.parameter(p).Separator, ",")))
			}
			out.WriteString(in.value(p, plain(item)))
		}
	}
	out.WriteString(in.literal(template[done:]))
	return out.String(), present || len(found) == 0
}

// whole returns the placeholder that a template consists of.
func whole(template string) (catalog.Placeholder, bool) {
	found := catalog.Placeholders(template)
	if len(found) != 1 || found[0].End-found[0].Start != len(template) {
		return catalog.Placeholder{}, false
	}
	return found[0], true
}

// data fills a JSON template. A text that is only a placeholder becomes the value, with its type.
// What is absent is left out, and so is an object or a list that this leaves empty.
func (v *values) data(template any) (any, bool) {
	switch template := template.(type) {
	case string:
		if p, ok := whole(template); ok {
			return v.of(p), v.of(p) != nil
		}
		return v.text(template, escaped(asItIs, asItIs))
	case []any:
		items := []any{}
		for _, item := range template {
			if item, ok := v.data(item); ok {
				items = append(items, item)
			}
		}
		return items, len(items) > 0 || len(template) == 0
	case map[string]any:
		members, chosen := map[string]any{}, map[string]any{}
		for key, member := range template {
			name, named := v.text(key, escaped(asItIs, asItIs))
			if member, ok := v.data(member); ok && named && name == key {
				members[name] = member
			} else if ok && named {
				chosen[name] = member
			}
		}
		// A key that an argument chooses cannot replace one of the author's.
		for name, member := range chosen {
			if _, taken := template[name]; taken {
				v.err = fault.New(fault.Invalid, "Nothing was sent, since an argument names a field that the Tool sets itself. Give another value.")
			}
			members[name] = member
		}
		return members, len(members) > 0 || len(template) == 0
	}
	return template, true
}

// plain is a value as text.
func plain(value any) string {
	if text, ok := value.(string); ok {
		return text
	}
	return encode(value)
}

func encode(value any) string {
	var out strings.Builder
	e := json.NewEncoder(&out)
	e.SetEscapeHTML(false)
	_ = e.Encode(value) // All values were decoded from JSON.
	return strings.TrimSuffix(out.String(), "\n")
}

func decodeExact(data []byte, into any) error {
	d := json.NewDecoder(bytes.NewReader(data))
	d.UseNumber()
	return d.Decode(into)
}

// escapeValue leaves only what has no meaning in any part of a URL.
func escapeValue(text string) string { return strings.ReplaceAll(url.QueryEscape(text), "+", "%20") }

// escapeLiteral keeps the author's own delimiters and escapes, and escapes what no URL may hold.
func escapeLiteral(text string) string {
	var out strings.Builder
	for i := range len(text) {
		c := text[i]
		_, bad := url.PathUnescape(text[i:min(i+3, len(text))])
		if c <= ' ' || c > '~' || strings.IndexByte("\"#<>[\\]^`{|}", c) >= 0 || c == '%' && bad != nil {
			fmt.Fprintf(&out, "%%%02X", c)
		} else {
			out.WriteByte(c)
		}
	}
	return out.String()
}

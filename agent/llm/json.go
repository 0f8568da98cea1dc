package llm

import (
	"bytes"
	"encoding/json"
	"regexp"
	"slices"
)

var jsonString = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)

// MapStrings changes each key and string of some JSON, and keeps their order. The JSON may be broken or unfinished.
func MapStrings(raw json.RawMessage, change func(string) string) json.RawMessage {
	if len(raw) == 0 {
		return raw
	}
	return jsonString.ReplaceAllFunc(raw, func(quoted []byte) []byte {
		var text string
		if json.Unmarshal(quoted, &text) != nil {
			text = string(quoted[1 : len(quoted)-1])
		}
		if changed := change(text); changed != text {
			return encode(changed)
		}
		return quoted
	})
}

// MapText returns a copy in which all that the model reads is changed. The Schema, which it does not read, stays.
func (r Request) MapText(change func(string) string) Request {
	r.Messages, r.Tools, r.PageFacts = slices.Clone(r.Messages), slices.Clone(r.Tools), change(r.PageFacts)
	for i := range r.Messages {
		m := &r.Messages[i]
		m.Content, m.Thinking, m.Calls = change(m.Content), change(m.Thinking), slices.Clone(m.Calls)
		for j := range m.Calls {
			m.Calls[j].Arguments = MapStrings(m.Calls[j].Arguments, change)
		}
	}
	for i, t := range r.Tools {
		r.Tools[i] = Tool{Name: t.Name, Description: change(t.Description), Schema: MapStrings(t.Parameters(), change)}
	}
	return r
}

// Portable rewrites a schema in the part of JSON Schema that hosted models take: anyOf for
// oneOf, and a type on each list of names. Strict is true if it is an object in which every
// property is required and no other is allowed, all the way down.
func Portable(schema json.RawMessage) (portable json.RawMessage, strict bool) {
	portable, strict = portableNode(schema)
	return portable, strict && string(parseObject(schema).get("type")) == `"object"`
}

func portableNode(schema json.RawMessage) (json.RawMessage, bool) {
	o, strict := parseObject(schema), true
	if o == nil {
		return schema, false
	}
	child := func(raw json.RawMessage) json.RawMessage {
		raw, closed := portableNode(raw)
		strict = strict && closed
		return raw
	}
	for i, m := range o {
		switch m.key {
		case "properties":
			properties := parseObject(m.value)
			for j := range properties {
				properties[j].value = child(properties[j].value)
			}
			var required []string
			strict = strict && json.Unmarshal(o.get("required"), &required) == nil && len(required) == len(properties)
			o[i].value = properties.json()
		case "items":
			o[i].value = child(m.value)
		case "oneOf", "anyOf":
			var branches []json.RawMessage
			if json.Unmarshal(m.value, &branches) == nil {
				for j := range branches {
					branches[j] = child(branches[j])
				}
				o[i] = member{"anyOf", encode(branches)}
			}
		}
	}
	var names []string
	if o.get("type") == nil && (json.Unmarshal(o.get("enum"), &names) == nil || bytes.HasPrefix(o.get("const"), []byte(`"`))) {
		o = append(o, member{"type", encode("string")})
	}
	return o.json(), strict && (string(o.get("type")) != `"object"` || string(o.get("additionalProperties")) == "false")
}

// object is a JSON object that keeps its order, which is the order in which a constrained model writes.
type object []member

type member struct {
	key   string
	value json.RawMessage
}

func parseObject(raw json.RawMessage) object {
	d := json.NewDecoder(bytes.NewReader(raw))
	if token, err := d.Token(); err != nil || token != json.Delim('{') {
		return nil
	}
	o := object{}
	for d.More() {
		var m member
		key, err := d.Token()
		if err != nil || d.Decode(&m.value) != nil {
			return nil
		}
		m.key, _ = key.(string)
		o = append(o, m)
	}
	return o
}

func (o object) get(key string) json.RawMessage {
	if i := slices.IndexFunc(o, func(m member) bool { return m.key == key }); i >= 0 {
		return o[i].value
	}
	return nil
}

func (o object) json() json.RawMessage {
	members := make([][]byte, len(o))
	for i, m := range o {
		members[i] = slices.Concat(encode(m.key), []byte(":"), m.value)
	}
	return slices.Concat([]byte("{"), bytes.Join(members, []byte(",")), []byte("}"))
}

// encode is only given strings and valid JSON, which cannot fail.
func encode(value any) json.RawMessage {
	var b bytes.Buffer
	e := json.NewEncoder(&b)
	e.SetEscapeHTML(false)
	_ = e.Encode(value)
	return bytes.TrimSpace(b.Bytes())
}

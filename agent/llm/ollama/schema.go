package ollama

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ollama/ollama/api"

	"lotse/agent/llm"
)

// maxSchemaDepth ends a schema that refers to itself.
const maxSchemaDepth = 6

// hidden reports whether Gemma 4's renderer leaves a parameter of that name out of a declaration.
func hidden(name string) bool {
	return slices.Contains([]string{"description", "type", "properties", "required", "nullable"}, name)
}

// declaration lowers a JSON Schema to the few keywords that Ollama passes on.
type declaration struct {
	root map[string]any
	// aliases are the names under which hidden parameters are declared.
	aliases map[string]string
}

// declare turns a tool's Schema into parameters. What Ollama has no field for, such as a
// range or a format, is told in the description.
func declare(tool llm.Tool) (api.ToolFunctionParameters, map[string]string, error) {
	d := declaration{aliases: map[string]string{}}
	if err := json.Unmarshal(tool.Schema, &d.root); err != nil {
		return api.ToolFunctionParameters{}, nil, fmt.Errorf("the schema of tool %q is not a JSON object: %w", tool.Name, err)
	}
	top := d.property(d.root, 0)
	return api.ToolFunctionParameters{
		Type: "object", Required: top.Required, Properties: cmp.Or(top.Properties, api.NewToolPropertiesMap()),
	}, d.aliases, nil
}

func (d declaration) property(value any, depth int) api.ToolProperty {
	schema := d.resolve(value, 0)
	var p api.ToolProperty
	for _, name := range listOf(schema["type"]) {
		p.Type = append(p.Type, defuse(fmt.Sprint(name)))
	}
	p.Enum, _ = defuseValue(listOf(schema["enum"])).([]any)
	if only, ok := schema["const"]; ok {
		p.Enum = []any{defuseValue(only)}
	}
	if len(p.Enum) > 0 && len(p.Type) == 0 && allStrings(p.Enum) {
		p.Type = api.PropertyType{"string"}
	}
	p.Description = defuse(describe(schema))
	if depth >= maxSchemaDepth {
		return p
	}
	for _, branch := range slices.Concat(listOf(schema["anyOf"]), listOf(schema["oneOf"])) {
		p.AnyOf = append(p.AnyOf, d.property(branch, depth+1))
	}
	if items, ok := schema["items"].(map[string]any); ok {
		p.Items = d.property(items, depth+1)
	}
	if properties, _ := schema["properties"].(map[string]any); len(properties) > 0 {
		p.Properties = api.NewToolPropertiesMap()
		for _, name := range slices.Sorted(maps.Keys(properties)) {
			shown := defuse(name)
			for hidden(shown) || shown != name && properties[shown] != nil {
				shown += "_"
			}
			if shown != name {
				d.aliases[name] = shown
			}
			p.Properties.Set(shown, d.property(properties[name], depth+1))
			if slices.Contains(listOf(schema["required"]), any(name)) {
				p.Required = append(p.Required, shown)
			}
		}
	}
	return p
}

// resolve merges a local $ref and the parts of an allOf into one schema.
func (d declaration) resolve(value any, depth int) map[string]any {
	schema, _ := value.(map[string]any)
	parts := slices.Clone(listOf(schema["allOf"]))
	if ref, _ := schema["$ref"].(string); strings.HasPrefix(ref, "#/") {
		var target any = d.root
		for step := range strings.SplitSeq(ref[2:], "/") {
			object, _ := target.(map[string]any)
			target = object[step]
		}
		parts = append(parts, target)
	}
	if len(parts) == 0 || depth >= maxSchemaDepth {
		return schema
	}
	merged, properties := map[string]any{}, map[string]any{}
	var required []any
	add := func(part map[string]any) {
		own, _ := part["properties"].(map[string]any)
		maps.Copy(merged, part)
		maps.Copy(properties, own)
		required = append(required, listOf(part["required"])...)
	}
	for _, part := range parts {
		add(d.resolve(part, depth+1))
	}
	add(schema)
	merged["properties"], merged["required"] = properties, required
	return merged
}

func describe(schema map[string]any) string {
	text, _ := schema["description"].(string)
	title, _ := schema["title"].(string)
	var rules []string
	for _, keyword := range []string{
		"enum", "format", "pattern", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum",
		"minLength", "maxLength", "minItems", "maxItems", "default",
	} {
		if value := schema[keyword]; value != nil && (keyword != "enum" || !allStrings(listOf(value))) {
			written, _ := json.Marshal(value) // It was decoded from JSON.
			rules = append(rules, keyword+" "+strings.Trim(string(written), `"`))
		}
	}
	if len(rules) == 0 {
		return cmp.Or(text, title)
	}
	return strings.TrimSpace(cmp.Or(text, title) + " (" + strings.Join(rules, ", ") + ")")
}

func listOf(value any) []any {
	if list, ok := value.([]any); ok || value == nil {
		return list
	}
	return []any{value}
}

func allStrings(list []any) bool {
	return !slices.ContainsFunc(list, func(v any) bool { _, is := v.(string); return !is })
}

// aliased returns a call's arguments under the names that the model was shown, or back under the tool's own.
func aliased(tools []llm.Tool, call llm.ToolCall, back bool) json.RawMessage {
	at := slices.IndexFunc(tools, func(t llm.Tool) bool { return t.Name == call.Name && len(t.Schema) > 0 })
	if at < 0 {
		return call.Arguments
	}
	_, aliases, _ := declare(tools[at]) // A bad schema is refused with the tools.
	names := map[string]string{}
	for name, alias := range aliases {
		if back {
			name, alias = alias, name
		}
		names[name] = alias
	}
	var arguments any
	decoder := json.NewDecoder(bytes.NewReader(call.Arguments))
	if decoder.UseNumber(); len(names) == 0 || decoder.Decode(&arguments) != nil {
		return call.Arguments
	}
	renamed, _ := json.Marshal(renameKeys(arguments, names)) // It was decoded from JSON.
	return renamed
}

func renameKeys(value any, names map[string]string) any {
	switch value := value.(type) {
	case []any:
		for i := range value {
			value[i] = renameKeys(value[i], names)
		}
	case map[string]any:
		object := make(map[string]any, len(value))
		for key, item := range value {
			object[cmp.Or(names[key], key)] = renameKeys(item, names)
		}
		return object
	}
	return value
}

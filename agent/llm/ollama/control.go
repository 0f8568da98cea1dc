package ollama

import "lotse/agent/llm"

func defuse(text string) string { return llm.Defuse(text) }

// defuseValue defuses every key and string of a decoded JSON value.
func defuseValue(value any) any {
	switch value := value.(type) {
	case string:
		return defuse(value)
	case []any:
		list := make([]any, len(value))
		for i, item := range value {
			list[i] = defuseValue(item)
		}
		return list
	case map[string]any:
		object := make(map[string]any, len(value))
		for key, item := range value {
			object[defuse(key)] = defuseValue(item)
		}
		return object
	}
	return value
}

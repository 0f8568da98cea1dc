package skill

import (
	"maps"
	"regexp"
	"slices"
	"strings"
)

// envelope matches the keys that a reply has around its list, whether or not anything is in it.
var envelope = regexp.MustCompile(`\b(?:total|count|pages?|pagination|limit|offset|size|next|prev|previous|cursor|more|query|meta|links|took)\b|^(?:q|ok|status|success|message|object|kind)$`)

// HasData is false of a result that is blank, or an empty list in any wrapping.
func HasData(result string) bool {
	if v, ok := decode(result); ok {
		return !hollow(v)
	}
	return strings.TrimSpace(result) != ""
}

func hollow(v any) bool {
	switch v := v.(type) {
	case nil:
		return true
	case string:
		return strings.TrimSpace(v) == ""
	case []any:
		return !slices.ContainsFunc(v, func(item any) bool { return !hollow(item) })
	case map[string]any:
		wraps, wrapping := false, false
		for key, value := range v {
			_, isList := value.([]any)
			_, isObject := value.(map[string]any)
			switch {
			case hollow(value):
				wraps = wraps || isList || isObject
			case envelope.MatchString(Words(key)) && !isList && !tells(Words(key), value):
				wrapping = true
			default:
				return false
			}
		}
		return wraps || !wrapping
	}
	return false
}

var (
	tally = regexp.MustCompile(`\b(?:total|count)$`)
	// ofCall matches a status that is the call's, and not a record's.
	ofCall = regexp.MustCompile(`(?i)^"?(?:ok|success\w*|true|false|\d+|error|fail\w*|empty|not.?found|(?:no|zero).?(?:results?|match\w*|data))"?$`)
)

// tells is true where a key of an envelope has a value that an empty list would not come with.
func tells(key string, value any) bool {
	if _, isObject := value.(map[string]any); isObject {
		return false
	}
	text := Exact(value)
	return tally.MatchString(key) && !strings.Contains(key, "page") && strings.ContainsAny(text, "123456789") || key == "status" && !ofCall.MatchString(text)
}

// Plain words a JSON result, a record on each line. Any other text is left as it is.
func Plain(result string) string {
	v, ok := decode(result)
	if !ok {
		return result
	}
	return strings.Join(plainLines("", v), "\n")
}

func plainLines(label string, v any) []string {
	var own, below []string
	switch v := v.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			if nested(v[key]) {
				below = append(below, plainLines(Words(key), v[key])...)
			} else {
				own = append(own, Words(key)+": "+plainValue(v[key]))
			}
		}
	case []any:
		for _, item := range v {
			below = append(below, plainLines(label, item)...)
		}
	default:
		own = []string{plainValue(v)}
	}
	if len(own) == 0 {
		return below
	}
	return append([]string{strings.TrimPrefix(label+": "+strings.Join(own, "; "), ": ")}, below...)
}

// nested is true of an object, and of a list that holds more than scalars.
func nested(v any) bool {
	list, _ := v.([]any)
	_, isObject := v.(map[string]any)
	return isObject || slices.ContainsFunc(list, nested)
}

func plainValue(v any) string {
	switch v := v.(type) {
	case string:
		return strings.Join(strings.Fields(v), " ")
	case bool:
		return map[bool]string{true: "yes", false: "no"}[v]
	case []any:
		var items []string
		for _, item := range v {
			items = append(items, plainValue(item))
		}
		if len(items) > 0 {
			return strings.Join(items, ", ")
		}
	case nil:
	default:
		return Exact(v)
	}
	return "none"
}

package task

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// The verbs of a Step.
const (
	Click  = "click"
	Hover  = "hover"
	Set    = "set"
	Select = "select"
	// Fill names a Form, whose values come from the Set steps that follow it.
	Fill = "fill"
	// Show points at a Zone.
	Show = "show"
)

// Step is a line of a model's plan. Its target is a label that nobody has checked yet.
type Step struct{ Verb, Target, Value string }

var (
	bullet   = regexp.MustCompile(`^\s*(?:[-*•]|\d{1,2}[.)])\s+`)
	stepForm = regexp.MustCompile(`(?i)^(click|press|open|hover|set_value|set|type|enter|select|choose|fill|show)(?: (?:on|over|in))?:? +(.+)$`)
	// A label may hold a colon, so an equals sign goes first.
	separators = []string{" = ", "=", ": "}
)

// ReadSteps reads lines such as `click Save` and `set Title = Broken link`. A line
// that is no step goes on with the value before it; if there is none, it is returned as unread.
func ReadSteps(text string) (steps []Step, unread string) {
	for line := range strings.Lines(text) {
		line = strings.TrimRight(line, "\r\n")
		m := stepForm.FindStringSubmatch(strings.TrimSpace(bullet.ReplaceAllString(line, "")))
		switch n := len(steps); {
		case m != nil:
			steps = append(steps, stepOf(strings.ToLower(m[1]), m[2]))
		case n > 0 && steps[n-1].Value != "":
			steps[n-1].Value += "\n" + line
		case strings.TrimSpace(line) != "":
			return nil, line
		}
	}
	return steps, ""
}

func stepOf(verb, rest string) Step {
	s := Step{Verb: verb, Target: rest}
	switch verb {
	case "press", "open":
		s.Verb = Click
	case "set_value", "type", "enter":
		s.Verb = Set
	case "choose":
		s.Verb = Select
	}
	if s.Verb == Set || s.Verb == Select || s.Verb == Fill && strings.Contains(rest, "=") {
		if s.Target, s.Value = pair(rest); s.Verb == Fill {
			s.Verb = Set
		}
	}
	s.Target = label(s.Target)
	return s
}

// ReadValues reads lines such as `Title = Broken link` into Set steps. A line that
// begins with none of the labels goes on with the value before it, if it has no equals sign.
func ReadValues(text string, labels []string) []Step {
	var steps []Step
	for line := range strings.Lines(text) {
		line = strings.TrimRight(line, "\r\n")
		name, value := pair(bullet.ReplaceAllString(line, ""))
		known := slices.ContainsFunc(labels, func(l string) bool { return Same(l, name) })
		if n := len(steps); n > 0 && !known && !strings.Contains(line, " = ") {
			steps[n-1].Value += "\n" + line
		} else if name = label(name); name != "" {
			steps = append(steps, Step{Verb: Set, Target: name, Value: value})
		}
	}
	return steps
}

func pair(text string) (name, value string) {
	for _, separator := range separators {
		if name, value, found := strings.Cut(text, separator); found {
			return name, strings.TrimSpace(value)
		}
	}
	return text, ""
}

func label(text string) string { return strings.Trim(text, " \t\"'“”„«»*`[]") }

// Lines writes decoded JSON as ReadSteps and ReadValues take it: a list of lines, a
// list of objects with a verb, a target and a value, or an object of values by label.
func Lines(v any) string {
	var lines []string
	switch v := v.(type) {
	case nil:
	case []any:
		for _, item := range v {
			lines = append(lines, Lines(item))
		}
	case map[string]any:
		first := func(keys ...string) (text string) {
			for _, key := range keys {
				text = cmp.Or(text, Lines(v[key]))
			}
			return text
		}
		if verb := first("verb", "action"); verb != "" {
			return strings.TrimSuffix(verb+" "+first("target", "label", "element", "field")+" = "+first("value"), " = ")
		}
		for _, key := range slices.Sorted(maps.Keys(v)) {
			lines = append(lines, key+" = "+Lines(v[key]))
		}
	case float64:
		return strconv.FormatFloat(v, 'f', -1, 64)
	default:
		return fmt.Sprint(v)
	}
	return strings.Join(lines, "\n")
}

package folder

import (
	"regexp"
	"slices"
	"strings"

	"lotse/store/catalog"
)

var variable = regexp.MustCompile(`\$\{([A-Za-z_][A-Za-z0-9_]*)(:-[^{}]*)?\}`)

func (r *reader) expandVariables() {
	d, at := &r.c.Domain, catalog.Path(catalog.KindDomain).Key("origins")
	if slices.ContainsFunc(d.Origins, hasVariable) {
		d.OriginsWritten, d.Origins = d.Origins, nil
		failed := false
		for i, written := range d.OriginsWritten {
			// An origin that only some deployments have is written ${NAME:-}.
			origin, ok := r.expand(at.Index(i), written)
			if failed = failed || !ok; ok && (origin != "" || written == "") {
				r.places[at.Index(len(d.Origins))] = r.places[at.Index(i)]
				d.Origins = append(d.Origins, origin)
			}
		}
		if failed && d.Origins == nil {
			r.reported[at] = true
		}
	}
	for i, tool := range r.c.Tools {
		if spec := tool.RuntimeSpec; spec != nil && hasVariable(spec.URL) {
			at := catalog.Path(catalog.KindTool).Index(i).Key("runtime_spec").Key("url")
			url, ok := r.expand(at, spec.URL)
			spec.URL, spec.URLWritten, r.reported[at] = url, spec.URL, !ok
		}
	}
}

func hasVariable(text string) bool { return strings.Contains(text, "${") }

// expand replaces ${NAME} and ${NAME:-default}. As in a shell, the default also stands in for an empty value.
func (r *reader) expand(at catalog.Path, text string) (expanded string, ok bool) {
	file, line := r.places.Locate(at)
	if hasVariable(variable.ReplaceAllString(text, "")) {
		r.errorf(place{file, line}, "%.200q has a malformed variable; write ${NAME} or ${NAME:-default}", text)
		return "", false
	}
	ok = true
	expanded = variable.ReplaceAllStringFunc(text, func(use string) string {
		m := variable.FindStringSubmatch(use)
		var value string
		if r.env != nil {
			value, _ = r.env(m[1])
		}
		if value = strings.TrimSpace(value); value != "" {
			return value
		}
		if m[2] == "" {
			r.errorf(place{file, line}, "the variable %s is not set; set it, or give a default with ${%[1]s:-VALUE}", m[1])
			ok = false
		}
		return strings.TrimPrefix(m[2], ":-")
	})
	return expanded, ok
}

package catalog

import (
	"encoding/json"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

var placeholder = regexp.MustCompile(`\{([A-Za-z_][A-Za-z0-9_]*)\}`)

func (k *checker) tool(at Path, t *Tool) {
	k.required(at, "description", t.Description)
	k.views(at, t.Views)
	oneOf(k, at, "effect", t.Effect, EffectRead, EffectWrite)
	names := slices.Sorted(maps.Keys(t.Parameters))
	for _, name := range names {
		at := at.Key("parameters").Key(name)
		if !parameterPattern.MatchString(name) {
			k.errorf(at, "%.70q cannot name a parameter; use up to 64 letters, digits and _, beginning with a letter", name)
		}
		k.required(at, "type", t.Parameters[name].Type)
		oneOf(k, at, "type", t.Parameters[name].Type, "string", "number", "integer", "boolean", "array", "object")
	}
	if t.RuntimeSpec != nil {
		k.runtimeSpec(at.Key("runtime_spec"), t.RuntimeSpec, names)
	}
}

func (k *checker) runtimeSpec(at Path, s *RuntimeSpec, parameters []string) {
	k.required(at, "kind", s.Kind)
	oneOf(k, at, "kind", s.Kind, RuntimeHTTP, RuntimePage)
	oneOf(k, at, "method", s.Method, "GET", "POST", "PUT", "PATCH", "DELETE", "HEAD")
	k.required(at, "url", s.URL)
	// A brace is invalid in a host, so this also refuses an argument that would choose it.
	u, err := url.Parse(s.URL)
	switch {
	case s.URL == "" || isPath(s.URL):
	case err != nil || (u.Scheme != "http" && u.Scheme != "https") || u.Host == "" || strings.ContainsAny(u.Host, "{}"):
		k.errorf(at.Key("url"), "%.200q is not a tool's address; begin with https:// or http:// and a host without {parameters}, or with / for the application's own", s.URL)
	case u.User != nil:
		k.errorf(at.Key("url"), "a tool's address cannot hold a user name or password; remove them")
	}
	if len(s.Body) > 0 && !json.Valid(s.Body) {
		k.errorf(at.Key("body"), "the body is not valid JSON; correct it")
	}
	check := func(at Path, template string) {
		if strings.Contains(template, "${") {
			k.errorf(at, "variables are replaced only in origins and in a tool's url; write the value out")
			return
		}
		for _, m := range placeholder.FindAllStringSubmatch(template, -1) {
			if !slices.Contains(parameters, m[1]) {
				k.errorf(at, "unknown parameter %.70q; %s", m[1], k.suggest(m[1], parameters))
			}
		}
	}
	check(at.Key("url"), s.URL)
	check(at.Key("body"), string(s.Body))
	for _, name := range slices.Sorted(maps.Keys(s.Headers)) {
		check(at.Key("headers").Key(name), s.Headers[name])
	}
	for _, name := range slices.Sorted(maps.Keys(s.Query)) {
		check(at.Key("query").Key(name), s.Query[name])
	}
}

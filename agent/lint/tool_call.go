package lint

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"lotse/agent/skill/adapter"
	"lotse/store/catalog"
)

// toolCalls looks at how Tools are called.
func toolCalls(c *catalog.Catalog) (problems catalog.Problems) {
	for i, t := range c.Tools {
		spec := t.RuntimeSpec
		if spec == nil {
			continue
		}
		at := catalog.Path(catalog.KindTool).Index(i)
		advise := func(at catalog.Path, format string, args ...any) {
			problems = append(problems, advice(at, format, args...))
		}
		switch method := spec.Verb(); {
		case t.Effect == "":
			advise(at, "tool %q has no effect, so every call waits for approval; add effect: read if it changes nothing, or else effect: write", t.Name)
		case t.Effect == catalog.EffectRead && slices.Contains([]string{"PUT", "PATCH", "DELETE"}, method):
			advise(at.Key("effect"), "tool %q sends %s, and as a read it runs without approval; make it effect: write", t.Name, method)
		}
		sent := spec.Names(catalog.FromArgument)
		for _, name := range slices.Sorted(maps.Keys(t.Parameters)) {
			if !slices.Contains(sent, name) && (spec.Kind != catalog.RuntimeMCP || len(spec.Body) > 0) {
				advise(at.Key("parameters").Key(name), "the parameter %s is never sent; put {%[1]s} in the url, query, headers or body, or remove it", name)
			}
		}
		at = at.Key("runtime_spec")
		personal := len(spec.Names(catalog.FromSecret))+len(spec.Names(catalog.FromUser)) > 0
		if personal && !spec.AllowAnonymous && spec.Kind != catalog.RuntimePage && cmp.Or(c.Domain.Identity, catalog.IdentityAnonymous) == catalog.IdentityAnonymous {
			advise(at, "no user gets tool %q, since it sends a secret or an identity and all users are anonymous; set the domain's identity to signed or sso, or add allow_anonymous: true", t.Name)
		}
		for key, fields := range map[string]map[string]string{"headers": spec.Headers, "query": spec.Query} {
			for name, value := range fields {
				if adapter.CredentialName(name) && value != "" && len(catalog.Placeholders(value)) == 0 {
					advise(at.Key(key).Key(name), "%.70s looks like a credential, and content is exported as it is; store it with `lotse secret set`, and write {secret:NAME} in a tool of the kind http", name)
				}
			}
		}
		if spec.Kind == catalog.RuntimeHTTP && strings.HasPrefix(spec.URL, "/") && len(c.Domain.Origins) > 1 {
			advise(at.Key("url"), "the server sends this to the domain's first origin, %s, whichever the user is on; write the whole address, or use kind: page", c.Domain.Origins[0])
		}
	}
	return problems
}

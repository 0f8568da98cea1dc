package ui

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"lotse/store/account"
)

// A rule says whether somebody with one grant, or with a zero one, gets past a route's guard.
// The routes are tried on the domain a of the App A. A nil rule is for a public route.
type rule func(account.Grant) bool

func holds(apps []string, roles ...account.Role) rule {
	return func(g account.Grant) bool { return slices.Contains(apps, g.App) && slices.Contains(roles, g.Role) }
}

func routeRules() map[string]rule {
	var (
		public    rule
		staff     rule = func(account.Grant) bool { return true }
		everyApp       = []string{""}
		thisApp        = []string{"", "A"}
		anyApp         = []string{"", "A", "B"}
		author         = holds(thisApp, account.Admin, account.Author)
		reviewer       = holds(thisApp, account.Reviewer)
		nobody         = holds(nil)
		fullAdmin      = holds(everyApp, account.Admin)
	)
	return map[string]rule{
		"GET /{$}":                  public,
		"GET /healthz":              public,
		"GET /readyz":               public,
		"GET /embed.js":             public,
		"GET /assets/{name...}":     public,
		"GET /assets/admin/{name}":  public,
		"GET /files/{grant}/{name}": public,
		"GET /bridge":               public,
		"GET /panel/sign-in":        public,
		"/demo/":                    public,
		"GET /auth/callback":        public,
		"POST /auth/sign-on":        public,
		"GET /admin/setup":          public,
		"POST /admin/setup":         public,
		"GET /admin/password":       public,
		"POST /admin/password":      public,
		"GET /admin/sign-in":        public,
		"POST /admin/sign-in":       public,
		"GET /admin/sign-in/oidc":   public,

		"/admin/":                           staff,
		"GET /admin/{$}":                    staff,
		"POST /admin/sign-out":              staff,
		"GET /admin/account":                staff,
		"POST /admin/account/password":      staff,
		"POST /admin/account/sessions/end":  staff,
		"POST /admin/account/tokens":        staff,
		"POST /admin/account/tokens/revoke": staff,

		"/api/":                         staff,
		"GET /api/v1/me":                staff,
		"GET /api/v1/domains":           staff,
		"GET /api/v1/tokens":            staff,
		"POST /api/v1/tokens":           staff,
		"DELETE /api/v1/tokens/{token}": staff,

		"GET /api/v1/domains/{domain}":             author,
		"PUT /api/v1/domains/{domain}":             author,
		"POST /api/v1/domains/{domain}/ask":        author,
		"POST /api/v1/domains/{domain}/search":     author,
		"GET /api/v1/domains/{domain}/files":       author,
		"GET /api/v1/domains/{domain}/file":        author,
		"POST /api/v1/domains/{domain}/vectors":    author,
		"POST /api/v1/domains/{domain}/tools/call": author,
		"GET /api/v1/domains/{domain}/skills":      author,
		"POST /api/v1/files/missing":               holds(anyApp, account.Admin, account.Author),
		"PUT /api/v1/files/{digest}":               holds(anyApp, account.Admin, account.Author),

		"GET /api/v1/status":                 fullAdmin,
		"GET /api/v1/users":                  holds(anyApp, account.Admin),
		"POST /api/v1/users":                 fullAdmin,
		"POST /api/v1/users/{user}/reset":    fullAdmin,
		"POST /api/v1/users/{user}/sign-out": fullAdmin,
		"DELETE /api/v1/users/{user}":        fullAdmin,
		"POST /api/v1/users/{user}/grant":    holds(thisApp, account.Admin),
		"POST /api/v1/users/{user}/revoke":   holds(thisApp, account.Admin),

		"GET /api/v1/audit":                  holds(everyApp, account.Auditor),
		"GET /api/v1/audit/verify":           holds(anyApp, account.Auditor),
		"GET /api/v1/domains/{domain}/audit": holds(thisApp, account.Auditor),

		"GET /api/v1/domains/{domain}/conversations":                         reviewer,
		"GET /api/v1/domains/{domain}/conversations/{id}":                    reviewer,
		"GET /api/v1/domains/{domain}/conversations/{id}/payloads/{payload}": reviewer,

		"POST /api/v1/erasures":         fullAdmin,
		"GET /api/v1/hold":              fullAdmin,
		"PUT /api/v1/hold":              fullAdmin,
		"DELETE /api/v1/hold":           fullAdmin,
		"GET /api/v1/secrets":           fullAdmin,
		"PUT /api/v1/secrets/{name}":    fullAdmin,
		"DELETE /api/v1/secrets/{name}": fullAdmin,
		"POST /api/v1/backup":           nobody,
		"POST /api/v1/restore":          nobody,
	}
}

// bodyFor matters where the App is named in the body.
func bodyFor(pattern string) string {
	switch {
	case pattern == "PUT /api/v1/domains/{domain}":
		return `{"catalog": {"app": {"app": "A"}, "domain": {"id": "a"}}, "dry_run": true}`
	case strings.HasPrefix(pattern, "POST /api/v1/users/"):
		return `{"grants": [{"role": "author", "app": "A"}]}`
	}
	return "{}"
}

func TestEveryRouteWithEveryRole(t *testing.T) {
	o, rules := newOffice(t), routeRules()
	table, err := o.routeTable(http.NotFoundHandler(), http.NotFoundHandler())
	o.must(err)
	for pattern := range table {
		if _, listed := rules[pattern]; !listed {
			t.Errorf("%s is missing from routeRules", pattern)
		}
	}
	grants := []account.Grant{{}}
	for _, role := range account.Roles() {
		grants = append(grants, account.Grant{Role: role}, account.Grant{Role: role, App: "A"}, account.Grant{Role: role, App: "B"})
	}
	type caller struct {
		*visitor
		grant account.Grant
		token bool
	}
	var callers []caller
	for i, g := range grants {
		browser := o.member(fmt.Sprint("member", i), g)
		callers = append(callers, caller{browser, g, false}, caller{browser.token(), g, true})
	}
	// Signing out comes last.
	patterns := slices.DeleteFunc(slices.Sorted(maps.Keys(rules)), func(pattern string) bool { return pattern == "POST /admin/sign-out" })
	for _, pattern := range append(patterns, "POST /admin/sign-out") {
		if table[pattern] == nil {
			t.Errorf("%s is not served", pattern)
		}
		method, path, found := strings.Cut(strings.NewReplacer("{domain}", "a", "{$}", "", "{", "", "...}", "", "}", "").Replace(pattern), " ")
		if !found {
			method, path = http.MethodGet, method+"nothing"
		}
		page, allowed := !strings.HasPrefix(path, "/api/"), rules[pattern]
		// A page sends strangers to sign in, which counts as 401.
		try := func(v *visitor) int {
			got := v.send(method, path, bodyFor(pattern))
			if page && strings.HasPrefix(got.header.Get("Location"), "/help/admin/sign-in") && !strings.Contains(got.header.Get("Location"), "signed_out") {
				return http.StatusUnauthorized
			}
			if got.status == http.StatusInternalServerError || got.pattern != strings.Replace(pattern, "/", "/help/", 1) {
				t.Errorf("%s reached %s: %d %s", pattern, got.pattern, got.status, got.body)
			}
			return got.status
		}
		if got := try(o.visitor()); (got == http.StatusUnauthorized) != (allowed != nil) {
			t.Errorf("%s without credentials: %d", pattern, got)
		}
		for _, c := range callers {
			got, want := try(c.visitor), 0
			switch {
			case allowed == nil && got != http.StatusUnauthorized:
				continue
			case allowed == nil:
			case page && c.token:
				want = http.StatusUnauthorized
			case !allowed(c.grant):
				want = http.StatusForbidden
			}
			if refused := got == http.StatusUnauthorized || got == http.StatusForbidden; refused && got != want || !refused && want != 0 {
				t.Errorf("%s as %q (token: %v): got %d, want refusal %d", pattern, c.grant, c.token, got, want)
			}
		}
	}
}

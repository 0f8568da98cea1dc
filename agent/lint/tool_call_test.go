package lint

import "testing"

func TestToolCalls(t *testing.T) {
	const head = "- name: find_customer\n  description: Finds a customer by name, and returns the address.\n  parameters: {q: {type: string}}\n"
	for keys, want := range map[string]string{
		"  effect: read\n  runtime_spec: {kind: http, url: '/?q={q}', allow_anonymous: true, headers: {X-Api-Key: '{secret:k}'}}": "",
		"  effect: read\n  runtime_spec: {kind: http, url: '/?q={q}', headers: {X-Api-Key: '{secret:k}'}}":                        `tools.yaml:5: warning: no user gets tool "find_customer"`,
		"  effect: read\n  runtime_spec: {kind: mcp, server: s, tool: t}":                                                         "",
		"  runtime_spec: {kind: page, url: '/?q={q}'}":                                                                            `tools.yaml:1: warning: tool "find_customer" has no effect`,
		"  effect: read\n  runtime_spec: {kind: page, method: DELETE, url: '/{q}'}":                                               `tools.yaml:4: warning: tool "find_customer" sends DELETE`,
		"  effect: read\n  runtime_spec: {kind: page, url: /}":                                                                    "tools.yaml:3: warning: the parameter q is never sent",
		"  effect: read\n  runtime_spec: {kind: http, url: '/{q}', headers: {Authorization: Bearer x}}":                           "tools.yaml:5: warning: Authorization looks like a credential",
	} {
		check(t, want, "tools.yaml", head+keys)
	}
}

package ui

import (
	"fmt"
	"testing"

	"lotse/store/account"
)

func (v *visitor) put(id, app, settings, tools string) response {
	return v.send("PUT", "/api/v1/domains/"+id,
		fmt.Sprintf(`{"force": true, "catalog": {"app": {"app": %q}, "domain": {"id": %q%s}, "tools": [%s]}}`, app, id, settings, tools))
}

func TestAnAuthorUsesOnlyWhatTheirAppWasGiven(t *testing.T) {
	o := newOffice(t)
	anna, lead := o.member("anna", account.Grant{Role: account.Admin, App: "A"}), o.member("lead", account.Grant{Role: account.Author})
	tool := func(spec string) string {
		return `{"name": "find", "description": "Finds one.", "effect": "read", "draft": true, "runtime_spec": {` + spec + `}}`
	}
	const own = `"kind": "http", "url": "https://a.example.org/x"`
	lead.put("a", "A", "", tool(own)).has(200)
	for _, c := range []struct{ settings, tool, named string }{
		{"", tool(own + `, "headers": {"Authorization": "{secret:payroll}"}`), "secret"},
		{"", tool(`"kind": "http", "url": "https://b.example.org/x"`), "host"},
		{`, "origins": ["https://c.example.org"]`, tool(`"kind": "http", "url": "/x"`), "host"},
		{"", tool(`"kind": "mcp", "server": "payroll", "tool": "find"`), "MCP server"},
		{`, "provider": "cloud"`, "", "provider"},
	} {
		lead.put("b", "B", c.settings, c.tool).has(200)
		anna.put("new", "A", c.settings, c.tool).has(403, "uses the "+c.named)
		lead.put("given", "A", c.settings, c.tool).has(200)
		anna.put("new", "A", c.settings, c.tool).has(200)
	}
	anna.put("new", "A", `, "provider": "default"`, tool(`"kind": "page", "url": "/x"`)).has(200)
}

func TestAnAuthorCannotOpenConversations(t *testing.T) {
	o := newOffice(t)
	anna, adam := o.member("anna", account.Grant{Role: account.Author, App: "B"}), o.member("adam", account.Grant{Role: account.Admin, App: "B"})
	for _, v := range []*visitor{anna, adam} {
		_, err := o.auth().Grant(account.CommandLine(), v.login, []account.Grant{{Role: account.Admin, App: "A"}})
		o.must(err)
	}
	signed := func(secret string) string {
		return `, "identity": "signed", "users": {"signed": {"secrets": ["` + secret + `"]}}`
	}
	adam.put("b", "B", signed("theirs"), "").has(200)
	anna.put("b", "B", signed("theirs")+`, "greeting": "Hello"`, "").has(200)
	anna.put("b", "B", signed("mine"), "").has(403, "users.signed")
	anna.put("b", "A", signed("theirs"), "").has(403, "reviewers")
	adam.put("b", "A", signed("theirs"), "").has(200)
}

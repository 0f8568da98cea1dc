package adapter

import (
	"encoding/json"
	"net/url"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"lotse/store/account"
)

func TestEachValueIsEscapedForItsPlace(t *testing.T) {
	set, _ := setOf("h.example:443", "app.example.org")
	const form, post = `headers: {content-type: application/x-www-form-urlencoded}`, `url: "https://h.example/", method: POST, `
	for _, row := range []struct{ spec, args, want string }{
		{`url: "https://h.example/x/{a}/y?q={b}&r=1 2#top"`, `{"a":"ä ?#;%","b":"x&y=z+"}`, "GET https://h.example/x/%C3%A4%20%3F%23%3B%25/y?q=x%26y%3Dz%2B&r=1%202 "},
		{`url: "https://h.example/x/{a}?q={b}&flag", query: {n: "{n}"}`, `{}`, "GET https://h.example/x?flag "},
		{`url: "https://h.example?l={list}&c={csv}", query: {"f[n]": "n:{n}"}`, `{"list":["a,b",2],"csv":["a,b","c"],"n":12345678}`, "/?l=a%2Cb&l=2&c=a%2Cb,c&f%5Bn%5D=n%3A12345678 "},
		{`url: "/own/{file}"`, `{"file":"docs/a.md"}`, "https://app.example.org/own/docs%2Fa.md "},
		{`url: "https://h.example/?q={a}"`, `{"a":"{secret:key}{b}","b":"x"}`, "?q=%7Bsecret%3Akey%7D%7Bb%7D "},
		{`url: "https://h.example/", headers: {X-A: "v {a}", X-B: "{b}", Cookie: "c={a}", Host: evil}`, `{"a":"1; d=2"}`, `"Cookie":"c=1%3B%20d%3D2","X-A":"v 1; d=2"} `},
		{`url: "https://h.example/", headers: {X-G: "{user:groups}", X-U: "{user:name} {user:id}"}`, `{}`, `"X-G":"clerks,a%2Cadmins","X-U":"erika sso/erika"`},
		{post + `body: {s: "{a}", t: "n={n}", n: "{n}", l: [x, "{b}", "{list}"], o: {b: "{b}"}, e: {}, z: null}`, `{"a":"\",\"admin\":\"1","n":1.5,"list":[1]}`,
			`{"e":{},"l":["x",[1]],"n":1.5,"s":"\",\"admin\":\"1","t":"n=1.5","z":null}`},
		{post + `body: '{"q": "{a}"}'`, `{"a":"\""}`, `"Content-Type":"application/json"} {"q":"\""}`},
		{post + `body: "{obj}"`, `{"obj":{"k":"{a}"},"a":"x"}`, ` {"k":"{a}"}`},
		{post + form + `, body: {a: "{a}", b: "{b}", l: "{list}", n: 1}`, `{"a":"x&b=1","list":[1,2]}`, " a=x%26b%3D1&l=1&l=2&n=1"},
		{post + form + `, body: "a={a}&b={b}"`, `{"b":"&"}`, " b=%26"},
		{post + `headers: {Content-Type: text/xml}, body: "<q>{a}</q>"`, `{"a":"</q>&"}`, " <q>&lt;/q&gt;&amp;</q>"},

		{`url: "https://h.example/x/{a}"`, `{"a":".."}`, "would lead to another"},
		{`url: "https://h.example/x/.{a}"`, `{"a":"."}`, "would lead to another"},
		{`url: "https://h.example/x/{a}"`, `{"a":"..;x"}`, "would lead to another"},
		{`url: "https://h.example/x/{a}"`, `{"a":"%2e%2e"}`, "would lead to another"},
		{`url: "https://h.example/x/{file}"`, `{"file":"a/../../b"}`, "would lead to another"},
		{`url: "https://h.example/x/{list}"`, `{"list":[]}`, "would lead to another"},
		{`url: "https://h.example/x/{a}"`, `{"a":"1/delete"}`, "holds a slash"},
		{`url: "https://h.example/x/{a}"`, `{"a":"1%2Fdelete"}`, "holds a slash"},
		{`url: "https://h.example/x/{a}"`, `{"a":""}`, "is empty"},
		{`url: "https://h.example/", headers: {X-A: "{a}"}`, `{"a":"1\r\nX-User: boss"}`, "line break"},
		{post + `body: {role: clerk, "{a}": "{b}"}`, `{"a":"role","b":"admin"}`, "sets itself"},
		{`url: "https://h.example/?q={a}"`, `{"a":"` + strings.Repeat("x", maxURL) + `"}`, "shorter arguments"},
	} {
		r, err := set.Preview(toolOf(t, "effect: read, runtime_spec: {kind: http, "+row.spec+"}"), user(), argsOf(t, row.args))
		if err != nil {
			holds(t, err, row.want, "Nothing was sent")
			continue
		}
		holds(t, r.Method+" "+r.URL+" "+encode(r.Headers)+" "+r.Body, row.want)
	}
}

func TestNoArgumentChangesTheShapeOfARequest(t *testing.T) {
	set, _ := setOf("h.example:443")
	tool := toolOf(t, `effect: write, runtime_spec: {kind: http, method: POST, url: "https://h.example/x/{a}/y?q={b}", body: {v: "{b}!"}}`)
	part := rapid.OneOf(rapid.StringN(0, 3, -1), rapid.SampledFrom([]string{".", "..", "/", `\`, "?", "#", "@", "&", "=", "%", "%2e", "%2f", `"`, "{b}", "\n"}))
	text := rapid.Map(rapid.SliceOfN(part, 0, 4), func(parts []string) string { return strings.Join(parts, "") })
	rapid.Check(t, func(rt *rapid.T) {
		a, b := text.Draw(rt, "a"), text.Draw(rt, "b")
		r, err := set.Preview(tool, user(), map[string]any{"a": a, "b": b})
		if err != nil {
			return
		}
		u, err := url.Parse(r.URL)
		var body map[string]string
		if err != nil || json.Unmarshal([]byte(r.Body), &body) != nil {
			rt.Fatal(r)
		}
		if u = u.ResolveReference(u); u.Host != "h.example" || u.Path != "/x/"+a+"/y" || strings.Count(u.Path, "/") != 3 ||
			len(u.Query()) != 1 || u.Query().Get("q") != b || len(body) != 1 || body["v"] != b+"!" {
			rt.Fatal(r)
		}
	})
}

func TestThePageGetsOnlyItsRequest(t *testing.T) {
	tool := toolOf(t, `effect: read, runtime_spec: {kind: page, url: "/{a}//x.example/{b}", headers: {X-B: "{b}"}, pick: [inner]}`)
	call, err := (&Set{}).Prepare(tool, anonymous(), argsOf(t, `{"b":"ü"}`))
	if err != nil || call.Send != nil {
		t.Fatal(err)
	}
	holds(t, encode(call.Request), `"url":"/x.example/%C3%BC"`, `"X-B":"%C3%BC"`, "!inner", "!{b}")
}

func TestAWriteNeedsEveryPartOfItsPath(t *testing.T) {
	tool := toolOf(t, `effect: write, runtime_spec: {kind: page, method: DELETE, url: "/items/{a}"}`)
	_, err := (&Set{}).Prepare(tool, user(), nil)
	holds(t, err, "a is missing")
	holds(t, string(Schema(tool)), `"required":["a"]`)
}

func TestASecretNeedsAnIdentifiedUser(t *testing.T) {
	set, _ := setOf("h.example:443")
	set.Servers = map[string]Server{"s": {URL: "https://h.example/mcp", Secret: "key"}}
	staff := account.Principal{Kind: account.Staff, ID: "1", Name: "erika"}
	for spec, want := range map[string][3]bool{
		`kind: http, url: "https://h.example/"`:                                       {true, true, true},
		`kind: http, url: "https://h.example/?k={secret:key}"`:                        {false, true, true},
		`kind: http, url: "https://h.example/?k={secret:key}", allow_anonymous: true`: {true, true, true},
		`kind: http, url: "https://h.example/?u={user:name}"`:                         {false, false, true},
		`kind: mcp, server: s, tool: x`:                                               {false, true, true},
		`kind: mcp, server: other, tool: x`:                                           {},
		`kind: http, url: "https://other.example/"`:                                   {},
	} {
		for i, p := range []account.Principal{anonymous(), staff, user()} {
			tool := toolOf(t, "runtime_spec: {"+spec+"}")
			_, err := set.Prepare(tool, p, nil)
			if (err == nil) != want[i] || (set.Usable(tool, p) == nil) != want[i] {
				t.Errorf("%s for %s: %v", spec, p.Kind, err)
			}
		}
	}
}

func TestSchema(t *testing.T) {
	tool := toolOf(t, `parameters: {
		kind: {type: string, enum: [007, no], required: true, title: Kind},
		rows: {type: array, items: {type: object, properties: {n: {type: integer, enum: [1, 2], minimum: 0, required: true}}}},
		id: {type: integer}}`)
	holds(t, string(Schema(tool)), `"kind":{"type":"string","title":"Kind","enum":["007","no"]}`, `"n":{"type":"integer","enum":[1,2],"minimum":0}`)
	for args, fits := range map[string]bool{
		`{"kind":"no","rows":[{"n":2}]}`: true, `{"kind":"yes"}`: false, `{}`: false, `{"kind":"no","rows":[{}]}`: false, `{"kind":"no","more":1}`: false, `[]`: false,
	} {
		if _, err := Arguments(tool, []byte(args)); (err == nil) != fits {
			t.Errorf("%s: %v", args, err)
		}
	}
	args, _ := Arguments(tool, []byte(`{"kind":"no","id":9007199254740993}`))
	holds(t, plain(args["id"]), "9007199254740993")
}

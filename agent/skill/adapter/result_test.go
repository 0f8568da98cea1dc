package adapter

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"lotse/agent/page"
	"lotse/store/catalog"
	"lotse/store/fault"
)

func TestRepliesBecomeShortHonestResults(t *testing.T) {
	const asJSON = "application/json"
	many := "[" + strings.Repeat(`{"name":"Erika Mustermann","city":"Berlin"},`, 499) + `{}]`
	for _, row := range []struct {
		status            int
		media, body, pick string
		want              string
	}{
		{200, asJSON, "\ufeff{ \"z\": 9007199254740993, \"a\": [\"<ü>\"] }", "", `{"z":9007199254740993,"a":["<ü>"]}`},
		{200, "application/x-ndjson", "{\"a\":1}\n{\"a\":2}\n", "", `[{"a":1},{"a":2}]`},
		{200, asJSON, `{"total":2,"items":[{"id":1,"pay":9,"boss":{"name":"A","pay":9}},{"pay":9,"boss":null}]}`, "total items.id items.boss.name",
			`{"total":2,"items":[{"id":1,"boss":{"name":"A"}},{"boss":null}]}`},
		{200, asJSON, `{"a":{"n":1,"pay":9},"b":{"n":2}}`, "*.n", `{"a":{"n":1},"b":{"n":2}}`},
		{200, asJSON, `[]`, "id", `[]`},
		{200, asJSON, `{"pay":9}`, "id", "failed: The reply has none of the fields"},
		{200, "text/csv", "pay\n9", "id", "failed: The reply is not the JSON"},
		{200, asJSON, many, "", `"Berlin"},"… and 450 more, not shown"]`},
		{200, asJSON, `{"a":1,`, "", `not valid JSON. It reads: {"a":1,`},
		{200, asJSON, strings.Repeat("[", 5000), "", "not valid JSON"},
		{200, "text/html", `<title>Sign in</title><script>x()</script><input value=v><p>Please &amp; thanks`, "", "web page, not data. It reads: Sign in Please & thanks"},
		{200, "text/plain; charset=ISO-8859-1", "M\xfcller", "", "Müller"},
		{200, "text/plain; charset=shift_jis", "\x93\x8c\x8b\x9e", "", "東京"},
		{200, asJSON, "[\"M\xfcller\"]", "", `["Müller"]`},
		{200, asJSON, "\xff\xfe[\x001\x00]\x00", "", "[1]"},
		{200, "text/xml", `<?xml version="1.0" encoding="ISO-8859-15"?><a>` + "\xa4", "", "<a>€"},
		{200, "", "\x89PNG\r\n\x1a\n\x00", "", "failed: The reply is not text (image/png)"},
		{200, "text/plain", strings.Repeat("word ", 5000), "", "only its beginning"},
		{404, asJSON, `{"message":"No such case"}`, "id", `failed: The service answered 404 Not Found: {"message":"No such case"}`},
		{500, "", "", "", "failed: The service answered 500 Internal Server Error."},

		{200, asJSON, `{"accessToken":"x","db_password":1,"API-Key":"x","secretary":"Jo","has_password":true,"token_count":3,"nextPageToken":"p"}`, "",
			`{"accessToken":"[removed]","db_password":"[removed]","API-Key":"[removed]","secretary":"Jo","has_password":true,"token_count":3,"nextPageToken":"p"}`},
		{200, asJSON, `[{"name":"Authorization","value":"x"},"https://u:pw@h/?token=x&a=1","eyJhbGciOiJI.eyJzdWIiOiIx.sig"]`, "",
			`[{"name":"Authorization","value":"[removed]"},"https://u:[removed]@h/?token=[removed]&a=1","[removed]"]`},
		{200, "text/plain", "user: jo\npassword: hunter2\n<apiKey>k 1</apiKey>", "", "user: jo\npassword: [removed]\n<apiKey>[removed]</apiKey>"},
	} {
		tool := &catalog.Tool{Effect: catalog.EffectRead, RuntimeSpec: &catalog.RuntimeSpec{Pick: strings.Fields(row.pick)}}
		out, err := newReader(tool, nil).result(reply{status: row.status, media: row.media, body: []byte(row.body)})
		text := out.Text
		if out.NotData != strings.Contains(text, "It reads:") {
			t.Errorf("%.80v", out)
		}
		if err != nil {
			text = "failed: " + err.Error()
		}
		holds(t, text, row.want, "!pay")
	}
}

func TestResultOfThePage(t *testing.T) {
	write := &catalog.Tool{Effect: catalog.EffectWrite, RuntimeSpec: &catalog.RuntimeSpec{Pick: []string{"id"}}}
	for _, row := range []struct {
		tool     *catalog.Tool
		response page.Response
		want     string
	}{
		{nil, page.Response{Status: 200, Type: "text/plain; charset=ISO-8859-1", Body: "Müller"}, "Müller <nil>"},
		{nil, page.Response{Status: 200, Body: `[{"a":1},{"a":2,"b":12`, Cut: true}, "[{\"a\":1},{\"a\":2}]\n[The reply was too large"},
		{nil, page.Response{Body: "42 open"}, "42 open <nil>"},
		{nil, page.Response{Status: 204}, " <nil>"},
		{write, page.Response{Status: 201, Body: "Created"}, "The service accepted the request."},
		{write, page.Response{Failure: "timeout"}, " The page got no reply: timeout. It is not known whether"},
	} {
		out, err := Result(row.tool, row.response)
		if got := fmt.Sprintln(out.Text, err); !strings.HasPrefix(got, row.want) {
			t.Errorf("%v: got %q", row.response, got)
		}
	}
}

func TestAnErrorInASuccessfulReplyIsAFailure(t *testing.T) {
	for body, fails := range map[string]bool{
		`{"errors":[{"message":"Not allowed"}],"data":null}`:            true,
		`{"data":{"rename":null},"errors":[{"message":"Locked"}]}`:      true,
		`{"jsonrpc":"2.0","id":1,"error":{"code":-32601}}`:              true,
		`{"ok":false,"error":"not_authed"}`:                             true,
		`{"success":false,"message":"Locked"}`:                          true,
		`{"content":[{"type":"text","text":"Locked"}],"isError":true}`:  true,
		`{"content":[{"type":"text","text":"Locked"}],"isError":false}`: false,
		`{"data":{"items":[]},"errors":[{"message":"Partly"}]}`:         false,
		`{"valid":false,"errors":["The key is too short"]}`:             false,
		`{"build":12,"success":false}`:                                  false,
		`{"ok":true,"error":null,"errors":[]}`:                          false,
		`{"error":false,"message":"Saved"}`:                             false,
		`{"errors":3}`:                                                  false,
	} {
		_, err := Result(&catalog.Tool{Effect: catalog.EffectWrite}, page.Response{Status: 200, Body: body})
		if (err != nil) != fails {
			t.Errorf("%s: %v", body, err)
		} else if fails {
			holds(t, fault.Message(err), "reported a failure", "!not known")
			holds(t, fault.Message(Explain(err)), "reported a failure", "not known")
		}
	}
	log := &catalog.Tool{Effect: catalog.EffectRead, RuntimeSpec: &catalog.RuntimeSpec{Pick: []string{"errors.message"}}}
	out, _ := Result(log, page.Response{Status: 200, Body: `{"errors":[{"message":"Disk full"}]}`})
	holds(t, out.Text, "Disk full")
}

func TestAnyReplyIsBoundedAndHoldsNoSecret(t *testing.T) {
	r := newReader(nil, map[string]string{"key": secret})
	part := rapid.OneOf(rapid.StringN(0, 3, -1), rapid.SampledFrom([]string{
		"{", "}", "[", "]", `"`, `"k":`, ",", "1", "null", "\xff", "<p>", secret, encode(secret), escapeValue(secret), strings.Repeat("x", MaxResult-5),
	}))
	rapid.Check(t, func(rt *rapid.T) {
		out, err := r.result(reply{
			status: rapid.SampledFrom([]int{0, 200, 500}).Draw(rt, "status"), media: rapid.SampledFrom([]string{"", "application/json", "text/html"}).Draw(rt, "media"),
			body: []byte(strings.Join(rapid.SliceOfN(part, 0, 8).Draw(rt, "body"), "")), cut: rapid.Bool().Draw(rt, "cut"),
		})
		if text := out.Text + fmt.Sprint(err); !utf8.ValidString(text) || utf8.RuneCountInString(text) > MaxResult+200 || strings.Contains(text, "s3cr") {
			rt.Fatal(text)
		}
	})
}

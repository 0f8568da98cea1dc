package openapi

import (
	"encoding/json"
	"fmt"
	"net"
	"os"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"lotse/agent/skill/adapter"
	"lotse/store/account"
	"lotse/store/catalog"
)

func sample(t *testing.T, name string) []byte {
	data, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestImportedToolsMakeTheRightRequests(t *testing.T) {
	ops := map[string]Operation{}
	for _, name := range []string{"shop-3.1.yaml", "shop-2.json"} {
		all, err := Read(sample(t, name), Options{Secret: "shop"})
		if err != nil {
			t.Fatal(err)
		}
		for _, op := range all {
			ops[op.Tool.Name] = op
		}
	}
	set := &adapter.Set{Allows: func(string) error { return nil }, Dial: (&net.Dialer{}).DialContext, Unseal: func(string, string) (string, error) { return "", nil }}
	for _, row := range []struct{ name, args, want string }{
		{"list_orders", `{"state":"no","ids":[1,2],"filter_since":"2030-01-01","X_Tenant":"t"}`,
			"read GET /orders?filter%5Bsince%5D=2030-01-01&ids=1,2&state=no map[Authorization:Bearer SECRET X-Tenant:t] "},
		{"create_order", `{"note":"n","pay":{"by":"cash"},"parent":{"parent":{}}}`,
			`write POST /orders map[Authorization:Bearer SECRET Content-Type:application/json] {"note":"n","parent":{"parent":{}},"pay":{"by":"cash"}}`},
		{"delete_orders_by_order_id", `{"order_id":7}`, "write DELETE /orders/7 map[] "},
		{"drop_order", `{"id":"7"}`, "unknown GET /orders/7/cancel map[Authorization:Bearer SECRET] "},
		{"get_http_order", `{"id":"7","id_2":["a","b"],"with":["c","d"]}`, "read GET /orders/7?id=a,b&with=c&with=d map[X-Key:SECRET] "},
		{"note_order", `{"id":"7","note":"a&b"}`, "write POST /orders/7 map[Content-Type:application/x-www-form-urlencoded X-Key:SECRET] note=a%26b"},
		{"tag_order", `{"id":"7","body":["a"]}`, `write PUT /orders/7 map[Content-Type:application/json X-Key:SECRET] ["a"]`},
	} {
		tool := new(ops[row.name].Tool)
		args, err := adapter.Arguments(tool, json.RawMessage(row.args))
		if err != nil {
			t.Fatal(row.name, err, ops[row.name].Skipped)
		}
		r, err := set.Preview(tool, account.CommandLine(), args)
		if err != nil {
			t.Fatal(row.name, err)
		}
		delete(r.Headers, "Accept")
		if got := fmt.Sprintf("%s %s %s %v %s", tool.Effect, r.Method, strings.TrimPrefix(r.URL, "https://shop.example.org/v1"), r.Headers, r.Body); got != row.want {
			t.Errorf("%s:\ngot  %s\nwant %s", row.name, got, row.want)
		}
	}
	for _, args := range []string{`{}`, `{"note":"n","id":1}`, `{"note":"n","pay":{"by":"gold"}}`} {
		if _, err := adapter.Arguments(new(ops["create_order"].Tool), json.RawMessage(args)); err == nil {
			t.Errorf("%s fits", args)
		}
	}
	for name, why := range map[string]string{
		"replace_order": "outside the document", "old_order": "deprecated", "invoice": "returns a file", "upload": "multipart",
		"loop": "made of itself", "login": "credential", "list_orders": "theme is left out",
	} {
		if got := fmt.Sprint(ops[name].Skipped, ops[name].Notes); !strings.Contains(got, why) {
			t.Errorf("%s: %s", name, got)
		}
	}
}

func TestChoosing(t *testing.T) {
	for want, o := range map[string]Options{
		"list_orders /v1/orders":                      {Tags: []string{"Orders"}, Methods: []string{"get"}, Page: true},
		"old_order ${SHOP}/orders/{order_id}":         {Operations: []string{"oldOrder"}, URL: "${SHOP}/"},
		"drop_order /api/orders/{id}/cancel":          {Operations: []string{"GET /orders/*"}, URL: "/api"},
		`no operation "listOrder"; did you mean "lis`: {Operations: []string{"listOrder", "login"}},
		"no such operation":                           {Methods: []string{"HEAD"}},
	} {
		ops, err := Read(sample(t, "shop-3.1.yaml"), o)
		got := fmt.Sprint(err)
		if len(ops) == 1 {
			got = ops[0].Tool.Name + " " + ops[0].Tool.RuntimeSpec.URL
		}
		if !strings.Contains(got, want) {
			t.Errorf("want %s, got %s of %d", want, got, len(ops))
		}
	}
}

func TestWhatIsNoDocument(t *testing.T) {
	for text, want := range map[string]string{
		"": `no "openapi"`, "<html><body>Swagger UI": `no "openapi"`, "swagger: '1.2'": "version 1.2", "openapi: 3.0.3": "no such operation",
		"{\n\"openapi\": \"3.0.3\",\n\"paths\": {]": "line 3", "a: \xff": "UTF-8",
	} {
		if _, err := Read([]byte(text), Options{}); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func TestAnyEditGivesValidToolsOrAnError(t *testing.T) {
	text := string(sample(t, "shop-3.1.yaml"))
	rapid.Check(t, func(rt *rapid.T) {
		from := rapid.IntRange(0, len(text)).Draw(rt, "from")
		to := min(len(text), from+rapid.IntRange(0, 12).Draw(rt, "length"))
		ops, _ := Read([]byte(text[:from]+rapid.SampledFrom([]string{"", "[]", "{}", "null", "x", "ü", "$", "\n"}).Draw(rt, "text")+text[to:]), Options{})
		c := catalog.Catalog{Domain: catalog.Domain{ID: "d"}}
		for _, op := range ops {
			if op.Skipped == "" {
				c.Tools = append(c.Tools, op.Tool)
			}
		}
		if err := c.Validate().Err(); err != nil {
			rt.Fatal(err)
		}
	})
}

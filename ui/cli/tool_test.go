//go:build unix

package cli

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"lotse/agent/llm/ollama/ollamatest"
)

func TestImportRenameAndCallATool(t *testing.T) {
	s := newSite(t)
	const token = "marker-4711-token"
	var writes atomic.Int32
	crm := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if r.Method == http.MethodPost {
			writes.Add(1)
		}
		fmt.Fprintf(w, `{"let_in":%t,"echo":%q,"for":%q,"uri":%q,"got":%q}`, r.Header.Get("X-Key") == token, r.Header.Get("X-Key"), r.Header.Get("X-User"), r.RequestURI, body)
	}))
	defer crm.Close()
	s.write("crm.yaml", `openapi: 3.0.3
security: [{key: []}]
components: {securitySchemes: {key: {type: apiKey, in: header, name: X-Key}}}
paths:
  /dogs:
    get: {operationId: findDog, parameters: [{name: tag, in: query, schema: {type: string}}]}
    post: {operationId: addDog, requestBody: {content: {application/json: {schema: {properties: {age: {type: integer}}}}}}}
    put: {operationId: photo, requestBody: {content: {image/png: {}}}}
`)
	s.run(0, "tool", "import", "crm.yaml", "--into", "content", "--url", crm.URL, "--secret", "crm", "--header", "X-User: {user:name}").notes("skipped PUT /dogs", "Made 2 Tools")
	s.run(0, "tool", "rename", "content", "find_dog", "look_up_dog").prints("tools.yaml:1")
	s.run(0, "apply", "content")
	call := func(code int, args ...string) *process {
		s.Helper()
		return s.run(code, append([]string{"tool", "call", "--domain", "town", "--user", "erika"}, args...)...)
	}
	call(1, "look_up_dog").notes("tool_hosts")
	s.env = append(s.env, "LOTSE_TOOL_HOSTS="+crm.URL)
	call(1, "look_up_dog").notes("lotse secret set")
	s.start(strings.NewReader(token), "secret", "set", "crm", "--host", crm.Listener.Addr().String()).exits(0)

	s.serve("serve")
	call(0, "look_up_dog", "tag=007").prints(`"let_in":true`, `"for":"erika"`, "/dogs?tag=007", "!"+token)
	call(1, "add_dog", "age=old").notes("do not fit")
	call(1, "add_dog", "age=3").prints("POST "+crm.URL, "X-Key: SECRET").notes("--write")
	call(0, "add_dog", "--write", `{"age":3}`).prints(`\"age\":3`)
	if writes.Load() != 1 {
		t.Errorf("%d writes", writes.Load())
	}
}

func TestTheDemosLookupNeedsNoSetUp(t *testing.T) {
	s := newSite(t)
	model := ollamatest.New(t, ollamatest.Model{Name: mockModel, Tools: true})
	s.env = append(s.env, "LOTSE_OLLAMA="+model.URL)
	ask := func() {
		s.Helper()
		model.Script(ollamatest.Reply{Calls: []ollamatest.Call{{Name: "find_parcel", Arguments: `{"query":"9 Mill Street"}`}}}, ollamatest.Reply{Content: "It is parcel 212/9."})
		s.run(0, "ask", "--domain", "demo", "--json", "Which parcel is 9 Mill Street?").prints("212/9", `"mode":"verified"`)
	}
	demo := s.serve("demo", "--base-path", "/assistant")
	ask()
	s.run(0, "tool", "call", "--domain", "demo", "find_parcel", "query=9 Mill Street").prints(`"number":"212/9"`)
	s.run(1, "tool", "call", "--domain", "demo", "put_on_hold", "application=AW-1034", "note=Site plan").prints(`{"note":"Site plan","status":"hold"}`).notes("in the panel")
	demo.signal(syscall.SIGTERM).exits(0)
	ask()
}

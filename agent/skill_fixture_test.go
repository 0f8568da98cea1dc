package agent

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"lotse/agent/llm/ollama/ollamatest"
	"lotse/agent/page"
	"lotse/agent/skill/adapter"
	"lotse/store/history"
)

const libraryTools = `
- name: find_book
  title: Search the catalogue
  title_i18n: {de: Im Katalog suchen}
  description: Use when the user names a book and wants its shelf mark or its copies. Does not search readers.
  parameters: {query: {type: string, required: true}}
  effect: read
  runtime_spec: {kind: http, method: GET, url: "URL/books?q={query}"}
- name: waive_fine
  title: Waive a fine
  description: Use when a fine is to be waived.
  parameters: {loan: {type: integer, required: true}, reason: {type: string}}
  effect: write
  runtime_spec: {kind: http, method: POST, url: "URL/waive/{loan}", body: {reason: "{reason}"}}
- name: bind_book
  description: Sends a book to the bindery.
  views: [loan-detail]
  effect: write
  runtime_spec: {kind: page, method: POST, url: /bind}
- {name: only_described, description: Cannot be called.}
`

// skillFixture has the library's API on a real server, and a page with skills.
type skillFixture struct {
	*fixture
	tab *fakeTab

	mu       sync.Mutex
	requests []string
	// book is what a search finds, and status answers a write.
	book   string
	status int
}

func newSkillFixture(t *testing.T, model ollamatest.Model, edits ...func(files map[string]string)) *skillFixture {
	t.Helper()
	f := &skillFixture{book: `[{"shelf_mark":"QX-417","borrower":"Ada Quill","copies":17}]`, status: http.StatusOK}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		f.mu.Lock()
		defer f.mu.Unlock()
		f.requests = append(f.requests, strings.TrimSpace(r.Method+" "+r.URL.RequestURI()+" "+string(body)))
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(f.status)
		_, _ = io.WriteString(w, map[string]string{"GET": f.book, "POST": `{"receipt":5521}`}[r.Method])
	}))
	t.Cleanup(server.Close)
	f.fixture = newFixture(t, model, slices.Insert(edits, 0, func(files map[string]string) {
		files["tools.yaml"] = strings.ReplaceAll(libraryTools, "URL", server.URL)
	})...)
	f.agent.adapters = &adapter.Set{Allows: func(string) error { return nil }, Dial: (&net.Dialer{}).DialContext}
	f.tab = &fakeTab{fakePage: f.page, response: page.Response{Body: `{"loans":12}`}}
	f.req.Page = f.tab
	return f
}

func rules(yaml string) func(map[string]string) {
	return func(files map[string]string) { files["domain.yaml"] += yaml + "\n" }
}

// sent is every call that reached the application, by server or page.
func (f *skillFixture) sent() string {
	f.mu.Lock()
	defer f.mu.Unlock()
	all := slices.Clone(f.requests)
	for _, i := range f.tab.invoked {
		all = append(all, "invoke "+i.ID)
	}
	return strings.Join(all, "|")
}

func (f *skillFixture) hasSent(want string) {
	f.Helper()
	if got := f.sent(); got != want {
		f.Errorf("the application got %q, want %q", got, want)
	}
}

func (f *skillFixture) decide(r *page.Review, approve bool) (page.SkillReply, error) {
	return f.agent.Skill(f.Context(), f.req, "tab", &page.SkillRequest{Decide: &page.Decision{Review: r.ID, Exact: r.Exact, Approve: approve}})
}

// review asks, and calls at each card as it appears.
func (f *skillFixture) review(question string, at func(*page.Review), replies ...ollamatest.Reply) history.Turn {
	f.Helper()
	return f.askIn(f.Context(), question, func(e page.Event) {
		if e.Review != nil && e.Review.State == "waiting" {
			at(e.Review)
		}
	}, replies...)
}

func (f *skillFixture) clicks(approve bool) func(*page.Review) {
	return func(r *page.Review) {
		_, err := f.decide(r, approve)
		f.must(err)
	}
}

// calling is a call in the model's own way.
func calling(model ollamatest.Model, name, arguments string) ollamatest.Reply {
	if model.Tools {
		return calls(name, arguments)
	}
	return says(fmt.Sprintf(`{"tool":%q,"arguments":%s}`, name, arguments))
}

func bothWays(t *testing.T, test func(*testing.T, ollamatest.Model)) {
	t.Run("native", func(t *testing.T) { test(t, native()) })
	t.Run("constrained", func(t *testing.T) { test(t, constrained()) })
}

// offer is all that a chat says of tools: declarations, schema and text.
func (f *skillFixture) offer(chat int) string {
	req := f.ollama.Chats()[chat]
	raw, err := json.Marshal(req.Tools)
	f.must(err)
	return string(raw) + string(req.Format) + promptText(req)
}

func statuses(turn history.Turn) string {
	var all []string
	for _, call := range turn.Calls {
		for _, use := range call.Tools {
			all = append(all, string(use.Status))
		}
	}
	return strings.Join(all, " ")
}

func hasStatuses(t *testing.T, turn history.Turn, want string) {
	t.Helper()
	if got := statuses(turn); got != want {
		t.Errorf("statuses are %q, want %q", got, want)
	}
}

type fakeTab struct {
	*fakePage
	page.Discovery
	silent   error
	response page.Response
	invoked  []page.Invoke
}

func (*fakeTab) Tab() string { return "tab" }

func (p *fakeTab) Discover(context.Context, page.Discover) (page.Discovery, error) {
	return p.Discovery, p.silent
}

func (p *fakeTab) Invoke(_ context.Context, i page.Invoke) (page.Response, error) {
	p.invoked = append(p.invoked, i)
	return p.response, nil
}

func observed(method, path, effect string) page.Skill {
	return page.Skill{Source: page.SourceObserved, ID: method + " " + path, Method: method, Path: path, Effect: effect}
}

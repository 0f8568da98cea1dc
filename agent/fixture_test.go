package agent

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/ollama/ollama/api"

	"lotse/agent/llm/ollama"
	"lotse/agent/llm/ollama/ollamatest"
	"lotse/agent/page"
	"lotse/search"
	"lotse/store"
	"lotse/store/account"
	"lotse/store/folder"
	"lotse/store/history"
)

const secretHint = "Greyed out until the ledger flag zebra is raised."

func libraryFiles() map[string]string {
	return map[string]string{
		"domain.yaml": "id: library\napp: Town library\nlocales: [en, de]\nprivate_selectors: [.private]\nhelp_contact: {name: Front desk, email: desk@example.org}\n",
		"views.yaml":  "- {id: loan-list, name: Loans, url: /loans}\n- {id: loan-detail, name: One loan, detect: '#loan'}\n",
		"zones.yaml":  "- {id: due-box, name: Due soon, description: Loans that end this week., locator: '#due', views: [loan-list]}\n",
		"controls.yaml": "- {id: tools-menu, label: Tools, locator: '#tools'}\n" +
			"- {id: print-labels, label: Print labels, description: Prints spine labels., locator: '#labels', prerequisites: [{verb: hover, control: tools-menu}], llm_hint: " + secretHint + "}\n" +
			"- {id: add-reader, label: Add reader, locator: '#add'}\n",
		"forms.yaml": "- id: reader-form\n  name: Reader\n  entry_control_id: add-reader\n  fields:\n    - {id: kind, label: Kind, required: true}\n" +
			"    - {id: parent, label: Guardian, tab: Family, visible_when: {field: kind, equals: Child}}\n",
		"plans/register.yaml": "name: Register a reader\ndescription: Use when the user wants to register a new reader.\nsections:\n" +
			"  - view: loan-list\n    steps:\n      - text: Click {{control:add-reader}}.\n      - text: Fill in {{form:reader-form}}.\n",
		"knowledge/fines.md":    "---\ntitle: Fines\nscope: domain_global\nsource_url: https://example.org/fines\n---\nAn overdue book costs a fine of 2 euros a week. A lost card is replaced for 5 euros.\n",
		"knowledge/fines.de.md": "---\ntitle: Gebühren\n---\nEin überfälliges Buch kostet 2 Euro pro Woche. Ein verlorener Ausweis wird für 5 Euro ersetzt.\n",
		"knowledge/renewals.md": "---\ntitle: Renewals\nscope: page\nviews: [loan-list]\n---\nA loan can be renewed three times. A reserved book cannot be renewed.\n",
		"knowledge/damage.md":   "---\ntitle: Damage\nscope: page\nviews: [loan-detail]\n---\nWater damage is reported to the bindery within 10 days.\n",
		"knowledge/secret.md":   "---\ntitle: Unpublished\nscope: domain_global\ndraft: true\n---\nThe vault code is aardvark.\n",
	}
}

// fixture is an agent on a real store and index. Only its model and page are scripted.
type fixture struct {
	*testing.T
	agent  *Agent
	store  *store.Store
	ollama *ollamatest.Server
	page   *fakePage
	req    Request
	events []page.Event
}

func native() ollamatest.Model      { return ollamatest.Model{Name: "scripted", Tools: true} }
func constrained() ollamatest.Model { return ollamatest.Model{Name: "scripted"} }

func newFixture(t *testing.T, model ollamatest.Model, edits ...func(files map[string]string)) *fixture {
	t.Helper()
	server := ollamatest.New(t, model)
	f := newFixtureOn(t, ollama.Options{URL: server.URL, Model: model.Name}, edits...)
	f.ollama = server
	return f
}

func newFixtureOn(t *testing.T, options ollama.Options, edits ...func(files map[string]string)) *fixture {
	t.Helper()
	f := &fixture{T: t, page: &fakePage{url: "https://library.example.org/loans", present: []string{"#due", "#tools", "#add"}}}
	files := libraryFiles()
	for _, edit := range edits {
		edit(files)
	}
	fsys := fstest.MapFS{}
	for name, text := range files {
		fsys[name] = &fstest.MapFile{Data: []byte(text)}
	}
	content, findings := folder.Read(fsys, func(string) (string, bool) { return "", false })
	if content == nil {
		t.Fatal(findings)
	}
	var err error
	f.store, err = store.Open(t.TempDir())
	f.must(err)
	t.Cleanup(func() { f.must(f.store.Close()) })
	index, err := search.Open(t.TempDir(), search.WithStore(f.store))
	f.must(err)
	t.Cleanup(func() { f.must(index.Close()) })
	_, err = index.ApplyFolder(t.Context(), account.CommandLine(), content, fsys)
	f.must(err)
	provider, err := ollama.New(options)
	f.must(err)
	f.agent = New(Options{Store: f.store, Index: index, Provider: provider, Original: func(_ account.Principal, domain, file string) string { return "originals/" + domain + "/" + file }})
	f.req = Request{Principal: account.Principal{Kind: account.Anonymous, ID: "a"}, Domain: "library", Languages: []string{"en"}, Page: f.page}
	return f
}

func withholding(files map[string]string) { files["domain.yaml"] += "withhold_unsourced: true\n" }

func (f *fixture) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

// ask continues the fixture's conversation, and returns the turn as it was stored.
func (f *fixture) ask(question string, replies ...ollamatest.Reply) history.Turn {
	f.Helper()
	return f.askIn(f.Context(), question, func(page.Event) {}, replies...)
}

func (f *fixture) askIn(ctx context.Context, question string, watch func(page.Event), replies ...ollamatest.Reply) history.Turn {
	f.Helper()
	if f.ollama != nil {
		f.ollama.Script(replies...)
	}
	f.events = nil
	turn, err := f.agent.Ask(ctx, f.req, question, func(e page.Event) {
		f.events = append(f.events, e)
		watch(e)
	})
	f.must(err)
	f.req.Conversation = turn.Conversation
	stored, err := f.store.Turns(f.req.Principal, f.req.Domain, turn.Conversation)
	f.must(err)
	return stored[len(stored)-1]
}

// shown is every byte that went to the browser in the last turn.
func (f *fixture) shown() string {
	raw, err := json.Marshal(f.events)
	f.must(err)
	return string(raw)
}

func (f *fixture) lastChat() api.ChatRequest {
	chats := f.ollama.Chats()
	return chats[len(chats)-1]
}

func promptText(req api.ChatRequest) string {
	var b strings.Builder
	for _, m := range req.Messages {
		b.WriteString(m.Content + "\n")
	}
	return b.String()
}

func says(text string) ollamatest.Reply { return ollamatest.Reply{Content: text} }

func calls(name, arguments string) ollamatest.Reply {
	return ollamatest.Reply{Calls: []ollamatest.Call{{Name: name, Arguments: arguments}}}
}

func contains(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, w := range wanted {
		if !strings.Contains(text, w) {
			t.Errorf("%q is missing from:\n%s", w, text)
		}
	}
}

func lacks(t *testing.T, text string, unwanted ...string) {
	t.Helper()
	for _, u := range unwanted {
		if strings.Contains(text, u) {
			t.Errorf("%q must not be in:\n%s", u, text)
		}
	}
}

func hasMode(t *testing.T, turn history.Turn, mode history.Mode) {
	t.Helper()
	if turn.Answer.Mode != mode {
		t.Errorf("mode is %s, want %s: %q, %+v", turn.Answer.Mode, mode, turn.Answer.Text, turn.Evidence)
	}
}

type fakePage struct {
	url     string
	present []string
	text    string
	err     error
	reads   []page.Read
	// controls are listed beside the button.
	controls []page.Element
}

func (p *fakePage) Probe(_ context.Context, probe page.Probe) (page.Location, error) {
	matched := slices.DeleteFunc(slices.Clone(probe.Selectors), func(s string) bool { return !slices.Contains(p.present, s) })
	return page.Location{URL: p.url, Title: "Loans", Matched: matched}, p.err
}

func (p *fakePage) Read(_ context.Context, r page.Read) (page.Reading, error) {
	p.reads = append(p.reads, r)
	button := page.Element{Handle: "e1", Label: "Return all", Role: "button", Where: "top right"}
	switch r.Tool {
	case page.GetPageOutline:
		return page.Reading{Text: `Page "Loans": button "Return all"`, Elements: []page.Element{button}}, nil
	case page.ListControls:
		return page.Reading{Text: "Loans", Elements: append([]page.Element{button}, p.controls...)}, nil
	case page.FindElements:
		if query, _ := r.Args["query"].(string); !strings.Contains(strings.ToLower(query), "return all") && r.Args["selector"] != "#return" {
			return page.Reading{Text: "Nothing matches " + query, Miss: true}, nil
		}
		button.Score = 0.9
		return page.Reading{Text: `button "Return all"`, Elements: []page.Element{button}}, nil
	}
	return page.Reading{Text: p.text}, nil
}

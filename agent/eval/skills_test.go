//go:build eval

package eval

import (
	"cmp"
	"context"
	"encoding/json"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"time"

	"lotse/agent"
	"lotse/agent/llm/ollama"
	"lotse/agent/llm/ollama/ollamatest"
	"lotse/agent/page"
	"lotse/agent/skill"
	"lotse/agent/skill/adapter"
	"lotse/assets/demo"
	"lotse/search"
	"lotse/store"
	"lotse/store/account"
	"lotse/store/catalog"
	"lotse/store/folder"
	"lotse/store/history"
)

func readSet(t *testing.T, name string, into any) {
	t.Helper()
	raw, err := os.ReadFile("../../testdata/eval/" + name + ".json")
	must(t, err)
	must(t, json.Unmarshal(raw, into))
}

// skilledPage offers its skills, and is otherwise blank.
type skilledPage struct{ page.Discovery }

func (skilledPage) Tab() string { return "tab" }

func (skilledPage) Probe(context.Context, page.Probe) (page.Location, error) {
	return page.Location{URL: "https://suite.example.org/"}, nil
}

func (skilledPage) Read(context.Context, page.Read) (page.Reading, error) { return page.Reading{}, nil }

func (p skilledPage) Discover(context.Context, page.Discover) (page.Discovery, error) {
	return p.Discovery, nil
}

func (skilledPage) Invoke(context.Context, page.Invoke) (page.Response, error) {
	return page.Response{}, nil
}

// TestSkillSelection counts how often the right one of 200 skills is selected: by find_tools, given
// the user's own words, and at once from the question. The model is scripted, since it takes no part
// in either. LOTSE_TEST_SKILL_REQUESTS names another set.
func TestSkillSelection(t *testing.T) {
	t.Run("words", func(t *testing.T) { selectSkills(t) })
	if name, _, _ := strings.Cut(os.Getenv("LOTSE_TEST_EMBEDDERS"), ","); name != "" {
		t.Run(name, func(t *testing.T) {
			embedder, err := ollama.NewEmbedder(ollama.Options{URL: ollamatest.Real(t), Model: name})
			must(t, err)
			if share := selectSkills(t, search.WithEmbedder(embedder)); share < 0.9 {
				t.Error("fewer than nine in ten requests got their skill")
			}
		})
	}
}

func selectSkills(t *testing.T, options ...search.Option) (share float64) {
	var offered page.Discovery
	var set struct {
		Requests []struct{ Request, Skill string }
	}
	readSet(t, "skills", &offered)
	readSet(t, cmp.Or(os.Getenv("LOTSE_TEST_SKILL_REQUESTS"), "skill-requests"), &set)
	files := fstest.MapFS{"domain.yaml": {Data: []byte("id: suite\nlocales: [en, de, es]\n")}}
	content, _ := folder.Read(files, os.LookupEnv)
	db, err := store.Open(t.TempDir())
	must(t, err)
	t.Cleanup(func() { must(t, db.Close()) })
	index, err := search.Open(t.TempDir(), append(options, search.WithStore(db))...)
	must(t, err)
	t.Cleanup(func() { must(t, index.Close()) })
	_, err = index.ApplyFolder(t.Context(), account.CommandLine(), content, files)
	must(t, err)
	server := ollamatest.New(t, ollamatest.Model{Name: "scripted", Tools: true})
	provider, err := ollama.New(ollama.Options{URL: server.URL, Model: "scripted"})
	must(t, err)
	a := agent.New(agent.Options{Store: db, Index: index, Provider: provider})
	r := agent.Request{Principal: account.CommandLine(), Domain: "suite", Page: skilledPage{offered}}

	names, whole := map[string]string{}, 0
	var purposes []string
	for _, s := range skill.Assemble(skill.Sources{Catalog: content, Page: offered.Skills}) {
		names[s.ID], whole = s.Name, whole+catalog.EstimateTokens(skill.Exact(s.Declaration()))
		purposes = append(purposes, skill.Text(s.Purpose()))
	}
	// A turn does not wait for 200 vectors, so they are made first.
	for began := time.Now(); len(options) > 0; time.Sleep(time.Second) {
		if _, ready := index.Rank(t.Context(), "ready?", purposes); ready {
			break
		} else if time.Since(began) > 5*time.Minute {
			t.Fatal("the skills were not embedded in five minutes")
		}
	}

	var wanted, found, first, atOnce, others, left, largest int
	var took []time.Duration
	for _, c := range set.Requests {
		server.Script(ollamatest.Reply{Calls: []ollamatest.Call{{Name: "find_tools", Arguments: skill.Exact(map[string]string{"query": c.Request})}}}, ollamatest.Reply{Content: "Which one?"})
		turn, err := a.Ask(t.Context(), r, c.Request, nil)
		must(t, err)
		stored, err := db.Turns(r.Principal, r.Domain, turn.Conversation)
		must(t, err)
		before, searched := stored[0].Preselection, stored[0].Calls[0].Tools[0].Search
		took = append(took, stored[0].Ended.Sub(stored[0].Started))
		if c.Skill == "" {
			others, left = others+1, left+count(len(before.Selected) == 0)
			t.Logf("none fits: %s: %v", c.Request, before.Considered[:min(len(before.Considered), 1)])
			continue
		}
		at := slices.Index(searched.Selected, names[c.Skill])
		wanted, found, first, atOnce = wanted+1, found+count(at >= 0), first+count(at == 0), atOnce+count(slices.Contains(before.Selected, names[c.Skill]))
		if at < 0 {
			t.Logf("miss [%s] %s: %v", names[c.Skill], c.Request, searched.Considered[:min(len(searched.Considered), 3)])
		}
	}
	for _, chat := range server.Chats() {
		size := catalog.EstimateTokens(skill.Exact(chat.Tools))
		for _, m := range chat.Messages {
			size += catalog.EstimateTokens(m.Content)
		}
		largest = max(largest, size)
	}
	t.Logf("requests: %d, among at most five selected: %d, first: %d, pre-selected from the question: %d", wanted, found, first, atOnce)
	t.Logf("messages that need no skill: %d, none pre-selected: %d", others, left)
	t.Logf("largest prompt: %d tokens, by estimate; all %d skills declared would add %d; median turn without a model's time: %s", largest, len(names), whole, slices.Sorted(slices.Values(took))[len(took)/2].Round(time.Millisecond))
	return float64(found) / float64(wanted)
}

func count(b bool) int {
	if b {
		return 1
	}
	return 0
}

// TestLookups asks the demo what only its Tool find_parcel can tell, and a few things that it cannot.
func TestLookups(t *testing.T) {
	var set struct {
		Questions []struct {
			Question, Query, Must string
			MustNot               string `json:"must_not"`
		}
	}
	readSet(t, "demo-lookups", &set)
	ask, models := agentOn(t, "assets/demo/content", func(o *agent.Options) {
		o.Adapters = &adapter.Set{Own: sync.OnceValues(demo.App), OwnPath: "/demo"}
	})
	var wanted, called, right, own, others, left int
	var took []time.Duration
	for _, q := range set.Questions {
		turn := ask(q.Question)
		uses := turn.Lookups
		for _, call := range turn.Calls {
			uses = append(uses, slices.DeleteFunc(call.Tools, func(use history.ToolUse) bool { return use.Source == "" })...)
		}
		matches := func(pattern string) bool { return regexp.MustCompile("(?i)" + pattern).MatchString(turn.Answer.Text) }
		ok := len(uses) == 0
		if q.Query == "" {
			others, left = others+1, left+count(ok)
		} else {
			asked := slices.ContainsFunc(uses, func(use history.ToolUse) bool { return strings.Contains(string(use.Arguments), `"`+q.Query+`"`) })
			ok = asked && matches(q.Must) && (q.MustNot == "" || !matches(q.MustNot))
			wanted, called, right, took = wanted+1, called+count(asked), right+count(ok), append(took, turn.Ended.Sub(turn.Started))
			own += count(ok && !strings.HasPrefix(turn.Answer.Text, "“Search the land register”"))
		}
		t.Logf("%s [%s] %s\n  %s", map[bool]string{true: "ok", false: "miss"}[ok], turn.Answer.Mode, q.Question, turn.Answer.Text)
		for _, call := range turn.Calls {
			t.Logf("  model: %s", strings.Join(strings.Fields(call.Content), " "))
		}
	}
	t.Logf("model %s", models)
	t.Logf("lookups: %d, called with the right value: %d, answered rightly: %d, of those in the model's own words: %d; median turn: %s", wanted, called, right, own, median(took))
	t.Logf("questions that no Tool fits: %d, none called: %d", others, left)
	if right*4 < wanted*3 || own*2 < wanted {
		t.Error("fewer than three in four lookups were answered, or fewer than half by the model")
	}
}

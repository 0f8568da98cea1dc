//go:build eval

package eval

import (
	"cmp"
	"encoding/json"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"lotse/agent"
	"lotse/agent/llm/ollama"
	"lotse/agent/llm/ollama/ollamatest"
	"lotse/search"
	"lotse/store"
	"lotse/store/account"
	"lotse/store/folder"
	"lotse/store/history"
)

type question struct {
	Question               string
	Source, Expect, Reject []string
}

// TestQuestions asks a set of questions on the demo's content, each in a new
// conversation with no page. LOTSE_TEST_QUESTIONS names another set.
func TestQuestions(t *testing.T) {
	var set struct{ Answerable, Unanswerable []question }
	raw, err := os.ReadFile("../../testdata/eval/" + cmp.Or(os.Getenv("LOTSE_TEST_QUESTIONS"), "demo-questions") + ".json")
	must(t, err)
	must(t, json.Unmarshal(raw, &set))
	url, model := ollamatest.RealModel(t)
	ask := demoAgent(t, url, model)

	var right, cited, declined, wronglyCited, invented, calls int
	var firstToken, whole []time.Duration
	for i, q := range slices.Concat(set.Answerable, set.Unanswerable) {
		turn := ask(q.Question)
		a := turn.Answer
		isRight, verdict := i < len(set.Answerable) && q.answeredBy(a), "miss"
		switch {
		case isRight && q.citedIn(a):
			right, cited, verdict = right+1, cited+1, "ok"
		case isRight:
			right++
		case i >= len(set.Answerable) && a.Mode == history.ModeUnknown:
			declined, verdict = declined+1, "ok"
		case a.Mode == history.ModeDocumented:
			wronglyCited, verdict = wronglyCited+1, "WRONG AND CITED"
		}
		if a.Mode == history.ModeDocumented && hasUncitedFigure(q.Question, a) {
			invented, verdict = invented+1, "INVENTED FIGURE"
		}
		calls += len(turn.Calls)
		firstToken, whole = append(firstToken, turn.Calls[0].FirstToken), append(whole, turn.Ended.Sub(turn.Started))
		t.Logf("%s [%s] %s\n  shown: %q\n  model: %s", verdict, a.Mode, q.Question, a.Text, turn.Calls[len(turn.Calls)-1].Content)
	}

	t.Logf("model %s", model)
	t.Logf("answerable: %d, right: %d, right and cited: %d", len(set.Answerable), right, cited)
	t.Logf("unanswerable: %d, said so: %d", len(set.Unanswerable), declined)
	t.Logf("documented but wrong or unanswerable: %d; documented with an invented figure: %d", wronglyCited, invented)
	t.Logf("model calls: %d; median to the first token: %s; median turn: %s", calls, median(firstToken), median(whole))
	if cited*5 < len(set.Answerable)*4 || invented > 0 {
		t.Error("the target is four in five answerable questions right and cited, and no invented figure documented")
	}
}

func (q question) answeredBy(a history.Answer) bool {
	matches := func(pattern string) bool { return regexp.MustCompile("(?i)" + pattern).MatchString(a.Text) }
	misses := func(pattern string) bool { return !matches(pattern) }
	return a.Mode != history.ModeUnknown && !slices.ContainsFunc(q.Expect, misses) && !slices.ContainsFunc(q.Reject, matches)
}

func (q question) citedIn(a history.Answer) bool {
	return slices.ContainsFunc(a.Citations, func(c history.Citation) bool { return slices.Contains(q.Source, c.Source) })
}

// hasUncitedFigure is deliberately not the agent's own check: it compares digits alone.
func hasUncitedFigure(question string, a history.Answer) bool {
	figure := regexp.MustCompile(`\d+(?:[.,]\d+)*`)
	known := figure.FindAllString(question, -1)
	for _, c := range a.Citations {
		known = append(known, figure.FindAllString(c.Passage, -1)...)
	}
	text := regexp.MustCompile(`(?m)^\s*\d+\. `).ReplaceAllString(a.Text, "")
	return slices.ContainsFunc(figure.FindAllString(text, -1), func(f string) bool { return !slices.Contains(known, f) })
}

func demoAgent(t *testing.T, url, model string) func(question string) history.Turn {
	t.Helper()
	content, findings := folder.Read(os.DirFS("../../assets/demo/content"), func(string) (string, bool) { return "", false })
	if content == nil {
		t.Fatal(findings)
	}
	db, err := store.Open(t.TempDir())
	must(t, err)
	t.Cleanup(func() { must(t, db.Close()) })
	index, err := search.Open(t.TempDir())
	must(t, err)
	t.Cleanup(func() { must(t, index.Close()) })
	_, err = db.Apply(account.CommandLine(), content, store.ApplyOptions{})
	must(t, err)
	provider, err := ollama.New(ollama.Options{URL: url, Model: model})
	must(t, err)

	a := agent.New(agent.Options{Store: db, Index: index, Provider: provider})
	r := agent.Request{Principal: account.CommandLine(), Domain: content.Domain.ID, Languages: []string{"en"}}
	a.Warm(t.Context(), r)
	return func(question string) history.Turn {
		turn, err := a.Ask(t.Context(), r, question, nil)
		must(t, err)
		stored, err := db.Turns(r.Principal, r.Domain, turn.Conversation)
		must(t, err)
		if slices.Contains(turn.Answer.Notices, history.NoticeNoModel) {
			_, why := a.Model(t.Context())
			t.Fatalf("%s took no part in %q: %v", model, strings.TrimSpace(question), why)
		}
		return stored[0]
	}
}

func median(all []time.Duration) time.Duration {
	slices.Sort(all)
	return all[len(all)/2].Round(100 * time.Millisecond)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

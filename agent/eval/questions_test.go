//go:build eval

package eval

import (
	"cmp"
	"encoding/json"
	"os"
	"regexp"
	"slices"
	"testing"
	"time"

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
	ask, model := agentOn(t, "assets/demo/content")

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

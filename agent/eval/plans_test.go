//go:build eval

package eval

import (
	"cmp"
	"encoding/json"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"lotse/store/history"
)

type request struct {
	Request string
	// Plan is empty where none fits. Values are by label.
	Plan   string
	Values map[string]string
}

// TestPlans counts how often a request gets the right curated plan. LOTSE_TEST_REQUESTS names another set.
func TestPlans(t *testing.T) {
	var set struct{ Folders map[string][]request }
	raw, err := os.ReadFile("../../testdata/eval/" + cmp.Or(os.Getenv("LOTSE_TEST_REQUESTS"), "plan-requests") + ".json")
	must(t, err)
	must(t, json.Unmarshal(raw, &set))

	var tasks, adopted, filled, others, declined, misplaced int
	var took []time.Duration
	var models string
	for _, dir := range slices.Sorted(maps.Keys(set.Folders)) {
		var ask func(string) history.Turn
		ask, models = agentOn(t, dir)
		for _, r := range set.Folders[dir] {
			turn := ask(r.Request)
			got := cmp.Or(turn.Answer.Plan, &history.Plan{})
			missing, wrong := r.compare(got)
			verdict := "miss"
			switch {
			case r.Plan == "" && got.ID == "":
				declined, verdict = declined+1, "ok"
			case r.Plan != got.ID:
			case missing == 0 && wrong == 0:
				adopted, filled, verdict = adopted+1, filled+1, "ok"
			default:
				adopted, verdict, misplaced = adopted+1, "values", misplaced+min(wrong, 1)
			}
			if r.Plan == "" {
				others++
			} else {
				tasks, took = tasks+1, append(took, turn.Ended.Sub(turn.Started))
			}
			t.Logf("%s [%s] %s", verdict, got.ID, r.Request)
			for _, call := range turn.Calls {
				t.Logf("  model: %s", strings.Join(strings.Fields(call.Content), " "))
			}
		}
	}
	t.Logf("model %s", models)
	t.Logf("requests: %d, right plan: %d, with exactly the right values: %d, with a value in a wrong field: %d; median turn: %s", tasks, adopted, filled, misplaced, median(took))
	t.Logf("messages that no plan fits: %d, none offered: %d", others, declined)
	if adopted*4 < tasks*3 {
		t.Error("fewer than three in four requests got their plan")
	}
}

// compare counts an input as wrong if it holds words of the request that were not meant for it.
func (r request) compare(p *history.Plan) (missing, wrong int) {
	missing = len(r.Values)
	for _, input := range p.Inputs {
		switch want, given := r.Values[input.Label]; {
		case given && strings.EqualFold(want, input.Value):
			missing--
		case input.Value != "" && strings.Contains(strings.ToLower(r.Request), strings.ToLower(input.Value)):
			wrong++
		}
	}
	return missing, wrong
}

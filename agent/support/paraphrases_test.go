package support

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
)

const paraphrasesDir = "../../testdata/paraphrases/"

type paraphrase struct {
	PassageID                        string `json:"passage_id"`
	Question, Sentence, Locale, Kind string
	Supported                        bool
}

// A tally counts the cases of one kind. Cited is by marking: right, none, wrong.
type tally struct {
	cases, flagged, elsewhere int
	cited                     [3]int
}

func (t *tally) add(o tally) {
	t.cases, t.flagged, t.elsewhere = t.cases+o.cases, t.flagged+o.flagged, t.elsewhere+o.elsewhere
	for i := range t.cited {
		t.cited[i] += o.cited[i]
	}
}

// readParaphrases gives a file's cases and the passages they use, with their ids.
func readParaphrases(t testing.TB, dir, file string) (cases []paraphrase, ids []string, passages []Passage) {
	t.Helper()
	var all map[string]Passage
	data, err := os.ReadFile(dir + "passages.json")
	if err == nil {
		err = json.Unmarshal(data, &all)
	}
	if err == nil {
		data, err = os.ReadFile(dir + file)
	}
	if err != nil {
		t.Fatal(err)
	}
	for lines := json.NewDecoder(bytes.NewReader(data)); lines.More(); {
		var p paraphrase
		if err := lines.Decode(&p); err != nil {
			t.Fatal(err)
		}
		if cases = append(cases, p); !slices.Contains(ids, p.PassageID) {
			ids, passages = append(ids, p.PassageID), append(passages, all[p.PassageID])
		}
	}
	return cases, ids, passages
}

// measureFile checks each case among all the passages of its file, rightly
// marked, unmarked and wrongly marked. It logs counts and never a case, so that
// a held-out file stays unseen.
func measureFile(t *testing.T, dir, file string) (faithful, unfaithful tally) {
	cases, ids, passages := readParaphrases(t, dir, file)
	groups := map[string]*tally{}
	for _, p := range cases {
		own := slices.Index(ids, p.PassageID)
		one := tally{cases: 1}
		fresh := New(Sources{Question: p.Question, Locale: p.Locale, Passages: passages})
		for i, marked := range [][]int{{own}, nil, {(own + 1) % len(ids)}} {
			c := *fresh // a Checker remembers its sentences
			c.cited = map[int]bool{}
			v := c.Check(p.Sentence, marked)
			if slices.ContainsFunc(v.Supports, func(s Support) bool { return s.Passage == own || !p.Supported }) {
				one.cited[i]++
			}
			if slices.ContainsFunc(v.Supports, func(s Support) bool { return s.Passage != own }) {
				one.elsewhere = 1
			}
			if i == 0 && len(v.Unsourced) > 0 {
				one.flagged++
			}
		}
		group, sum := "unfaithful", &unfaithful
		if p.Supported {
			group, sum = "faithful", &faithful
		}
		sum.add(one)
		group += " " + p.Kind + map[bool]string{true: ", same", false: ", across"}[p.Locale == passages[own].Locale]
		if groups[group] == nil {
			groups[group] = &tally{}
		}
		groups[group].add(one)
	}
	groups["ALL faithful"], groups["ALL unfaithful"] = &faithful, &unfaithful
	var report strings.Builder
	fmt.Fprintf(&report, "%-38s cases  cited: marked unmarked mismarked  flagged  other passage\n", file)
	for _, name := range slices.Sorted(maps.Keys(groups)) {
		g := groups[name]
		fmt.Fprintf(&report, "%-38s %5d %14d %8d %9d %8d %14d\n", name, g.cases, g.cited[0], g.cited[1], g.cited[2], g.flagged, g.elsewhere)
	}
	t.Log("\n" + report.String())
	return faithful, unfaithful
}

// The files are model-written and model-labelled. The bounds are counts of cases.
func TestParaphrases(t *testing.T) {
	for _, c := range []struct {
		dir, file                  string
		kept, attributed, flagged  int // of the faithful: least, least, most
		accepted, acceptedUnmarked int // of the unfaithful: most
	}{
		{paraphrasesDir, "tuning.jsonl", 117, 110, 0, 8, 8},
		{"testdata/", "reworded.jsonl", 131, 116, 0, 3, 3},
	} {
		t.Run(c.file, func(t *testing.T) {
			good, bad := measureFile(t, c.dir, c.file)
			if good.cited[0] < c.kept || min(good.cited[1], good.cited[2]) < c.attributed || good.flagged > c.flagged {
				t.Errorf("faithful: %+v; want at least %d kept and %d attributed, at most %d flagged", good, c.kept, c.attributed, c.flagged)
			}
			if bad.cited[0] > c.accepted || max(bad.cited[1], bad.cited[2]) > c.acceptedUnmarked {
				t.Errorf("unfaithful: %+v; want at most %d accepted, and %d without the marker", bad, c.accepted, c.acceptedUnmarked)
			}
		})
	}
}

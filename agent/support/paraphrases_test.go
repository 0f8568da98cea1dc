package support

import (
	"bytes"
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
)

const paraphrasesDir = "../../testdata/paraphrases/"

var allCases = flag.Bool("all", false, "measure every tuning case, not a sample")

type paraphrase struct {
	PassageID                             string `json:"passage_id"`
	Set, Question, Sentence, Locale, Kind string
	Supported                             bool
}

// readParaphrases gives a file's cases, and the passages by their ids.
func readParaphrases(t testing.TB, casesFile, passagesFile string) (cases []paraphrase, passages map[string]Passage) {
	t.Helper()
	data, err := os.ReadFile(paraphrasesDir + passagesFile)
	if err == nil {
		err = json.Unmarshal(data, &passages)
	}
	if err == nil {
		data, err = os.ReadFile(paraphrasesDir + casesFile)
	}
	if err != nil {
		t.Fatal(err)
	}
	for lines := json.NewDecoder(bytes.NewReader(data)); lines.More(); {
		var p paraphrase
		if err := lines.Decode(&p); err != nil {
			t.Fatal(err)
		}
		cases = append(cases, p)
	}
	return cases, passages
}

// A turn is a case as the check meets it: its own passage first, then the two
// to seven of its set that bear most on the question, as a search would find them.
type turn struct {
	paraphrase
	passages []*passage
	reader   *reader
	earlier  []string
}

// readTurns takes every nth case of a file.
func readTurns(t *testing.T, casesFile, passagesFile string, nth int) []turn {
	t.Helper()
	cases, passages := readParaphrases(t, casesFile, passagesFile)
	r := newReader()
	read, sets := map[string]*passage{}, map[string][]*passage{}
	for _, p := range cases {
		if read[p.PassageID] == nil {
			read[p.PassageID] = r.readPassage(0, passages[p.PassageID], english)
			sets[p.Set] = append(sets[p.Set], read[p.PassageID])
		}
	}
	var out []turn
	for i := 0; i < len(cases); i += nth {
		p := cases[i]
		own := read[p.PassageID]
		others := slices.DeleteFunc(slices.Clone(sets[p.Set]), func(o *passage) bool { return o == own })
		bearing := map[*passage]float64{}
		for j, b := range (turn{p, others, r, nil}).checker().asked.bearings {
			bearing[others[j]] = b
		}
		slices.SortStableFunc(others, func(a, b *passage) int { return cmp.Compare(bearing[b], bearing[a]) })
		out = append(out, turn{p, append([]*passage{own}, others[:min(len(others), 2+i%6)]...), r, nil})
	}
	return out
}

// checker is New without reading the passages again. They belong to it until the next call.
func (u turn) checker() *Checker {
	for i, p := range u.passages {
		p.index = i
	}
	return newChecker(u.reader, Sources{Question: u.Question, Earlier: u.earlier, Locale: u.Locale}, u.passages)
}

// A tally counts cases. Cited is by marking: right, none, wrong.
type tally struct {
	cases, flagged int
	cited          [3]int
	elsewhere      [3]int // cited from a passage that is not the case's
}

// add counts a faithful case as cited if its own passage is, and an unfaithful one if any is.
func (t *tally) add(p paraphrase, verdicts [3]Verdict) {
	t.cases++
	t.flagged += count(len(verdicts[0].Unsourced) > 0)
	for i, v := range verdicts {
		t.cited[i] += count(slices.ContainsFunc(v.Supports, func(s Support) bool { return s.Passage == 0 || !p.Supported }))
		t.elsewhere[i] += count(slices.ContainsFunc(v.Supports, func(s Support) bool { return s.Passage != 0 }))
	}
}

// measureTurns logs counts and never a case, so that a held-out file stays unseen.
func measureTurns(t *testing.T, all []turn) (faithful, unfaithful tally) {
	groups := map[string]*tally{"ALL faithful": &faithful, "ALL unfaithful": &unfaithful}
	for _, u := range all {
		verdicts := [3]Verdict{u.checker().Check(u.Sentence, []int{0}), u.checker().Check(u.Sentence, nil), u.checker().Check(u.Sentence, []int{1})}
		group := map[bool]string{true: "faithful", false: "unfaithful"}[u.Supported]
		across := map[bool]string{true: ", same", false: ", across"}[languageOf(u.Locale) == u.passages[0].language]
		for _, name := range []string{"ALL " + group, group + " " + u.Kind + across, "set " + u.Set + " " + group} {
			groups[name] = cmp.Or(groups[name], &tally{})
			groups[name].add(u.paraphrase, verdicts)
		}
	}
	var report strings.Builder
	fmt.Fprintf(&report, "%-38s cases  cited: marked unmarked mismarked  flagged  from another passage\n", "")
	for _, name := range slices.Sorted(maps.Keys(groups)) {
		g := groups[name]
		fmt.Fprintf(&report, "%-38s %5d %14d %8d %9d %8d  %v\n", name, g.cases, g.cited[0], g.cited[1], g.cited[2], g.flagged, g.elsewhere)
	}
	t.Log("\n" + report.String())
	return faithful, unfaithful
}

// The files are model-written and model-labelled. The bounds are percentages of the cases.
func TestParaphrases(t *testing.T) {
	sample := 7 // shares no factor with the number of cases that a passage has
	if *allCases {
		sample = 1
	}
	for _, c := range []struct {
		cases, passages           string
		nth                       int
		kept, attributed, flagged int    // of the faithful: least, least, most
		accepted                  [3]int // of the unfaithful, by marking: most
	}{
		{"tuning.jsonl", "passages.json", sample, 95, 75, 1, [3]int{38, 14, 20}},
		{"heldout.jsonl", "heldout-passages.json", 1, 94, 66, 1, [3]int{44, 21, 27}},
	} {
		t.Run(c.cases, func(t *testing.T) {
			good, bad := measureTurns(t, readTurns(t, c.cases, c.passages, c.nth))
			if 100*good.cited[0] < c.kept*good.cases || 100*min(good.cited[1], good.cited[2]) < c.attributed*good.cases || 100*good.flagged > c.flagged*good.cases {
				t.Errorf("faithful: %+v; want at least %d%% kept and %d%% attributed, at most %d%% flagged", good, c.kept, c.attributed, c.flagged)
			}
			for i, most := range c.accepted {
				if 100*bad.cited[i] > most*bad.cases {
					t.Errorf("unfaithful: %+v; want at most %v%% cited", bad, c.accepted)
				}
			}
		})
	}
}

func TestAnEarlierQuestionOnAnotherSubjectCostsFewCitations(t *testing.T) {
	turns := readTurns(t, "tuning.jsonl", "passages.json", 3)
	var alone, second int
	for i, u := range turns {
		if !u.Supported {
			continue
		}
		alone += count(len(u.checker().Check(u.Sentence, nil).Supports) > 0)
		u.earlier = []string{turns[(i+len(turns)/2)%len(turns)].Question}
		second += count(len(u.checker().Check(u.Sentence, nil).Supports) > 0)
	}
	if t.Logf("cited as a first question: %d; as a second: %d", alone, second); alone == 0 || 100*second < 93*alone {
		t.Error("more than 7% of the citations are lost")
	}
}

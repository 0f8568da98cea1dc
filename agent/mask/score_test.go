package mask

import (
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var marked = regexp.MustCompile(`⟦(\w+)\|([^⟧]*)⟧`)

type tally struct{ right, all int }

// score reads a set with a case a line, in which ⟦KIND|value⟧ marks what is to be masked. A value counts as
// found if none of its letters and digits is left, apart from joining words. A line with no mark must stay
// as it is, and is counted under the "# heading" above it.
func score(t testing.TB, file string) (tallies map[string]tally, wrong []string) {
	t.Helper()
	data, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	m, heading := New(Rules{}), ""
	tallies = map[string]tally{}
	count := func(name string, right bool, line string) {
		n := tallies[name]
		if n.all++; right {
			n.right++
		} else {
			wrong = append(wrong, fmt.Sprintf("%s: %q → %q", name, line, m.Text(nil, line)))
		}
		tallies[name] = n
	}
	for line := range strings.Lines(string(data)) {
		line = strings.ReplaceAll(strings.TrimSuffix(line, "\n"), "↵", "\n")
		if title, ok := strings.CutPrefix(line, "# "); ok {
			heading = title
			continue
		}
		text := marked.ReplaceAllString(line, "$2")
		spans := m.find(text, fold(text))
		if text == line {
			count(heading, len(spans) == 0, text)
		}
		for _, at := range marked.FindAllStringSubmatchIndex(line, -1) {
			start := len(marked.ReplaceAllString(line[:at[0]], "$2"))
			left := strings.Join(splitWordsAndDigits(blank(text, spans)[start:start+at[5]-at[4]]), "")
			count(line[at[2]:at[3]], left == "", text)
		}
	}
	return tallies, wrong
}

func splitWordsAndDigits(text string) []string {
	parts := strings.FieldsFunc(fold(text).text, func(r rune) bool { return !isWord(byte(r)) })
	return slices.DeleteFunc(parts, func(p string) bool { return slices.Contains([]string{"C", "P", "CP", "in", "en"}, p) })
}

// TestHeldOut guards the targets on a set that was written before the rules. MASK_SET names another file to score.
func TestHeldOut(t *testing.T) {
	file := os.Getenv("MASK_SET")
	if file == "" {
		file = "testdata/held-out.txt"
	}
	tallies, wrong := score(t, file)
	if os.Getenv("MASK_SET") != "" {
		t.Log("\n" + strings.Join(wrong, "\n"))
	}
	var keys tally
	for _, name := range slices.Sorted(maps.Keys(tallies)) {
		n := tallies[name]
		t.Logf("%s: %d of %d right", name, n.right, n.all)
		target := map[string]float64{kindEmail: .99, kindIBAN: .99, kindCard: .99, kindPhone: .9, kindAddress: .8}[name]
		if float64(n.right) < target*float64(n.all) {
			t.Errorf("%s: recall is below %v", name, target)
		}
		if slices.Contains([]string{"dates", "order numbers", "catalogue keys", "versions"}, name) {
			keys = tally{keys.right + n.right, keys.all + n.all}
		}
	}
	if hits := keys.all - keys.right; hits*100 > keys.all {
		t.Errorf("%d false hits in %d dates, order numbers, catalogue keys and versions", hits, keys.all)
	}
}

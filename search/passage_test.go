package search

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"lotse/store/catalog"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.nofailfile", "true")
	os.Exit(m.Run())
}

func cut(body string) []Passage {
	c := &catalog.Catalog{Controls: []catalog.Control{{ID: "save", Label: "Save draft"}}}
	return Passages(c, &catalog.Knowledge{ID: "k", Title: "Permits", Body: body})
}

func TestPassagesFollowHeadings(t *testing.T) {
	var got []string
	for _, p := range cut("# Permits\n\nIntro.\n\n<!-- check this -->\n\n## Fees\n\n### Cars\n\nUse {{control:save}}.\n\n" +
		"```\n# code\n```\n\n## Closed on Sundays\n\nHours\n-----\n- one\n- two\n\n[a]: https://example.org\n\n> Quote.") {
		got = append(got, p.Section+": "+p.Text)
	}
	want := []string{
		": Intro.", "Fees › Cars: Use Save draft.\n\n```\n# code\n```", "Closed on Sundays: Closed on Sundays",
		"Hours: - one\n- two\n\n[a]: https://example.org\n\n> Quote.",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func TestParagraphAboveARuleIsText(t *testing.T) {
	paragraph := strings.Repeat("Fees are due at once. ", 5) + "Cash only."
	if got := cut(paragraph + "\n---\nMore."); len(got) != 1 || got[0].Text != paragraph+"\n\nMore." {
		t.Errorf("got %+v", got)
	}
}

func TestLongBlocksStayValidMarkdown(t *testing.T) {
	for _, row := range []struct{ head, unit, tail, begins, ends string }{
		{"| Service | Fee |\n|---|---|\n", "| Service %d | 3 |\n", "", "| Service | Fee |\n|---|---|\n| Service", "|"},
		{"```sh\n", "run step %d\n", "```", "```sh\nrun", "\n```"},
		{"", "- Bring form %d\n  and sign it\n", "", "- Bring", "sign it"},
		{"", "Form %d costs 3.50 euros, e.g. At the desk. ", "", "Form", "desk."},
	} {
		body := row.head
		for i := range 150 {
			body += fmt.Sprintf(row.unit, i)
		}
		for _, p := range cut(body + row.tail) {
			if n := countWords(p.Text); !strings.HasPrefix(p.Text, row.begins) || !strings.HasSuffix(p.Text, row.ends) || n < minWords || n > maxWords+minWords {
				t.Errorf("%d words:\n%s", n, p.Text)
			}
		}
	}
}

func TestPassagesLoseNoWordAndStayShort(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var body strings.Builder
		var words []string
		for i, joint := range rapid.SliceOfN(rapid.SampledFrom([]string{
			" ", ". ", ":\n\n", "\n", "\n\n", "\n- ", "\n1. ", "\n> ", "\n\n    ", "\n\n\t", "\n```\n", " | ", "\n|-|-|\n", "\n\n---\n", "\n<div>\n",
			" {{control:save}} ", strings.Repeat(" filler", 130) + " ", strings.Repeat("{{control:save}}", 300), strings.Repeat("語", 1500) + " ",
		}), 0, 30).Draw(t, "joints") {
			words = append(words, fmt.Sprintf("W%dx", i))
			body.WriteString(words[i] + joint)
		}
		var all strings.Builder
		for _, ch := range chunkBody(body.String()) {
			if strings.Count(ch.text, "{{") != len(catalog.Tokens(ch.text)) || countWords(ch.text) > 3*maxWords {
				t.Fatalf("a cut token, or too long: %q", ch.text)
			}
			all.WriteString(ch.text)
		}
		for _, word := range words {
			if !strings.Contains(all.String(), word) {
				t.Fatalf("%s is lost", word)
			}
		}
	})
}

package support

import (
	"flag"
	"os"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	// Set before the flags are parsed, so that the command line can still ask for more.
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "400", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

// prose mixes what the readers treat specially with arbitrary bytes.
func prose() *rapid.Generator[string] {
	pieces := strings.Split("Yes,~No~not~only~without~the~a~fence~Fence~costs~permit~is~and~it~Herr~Zaungebühr~nicht~reichen~ein~días~sin~de~1~1.~14~1.234,56~8:30~2027-01-31~+49 40 5550199~€~euros~m²~two~half~May~Januar~z. B.~B-12~a@b.example~www.a.example~up to~Monday~to~Friday~how much~it's~İ~.~. ~?~:~,~|~\n~\n\n~\n- ~\n| ~|---|\n~**~\"~(~[~\xff~\u00a0", "~")
	piece := rapid.OneOf(rapid.SampledFrom(pieces), rapid.SampledFrom(pieces), rapid.SampledFrom(pieces), rapid.StringN(0, 3, -1))
	return rapid.Custom(func(t *rapid.T) string {
		var text strings.Builder
		for _, p := range rapid.SliceOfN(piece, 0, 25).Draw(t, "pieces") {
			text.WriteString(p + rapid.SampledFrom([]string{" ", " ", ""}).Draw(t, "gap"))
		}
		return text.String()
	})
}

func TestVerdictsStayInRange(t *testing.T) {
	locale := rapid.SampledFrom([]string{"en", "de", "es-MX", "fr", ""})
	rapid.Check(t, func(t *rapid.T) {
		s := Sources{Question: prose().Draw(t, "question"), Earlier: rapid.SliceOfN(prose(), 0, 2).Draw(t, "earlier"), Locale: locale.Draw(t, "locale"), Other: rapid.SliceOfN(prose(), 0, 1).Draw(t, "other")}
		sentences := rapid.SliceOfN(prose(), 1, 3).Draw(t, "sentences")
		for _, text := range rapid.SliceOfN(prose(), 0, 3).Draw(t, "passages") {
			s.Passages = append(s.Passages, Passage{Text: text, Locale: locale.Draw(t, "locale")})
			sentences = append(sentences, text, text[:len(text)/2]+" "+s.Question)
		}
		c := New(s)
		for _, sentence := range sentences {
			v := c.Check(sentence, rapid.SliceOfN(rapid.IntRange(-1, 3), 0, 3).Draw(t, "marked"))
			for _, span := range v.Unsourced {
				if span.Start < 0 || span.Start >= span.End || span.End > len(sentence) {
					t.Fatalf("span %v in %q", span, sentence)
				}
			}
			for _, support := range v.Supports {
				for _, quote := range support.Quotes {
					if quote == "" || !strings.Contains(s.Passages[support.Passage].Text, quote) {
						t.Fatalf("quote %q is not the passage's", quote)
					}
				}
			}
			if at := c.FirstUnsourced(sentence); at < -1 || at >= len(sentence) {
				t.Fatalf("FirstUnsourced = %d", at)
			}
			if m := Match(s.Question, sentence); !(m >= 0 && m <= 1) {
				t.Fatalf("Match = %v", m)
			}
			Expand(sentence, s.Locale)
		}
		for i := range s.Passages {
			if b := c.Bearing(i); !(b >= 0 && b <= 1) {
				t.Fatalf("Bearing = %v", b)
			}
			for line := range strings.Lines(c.BestQuote(i)) {
				if !strings.Contains(s.Passages[i].Text, line) {
					t.Fatalf("BestQuote has %q, which is not the passage's", line)
				}
			}
		}
		for _, word := range c.Uncovered() {
			if !strings.Contains(s.Question, word) {
				t.Fatalf("Uncovered has %q, which was not typed", word)
			}
		}
	})
}

func TestSentenceEndNeverChangesItsMind(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := prose().Draw(t, "text")
		final := SentenceEnd(text)
		for n := range len(text) + 1 {
			if end := SentenceEnd(text[:n]); end != -1 && (end != final || end < 1 || end > n) {
				t.Fatalf("%d for %q, but %d for %q", end, text[:n], final, text)
			}
		}
	})
}

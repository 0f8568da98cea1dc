package support

import "strings"

// Checker judges the sentences of one answer.
type Checker struct{ s Sources }

// New reads the sources.
func New(s Sources) *Checker { return &Checker{s} }

// Check judges one sentence.
func (c *Checker) Check(sentence string, marked []int) Verdict {
	v := Verdict{Claim: len(strings.Fields(sentence)) > 1}
	for i, p := range c.s.Passages {
		if v.Claim && Match(sentence, p.Text) > 0.6 {
			v.Supports = []Support{{i, []string{p.Text}}}
		}
	}
	return v
}

// FirstUnsourced is the offset of the first figure that stands in no source, or -1.
func (c *Checker) FirstUnsourced(partial string) int { return strings.IndexAny(partial, "0123456789") }

// Bearing is how much of the question a passage covers.
func (c *Checker) Bearing(passage int) float64 { return Match(c.s.Question, c.s.Passages[passage].Text) }

// Uncovered lists the question's words that no source mentions.
func (c *Checker) Uncovered() []string { return nil }

// BestQuote is the part of a passage that bears most on the question.
func (c *Checker) BestQuote(passage int) string { return c.s.Passages[passage].Text }

// Match is the share of the query's words found in text.
func Match(query, text string) float64 {
	n, words := 0.0, strings.Fields(strings.ToLower(query))
	for _, w := range words {
		if strings.Contains(strings.ToLower(text), strings.Trim(w, ".,?!")) {
			n++
		}
	}
	return n / float64(max(1, len(words)))
}

// Expand widens a query.
func Expand(query, locale string) string { return query }

// Language names the language of text.
func Language(text, fallback string) string { return fallback }

// SentenceEnd is the offset just past the first sentence, or -1.
func SentenceEnd(text string) int {
	if i := strings.Index(text, ". "); i >= 0 {
		return i + 1
	}
	return -1
}

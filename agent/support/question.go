package support

import (
	"math"
	"slices"
	"strings"
)

type question struct {
	*statement
	text      string
	polar     bool      // it asks for a yes or no
	given     []figure  // of this and the earlier questions
	proposed  []figure  // those in the part that asks
	earlier   []term    // of all earlier questions
	inherited []term    // the subject of a follow-up
	weighed   []term    // its words and the inherited ones
	weights   []float64 // greater for words that few passages have
	bearings  []float64
}

func (c *Checker) readQuestion(text string, earlier []string) *question {
	text = text[:min(len(text), longestSentence)]
	q := &question{statement: c.read(text, languageIn(text, c.language)), text: text}
	q.given = slices.Clone(q.figures)
	asking := 0 // where its last sentence begins
	for end := SentenceEnd(text); end > 0 && strings.TrimSpace(text[asking+end:]) != ""; end = SentenceEnd(text[asking:]) {
		asking += end
	}
	q.polar = len(q.tokens) > 0
	for i, t := range q.tokens {
		opens := i < 2 || q.tokens[i-1].kind == tokenMark || q.tokens[i-2].kind == tokenMark
		if t.Start >= asking && opens && t.role&roleAsks != 0 && t.lower() != "que" {
			q.polar = false
		}
	}
	for _, f := range q.figures {
		if f.Start >= asking && !f.soft {
			q.proposed = append(q.proposed, f)
		}
	}
	var before []term
	for _, text := range slices.Backward(earlier) {
		s := c.read(text, languageIn(text, c.language))
		q.given, q.earlier = append(q.given, s.figures...), append(q.earlier, s.written()...)
		if substance(before) < 2 {
			before = append(before, s.written()...)
		}
	}
	c.weighQuestion(q)
	if q.inherited = c.inheritance(q, before); q.inherited != nil {
		c.weighQuestion(q)
	}
	return q
}

func (c *Checker) weighQuestion(q *question) {
	own := len(distinct(q.written()))
	q.weighed = distinct(slices.Concat(q.written(), q.inherited))
	q.weights, q.bearings = nil, make([]float64, len(c.passages))
	totals, found := make([]float64, len(c.passages)), make([]float64, len(c.passages))
	for i, t := range q.weighed {
		holders := 0.0
		for j, p := range c.passages {
			if found[j] = c.found(t.word, p.terms); found[j] > 0 {
				holders++
			}
		}
		rarity := 1 - 0.5*math.Sqrt(max(holders-1, 0)/float64(len(c.passages)+1))
		if i >= own {
			rarity *= 0.6
		}
		q.weights = append(q.weights, t.weight*rarity)
		for j, p := range c.passages {
			if found[j] > 0 {
				q.bearings[j] += t.weight * rarity * found[j]
				totals[j] += t.weight * rarity
			} else {
				totals[j] += c.missedWeight(t, p) * rarity
			}
		}
	}
	for j, p := range c.passages {
		for i := range q.figures {
			if f := &q.figures[i]; !f.soft && stated(f, p.figures) {
				q.bearings[j], totals[j] = q.bearings[j]+weightFigure, totals[j]+weightFigure
			}
		}
		if totals[j] > 0 {
			q.bearings[j] /= totals[j]
		}
	}
}

// Bearing is how much of what the question asks about a passage covers, from 0 to 1.
func (c *Checker) Bearing(passage int) float64 {
	if passage < 0 || passage >= len(c.passages) {
		return 0
	}
	return c.asked.bearings[passage]
}

// Uncovered lists the question's subject words, as typed, that no source mentions in any form or language.
func (c *Checker) Uncovered() []string {
	var words []string
	for _, t := range c.asked.written() {
		typed := c.asked.text[t.Start:t.End]
		// An unknown word may stand in a foreign passage under a name we cannot know.
		untranslated := !t.known() && !slices.ContainsFunc(c.passages, func(p *passage) bool { return p.language == t.language }) && len(c.passages) > 0
		if t.weight >= weightAction && !untranslated && !c.mentioned(t.word) && !slices.Contains(words, typed) {
			words = append(words, typed)
		}
	}
	return words
}

func (c *Checker) mentioned(w *word) bool {
	return slices.ContainsFunc(c.passages, func(p *passage) bool { return c.found(w, p.terms) > 0 }) || c.found(w, c.otherSources().terms) > 0
}

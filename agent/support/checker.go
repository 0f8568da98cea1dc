package support

import (
	"cmp"
	"slices"
	"strings"
)

// longestSentence bounds the work on one sentence, in bytes. Its figures and names are checked beyond that too.
const longestSentence = 4000

// A Checker judges the sentences of one answer, in their order. It is not safe for concurrent use.
type Checker struct {
	*reader
	language language
	passages []*passage
	asked    *question
	others   []string
	other    *passage // others, read when first needed
	subject  []term   // of the sentences so far
	general  []term   // see isGeneral
	leadIn   *statement
	inTable  bool  // the last sentence was a row
	cited    []int // the passages of the sentences so far
}

// New reads the sources of one answer.
func New(s Sources) *Checker {
	r := newReader()
	var passages []*passage
	for i, p := range s.Passages {
		passages = append(passages, r.recallPassage(i, p, languageOf(s.Locale)))
	}
	return newChecker(r, s, passages)
}

func newChecker(r *reader, s Sources, passages []*passage) *Checker {
	c := &Checker{reader: r, language: languageOf(s.Locale), passages: passages, others: s.Other}
	c.general = c.recall("cost, duration, deadline, size, amount, time", english).terms
	c.asked = c.readQuestion(s.Question, s.Earlier)
	return c
}

// Check judges one sentence, without its markers. Marked are the indexes of
// the passages that the model cited for it; one out of range is ignored.
func (c *Checker) Check(sentence string, marked []int) Verdict {
	cl := c.readClaim(sentence)
	v := Verdict{Claim: cl.asserts, Declines: cl.declines, Unsourced: c.unsourced(cl.statement)}
	defer c.remember(cl)
	judged := cl.asserts || cl.bare || cl.leadIn && len(marked) > 0
	if !judged || len(sentence) > longestSentence {
		return v
	}
	chosen, refuted := c.choose(cl, marked)
	if chosen == nil && refuted != nil {
		v.Contradicted = true
		for _, f := range refuted.misplaced {
			if !stated(f, c.otherSources().figures) && !slices.Contains(v.Unsourced, f.Span) {
				v.Unsourced = append(v.Unsourced, f.Span)
			}
		}
		slices.SortFunc(v.Unsourced, func(a, b Span) int { return a.Start - b.Start })
	}
	if len(v.Unsourced) > 0 {
		return v
	}
	for _, e := range chosen {
		if c.bears(cl, e) {
			v.Supports = e.appendSupports(v.Supports)
		}
	}
	for _, s := range v.Supports {
		c.cited = append(c.cited, s.Passage)
	}
	v.Beside = v.Supports == nil && slices.ContainsFunc(chosen, func(e *evidence) bool { return e.says >= unmarkedSaying })
	return v
}

// Withdraw takes back the last verdict's citations, since its sentence is not shown. The answer has then not begun with them.
func (c *Checker) Withdraw(last Verdict) { c.cited = c.cited[:len(c.cited)-len(last.Supports)] }

// choose gives the evidence to cite, or else the closest evidence against the claim.
func (c *Checker) choose(cl *claim, marked []int) (chosen []*evidence, refuted *evidence) {
	var own []*evidence
	var ownPassages []*passage
	for _, p := range c.passages {
		if slices.Contains(marked, p.index) {
			own, ownPassages = append(own, c.weighEvidence(cl, p)), append(ownPassages, p)
		}
	}
	rest := c.candidates(cl, marked)
	best := 0.0
	for _, e := range own {
		if c.keeps(cl, e, rest) {
			chosen, best = append(chosen, e), max(best, e.score)
		}
	}
	if len(own) > 1 && best < completeBar {
		if e := c.weighEvidence(cl, ownPassages...); e.score >= best+0.1 && c.keeps(cl, e, rest) {
			return []*evidence{e}, nil
		}
	}
	chosen = slices.DeleteFunc(chosen, func(e *evidence) bool { return e.score < best-0.25 })
	if best >= completeBar || cl.bare && chosen != nil {
		return chosen, nil
	}
	if len(rest) > 0 && rest[0].score >= best+0.2 && rest[0].score >= completeBar && rest[0].has(contradicted) {
		return nil, rest[0] // the sentence is that passage's, turned round
	}
	all := slices.Concat(own, rest)
	for _, e := range all {
		if e.has(contradicted) && e.score >= refutingBar && (refuted == nil || e.score > refuted.score) {
			refuted = e
		}
	}
	bar := max(unmarkedBar, best+0.25)
	if refuted != nil {
		bar = max(bar, refuted.score-0.05)
	}
	if e := c.attribute(cl, all, rest, bar); e != nil {
		return []*evidence{e}, nil
	}
	return chosen, refuted
}

// keeps reports whether evidence that the model marked holds the claim. A weak
// model marks at random, so the marker gives the benefit of the doubt only
// when no unmarked passage fits the claim and the question clearly better.
func (c *Checker) keeps(cl *claim, e *evidence, unmarked []*evidence) bool {
	if cl.bare {
		return e.holds(bareBar)
	}
	fit := func(e *evidence) float64 { return e.score + 0.5*c.bearingOf(e) }
	e.trusted = !slices.ContainsFunc(unmarked, func(other *evidence) bool {
		refutes := other.has(contradicted) && other.score >= max(refutingBar, e.score+0.1)
		return fit(other) > fit(e) && (refutes || other.says > max(e.says+0.1, rivalSaying))
	})
	return e.trusted && !e.has(certain) && e.says >= markedLikelihood || e.holds(unmarkedBar) && e.says >= unmarkedSaying
}

// attribute finds the passage, or the two, that the model should have marked.
func (c *Checker) attribute(cl *claim, all, unmarked []*evidence, bar float64) *evidence {
	var beside *evidence
	for _, e := range unmarked {
		if e.holds(bar) && (e.says >= unmarkedSaying || c.expected(e)) && (e.gain >= leastUnmarked || e.score >= completeBar && (cl.item || e.figured) && c.Bearing(e.passages[0].index) >= 2*bearingBar) {
			if c.bears(cl, e) {
				return e
			}
			beside = cmp.Or(beside, e)
		}
	}
	if beside != nil || len(cl.clauses) < 2 && !cl.has(roleAnd) {
		return beside
	}
	all = all[:min(len(all), 4)]
	for i, first := range all {
		for _, second := range all[i+1:] {
			if first.has(contradicted) || second.has(contradicted) {
				continue
			}
			if e := c.weighEvidence(cl, first.passages[0], second.passages[0]); e.holds(max(bar, pairBar, first.score, second.score)) && e.apart() {
				return e
			}
		}
	}
	return nil
}

// expected is true when the question alone would have led to the same sentence
// of the same passage. That makes up for a claim that mostly repeats the question.
func (c *Checker) expected(e *evidence) bool {
	best, _ := c.bestUnit(e.passages[0].index)
	return best == e.units[0] && c.bearingOf(e) >= max(clearBearing, slices.Max(c.asked.bearings)-0.05) &&
		(e.figured && e.score >= echoBar || e.score >= completeBar)
}

// candidates weighs the unmarked passages that share most with the claim, best first.
func (c *Checker) candidates(cl *claim, marked []int) []*evidence {
	const most = 5
	var near []*passage
	overlap := make([]float64, len(c.passages))
	for _, p := range c.passages {
		if slices.Contains(marked, p.index) {
			continue
		}
		for _, t := range cl.weighed {
			overlap[p.index] += t.weight * c.found(t.word, p.terms)
		}
		for i := range cl.figures {
			if stated(&cl.figures[i], p.figures) {
				overlap[p.index] += weightFigure
			}
		}
		if overlap[p.index] > 0 {
			overlap[p.index] += c.Bearing(p.index)
			near = append(near, p)
		}
	}
	slices.SortStableFunc(near, func(a, b *passage) int { return cmp.Compare(overlap[b.index], overlap[a.index]) })
	var out []*evidence
	for _, p := range near[:min(len(near), most)] {
		out = append(out, c.weighEvidence(cl, p))
	}
	slices.SortStableFunc(out, func(a, b *evidence) int { return cmp.Compare(b.score, a.score) })
	return out
}

// remember keeps what the next sentence may leave unsaid.
func (c *Checker) remember(cl *claim) {
	c.inTable = cl.row
	switch {
	case cl.leadIn:
		c.leadIn = cl.statement
	case !cl.item:
		c.leadIn = nil
	}
	if (cl.asserts || cl.leadIn) && !cl.item && !cl.refersBack() && substance(cl.written()) >= weightThing {
		c.subject = cl.written()
	}
}

// otherSources holds the words and figures of Sources.Other. Its units are the lines with a figure.
func (c *Checker) otherSources() *passage {
	if c.other == nil {
		c.other = &passage{text: strings.Join(c.others, "\n")}
		seen := map[*word]bool{}
		for _, text := range c.others {
			l := languageIn(text, c.language)
			for line := range strings.Lines(text) {
				s := c.recall(line, l)
				if c.other.figures = append(c.other.figures, s.figures...); len(s.figures) > 0 {
					c.other.units = append(c.other.units, &unit{statement: s})
				}
				for _, t := range s.written() {
					if !seen[t.word] {
						seen[t.word], c.other.terms = true, append(c.other.terms, t)
					}
				}
			}
		}
	}
	return c.other
}

// substance is the weight of the terms that are not light.
func substance(terms []term) float64 {
	sum := 0.0
	for _, t := range terms {
		if t.weight > weightLight {
			sum += t.weight
		}
	}
	return sum
}

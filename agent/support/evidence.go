package support

import "slices"

// The share of a sentence's weight that a passage must hold.
const (
	leastScore  = 0.2  // for any citation
	bareBar     = 0.5  // for a yes or no that the model marked
	figureBonus = 0.08 // off a bar when the passage has the sentence's figure
	echoBar     = 0.7  // when the sentence only repeats the question
	unmarkedBar = 0.6  // when code picks the passage
	pairBar     = 0.75 // when code picks two
	completeBar = 0.8  // above it no other passage is looked for
	refutingBar = 0.55 // for a passage to count as saying the opposite

	leastUnmarked = 1.8 // weight in common, below which code attributes nothing
	mostQuoted    = 4   // units
)

// Evidence is what one passage, or a few together, hold of a claim.
type evidence struct {
	passages     []*passage
	terms        []term
	units        []*unit // those that carry the claim, the strongest first
	gains        []float64
	gain         float64
	score        float64 // the share of the claim's weight that is held
	says         float64 // the likelihood that the passages say what the claim does
	trusted      bool    // the model named the passages, and no other fits clearly better
	figured      bool    // a figure of the claim stands in the passages
	applied      bool    // the claim applies a rule to the user's own figure
	doubts       doubt
	held, missed []float64 // by weighed term: how firmly it is held, and what its absence costs
	misplaced    []*figure // given there for another subject
}

// holds is the strict test, which gives no benefit of the doubt.
func (e *evidence) holds(bar float64) bool {
	if e.figured {
		bar -= figureBonus
	}
	return e.score >= bar && e.doubts&^hedged == 0 && len(e.units) > 0
}

// apart reports whether each passage adds something of its own.
func (e *evidence) apart() bool {
	return !slices.ContainsFunc(e.passages, func(p *passage) bool { return e.share(p) < weightFigure })
}

func (e *evidence) share(p *passage) float64 {
	sum := 0.0
	for i, u := range e.units {
		if u.passage == p {
			sum += e.gains[i]
		}
	}
	return sum
}

func (e *evidence) appendSupports(list []Support) []Support {
	for _, p := range e.passages {
		if quotes := p.quotes(e.units); len(quotes) > 0 {
			list = append(list, Support{p.index, quotes})
		}
	}
	return list
}

func (c *Checker) weighEvidence(cl *claim, passages ...*passage) *evidence {
	e := &evidence{passages: passages}
	var units []*unit
	var figures []figure
	for _, p := range passages {
		units, e.terms, figures = append(units, p.units...), append(e.terms, p.terms...), append(figures, p.figures...)
	}
	held := c.pickUnits(cl, e, units)
	if len(e.units) == 0 {
		e.doubts |= lacking
		return e
	}
	total, spare := 0.0, c.spareWords(cl, e.units[0])
	missed := make([]float64, len(cl.weighed))
	clauseTotal, clauseHeld := make([]float64, len(cl.clauses)), make([]float64, len(cl.clauses))
	for i, t := range cl.weighed {
		weight := t.weight
		if slices.ContainsFunc(cl.figures, func(f figure) bool { return f.Start <= t.Start && t.End <= f.End && stated(&f, figures) }) {
			held[i] = 1 // the "year" of "a year"
		}
		if held[i] == 0 {
			weight = c.missedWeight(t, passages[0])
			if spare > 0 && weight > weightLight {
				weight, spare = weightLight, spare-1
			}
			missed[i] = weight
		}
		e.gain, total = e.gain+weight*held[i], total+weight
		if !cl.bare && weight > weightLight && !c.named(t.word, c.asked.terms) {
			clauseTotal[t.clause] += weight
		}
		if !cl.bare && held[i] > 0 {
			clauseHeld[t.clause] += weight
		}
	}
	var displacing []*figure
	for i := range cl.figures {
		switch f := &cl.figures[i]; {
		case stated(f, figures):
			if !f.soft || f.dimension != plainNumber {
				e.gain, total, e.figured = e.gain+weightFigure, total+weightFigure, e.figured || !f.soft || f.dimension != plainNumber && len(cl.figures) == 1
				clauseHeld[f.clause] += weightFigure
			}
		case stated(f, c.asked.given) && !f.soft:
			c.judgeUsersFigure(cl, e, f)
		case f.soft:
			e.doubt(otherSubject, c.displaces(cl, e, f))
		case !c.counted(cl.statement, f, passages):
			e.doubts |= lacking
			if c.displaces(cl, e, f) {
				e.doubts, displacing = e.doubts|contradicted, append(displacing, f)
			}
		}
	}
	if total > 0 {
		e.score = e.gain / total
	}
	if e.score >= completeBar && e.gain >= leastUnmarked {
		e.misplaced = displacing // the sentence is this passage's, with a figure from elsewhere
	}
	for i := range clauseTotal {
		// A clause of its own with nothing behind it is an addition, however good the rest.
		added := clauseTotal[i] >= 2.5 && clauseHeld[i] < 0.2*clauseTotal[i]
		e.doubt(lacking, added && cl.language == passages[0].language)
		e.doubt(otherSubject, added) // across languages it may be there in words that we do not know
	}
	e.held, e.missed = held, missed
	if e.score < leastScore {
		e.doubts |= lacking
		return e
	}
	c.judgeSubject(cl, e)
	c.judgePolarity(cl, e)
	e.doubt(echo, c.onlyEchoes(cl, e))
	e.doubt(lacking, c.subjectAbsent(cl, e) || c.namesStranger(cl, e) || c.namesBare(cl, e))
	e.says = sayingModel().likelihood(c.sayingFeatures(cl, e))
	return e
}

// spareWords counts the unknown words of a foreign unit that the claim does not
// match. Each may be the translation of a word that seems to be missing.
func (c *Checker) spareWords(cl *claim, u *unit) int {
	n := 0
	for _, t := range u.written() {
		n += count(u.language != cl.language && !t.known() && c.found(t.word, cl.terms) == 0)
	}
	return min(n, 2)
}

// missedWeight is what it costs that p lacks t. Across languages the word may
// well be there, under a translation that the lexicon does not have.
func (c *Checker) missedWeight(t term, p *passage) float64 {
	switch {
	case t.language == p.language:
		return t.weight
	case !t.known():
		return t.weight * 0.4
	}
	return t.weight * max(0.4, 1-1.5*p.unknown)
}

// pickUnits chooses the units that carry the claim, and tells how firmly each weighed term is held.
func (c *Checker) pickUnits(cl *claim, e *evidence, units []*unit) []float64 {
	held := make([]float64, len(cl.weighed))
	matches := make([][]float64, len(units))
	leaning := make([]float64, len(units)) // settles ties
	for i, u := range units {
		matches[i] = make([]float64, len(cl.weighed))
		for j, t := range cl.weighed {
			matches[i][j] = c.found(t.word, u.terms)
			leaning[i] += 0.2 * t.weight * c.found(t.word, u.context)
		}
		for _, t := range c.asked.written() {
			leaning[i] += 0.05 * t.weight * c.found(t.word, u.terms)
		}
	}
	placed := make([]bool, len(cl.figures))
	for len(e.units) < mostQuoted {
		best, bestGain := -1, 0.0
		for i, u := range units {
			gain := 0.0
			for j, t := range cl.weighed {
				if held[j] == 0 {
					gain += t.weight * matches[i][j]
				}
			}
			for j := range cl.figures {
				if f := &cl.figures[j]; !placed[j] && (!f.soft || f.dimension != plainNumber) && stated(f, u.figures) {
					gain += weightFigure
				}
			}
			if gain > 0 && (best < 0 || gain+leaning[i] > bestGain+leaning[best]) {
				best, bestGain = i, gain
			}
		}
		if best < 0 || len(e.units) > 0 && bestGain < 0.7 {
			break
		}
		u := units[best]
		// A single word picked from another sentence proves less than one in place.
		firmness := 1.0
		if len(e.units) > 0 && bestGain < weightFigure {
			firmness = 0.85
		}
		for j, t := range cl.weighed {
			if held[j] == 0 {
				held[j] = firmness * max(matches[best][j], c.found(t.word, u.context))
			}
		}
		for j := range cl.figures {
			placed[j] = placed[j] || stated(&cl.figures[j], u.figures)
		}
		e.units, e.gains = append(e.units, u), append(e.gains, bestGain)
	}
	for j, t := range cl.weighed {
		if held[j] == 0 {
			held[j] = 0.7 * c.found(t.word, e.terms)
		}
	}
	return held
}

// onlyEchoes is true of "Yes, you can <the question's words>" when the passage lacks part of them.
func (c *Checker) onlyEchoes(cl *claim, e *evidence) bool {
	if e.figured || e.applied || (cl.denies() || cl.answer < 0) && e.units[0].denies() {
		return false
	}
	own, missed := 0.0, 0.0
	for i, t := range cl.weighed {
		switch echoed := c.named(t.word, c.asked.terms); {
		case t.weight <= weightLight:
		case !echoed:
			own += t.weight * e.held[i]
		default:
			missed += e.missed[i]
		}
	}
	if c.asked.polar && missed >= weightAction && cl.answer >= 0 && e.score < 0.75 {
		return true
	}
	return own < 0.7 && (e.score < echoBar || missed >= weightUnknown && c.asked.polar)
}

// subjectAbsent is true of a claim that is mainly the question's subject, which the passage never mentions.
func (c *Checker) subjectAbsent(cl *claim, e *evidence) bool {
	absent, held := 0.0, weightFigure*when(e.figured)
	adds := e.figured || e.applied || cl.has(roleOnly) || cl.denies() && e.units[0].denies()
	for i, t := range cl.weighed {
		if t.weight <= weightLight || c.isGeneral(t.word) {
			continue
		}
		echoed := c.named(t.word, c.asked.terms)
		adds = adds || !echoed
		if e.held[i] > 0 {
			held += t.weight
		} else if echoed {
			absent += e.missed[i]
		}
	}
	return absent >= weightAction && (absent > held || !adds)
}

// displaces reports whether the unit that carries the claim has another figure in the place of f.
func (c *Checker) displaces(cl *claim, e *evidence, f *figure) bool {
	if f.soft && (f.dimension == plainNumber && f.counts == nil || slices.ContainsFunc(cl.figures, func(g figure) bool { return !g.soft && g.clause == f.clause })) {
		return false // "30 days a year"
	}
	return slices.ContainsFunc(e.units[0].figures, func(g figure) bool {
		return c.comparable(f, &g) && !stated(&g, cl.figures) && (!f.soft || !c.saysRate(cl, f, e))
	})
}

// saysRate is true of "a month" where the passage has "monthly" or "per month".
func (c *Checker) saysRate(cl *claim, f *figure, e *evidence) bool {
	return f.dimension != plainNumber && slices.ContainsFunc(cl.written(), func(t term) bool {
		return t.End == f.End && c.named(t.word, e.units[0].terms)
	})
}

// counted is true of "three documents" when a passage lists that many.
func (c *Checker) counted(s *statement, f *figure, passages []*passage) bool {
	if f.dimension != plainNumber || f.value() > 10 {
		return false
	}
	spelled := f.name == ""
	if spelled && f.counts == nil {
		return true // "two ways", "the two"
	}
	return f.counts != nil && slices.ContainsFunc(passages, func(p *passage) bool {
		return float64(p.items) == f.value() && !slices.ContainsFunc(p.figures, func(g figure) bool { return g.counts != nil && c.comparable(f, &g) })
	}) || spelled && s.tokens[len(s.tokens)-1].text == ":"
}

package support

import (
	"math"
)

// markedLikelihood is the least product of the two models at which a marked
// sentence keeps its citation. It is low because a free paraphrase looks much
// like an invention, and 95% of the paraphrases must pass. TestFit prints what
// other values would cost.
const markedLikelihood = 0.04

// rivalSaying is the likelihood from which an unmarked passage casts doubt on the marker.
const rivalSaying = 0.45

// What each model must reach by itself when code picks the passage.
const (
	unmarkedSaying  = 0.6
	unmarkedBearing = 0.7
)

// A feature is one thing measured of a claim and its evidence. The greater its value, the more it speaks for a citation.
type feature struct {
	name  string
	value float64
}

// A model is a logistic regression: a weight for each feature, by name.
type model map[string]float64

func (m model) likelihood(features []feature) float64 {
	sum := 0.0
	for _, f := range features {
		sum += m[f.name] * f.value
	}
	return logistic(sum)
}

func logistic(x float64) float64 { return 1 / (1 + math.Exp(-x)) }

// when is 1 or 0.
func when(b bool) float64 { return float64(count(b)) }

// sayingFeatures tell whether the evidence says what the claim says.
func (c *Checker) sayingFeatures(cl *claim, e *evidence) []feature {
	var ownHeld, ownMissed, echoMissed, unknown float64
	for i, t := range cl.weighed {
		unknown += when(!t.known()) / float64(len(cl.weighed))
		switch {
		case t.weight <= weightLight:
		case c.named(t.word, c.asked.terms):
			echoMissed += e.missed[i]
		default:
			ownHeld, ownMissed = ownHeld+t.weight*e.held[i], ownMissed+e.missed[i]
		}
	}
	u := e.units[0]
	return []feature{
		{"base", 1},
		{"own words held", math.Sqrt(min(ownHeld, 4))},
		{"own words missed", -min(ownMissed, 4)},
		{"echoed words missed", -min(echoMissed, 3)},
		{"source retold", c.retold(cl, u)},
		{"both deny", when((cl.denies() || cl.answer < 0) && (u.denies() || u.has(roleOnly)))},
		{"unknown words", unknown},
		{"mere echo", -when(e.has(echo))},
		{"opposed", -when(e.has(opposed)) * e.score},
		{"hedged", -when(e.has(hedged)) * e.score},
		{"other subject", -when(e.has(otherSubject))},
	}
}

// retold is the share of a unit's best clause that the claim or the question takes up.
// An invention borrows a word here and there, where a paraphrase leaves little of its source unsaid.
func (c *Checker) retold(cl *claim, u *unit) float64 {
	held, total := make([]float64, len(u.clauses)), make([]float64, len(u.clauses))
	asked := 0.5 + 0.5*when(cl.short) // a short answer leaves its subject to the question
	for _, t := range u.written() {
		share := max(c.found(t.word, cl.terms), asked*max(c.found(t.word, c.asked.terms), c.found(t.word, c.asked.inherited)))
		weight := t.weight
		if share == 0 && !t.known() && t.language != cl.language {
			weight *= 0.4
		}
		held[t.clause], total[t.clause] = held[t.clause]+weight*share, total[t.clause]+weight
	}
	for i := range u.figures {
		if f := &u.figures[i]; !f.soft {
			held[f.clause], total[f.clause] = held[f.clause]+weightFigure*when(stated(f, cl.figures)), total[f.clause]+weightFigure
		}
	}
	best := 0.0
	for i := range held {
		best = max(best, held[i]/(total[i]+1)) // a clause of one word proves little
	}
	return best
}

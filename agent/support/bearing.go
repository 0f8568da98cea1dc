package support

import (
	"regexp"
	"slices"
	"strings"
)

// bearingBar is the Bearing at which a passage may add to an answer that is already cited.
const bearingBar = 0.2

// clearBearing is the Bearing from which a passage is plainly on the question's subject.
const clearBearing = 0.6

// bears reports whether evidence for a claim has to do with the question.
func (c *Checker) bears(cl *claim, e *evidence) bool {
	switch {
	case slices.ContainsFunc(e.passages, func(p *passage) bool { return slices.Contains(c.cited, p.index) }):
		return true
	case len(c.cited) > 0:
		// An answer that has begun well may go on to what the user did not ask.
		return !c.swapsSubject(e) && (c.meets(cl, e).met > 0 || c.bearingOf(e) >= bearingBar)
	}
	// An answer may correct the question: "Can I pay in cash?" "No, only by card."
	corrects := cl.answer < 0 || c.asked.polar && (cl.denies() || cl.has(roleOnly))
	if !corrects && (c.swapsSubject(e) || c.missesSubject(cl, e)) {
		return false
	}
	// A size is asked of something that no source knows, and the claim gives none.
	if !corrects && c.wrongKind(cl) && len(c.Uncovered()) > 0 && len(c.asked.clauses) == 1 {
		return false
	}
	bears := bearingModel().likelihood(c.bearingFeatures(cl, e))
	if e.trusted {
		return e.says*bears >= markedLikelihood
	}
	// With no marker to vouch for it, a sentence must not evade what was asked.
	evades := c.lacksCount(cl) || c.otherKind(c.asked.written(), e.units[0]) || c.bearingOf(e) < clearBearing && c.straysIn(cl.written())
	return bears >= unmarkedBearing && !evades
}

// lacksCount is true where the question asks "how many", and the claim has no figure, or none in the measure that is asked for.
func (c *Checker) lacksCount(cl *claim) bool {
	asked := countPattern.FindStringSubmatch(fold(c.asked.text))
	if asked == nil {
		return false
	}
	m, measured := c.measures[asked[1]]
	return !slices.ContainsFunc(cl.figures, func(f figure) bool { return !measured || f.dimension == m.dimension || f.dimension == plainNumber })
}

var countPattern = regexp.MustCompile(`\b(?:how many|wie ?viele|cuant[oa]s)\b ?(\pL*)`)

// missesSubject is true when neither claim nor evidence has any of the question's
// subject, and there is a further reason not to take that for a change of words.
func (c *Checker) missesSubject(cl *claim, e *evidence) bool {
	m, behind := c.meets(cl, e), slices.Max(c.asked.bearings)-c.bearingOf(e)
	if m.met > 0 {
		return false
	}
	// "It comes to 4 euros" gives the passage's figure to whatever was asked about.
	return m.things > 0 && (behind >= 0.5 || !e.trusted || cl.short && e.figured) || m.others > 0 && behind >= 0.8
}

// bearingFeatures tell whether a claim, which the evidence holds, answers the question.
func (c *Checker) bearingFeatures(cl *claim, e *evidence) []feature {
	q, m := c.asked, c.meets(cl, e)
	inSource := 0.0
	for _, u := range e.units {
		inSource = max(inSource, c.takesUp(u.terms, u.context))
	}
	return []feature{
		{"base", 1},
		{"behind the best passage", c.bearingOf(e) - slices.Max(q.bearings)},
		{"question in claim", c.takesUp(cl.terms, nil)},
		{"question in source", inSource},
		{"things unmet", -min(m.things, 3)},
		{"others unmet", -min(m.others, 3)},
		{"way unmet", -when(m.others > 0 && q.asksWay())},
		{"question tells a story", when(len(q.clauses) > 1)},
		{"yes or no given", when(q.polar && (cl.answer != 0 || cl.denies() || cl.has(roleOnly)))},
		{"wrong kind", -when(c.wrongKind(cl))},
		{"figure of another", -when(cl.answer >= 0 && c.figureOfAnother(cl, e, m))},
	}
}

// takesUp is the share of the question that terms have, or to a lesser degree their context.
func (c *Checker) takesUp(terms, context []term) float64 {
	held, total := 0.0, 0.1
	for i, t := range c.asked.weighed {
		held += c.asked.weights[i] * max(c.found(t.word, terms), 0.6*c.found(t.word, context))
		total += c.asked.weights[i]
	}
	return held / total
}

// asksWay is true of a question that opens with "how" or "where".
func (q *question) asksWay() bool {
	return slices.ContainsFunc(q.tokens[:min(2, len(q.tokens))], func(t token) bool {
		return t.role&roleAsks != 0 && listed(t.text, "how where wie wo como donde")
	})
}

// figureOfAnother is true when the passage gives a figure of the claim to something that the question is not about.
func (c *Checker) figureOfAnother(cl *claim, e *evidence, m meeting) bool {
	q := c.asked
	return slices.ContainsFunc(cl.figures, func(f figure) bool {
		at, placed := e.placeOf(&f)
		_, sure := c.borrows(q.written(), &claim{statement: q.statement}, e, &f)
		return placed && c.otherKind(q.written(), at.unit) || sure && m.things > 0
	})
}

func (c *Checker) bearingOf(e *evidence) float64 {
	bearing := 0.0
	for _, p := range e.passages {
		bearing = max(bearing, c.asked.bearings[p.index])
	}
	return bearing
}

// wrongKind is true when the question asks for a price, a time or a size, and the claim has no figure nor a word for one.
func (c *Checker) wrongKind(cl *claim) bool {
	return !c.asked.polar && len(cl.figures) == 0 && slices.ContainsFunc([]string{"cost", "duration deadline when frequency", "size width height weight maximum"}, func(kind string) bool {
		wanted, given := false, false
		for w := range strings.FieldsSeq(kind) {
			about := c.wordsOf(w, english)[0]
			wanted, given = wanted || c.named(about, c.asked.written()), given || c.named(about, cl.terms)
		}
		return wanted && !given
	})
}

// swapsSubject is true of evidence on a fence when the question is about a shed.
func (c *Checker) swapsSubject(e *evidence) bool {
	return c.swapped(c.asked.written(), nil, e) >= 0 || c.swapped(c.asked.inherited, c.asked.terms, e) >= 0
}

// A meeting weighs the question's subject words by whether a claim or its evidence takes them up.
type meeting struct {
	met    float64
	things float64 // not met
	others float64 // not met, and no thing or not known to be one
}

// meets leaves out that both speak of a cost or a duration, which is no common
// subject, and the "documents" of "which documents", which names a kind of answer.
func (c *Checker) meets(cl *claim, e *evidence) (m meeting) {
	q := c.asked
	for _, t := range q.weighed {
		if t.weight <= weightLight || c.isGeneral(t.word) {
			continue
		}
		near := !cl.bare && c.found(t.word, cl.terms) > 0 || slices.ContainsFunc(e.units, func(u *unit) bool { return c.found(t.word, u.terms)+c.found(t.word, u.context) > 0 })
		var before token
		noun := false
		if t.token > 0 && t.token < len(q.tokens) && q.tokens[t.token].Span == t.Span {
			before = q.tokens[t.token-1]
			noun = q.tokens[t.token].capital() || slices.Contains([]string{"a", "an", "the", "un", "una", "el", "la"}, before.text)
		}
		switch {
		case near:
			m.met += t.weight
		case c.found(t.word, e.terms) > 0:
			m.met += t.weight / 2
		case before.role&roleAsks != 0 && c.isThing(t.word) && t.known():
		case t.known() && c.isThing(t.word), !t.known() && noun && t.language == e.passages[0].language:
			m.things += t.weight
		case t.known() || t.language == e.passages[0].language:
			m.others += t.weight
		}
	}
	return m
}

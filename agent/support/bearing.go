package support

import "slices"

// bearingBar is the Bearing at which a passage may add to an answer that is already cited.
const bearingBar = 0.2

// bears reports whether evidence for a claim has to do with the question. A
// right answer often shares no word with its question, so only signs of
// another subject count against it.
func (c *Checker) bears(cl *claim, e *evidence) bool {
	q := c.asked
	bearing := 0.0
	for _, p := range e.passages {
		if c.cited[p.index] {
			return true
		}
		bearing = max(bearing, q.bearings[p.index])
	}
	m := c.meets(cl, e)
	// An answer may correct the question: "Can I pay in cash?" "No, only by card."
	if cl.answer < 0 || q.polar && (cl.denies() || cl.has(roleOnly)) {
		return m.met > 0 || m.things == 0 || cl.answer < 0 || bearing >= bearingBar
	}
	if c.swapped(q.written(), nil, e) >= 0 || c.swapped(q.inherited, q.terms, e) >= 0 {
		return false
	}
	if len(c.cited) > 0 {
		return m.met > 0 || bearing >= bearingBar
	}
	for i := range cl.figures {
		if at, placed := e.placeOf(&cl.figures[i]); placed && c.otherKind(q.written(), at.unit) {
			return false
		}
		if _, sure := c.borrows(q.written(), &claim{statement: q.statement}, e, &cl.figures[i]); sure && m.things > 0 {
			return false
		}
	}
	asksPrice := c.named(c.general[0].word, q.terms) && e.figured
	switch {
	case m.met == 0:
		return m.things < weightUnknown && (m.others < weightAction || !asksPrice) && (bearing > 0 || m.others < 2*weightAction)
	case cl.answer == 0 && (q.polar && m.others >= weightAction || m.others >= 2*weightAction) && !m.action && bearing < 0.5:
		return false // nothing is said on what the user wants to do
	}
	return m.met >= weightAction && (m.things < 2*weightUnknown || bearing >= 0.3) || m.things < weightUnknown
}

// A meeting weighs the question's subject words by whether a claim or its evidence takes them up.
type meeting struct {
	met    float64
	action bool    // one of them is no thing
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
			m.met, m.action = m.met+t.weight, m.action || !c.isThing(t.word)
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

package support

import "slices"

// judgeSubject looks for a claim that is true in the sources, but of something else.
func (c *Checker) judgeSubject(cl *claim, e *evidence) {
	for i := range cl.figures {
		f := &cl.figures[i]
		at, placed := e.placeOf(f)
		if f.soft || stated(f, c.asked.given) {
			continue
		}
		said := inClause(cl.written(), f.clause)
		borrowed, sure := c.borrows(said, cl, e, f)
		if sure || c.misplaced(cl, e, f) || placed && c.otherKind(said, at.unit) {
			e.doubts, e.misplaced = e.doubts|contradicted, append(e.misplaced, f)
		}
		// The words are one sentence's, which has a figure of its own, and the figure is another's.
		e.doubt(lacking, placed && at.unit != e.units[0] && c.displaces(cl, e, f) && !c.ownWord(cl, at.unit, e.units[0]))
		e.doubt(otherSubject, borrowed || placed && c.otherCharge(said, at.unit))
	}
	said := cl.written()
	if cl.bare {
		said = cl.weighed
	}
	if at := c.swapped(said, cl.terms, e); at >= 0 {
		e.doubts |= lacking
		for i := range cl.figures {
			if f := &cl.figures[i]; !f.soft && f.dimension != plainNumber && f.clause == said[at].clause && stated(f, e.units[0].figures) && !stated(f, c.asked.given) {
				e.doubts, e.misplaced = e.doubts|contradicted, append(e.misplaced, f)
			}
		}
	}
}

// otherCharge is true of "the late fee" that the question asks about, where u names no such fee.
func (c *Checker) otherCharge(said []term, u *unit) bool {
	for i, t := range said {
		head := headOf(said, i)
		if head != nil && c.likeness(head, c.general[0].word) > 0 && t.weight > weightLight && t.language == u.language &&
			c.named(t.word, c.asked.terms) && c.found(t.word, u.terms)+c.found(t.word, u.context) == 0 {
			return true
		}
	}
	return false
}

// ownWord reports whether the claim takes from the question a word that u has and other lacks,
// so that it is u's statement even if more of its words stand in other.
func (c *Checker) ownWord(cl *claim, u, other *unit) bool {
	return slices.ContainsFunc(cl.written(), func(t term) bool {
		return t.weight > weightLight && !c.isGeneral(t.word) && c.named(t.word, c.asked.terms) && c.named(t.word, u.written()) && !c.named(t.word, other.terms)
	})
}

// swapped finds among said a word that the evidence lacks, in whose place it
// has another that is not among also: "demolition permit" for "fence permit".
// It gives the word's index, or -1.
func (c *Checker) swapped(said, also []term, e *evidence) int {
	u := e.units[0]
	var quoted []term
	for _, v := range e.units {
		quoted = slices.Concat(quoted, v.terms, v.context)
	}
	unsaid := func(t term) bool {
		return t.weight > weightLight && !t.implied && c.found(t.word, said) == 0 && c.found(t.word, also) == 0
	}
	for i, t := range said {
		if t.weight <= weightLight || t.denied || c.found(t.word, quoted) > 0 {
			continue
		}
		if m, ok := c.measures[t.text]; ok && slices.ContainsFunc(u.figures, func(g figure) bool { return g.factor == m.factor }) {
			continue // "how many days" is answered by "3 days a week"
		}
		elsewhere := c.found(t.word, e.terms) > 0
		for _, terms := range [][]term{u.written(), u.context} {
			for j, other := range terms {
				if c.rivals(t.word, other.word) && unsaid(other) || !elsewhere && c.samePlace(said, i, terms, j) && unsaid(other) {
					return i
				}
			}
		}
	}
	return -1
}

// samePlace reports whether a[i] and b[j] both tell which kind of the same thing is meant.
func (c *Checker) samePlace(a []term, i int, b []term, j int) bool {
	if !c.isThing(a[i].word) || !c.isThing(b[j].word) || !a[i].known() && !b[j].known() {
		return false
	}
	if a[i].language != b[j].language && (!a[i].known() || !b[j].known()) {
		return false // one may translate the other
	}
	return c.qualifiesThing(a, i) && c.qualifiesThing(b, j) && c.likeness(headOf(a, i), headOf(b, j)) > 0 && c.named(a[i].word, c.asked.terms) != c.named(b[j].word, c.asked.terms)
}

func (c *Checker) isThing(w *word) bool {
	return !w.known() && w.weight > weightLight || w.weight > weightAction
}

// qualifiesThing reports whether terms[i] qualifies a noun, or a word that can be one, such as "request".
func (c *Checker) qualifiesThing(terms []term, i int) bool {
	w := headOf(terms, i)
	return w != nil && c.canBeThing(w)
}

func (c *Checker) canBeThing(w *word) bool {
	return w.weight > weightLight && !c.isGeneral(w) &&
		(c.isThing(w) || slices.ContainsFunc(w.senses, func(s sense) bool { return c.concepts[s.concept].weight == weightThing }))
}

// otherKind reports whether said names one kind of a thing, as the question
// does, and u another: "parking permit" for "sign permit", or for the row "Sign" under "Permit".
func (c *Checker) otherKind(said []term, u *unit) bool {
	there := u.written()
	unsaid := func(t term) bool {
		return t.weight > weightLight && c.found(t.word, said) == 0 && c.found(t.word, c.asked.weighed) == 0
	}
	for i, t := range said {
		if t.weight <= weightLight || c.isGeneral(t.word) || !c.qualifiesThing(said, i) || !c.named(t.word, c.asked.weighed) ||
			c.found(t.word, u.terms)+c.found(t.word, u.context) > 0 || !t.known() && t.language != u.language {
			continue
		}
		head := headOf(said, i)
		if u.row && len(there) > 0 && c.named(head, inClause(u.terms, there[0].clause)) && !slices.ContainsFunc(inClause(there, there[0].clause), func(t term) bool { return !unsaid(t) }) {
			return true
		}
		// Outside a table a qualifier may be a mere adjective, unless the passage tells several kinds apart.
		kinds, rival := 0, false
		for _, v := range u.passage.units {
			for j, other := range v.written() {
				if h := headOf(v.written(), j); h != nil && other.weight > weightLight && c.likeness(h, head) > 0 {
					kinds, rival = kinds+1, rival || v == u && unsaid(other) && (other.known() || other.language == t.language)
				}
			}
		}
		if rival && kinds > 1 {
			return true
		}
	}
	return false
}

// headOf is the word that terms[i] qualifies: the next one, or in Spanish the one before.
func headOf(terms []term, i int) *word {
	j, reach := i+1, 1
	if terms[i].language == spanish {
		j, reach = i-1, 2
	}
	if j < 0 || j >= len(terms) || terms[j].weight <= weightLight || terms[j].clause != terms[i].clause || max(terms[j].token-terms[i].token, terms[i].token-terms[j].token) > reach {
		return nil
	}
	return terms[j].word
}

// judgeUsersFigure judges a figure that only the question has: a rule may be
// applied to it, but the passage cannot confirm it.
func (c *Checker) judgeUsersFigure(cl *claim, e *evidence, f *figure) {
	if cl.clauses[f.clause].nots > 0 {
		e.applied = true
		return
	}
	var alike []figure
	for _, u := range e.units {
		for _, g := range u.figures {
			if c.comparable(f, &g) {
				alike = append(alike, g)
			}
		}
	}
	restated := slices.ContainsFunc(alike, func(g figure) bool { return stated(&g, cl.figures) })
	bounded := slices.ContainsFunc(alike, func(g figure) bool { return g.bound != 0 })
	switch {
	case restated:
		e.applied = true
	case bounded && f.dimension != date && f.dimension != code:
		within := slices.ContainsFunc(alike, func(g figure) bool { return g.bound != 0 && float64(g.bound)*(g.value()-f.value()) >= 0 })
		// Beyond its limit a rule does not hold, so the claim cannot be the rule's own words.
		e.applied = !within
		e.doubt(contradicted, !within && !cl.denies() && !e.units[0].denies() && cl.answer >= 0 && c.asked.polar && !cl.has(roleUpper|roleLower))
	case c.asked.polar && stated(f, c.asked.proposed) && f.dimension != code && cl.answer >= 0:
		e.doubts |= lacking
		e.doubt(contradicted, len(alike) > 0)
	}
}

// borrows reports whether said gives figure f to a thing that the question asks
// about, where the passage gives it to another: "a towel costs 15 euros" from
// "a lost key costs 15 euros". It is sure when neither can translate the other unbeknown to us.
func (c *Checker) borrows(said []term, cl *claim, e *evidence, f *figure) (borrowed, sure bool) {
	at, found := e.placeOf(f)
	if !found || f.soft || f.dimension == code || f.dimension == plainNumber && !at.unit.row || stated(f, c.asked.given) {
		return false, false
	}
	u := at.unit
	there := inClause(u.written(), at.figure.clause)
	if u.row || !slices.ContainsFunc(there, func(t term) bool { return c.canBeThing(t.word) }) {
		there = u.written()
	}
	owner := slices.IndexFunc(there, func(t term) bool { return c.canBeThing(t.word) && t.Start < at.figure.Start })
	if owner < 0 || u.refersBack() || c.found(there[owner].word, cl.terms) > 0 || c.found(there[owner].word, c.asked.weighed) > 0 {
		return false, false
	}
	anchored, elsewhere := false, false
	for i, t := range said {
		switch {
		case !c.isThing(t.word) || c.isGeneral(t.word):
		case c.found(t.word, u.written()) > 0:
			anchored = true
		case c.found(t.word, u.context) > 0:
			anchored = anchored || !borrowed && !u.row
		case c.found(t.word, u.terms) > 0 || !c.named(t.word, c.asked.terms):
		case u.index > 0 && !u.row && c.named(t.word, u.passage.units[0].terms):
			// The opening sentence sets the subject of the rest.
		default:
			borrowed, elsewhere = true, elsewhere || t.Start < f.Start && c.named(t.word, e.terms)
			sure = sure || (t.known() && there[owner].known() || t.language == u.language) && (u.row || c.qualifiesThing(said, i) || c.found(t.word, e.terms) > 0)
		}
	}
	if anchored {
		// Only the passage's own word for another of its subjects outweighs a shared one.
		return elsewhere && there[owner].token <= 2, false
	}
	return borrowed, sure
}

// placeOf finds a figure in the units that carry the claim.
func (e *evidence) placeOf(f *figure) (place, bool) {
	for _, u := range e.units {
		for i := range u.figures {
			if f.statedBy(&u.figures[i]) {
				return place{u, &u.figures[i]}, true
			}
		}
	}
	return place{}, false
}

// isGeneral is true of the words for what any figure is, such as "cost" and "duration".
func (c *Checker) isGeneral(w *word) bool {
	_, measure := c.measures[w.text]
	return measure || c.named(w, c.general)
}

package support

import "slices"

// judgeSubject looks for a claim that is true in the sources, but of something else.
func (c *Checker) judgeSubject(cl *claim, e *evidence) {
	for i := range cl.figures {
		if f := &cl.figures[i]; !f.soft && !stated(f, c.asked.given) && c.misplaced(cl, e, f) {
			e.contradicted, e.misplaced = true, append(e.misplaced, f)
		}
	}
	said := cl.written()
	if cl.bare {
		said = cl.weighed
	}
	if at := c.swapped(said, cl.terms, e); at >= 0 {
		e.lacking = true
		for i := range cl.figures {
			if f := &cl.figures[i]; !f.soft && f.clause == said[at].clause && stated(f, e.units[0].figures) && !stated(f, c.asked.given) {
				e.contradicted, e.misplaced = true, append(e.misplaced, f)
			}
		}
	}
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
	x, y := headOf(a, i), headOf(b, j)
	return x != nil && y != nil && c.likeness(x, y) > 0 && c.named(a[i].word, c.asked.terms) != c.named(b[j].word, c.asked.terms)
}

func (c *Checker) isThing(w *word) bool {
	return !w.known() && w.weight > weightLight || w.weight > weightAction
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

// A place is one occurrence of a figure in a passage.
type place struct {
	unit   *unit
	figure *figure
}

// misplaced reports whether another figure of the sources fits the claim's subject better than f does.
func (c *Checker) misplaced(cl *claim, e *evidence, f *figure) bool {
	var own, rivals []place
	for _, p := range c.passages {
		for _, u := range p.units {
			for i := range u.figures {
				switch g := &u.figures[i]; {
				case f.statedBy(g):
					if slices.Contains(e.passages, p) {
						own = append(own, place{u, g})
					}
				case !g.soft && c.comparable(f, g) && !slices.ContainsFunc(cl.figures, func(h figure) bool { return h.clause == f.clause && h.statedBy(g) }):
					rivals = append(rivals, place{u, g})
				}
			}
		}
	}
	if len(own) == 0 || len(rivals) == 0 {
		return false
	}
	subjects := []subject{{inClause(cl.terms, f.clause), cl.figuresBeside(f, true)}, c.wider(cl, f)}
	if cl.short || cl.item || cl.refersBack() {
		subjects = append(subjects, subject{terms: c.subject}, subject{c.asked.written(), c.asked.figures}, subject{terms: c.asked.inherited})
	}
	return !slices.ContainsFunc(own, func(at place) bool {
		return !slices.ContainsFunc(rivals, func(rival place) bool { return c.outdoes(rival, at, subjects) })
	})
}

// A subject is what a figure is said of.
type subject struct {
	terms   []term
	figures []figure
}

// figuresBeside are the other figures, of f's clause or of any.
func (s *statement) figuresBeside(f *figure, sameClause bool) []figure {
	return slices.DeleteFunc(slices.Clone(s.figures), func(g figure) bool {
		return g.soft || g.Span == f.Span || g.clause != f.clause && (sameClause || g.dimension == f.dimension)
	})
}

// wider is the claim without the clauses that have a figure like f of their own.
func (c *Checker) wider(cl *claim, f *figure) subject {
	return subject{slices.DeleteFunc(slices.Clone(cl.terms), func(t term) bool { return c.taken(cl.statement, t.clause, f) }), cl.figuresBeside(f, false)}
}

// taken reports whether a clause other than f's has a figure like it.
func (c *Checker) taken(s *statement, clause int, f *figure) bool {
	return clause != f.clause && slices.ContainsFunc(s.figures, func(g figure) bool { return g.clause == clause && !g.soft && c.comparable(f, &g) })
}

// outdoes lets the nearest subject that tells two places apart decide between them.
func (c *Checker) outdoes(rival, own place, subjects []subject) bool {
	margin := 0.6
	if rival.unit.passage != own.unit.passage {
		margin = 1.5
	}
	for _, s := range subjects {
		forOwn, forRival := 0.0, 0.0
		for _, t := range s.terms {
			if !t.implied {
				d := t.weight * (c.closeness(t.word, rival) - c.closeness(t.word, own))
				forRival, forOwn = forRival+max(d, 0), forOwn+max(-d, 0)
			}
		}
		for i := range s.figures {
			d := weightFigure * (c.figureCloseness(&s.figures[i], rival) - c.figureCloseness(&s.figures[i], own))
			forRival, forOwn = forRival+max(d, 0), forOwn+max(-d, 0)
		}
		if forRival >= margin+1.5*forOwn {
			return true
		}
		if forOwn >= 0.6 {
			return false
		}
	}
	return false
}

// closeness is how near to a figure's place a word stands.
func (c *Checker) closeness(w *word, at place) float64 {
	best := 0.0
	for _, t := range at.unit.terms {
		switch {
		case w.mask&t.mask == 0 || c.likeness(w, t.word) <= 0:
		case t.clause == at.figure.clause:
			return 1
		case !c.taken(at.unit.statement, t.clause, at.figure):
			best = 0.9
		case !at.unit.row && t.clause < at.figure.clause:
			best = max(best, 0.3) // "A costs 5, B 7" leaves out the second verb
		}
	}
	switch u := at.unit; {
	case best > 0:
		return best
	case c.named(w, u.context):
		return 0.9
	case !u.row && u.lead == nil && u.index > 0 && c.named(w, u.passage.units[u.index-1].terms):
		return 0.35
	}
	return 0
}

func (c *Checker) figureCloseness(f *figure, at place) float64 {
	for i := range at.unit.figures {
		if g := &at.unit.figures[i]; f.statedBy(g) && !c.taken(at.unit.statement, g.clause, at.figure) {
			return 1
		}
	}
	return 0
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
		e.contradicted = e.contradicted || !within && !cl.denies() && !e.units[0].denies() && cl.answer >= 0 && c.asked.polar && !cl.has(roleUpper|roleLower)
	case c.asked.polar && stated(f, c.asked.proposed) && f.dimension != code && cl.answer >= 0:
		e.lacking = true
		e.contradicted = e.contradicted || len(alike) > 0
	}
}

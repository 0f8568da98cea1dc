package support

import (
	"cmp"
	"slices"
)

// A place is one occurrence of a figure in a passage.
type place struct {
	unit   *unit
	figure *figure
}

// misplaced reports whether another figure of the sources fits the claim's subject better than f does.
func (c *Checker) misplaced(cl *claim, e *evidence, f *figure) bool {
	var own, rivals []place
	for _, p := range c.passages {
		if !slices.Contains(e.passages, p) && !slices.ContainsFunc(cl.written(), func(t term) bool {
			return t.weight > weightLight && c.named(t.word, p.terms) && !c.named(t.word, e.terms)
		}) && !cl.short {
			continue // it has nothing of the claim that the evidence lacks
		}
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
	const mostOwn, mostRivals = 20, 500 // far beyond any real passage; every pair is compared
	own, rivals = own[:min(len(own), mostOwn)], rivals[:min(len(rivals), mostRivals)]
	subjects := []subject{{inClause(cl.terms, f.clause), cl.figuresBeside(f, true)}, c.wider(cl, f)}
	if cl.short || cl.item || cl.refersBack() {
		subjects = append(subjects, subject{terms: c.subject}, subject{c.asked.written(), c.asked.figures}, subject{terms: c.asked.inherited})
	}
	return !slices.ContainsFunc(own, func(at place) bool {
		return !slices.ContainsFunc(rivals, func(rival place) bool { return c.outdoes(f, rival, at, subjects) })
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
func (c *Checker) outdoes(f *figure, rival, own place, subjects []subject) bool {
	margin := 0.6
	if rival.unit.passage != own.unit.passage || own.figure.dimension == plainNumber && own.figure.counts == nil && !own.unit.row {
		margin = 1.5
	}
	// "Must not be larger than" sets the same bound as "at most", so a word such as "maximum" fits both.
	alike := own.figure.bound*rival.figure.bound < 0 && own.unit.denies() != rival.unit.denies()
	bounds := !alike && f.bound != 0 && f.bound == own.figure.bound && f.bound != rival.figure.bound
	for _, s := range subjects {
		forOwn, forRival := weightAction*when(bounds), 0.0
		for _, t := range s.terms {
			if weight := t.weight; !t.implied && !c.isGeneral(t.word) && (!alike || weight > weightLight) {
				toward := c.closeness(t.word, rival) - c.closeness(t.word, own)
				if own.unit.row && rival.unit.row {
					weight = max(weight, weightAction) // "first" and "normal" name rows
					// A table may tell apart words that mean the same elsewhere: "major" and "critical".
					toward = cmp.Or(toward, when(c.found(t.word, rival.unit.written()) == 1)-when(c.found(t.word, own.unit.written()) == 1))
				}
				d := weight * toward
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
		case !at.unit.row && t.clause < at.figure.clause && c.elided(t, at):
			best = 0.9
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

// elided reports whether a figure's clause leaves t unsaid: the verb in "A costs
// 5, B 7", or the subject in "A is read in 2 days and answered in 5".
func (c *Checker) elided(t term, at place) bool {
	terms := at.unit.written()
	// An adjective goes with its noun.
	thing := func(i int) bool {
		return c.isThing(terms[i].word) || i > 0 && c.qualifiesThing(terms, i-1) && c.canBeThing(terms[i].word) || c.qualifiesThing(terms, i)
	}
	own := slices.IndexFunc(terms, func(other term) bool { return other.word == t.word })
	if own < 0 {
		return false
	}
	for i, other := range terms {
		if other.clause == at.figure.clause && other.weight > weightLight && thing(i) == thing(own) {
			return false
		}
	}
	return true
}

func (c *Checker) figureCloseness(f *figure, at place) float64 {
	for i := range at.unit.figures {
		if g := &at.unit.figures[i]; f.statedBy(g) && !c.taken(at.unit.statement, g.clause, at.figure) {
			return 1
		}
	}
	return 0
}

package support

import "slices"

// A pairing sets a clause of a claim beside a clause of a passage.
type pairing struct {
	unit    *unit
	clause  int
	shared  float64 // weight of the claim's words found in the clause
	cover   float64 // share of the claim's clause found in the unit
	fit     float64
	opposed bool
	loose   bool // each side has a verb or quality that the other lacks, and they may be opposites
	hedged  bool // the difference may be one of wording: "only with" for "not without"
}

// judgePolarity looks for a dropped or added negation, an antonym, and a yes or no that the passage belies.
func (c *Checker) judgePolarity(cl *claim, e *evidence) {
	if !cl.bare && !e.applied {
		pairs := make([]pairing, len(cl.clauses))
		for i := range cl.clauses {
			if p, found := c.pair(cl.statement, i, e); found {
				pairs[i] = p
			}
		}
		for i, p := range pairs {
			// The claim may spread one negated clause over two.
			spread := false
			for j, other := range cl.clauses {
				spread = spread || j != i && other.nots > 0 && cl.clauses[i].nots == 0 && (cl.clauses[i].conditional || pairs[j].unit == nil || pairs[j].unit == p.unit && pairs[j].clause == p.clause)
			}
			// After a "No" the claim may put the passage's negation in words that we do not know as one.
			answered := cl.answer < 0 && p.unit != nil && p.unit.denies() && !cl.denies()
			unexplained := p.opposed && !p.hedged && !spread && !answered
			// A word that only implies a negation, such as "unlock" or "absent", is too often reworded to be sure of.
			outright := p.unit != nil && (cl.clauses[i].nots != p.unit.clauses[p.clause].nots || p.cover >= 0.97 && len(cl.clauses) == 1)
			sure := outright && p.cover >= 0.85 && !p.loose
			e.doubt(contradicted, unexplained && sure)
			e.doubt(opposed, unexplained && !sure)
			e.doubt(hedged, p.opposed && !unexplained)
		}
		e.doubt(contradicted, c.dropsDenial(cl, e))
	}
	if cl.answer != 0 && c.asked.polar {
		c.judgeAnswer(cl, e)
	}
}

// dropsDenial is true of a claim without any negation that has the words of a
// negated clause, wherever its own clauses begin and end.
func (c *Checker) dropsDenial(cl *claim, e *evidence) bool {
	u := e.units[0]
	if cl.denies() || cl.answer < 0 || cl.has(roleOnly|roleWithout) || u.has(roleWithout|roleOnly) || u.bounded() || cl.bounded() {
		return false
	}
	for j, k := range u.clauses {
		if k.nots == 0 || k.conditional {
			continue
		}
		repeated, left := 0.0, 0.0
		for _, t := range inClause(u.written(), j) {
			affirmed := slices.ContainsFunc(u.written(), func(other term) bool { return u.clauses[other.clause].nots == 0 && c.likeness(t.word, other.word) > 0 })
			switch {
			case t.weight <= weightLight || affirmed:
			case c.named(t.word, cl.written()) && !t.denied:
				repeated += t.weight
			case t.known() || t.language == cl.language:
				left += t.weight
			}
		}
		if repeated >= weightAction && left == 0 && e.score >= completeBar {
			return true
		}
	}
	return false
}

// judgeAnswer compares a leading yes or no with what the passage says of the question.
func (c *Checker) judgeAnswer(cl *claim, e *evidence) {
	q := c.asked.statement
	main := 0
	for i := range q.clauses {
		if substance(inClause(q.written(), i)) >= substance(inClause(q.written(), main)) && !q.clauses[i].conditional {
			main = i
		}
	}
	for i := range c.asked.proposed {
		if f := &c.asked.proposed[i]; !stated(f, e.passages[0].figures) {
			if cl.bare && cl.answer > 0 {
				c.judgeUsersFigure(&claim{statement: q, answer: 1}, e, f)
			}
			return // the answer turns on a figure, not on a negation
		}
	}
	p, found := c.pair(q, main, e)
	switch {
	case !found || p.hedged || q.clauses[main].nots > 0:
	case cl.answer > 0:
		e.doubt(contradicted, p.opposed && (cl.bare || len(p.unit.clauses) == 1 && !cl.has(roleOnly) && !p.unit.has(roleUpper|roleLower)))
	case !p.opposed && p.cover >= 0.9 && !p.unit.has(roleOnly|roleIf|roleUpper|roleLower) && !p.unit.denies():
		e.doubt(contradicted, cl.bare || !cl.denies() && len(cl.clauses) == 1 && !cl.has(roleOnly) && len(e.units) == 1 && len(cl.figures) == 0)
	}
}

// pair finds the passage's clause that says most nearly what clause i of s says.
// Of two that fit about equally it takes the one that agrees.
func (c *Checker) pair(s *statement, i int, e *evidence) (best pairing, found bool) {
	said := inClause(s.written(), i)
	var all []pairing
	for _, p := range e.passages {
		for _, u := range p.units {
			for j := range u.clauses {
				if pr := c.compare(s, i, said, u, j); pr.shared >= weightLight*2 {
					all = append(all, pr)
				}
			}
		}
	}
	for _, p := range all {
		if p.fit > best.fit {
			best, found = p, true
		}
	}
	if !found || best.cover < 0.6 || best.shared < weightAction {
		return best, false
	}
	for _, p := range all {
		// A negated claim may draw on two clauses, of which one has the subject and one the negation.
		split := p.unit == best.unit && s.clauses[i].nots > 0 && !p.opposed
		if best.opposed && (!p.opposed || p.hedged) && (p.fit >= 0.88*best.fit && p.shared >= 0.6*best.shared || split) {
			best.hedged = true
		}
	}
	return best, true
}

func (c *Checker) compare(s *statement, i int, said []term, u *unit, j int) pairing {
	p := pairing{unit: u, clause: j}
	var total, inUnit, inContext, flips float64
	mine, theirs := s.clauses[i], u.clauses[j]
	there := inClause(u.terms, j)
	var saidDenied, thereDenied bool
	for _, t := range said {
		match, likeness := c.counterpart(t, there)
		switch {
		case match != nil:
			p.shared += t.weight
			if likeness < 0 && !c.named(match.word, said) {
				flips = 1
			}
			// Two forms of one word do not deny each other, and a mere synonym yields to the word itself.
			if likeness == 1 && t.denies == match.denies || likeness < 1 && c.found(match.word, s.written()) < 1 {
				saidDenied, thereDenied = saidDenied || t.denied, thereDenied || match.denied
			}
		case c.found(t.word, u.terms) > 0:
			inUnit += t.weight
		case c.found(t.word, u.context) > 0:
			inContext += t.weight
		}
		if match == nil && !t.known() && t.language != u.language {
			total += 0.4 * t.weight
		} else {
			total += t.weight
		}
	}
	boundsDiffer := false
	for _, f := range s.figures {
		if f.clause != i || f.soft {
			continue
		}
		total += weightFigure
		for _, g := range u.figures {
			if f.statedBy(&g) || stated(&f, c.asked.given) && g.bound != 0 && c.comparable(&f, &g) && float64(g.bound)*(g.value()-f.value()) >= 0 {
				if g.clause == j {
					p.shared += weightFigure
				} else {
					inUnit += weightFigure
				}
				// Counted backwards, "at the latest" is "at least": two days in advance.
				boundsDiffer = boundsDiffer || f.bound*g.bound < 0 && f.statedBy(&g) && (f.dimension != duration || !c.countsBack(u))
				break
			}
		}
	}
	if p.shared == 0 {
		return p
	}
	unsaid := 0.0
	looseThere := false // a negation in the clause that we cannot pin to a shared word
	for _, t := range there {
		if !t.implied && c.found(t.word, said) == 0 {
			unsaid += t.weight
			looseThere = looseThere || t.denied
		}
	}
	looseSaid := slices.ContainsFunc(said, func(t term) bool { return t.denied && c.found(t.word, there) == 0 })
	p.cover = (p.shared + inUnit + inContext) / total
	borrowed := 0.45
	if k := slices.IndexFunc(there, func(t term) bool { return t.weight > weightLight }); j > 0 && k >= 0 && c.found(there[k].word, said) > 0 && c.found(there[k].word, inClause(u.terms, 0)) == 0 {
		borrowed = 0.95 // the clause has no other subject than the one before it
	}
	p.fit = (p.shared + borrowed*inUnit + 0.5*inContext) / (total + 0.15*unsaid)

	saidNots, thereNots := mine.nots+count(saidDenied), theirs.nots+count(thereDenied)
	p.opposed = (saidNots+thereNots+int(flips))%2 == 1
	p.loose = c.hasOwnVerb(said, u.terms) && c.hasOwnVerb(inClause(u.written(), j), s.terms)
	switch {
	case boundsDiffer:
		// "Up to 2 m needs none" and "over 2 m needs one" agree; one change alone does not.
		p.opposed = !p.opposed && flips == 0 && p.shared+inContext >= 0.85*total && !looseSaid && !looseThere || p.opposed && flips == 1 && saidNots == thereNots
	case !p.opposed:
		// "Anyone may" for "only managers may".
		p.opposed = mine.universal && theirs.restricted && !theirs.universal && !s.has(roleOnly|roleIf) && saidNots == 0 && p.cover >= 0.9 && unsaid >= weightAction
	case p.shared >= 0.95*total && flips == 0 && saidNots == 1 && thereNots == 0 && mine == clause{nots: 1} && u.plain():
		// Nothing sets the two apart but the negation.
	case looseSaid && (thereNots > 0 || mine.nots == 0) || looseThere && saidNots > 0:
		p.hedged = true
	case saidNots > 1 || thereNots > 1:
		p.hedged = saidNots+thereNots == 2 // "not without" is a yes
	default:
		p.hedged = c.worded(s, i, u, j, saidNots > thereNots, flips > 0 && saidNots == thereNots)
	}
	return p
}

// hasOwnVerb reports whether terms have a known word, and no noun, that other lacks.
func (c *Checker) hasOwnVerb(terms, other []term) bool {
	return slices.ContainsFunc(terms, func(t term) bool { return t.known() && t.weight < weightThing && c.found(t.word, other) == 0 })
}

// plain is true of a sentence with no limit or "only" that a negation could be another way to put.
func (u *unit) plain() bool {
	return !u.row && !u.bounded() && !slices.ContainsFunc(u.tokens, func(t token) bool { return t.role&roleOnly != 0 && t.text != "other" })
}

// worded reports whether a negation on one side only is explained by how the other side is put.
func (c *Checker) worded(s *statement, i int, u *unit, j int, claimDenies, antonym bool) bool {
	if antonym {
		return false
	}
	denier, at, other := s, i, u.statement
	if !claimDenies {
		denier, at, other = u.statement, j, s
	}
	bounded := func(s *statement) bool {
		return slices.ContainsFunc(s.figures, func(f figure) bool { return f.bound != 0 || stated(&f, c.asked.given) && !stated(&f, u.figures) })
	}
	switch {
	case c.deniesOtherWord(denier, at, other):
		return true
	case other.has(roleOnly) && !slices.ContainsFunc(denier.tokens, func(t token) bool { return t.role&roleOnly != 0 && t.role&roleIf == 0 && other.hasText(t.text) }), denier.has(roleOnly) && !other.has(roleOnly) && other.has(roleIf|roleUpper|roleLower):
		return true
	case denier.clauses[at].conditional != other.has(roleIf) && denier.clauses[at].conditional:
		return true // "if you do not pay, …" for "you must pay"
	case denier.has(roleIf) && slices.ContainsFunc(denier.clauses, func(k clause) bool { return k.conditional && k.nots > 0 }) && !other.has(roleIf):
		return true
	case bounded(other) && !bounded(denier), bounded(denier) && !bounded(other):
		return true // "not after 30 days" for "within 30 days"
	}
	return false
}

// deniesOtherWord is true of "cannot be edited" beside "is locked": what the one
// denies the other does not say, and it has a word of its own in that place.
func (c *Checker) deniesOtherWord(denier *statement, clause int, other *statement) bool {
	terms := inClause(denier.written(), clause)
	at := slices.IndexFunc(terms, func(t term) bool {
		return t.weight > weightLight && slices.ContainsFunc(denier.tokens[max(0, t.token-5):t.token], func(k token) bool { return k.role&roleNot != 0 })
	})
	if at < 0 || c.found(terms[at].word, other.terms) > 0 {
		return false
	}
	return slices.ContainsFunc(other.written(), func(t term) bool {
		return t.weight > weightLight && t.weight < weightThing && c.found(t.word, denier.terms) == 0
	})
}

// counterpart prefers the same word to its opposite, and the same polarity to another.
func (c *Checker) counterpart(t term, terms []term) (match *term, likeness float64) {
	rank := 0.0
	for i := range terms {
		l := c.likeness(t.word, terms[i].word)
		r := max(l, -l/2)
		if terms[i].implied {
			r /= 2
		}
		if r > 0 && terms[i].denied == t.denied && !terms[i].implied {
			r += 0.1
		}
		if r > rank {
			match, likeness, rank = &terms[i], l, r
		}
	}
	return match, likeness
}

// bounded is true of a statement with "at most" or "at least" on a figure.
func (s *statement) bounded() bool {
	return slices.ContainsFunc(s.figures, func(f figure) bool { return f.bound != 0 })
}

func count(b bool) int {
	if b {
		return 1
	}
	return 0
}

// countsBack is true of a statement on how long before something a thing is due.
func (c *Checker) countsBack(u *unit) bool {
	return c.named(c.wordsOf("advance", english)[0], u.terms) || slices.ContainsFunc(u.tokens, func(t token) bool { return listed(t.text, "before vor antes") })
}

package support

import "slices"

// inheritance is what q takes of the subject of the questions before it. Its bearings must be those of its own words.
func (c *Checker) inheritance(q *question, before []term) []term {
	// "And a shed?" replaces the fence.
	before = slices.DeleteFunc(before, func(t term) bool {
		return slices.ContainsFunc(q.terms, func(own term) bool { return c.rivals(t.word, own.word) })
	})
	if len(before) == 0 {
		return nil
	}
	joined := len(q.tokens) > 1 && (q.tokens[0].role|q.tokens[1].role)&roleAnd != 0
	own := substance(slices.DeleteFunc(slices.Clone(q.written()), func(t term) bool { return c.isGeneral(t.word) }))
	switch {
	case joined || own == 0 || own < 2*weightAction && c.pointsBack(q, before):
		return before
	case (q.has(roleRefers) || substance(q.written()) < 2) && c.goesOn(q, before):
		return before
	}
	return nil
}

// pointsBack is true of "it", but of "this invoice" only if an invoice was spoken of: otherwise it is the one on the page.
func (c *Checker) pointsBack(q *question, before []term) bool {
	termAt := func(token int) int {
		return slices.IndexFunc(q.written(), func(t term) bool { return t.token == token })
	}
	for i, t := range q.tokens {
		// In "does this expire" the next word is no noun.
		next := termAt(i + 1)
		names := next >= 0 && !listed(t.text, "it they them es ello") && (c.canBeThing(q.terms[next].word) || termAt(i-1) >= 0)
		if t.role&roleRefers != 0 && (!names || c.named(q.terms[next].word, before)) {
			return true
		}
	}
	return false
}

// goesOn reports whether a passage that fits q speaks of the earlier subject too. "Which documents do I need?"
// goes on from the fence permit, and "Who may close this issue?" does not.
func (c *Checker) goesOn(q *question, before []term) bool {
	const nearly = 0.8
	subject := slices.DeleteFunc(slices.Clone(before), func(t term) bool { return c.isGeneral(t.word) || c.named(t.word, q.terms) })
	return slices.ContainsFunc(c.passages, func(p *passage) bool {
		held := slices.DeleteFunc(slices.Clone(subject), func(t term) bool { return !c.named(t.word, p.terms) })
		return q.bearings[p.index] >= nearly*slices.Max(q.bearings) && substance(held) > 0 && 2*substance(held) >= substance(subject)
	})
}

package support

import "slices"

// inheritance is what q takes of the subject of the questions before it. Its bearings must be those of its own words.
func (c *Checker) inheritance(q *question, before []term) []term {
	// "And a shed?" replaces the fence.
	before = slices.DeleteFunc(before, func(t term) bool {
		return slices.ContainsFunc(q.terms, func(own term) bool { return c.rivals(t.word, own.word) })
	})
	joined := len(q.tokens) > 1 && (q.tokens[0].role|q.tokens[1].role)&roleAnd != 0
	own := substance(slices.DeleteFunc(slices.Clone(q.written()), func(t term) bool { return c.isGeneral(t.word) }))
	switch refers := q.has(roleRefers); {
	case joined || own == 0 || refers && own < 2*weightAction:
		return before
	case (refers || substance(q.written()) < 2) && c.goesOn(q, before):
		return before
	}
	return nil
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

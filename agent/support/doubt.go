package support

import "slices"

// Strays and Recycles judge a sentence that Check found no support for. They remember nothing.

// Strays reports whether the sentence takes up a subject of the question that no source mentions.
func (c *Checker) Strays(sentence string) bool {
	return c.straysIn(c.read(sentence, c.languageOfAnswer(sentence)).written())
}

func (c *Checker) straysIn(said []term) bool {
	uncovered := c.Uncovered()
	return slices.ContainsFunc(c.asked.written(), func(t term) bool {
		return slices.Contains(uncovered, c.asked.text[t.Start:t.End]) && c.named(t.word, said)
	})
}

// Recycles reports whether the sentence has a figure that stands in the sources,
// but nowhere with this meaning.
func (c *Checker) Recycles(sentence string) bool {
	s := c.read(sentence, c.languageOfAnswer(sentence))
	return slices.ContainsFunc(s.figures, func(f figure) bool {
		return !f.soft && !stated(&f, c.asked.given) && !c.onPage(&f, s) && !c.counted(s, &f, c.passages)
	})
}

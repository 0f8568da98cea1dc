package support

// Focus is how much of the question the passage's best sentence or row covers,
// from 0 to 1. Words that are scattered over a passage give it Bearing, but no Focus.
func (c *Checker) Focus(passage int) float64 {
	_, focus := c.bestUnit(passage)
	return focus
}

// BestQuote is the sentence or two, or the table's row under its header, that bear most on the question.
func (c *Checker) BestQuote(passage int) string {
	best, _ := c.bestUnit(passage)
	if best == nil {
		return ""
	}
	p := best.passage
	if best.row && best.lead != nil {
		rule := p.text[best.lead.quote.Start:p.units[best.lead.index+1].quote.Start]
		return rule + p.text[best.quote.Start:best.quote.End]
	}
	first, last := best, best
	if best.index > 0 && best.refersBack() {
		first = p.units[best.index-1]
	}
	for _, u := range p.units[best.index+1:] {
		if u.lead != best && (u.index > best.index+1 || !u.refersBack()) {
			break
		}
		last = u
	}
	return p.text[first.quote.Start:last.quote.End]
}

func (c *Checker) bestUnit(passage int) (best *unit, focus float64) {
	if passage < 0 || passage >= len(c.passages) || len(c.passages[passage].units) == 0 {
		return nil, 0
	}
	p := c.passages[passage]
	best = p.units[0]
	for _, u := range p.units {
		held, total := 0.0, 0.0
		for i, t := range c.asked.weighed {
			share := max(c.found(t.word, u.written()), 0.8*c.found(t.word, u.terms), 0.6*c.found(t.word, u.context))
			held, total = held+c.asked.weights[i]*share, total+c.asked.weights[i]
		}
		if held > focus*total && (!u.row || u.lead != nil) {
			best, focus = u, held/total
		}
	}
	return best, focus
}

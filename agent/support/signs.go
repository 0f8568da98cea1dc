package support

// A doubt is a sign that a passage does not support a claim, whatever words they share.
type doubt uint8

// The first two rule a citation out. The others weigh against one that the
// model marked, and all but the last rule out one that code would add.
const (
	contradicted doubt = 1 << iota // it says the opposite, or gives the figure for another subject
	lacking                        // a figure, a name, the subject or a whole clause is not there
	opposed                        // one side is negated, but the two are worded differently
	otherSubject                   // it may speak of something else
	echo                           // the claim adds nothing to the question that the passage holds
	hedged                         // one side is negated, as the wording explains

	certain = contradicted | lacking
)

func (e *evidence) doubt(d doubt, found bool) {
	if found {
		e.doubts |= d
	}
}

func (e *evidence) has(d doubt) bool { return e.doubts&d != 0 }

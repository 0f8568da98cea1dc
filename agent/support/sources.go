// Package support decides whether a passage supports a sentence of an answer.
//
// It uses no model. Sentence and passage are read into terms (words with their
// meanings in a lexicon of English, German and Spanish, and figures with their
// units), and a passage supports a sentence when it holds the sentence's
// figures, on the same subject, and enough of its words, with the same
// polarity. In other languages only equal words and figures match.
package support

// Passage is a piece of Knowledge that an answer may cite.
type Passage struct {
	Title, Section string
	Text           string // Markdown
	Locale         string
}

// Sources is everything that an answer may draw on.
type Sources struct {
	Question string
	Earlier  []string  // earlier questions of the conversation, newest last
	Locale   string    // the language the answer was asked in
	Passages []Passage // all that the model was shown
	Other    []string  // texts that source figures and names but cannot be cited
}

// Support names a passage and the stretches of its Text that carry a sentence.
type Support struct {
	Passage int
	Quotes  []string
}

// Span is a range of bytes in a sentence.
type Span struct{ Start, End int }

// Verdict is what Check found out about one sentence.
type Verdict struct {
	Supports     []Support // the passages to cite
	Unsourced    []Span    // figures and names that stand in no source, or there for another subject
	Claim        bool      // false for pleasantries, questions, lead-ins and a bare yes or no
	Declines     bool      // it says that it does not know, or that the sources do not say
	Beside       bool      // a passage supports it but does not bear on the question
	Contradicted bool      // the matching passage says the opposite, or gives the figure for another subject
}

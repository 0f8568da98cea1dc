// Package support decides whether a passage supports a sentence of an answer.
//
// It uses no language model. Sentence and passage are read into terms (words with their
// meanings in a lexicon of English, German and Spanish, and figures with their
// units). Sure signs rule a citation out: a figure or name that the passage
// lacks, a figure that it gives for another subject, a turned negation. The
// rest is weighed by two small logistic regressions, one for whether the
// passage says what the sentence does and one for whether that bears on the
// question. A sentence that the model marked gets the benefit of the doubt;
// one that code attributes does not. In other languages only equal words and
// figures match.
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

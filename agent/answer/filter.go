package answer

import (
	"regexp"
	"strings"
	"unicode"

	"lotse/agent/support"
)

// quoteWords is how many words in a row make a quotation of a hint.
const quoteWords = 4

var (
	identifier   = regexp.MustCompile(`\b[a-z][a-z0-9]*(?:[-_/][a-z0-9]+)+\b|\b[kp]\d+\b`)
	authorsToken = regexp.MustCompile(`\{\{\s*(?i:control|form|tool|zone)\s*:\s*([^{}\s]{0,120})\s*\}\}`)
)

// Filter keeps what is meant for the model out of what the user reads.
type Filter struct {
	names map[string]string
	// quotes holds each run of words that stands in a hint and nowhere public.
	quotes map[string]bool
}

// NewFilter takes the user's name for each internal id, the hints that the model
// has seen, and the texts that users may read, which a hint cannot make secret.
func NewFilter(names map[string]string, hints, public []string) Filter {
	f := Filter{names: names, quotes: map[string]bool{}}
	if len(hints) == 0 {
		return f
	}
	open := words(strings.Join(public, "\n"))
	for _, hint := range hints {
		all := strings.Fields(words(f.replaceIDs(hint)))
		n := min(quoteWords, len(all))
		for i := 0; n > 0 && i+n <= len(all); i++ {
			if run := " " + strings.Join(all[i:i+n], " ") + " "; !strings.Contains(open, run) {
				f.quotes[run] = true
			}
		}
	}
	return f
}

// Clean returns text without ids, or nothing if it quotes a hint.
func (f Filter) Clean(text string) string {
	text = f.replaceIDs(text)
	if f.quotesHint(text) {
		return ""
	}
	return text
}

func (f Filter) replaceIDs(text string) string {
	text = authorsToken.ReplaceAllStringFunc(text, func(token string) string {
		return f.names[authorsToken.FindStringSubmatch(token)[1]]
	})
	return identifier.ReplaceAllStringFunc(text, func(id string) string {
		if name, ok := f.names[id]; ok {
			return name
		}
		return id
	})
}

func (f Filter) quotesHint(text string) bool {
	if len(f.quotes) == 0 {
		return false
	}
	text = words(text)
	for run := range f.quotes {
		if strings.Contains(text, run) {
			return true
		}
	}
	return false
}

// words reduces text to its lower-case words, each between two spaces.
func words(text string) string {
	all := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return " " + strings.Join(all, " ") + " "
}

// Thinking filters a model's thinking as it streams, a sentence at a time.
type Thinking struct {
	Filter Filter
	rest   string
}

// Write returns what may be shown now.
func (t *Thinking) Write(chunk string) string {
	t.rest += chunk
	var shown string
	for end := support.SentenceEnd(t.rest); end > 0; end = support.SentenceEnd(t.rest) {
		shown += t.Filter.Clean(t.rest[:end])
		t.rest = t.rest[end:]
	}
	return shown
}

// Close returns the rest.
func (t *Thinking) Close() string {
	rest := t.rest
	t.rest = ""
	return t.Filter.Clean(rest)
}

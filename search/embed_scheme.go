package search

import (
	"cmp"
	"slices"
	"strings"
)

const (
	// MaxEmbedded is the most characters that an Embedder sends of a text, far more than a passage has.
	MaxEmbedded = 4000
	// MinEmbedded fits any model, so a shorter text fails for another reason than its length.
	MinEmbedded = 100
)

// Scheme is how a family of embedding models was trained to be told a query from a text. No server adds it.
type Scheme struct {
	Name        string
	query, text string
	// titled is for a model that takes a title in a field of its own.
	titled bool
}

// SchemeFor goes by a model's name.
func SchemeFor(model string) Scheme {
	model = strings.ToLower(model)
	switch {
	case strings.Contains(model, "gemma"):
		return Scheme{Name: "gemma", query: "task: search result | query: ", titled: true}
	case slices.Contains(strings.FieldsFunc(model, func(r rune) bool { return strings.ContainsRune("-_./:", r) }), "e5"):
		return Scheme{Name: "e5", query: "query: ", text: "passage: "}
	}
	return Scheme{Name: "plain"}
}

// Query is what the model gets of a query.
func (s Scheme) Query(query string) string { return s.query + query }

// Text is what the model gets of a text.
func (s Scheme) Text(t Text) string {
	if s.titled {
		return "title: " + cmp.Or(t.Title, "none") + " | text: " + t.Body
	}
	return s.text + strings.TrimSpace(t.Title+"\n"+t.Body)
}

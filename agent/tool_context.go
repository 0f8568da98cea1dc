package agent

import (
	"context"
	"strings"

	"lotse/agent/llm"
	"lotse/agent/support"
)

const (
	maxOwnNotes = 4
	// ownNoteScore is low, since a note on oneself shares few words with a question.
	ownNoteScore = 0.3
)

func contextTools() []tool {
	return []tool{{
		Tool: llm.Tool{Name: "search_user_context", Description: "Search what the user saved about themselves.", Params: []llm.Param{
			{Name: "query", Type: "string", Description: "Keywords", Required: true},
		}},
		usable: func(t *turn) bool { return len(noteTexts(&t.mine, false)) > 0 },
		run: func(_ context.Context, t *turn, args arguments) (string, error) {
			found := t.findOwnNotes(args.text("query"), ownNoteScore)
			if len(found) == 0 {
				return "The user saved nothing on this.", nil
			}
			return "- " + strings.Join(found, "\n- "), nil
		},
	}}
}

// findOwnNotes searches the notes that are not pinned. What it finds becomes a source of figures and names.
func (t *turn) findOwnNotes(query string, least float64) []string {
	var matches []scored[string]
	for _, text := range noteTexts(&t.mine, false) {
		if score := support.Match(query, text); score >= least {
			matches = append(matches, scored[string]{text, score})
		}
	}
	var found []string
	for _, m := range bestFirst(matches)[:min(len(matches), maxOwnNotes)] {
		found = append(found, m.item)
	}
	t.shelf.other = append(t.shelf.other, found...)
	return found
}

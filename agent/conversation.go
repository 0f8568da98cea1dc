package agent

import (
	"unicode/utf8"

	"lotse/agent/page"
	"lotse/store/fault"
	"lotse/store/history"
)

// Conversations lists the user's own, newest first.
func (a *Agent) Conversations(r Request) ([]page.Conversation, error) {
	stored, err := a.store.Conversations(r.Principal, r.Domain)
	rows := make([]page.Conversation, len(stored))
	for i, c := range stored {
		rows[i] = page.Conversation{ID: c.ID, Title: c.Title, Updated: c.Updated}
	}
	return rows, err
}

// Turns returns the request's conversation, oldest first.
func (a *Agent) Turns(r Request) ([]page.Turn, error) {
	stored, err := a.store.Turns(r.Principal, r.Domain, r.Conversation)
	turns := make([]page.Turn, len(stored))
	for i := range stored {
		turns[i] = page.TurnOf(&stored[i])
	}
	return turns, err
}

// Rate sets the feedback on a turn of the request's conversation, or with nil takes it back.
func (a *Agent) Rate(r Request, turn string, f *history.Feedback) error {
	if f != nil && utf8.RuneCountInString(f.Comment) > page.MaxComment {
		return fault.New(fault.TooLarge, "The comment is longer than %d characters. Shorten it and send it again.", page.MaxComment)
	}
	return a.store.Rate(r.Principal, r.Domain, r.Conversation, turn, f)
}

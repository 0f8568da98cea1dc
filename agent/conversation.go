package agent

import (
	"slices"
	"unicode/utf8"

	"lotse/agent/page"
	"lotse/store/catalog"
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
		turns[i] = a.shown(r, &stored[i])
	}
	return turns, err
}

// History exports the user's own conversations as JSON, or deletes one or all of them.
func (a *Agent) History(r Request, request *page.HistoryRequest) ([]byte, error) {
	switch *request {
	case page.HistoryRequest{Export: true}:
		return a.store.ExportHistory(r.Principal, r.Domain)
	case page.HistoryRequest{Clear: request.Delete == "", Delete: request.Delete}:
		return nil, a.store.DeleteHistory(r.Principal, r.Domain, request.Delete)
	}
	return nil, fault.New(fault.Invalid, "The request must do one thing: export, delete a conversation, or clear them all.")
}

// shown is a turn as its user gets it now: with fresh addresses for the files that
// it cites, and with no plan that they may no longer start.
func (a *Agent) shown(r Request, stored *history.Turn) page.Turn {
	turn := page.TurnOf(stored)
	if p := turn.Answer.Plan; p != nil {
		whole, err := a.store.Catalog(r.Principal, r.Domain)
		if err != nil || whole.Domain.AccessOf(r.Principal).Below(catalog.AccessTeachOnly) || withheld(whole, r, p) {
			turn.Answer.Plan = nil
		}
	}
	if a.original == nil {
		return turn
	}
	for _, list := range []*[]history.Citation{&turn.Answer.Citations, &turn.Answer.Nearest} {
		*list = slices.Clone(*list)
		for i := range *list {
			if c := &(*list)[i]; c.File {
				c.Original = a.original(r.Principal, r.Domain, c.Source)
			}
		}
	}
	return turn
}

// Rate sets the feedback on a turn of the request's conversation, or with nil takes it back.
func (a *Agent) Rate(r Request, turn string, f *history.Feedback) error {
	if f != nil && utf8.RuneCountInString(f.Comment) > page.MaxComment {
		return fault.New(fault.TooLarge, "The comment is longer than %d characters. Shorten it and send it again.", page.MaxComment)
	}
	return a.store.Rate(r.Principal, r.Domain, r.Conversation, turn, f)
}

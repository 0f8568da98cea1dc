package agent

import (
	"crypto/rand"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"lotse/agent/answer"
	"lotse/agent/page"
	"lotse/store/fault"
	"lotse/store/history"
)

// Context applies a change to the user's My Context, and returns the whole.
func (a *Agent) Context(r Request, change *page.ContextRequest) (page.ContextReply, error) {
	whole, err := a.store.Catalog(r.Principal, r.Domain)
	if err != nil {
		return page.ContextReply{}, err
	}
	reply := page.ContextReply{Locales: whole.Domain.Locales}
	if change != nil && *change != (page.ContextRequest{}) {
		err = a.store.EditMyContext(r.Principal, r.Domain, func(mine *history.MyContext) error {
			return editContext(mine, change, reply.Locales)
		})
		if err != nil {
			return page.ContextReply{}, err
		}
	}
	if reply.Context, err = a.store.MyContext(r.Principal, r.Domain); err != nil {
		return page.ContextReply{}, err
	}
	reply.Setup, err = a.Setup(r)
	return reply, err
}

func editContext(mine *history.MyContext, change *page.ContextRequest, locales []string) error {
	switch {
	case change.Clear:
		*mine = history.MyContext{}
	case change.Delete != "":
		mine.Notes = slices.DeleteFunc(mine.Notes, func(n history.Note) bool { return n.ID == change.Delete })
	case change.Save != nil:
		return saveNote(mine, *change.Save)
	default:
		p := *change.Preferences
		if p.Language != "" && !slices.Contains(locales, p.Language) {
			return fault.New(fault.Invalid, "This assistant is not set up for that language. Choose one of %s.", strings.Join(locales, ", "))
		}
		if !slices.Contains([]history.Style{"", history.StyleBrief, history.StyleDetailed, history.StylePlain}, p.Style) {
			return fault.New(fault.Invalid, "There is no such style. Choose brief, detailed or plain.")
		}
		mine.Preferences = p
	}
	return nil
}

func saveNote(mine *history.MyContext, edit page.NoteEdit) error {
	note := history.Note{ID: edit.ID, Text: strings.TrimSpace(answer.StripReferences(edit.Text)), Pinned: edit.Pinned, Updated: time.Now().UTC()}
	at := slices.IndexFunc(mine.Notes, func(n history.Note) bool { return n.ID == edit.ID })
	switch length := utf8.RuneCountInString(note.Text); {
	case length == 0:
		return fault.New(fault.Invalid, "The note is empty. Write something, or delete it.")
	case length > page.MaxNote:
		return fault.New(fault.TooLarge, "The note has %d characters, and the limit is %d. Split it in two.", length, page.MaxNote)
	case at >= 0:
		mine.Notes[at] = note
	case edit.ID != "":
		return fault.New(fault.NotFound, "This note has been deleted, perhaps in another tab. Add it as a new one.")
	case len(mine.Notes) >= page.MaxNotes:
		return fault.New(fault.TooLarge, "You have %d notes, which is the limit. Delete one first.", page.MaxNotes)
	default:
		note.ID = rand.Text()
		mine.Notes = slices.Insert(mine.Notes, 0, note)
	}
	if length := utf8.RuneCountInString(strings.Join(noteTexts(mine, true), "")); length > page.MaxPinned {
		return fault.New(fault.TooLarge, "The pinned notes would have %d characters, and the limit is %d. Unpin or shorten one.", length, page.MaxPinned)
	}
	return nil
}

// noteTexts gives the pinned notes or the others, each on one line.
func noteTexts(mine *history.MyContext, pinned bool) []string {
	var texts []string
	for _, n := range mine.Notes {
		if n.Pinned == pinned {
			texts = append(texts, strings.Join(strings.Fields(n.Text), " "))
		}
	}
	return texts
}

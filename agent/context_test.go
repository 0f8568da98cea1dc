package agent

import (
	"strings"
	"testing"

	"lotse/agent/page"
	"lotse/store/fault"
	"lotse/store/history"
)

func (f *fixture) note(text string, pinned bool) history.Note {
	f.Helper()
	reply, err := f.agent.Context(f.req, &page.ContextRequest{Save: &page.NoteEdit{Text: text, Pinned: pinned}})
	f.must(err)
	return reply.Context.Notes[0]
}

func TestPinnedNotesGoWithEveryTurnAndTheRestAreSearched(t *testing.T) {
	f := newFixture(t, native(), withholding)
	f.note("I work at the Oakfield branch.", true)
	f.note("My locker has the number 4711.", false)

	f.ask(fineQuestion, says(fineAnswer))
	contains(t, promptText(f.lastChat()), "Oakfield")
	lacks(t, promptText(f.lastChat()), "4711")

	turn := f.ask("Where do my things go?", calls("search_user_context", `{"query":"locker"}`), says("Into locker 4711."))
	contains(t, turn.Calls[0].Tools[0].Result, "4711")
	contains(t, turn.Answer.Text, "4711")
}

func TestMyContextIsItsOwnersAlone(t *testing.T) {
	f := newFixture(t, native())
	pinned := f.note("I work at the Oakfield branch.", true)
	f.note("My locker has the number 4711.", false)

	other := f.req
	other.Principal.ID = "b"
	if _, err := f.agent.Context(other, &page.ContextRequest{Save: &page.NoteEdit{ID: pinned.ID, Text: "Mine now."}}); fault.KindOf(err) != fault.NotFound {
		t.Errorf("editing another's note: %v", err)
	}
	_, err := f.agent.Context(other, &page.ContextRequest{Delete: pinned.ID})
	f.must(err)
	if own, _ := f.agent.Context(f.req, nil); len(own.Context.Notes) != 2 {
		t.Errorf("%+v", own.Context)
	}

	f.req = other
	f.ask("What is my locker's number?", calls("search_user_context", `{"query":"locker"}`), says("NO_ANSWER"))
	lacks(t, promptText(f.lastChat()), "Oakfield", "4711")
}

func TestPreferencesSetLanguageAndStyle(t *testing.T) {
	f := newFixture(t, native())
	reply, err := f.agent.Context(f.req, &page.ContextRequest{Preferences: &history.Preferences{Language: "de", Style: history.StyleBrief}})
	f.must(err)
	turn := f.ask(fineQuestion, says("2 Euro pro Woche."))
	contains(t, promptText(f.lastChat()), "in German", "as few words", "überfälliges")
	if reply.Setup.Locale != "de" || turn.Calls[0].Literals["userPreferences"] != "brief" {
		t.Errorf("%+v, %v", reply.Setup, turn.Calls[0].Literals)
	}

	reply, err = f.agent.Context(f.req, &page.ContextRequest{Clear: true})
	if f.must(err); reply.Setup.Locale != "en" {
		t.Errorf("%+v", reply)
	}
}

func TestARefusedChangeLeavesMyContextAsItWas(t *testing.T) {
	f := newFixture(t, native())
	full := strings.Repeat("ä", page.MaxNote)
	f.note(full, true)
	f.note(full, true)
	last := f.note("One more.", false)
	for message, change := range map[string]page.ContextRequest{
		"empty":           {Save: &page.NoteEdit{Text: " \n"}},
		"1001 characters": {Save: &page.NoteEdit{Text: full + "a"}},
		"Unpin":           {Save: &page.NoteEdit{ID: last.ID, Text: "Changed.", Pinned: true}},
		"en, de":          {Preferences: &history.Preferences{Language: "fr"}},
		"style":           {Preferences: &history.Preferences{Style: "pirate"}},
	} {
		_, err := f.agent.Context(f.req, &change)
		contains(t, fault.Message(err), message)
	}
	if reply, _ := f.agent.Context(f.req, nil); len(reply.Context.Notes) != 3 || reply.Context.Notes[0] != last {
		t.Errorf("%+v", reply.Context.Notes)
	}
}

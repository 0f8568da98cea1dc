package agent

import (
	"slices"
	"testing"

	"lotse/store/history"
)

func TestACourtesyIsReturnedWhereTheModelFailsTo(t *testing.T) {
	for _, c := range []struct{ message, reply, want string }{
		{"Thanks!", "NO_ANSWER", "You're welcome."},
		{"Hi", "Hi", "Hello. How can I help?"},
		{"Danke schön.", "NO_ANSWER", "Gern geschehen."},
		{"Good morning", "Good morning to you too.", "Good morning to you too."},
		{"Hi, is there a sauna?", "NO_ANSWER", "I don't have reliable information on that."},
	} {
		a := newFixture(t, native()).ask(c.message, says(c.reply)).Answer
		byCode := c.want != c.reply && a.Mode != history.ModeUnknown
		if a.Text != c.want || slices.Contains(a.Notices, history.NoticeSmallTalk) != byCode {
			t.Errorf("%q: %q, %s, %v", c.message, a.Text, a.Mode, a.Notices)
		}
	}
}

func TestTheAssistantSaysWhatThisUserMayAskFor(t *testing.T) {
	turn := newFixture(t, native()).ask("What can you do?")
	contains(t, turn.Answer.Text, "Town library", "do it for you", "- Register a reader")
	if len(turn.Calls) > 0 {
		t.Errorf("%d model calls", len(turn.Calls))
	}

	f := newFixture(t, native(), func(files map[string]string) { files["domain.yaml"] += "users: {access: answer-only}\n" })
	turn = f.ask("help")
	contains(t, turn.Answer.Text, "I answer questions")
	lacks(t, turn.Answer.Text, "task", "Register a reader")
}

func TestAFollowUpGoesPastThanks(t *testing.T) {
	f := newFixture(t, native())
	f.ask("To whom is water damage reported?", says("Water damage is reported to the bindery."))
	f.ask("Thank you", says("NO_ANSWER"))
	f.ask("How soon?", says("NO_ANSWER"))
	messages := f.lastChat().Messages
	contains(t, messages[len(messages)-1].Content, "within 10 days")
}

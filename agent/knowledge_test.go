package agent

import (
	"testing"

	"lotse/store/history"
)

func withManual(files map[string]string) {
	files["files/manual.md"] = "# Scanner\n\n## Jams\n\nA jammed scanner is cleared by lifting the green lever.\n\n## Undoing\n\nA scan is undone within 30 seconds with the red key.\n\n" +
		"# Printer\n\n## Undoing\n\nA print job is undone at the front desk.\n"
}

func TestAFileIsCitedBySectionWithAnAddressThatIsNotStored(t *testing.T) {
	f := newFixture(t, native(), withManual)
	turn := f.ask("How is a jammed scanner cleared?", says("A jammed scanner is cleared by lifting the green lever."))
	hasMode(t, turn, history.ModeDocumented)
	if c := turn.Answer.Citations[0]; c.Source != "manual.md" || !c.File || c.Original != "" {
		t.Errorf("%+v", c)
	}
	contains(t, turn.Answer.Citations[0].Section, "Jams")
	contains(t, f.shown(), `"original":"originals/library/manual.md"`)
	again, err := f.agent.Turns(f.req)
	f.must(err)
	contains(t, again[0].Answer.Citations[0].Original, "manual.md")
}

func TestAFileIsReadAroundItsHit(t *testing.T) {
	f := newFixture(t, native(), withManual)
	turn := f.ask("What about the green lever?", calls("get_kb_doc", `{"title":"k3"}`), says("Done."))
	contains(t, turn.Calls[0].Tools[0].Result, "green lever", "red key")
}

func TestAFollowUpFindsItsSubjectInAFile(t *testing.T) {
	f := newFixture(t, native(), withManual)
	f.ask("How does the scanner scan?", says("NO_ANSWER"))
	f.ask("And how do I undo that?", says("NO_ANSWER"))
	messages := f.lastChat().Messages
	contains(t, messages[len(messages)-1].Content, "Closest to the question:\n[k", "red key.\n\n")
}

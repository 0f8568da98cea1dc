package agent

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"lotse/agent/llm/ollama/ollamatest"
	"lotse/agent/page"
	"lotse/agent/prompt"
	"lotse/store/fault"
	"lotse/store/history"
)

const (
	fineQuestion = "What is the fine for an overdue book?"
	fineAnswer   = "An overdue book costs 2 euros a week."
)

func TestACitedAnswerIsStreamedAndRecorded(t *testing.T) {
	for name, c := range map[string]struct {
		model ollamatest.Model
		reply string
	}{
		"native":      {native(), fineAnswer + " [k1]"},
		"constrained": {constrained(), `{"answer": "` + fineAnswer + ` [k1]"}`},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, c.model)
			turn := f.ask(fineQuestion, says(c.reply))

			hasMode(t, turn, history.ModeDocumented)
			a := turn.Answer
			if a.Text != fineAnswer || len(a.Citations) != 1 || a.Citations[0].Source != "fines" || a.Links[0].URL != "https://example.org/fines" {
				t.Fatalf("answer: %+v", a)
			}
			var settled string
			pending := 0
			for _, e := range f.events {
				if e.Text != nil {
					settled += e.Text.Settled
					pending += min(len(e.Text.Pending), 1)
				}
			}
			if settled != a.Markup || pending < 3 || f.events[0].Started == nil || f.events[len(f.events)-1].Done == nil {
				t.Errorf("stream: %s", f.shown())
			}

			call := turn.Calls[0]
			payload, err := f.store.Payload(f.req.Principal, call.PayloadID)
			f.must(err)
			if !bytes.Equal(payload, f.ollama.Requests("/api/chat")[0].Body) {
				t.Error("the stored payload is not what was sent")
			}
			if call.TemplateVersion != prompt.Version || call.Literals["viewName"] != "Loans" || turn.ModeRule != ModeRule {
				t.Errorf("record: %+v", call)
			}
		})
	}
}

func TestTheModeFollowsTheEvidence(t *testing.T) {
	for name, c := range map[string]struct {
		question string
		replies  []ollamatest.Reply
		mode     history.Mode
	}{
		"loaded Knowledge earns nothing": {"Any advice on shelving?", []ollamatest.Reply{says("Keep heavy things near the floor.")}, history.ModeGuess},
		"nor does a bare marker":         {"Any advice on shelving?", []ollamatest.Reply{says("Keep heavy things near the floor. [k1]")}, history.ModeGuess},
		"a wrong marker is mended":       {fineQuestion, []ollamatest.Reply{says(fineAnswer + " [k2]")}, history.ModeDocumented},
		"a missing one too":              {fineQuestion, []ollamatest.Reply{says(fineAnswer)}, history.ModeDocumented},
		"a flag forbids documented":      {fineQuestion, []ollamatest.Reply{says(fineAnswer + " [k1] The cap is 77 euros.")}, history.ModeGuess},
		"a pointer":                      {"Can I give everything back at once?", []ollamatest.Reply{says("Use [[Return all]].")}, history.ModePage},
		"a pointer at nothing":           {"Can I give everything back at once?", []ollamatest.Reply{says("Use [[the lever]].")}, history.ModeGuess},
		"a reading":                      {"Is anything wrong?", []ollamatest.Reply{calls("get_visible_text", ""), says("All looks fine.")}, history.ModePage},
		"a reading that missed":          {"Is anything wrong?", []ollamatest.Reply{calls("find_elements", `{"query":"x"}`), says("All looks fine.")}, history.ModeGuess},
		"a plan of Controls":             {"I want to register a new reader.", []ollamatest.Reply{says("Follow the guide. [p1]")}, history.ModeVerified},
		"the no-answer marker":           {"Who built the town hall?", []ollamatest.Reply{says("NO_ANSWER")}, history.ModeUnknown},
		"saying so in words":             {"Who built the town hall?", []ollamatest.Reply{says("I don't know that.")}, history.ModeUnknown},
		"no answer beats a reading":      {"Who built the town hall?", []ollamatest.Reply{calls("get_visible_text", ""), says("NO_ANSWER")}, history.ModeUnknown},
	} {
		t.Run(name, func(t *testing.T) {
			turn := newFixture(t, native()).ask(c.question, c.replies...)
			hasMode(t, turn, c.mode)
			if modeOf(turn.Evidence) != turn.Answer.Mode {
				t.Error("the stored evidence does not give the stored mode")
			}
			if (turn.Answer.Help != nil) != (c.mode == history.ModeUnknown) {
				t.Errorf("help: %+v", turn.Answer.Help)
			}
			lacks(t, turn.Answer.Text, "[", "NO_ANSWER")
		})
	}
}

func TestAnInventedFigureIsFlaggedOrWithheld(t *testing.T) {
	const question = "What is the fine for an overdue film?"
	invented := says("Yes. An overdue film costs 77 euros a week. [k1]")

	flagged := newFixture(t, native()).ask(question, invented)
	hasMode(t, flagged, history.ModeGuess)
	if len(flagged.Answer.Flags) != 1 || !strings.Contains(flagged.Answer.Flags[0], "77") {
		t.Errorf("flags: %q", flagged.Answer.Flags)
	}

	f := newFixture(t, native(), withholding)
	withheld := f.ask(question, invented)
	hasMode(t, withheld, history.ModeUnknown)
	lacks(t, f.shown(), "77 ")
	a := withheld.Answer
	if !slices.Contains(a.Notices, history.NoticeWithheld) || a.Nearest[0].Source != "fines" || len(a.Citations) != 0 || len(withheld.Withheld) != 1 {
		t.Errorf("answer: %+v", a)
	}
	contains(t, a.Help.Email+a.Help.Summary, "desk@example.org", question, "https://library.example.org/loans")
}

func TestWhereIsPointsWhateverTheModelSays(t *testing.T) {
	for _, reply := range []string{"Use [[Return all]].", `It is the "Return all" button.`, "The return all button is at the top.", "At the top.", "NO_ANSWER"} {
		turn := newFixture(t, native()).ask("Where is the return all button?", says(reply))
		hasMode(t, turn, history.ModePage)
		if p := turn.Answer.Pointers; len(p) != 1 || p[0].Handle != "e1" {
			t.Errorf("%q: pointers %+v", reply, p)
		}
	}

	hidden := newFixture(t, native()).ask("Where can I print labels?", says("Use [[Print labels]].")).Answer.Pointers
	if len(hidden) != 1 || hidden[0].Locator != "#labels" || hidden[0].Via[0].Locator != "#tools" {
		t.Errorf("a hidden Control: %+v", hidden)
	}
}

func TestTheBootstrapFollowsViewAndLocale(t *testing.T) {
	f := newFixture(t, native())
	f.ask("Good morning, everybody in there", says("Hello."))
	text := promptText(f.lastChat())
	contains(t, text, "overdue book", "renewed three times", "Due soon", `button "Return all"`)
	lacks(t, text, "bindery", "aardvark", secretHint)
	lacks(t, f.lastChat().Messages[0].Content, "overdue", "library.example.org", "English")
	if r := f.page.reads[0]; r.Private[0] != ".private" || r.Zones[0].Locator != "#due" {
		t.Errorf("the page got %+v", r)
	}

	f.page.url, f.page.present, f.req.Languages = "https://library.example.org/x/7", []string{"#loan"}, []string{"fr", "de-AT"}
	turn := f.ask("Guten Morgen, wie geht es Ihnen?", says("Hallo."))
	text = promptText(f.lastChat())
	contains(t, text, "überfälliges Buch", "bindery", "German")
	lacks(t, text, "renewed three times", "Due soon")
	if turn.View != "loan-detail" || turn.Locale != "de" {
		t.Errorf("view %q, locale %q", turn.View, turn.Locale)
	}
}

func TestAWarmUpIsThePrefixOfTheQuestion(t *testing.T) {
	for _, model := range []ollamatest.Model{native(), constrained()} {
		f := newFixture(t, model)
		f.ask(fineQuestion, says(fineAnswer))
		f.ollama.Script(says("x"))
		f.agent.Warm(t.Context(), f.req)
		warm := f.lastChat()
		f.ask("How often can a loan be renewed?", says("Three times."))
		asked := f.lastChat()
		if !reflect.DeepEqual(warm.Messages, asked.Messages[:len(warm.Messages)]) || !reflect.DeepEqual(warm.Tools, asked.Tools) {
			t.Errorf("warmed:\n%s\nasked:\n%s", promptText(warm), promptText(asked))
		}
		contains(t, promptText(warm), fineQuestion, fineAnswer, "Return all")
	}
}

func TestWhatDoesNotFitIsAnnounced(t *testing.T) {
	model := native()
	model.Context = 4096
	f := newFixture(t, model, func(files map[string]string) {
		files["knowledge/history.md"] = "---\ntitle: Chronicle\nscope: domain_global\n---\n" + strings.Repeat("The reading room was painted again that year.\n\n", 300)
	})
	turn := f.ask(fineQuestion, says(fineAnswer))
	hasMode(t, turn, history.ModeDocumented)
	contains(t, promptText(f.lastChat()), "Not loaded", "Chronicle")
	if !slices.Equal(turn.LeftOut, []string{"history"}) || !slices.Contains(turn.Answer.Notices, history.NoticeKnowledgeLeftOut) {
		t.Errorf("left out %q, notices %q", turn.LeftOut, turn.Answer.Notices)
	}

	for i := range 6 {
		turn = f.ask(fmt.Sprint("Round ", i, strings.Repeat(" and so on", 50)), says("Go on."))
	}
	lacks(t, promptText(f.lastChat()), fineQuestion)
	contains(t, promptText(f.lastChat()), "left out", "Round 4")
	if !slices.Contains(turn.Answer.Notices, history.NoticeHistoryShed) {
		t.Errorf("notices %q", turn.Answer.Notices)
	}
}

func TestAFollowUpFindsItsSubject(t *testing.T) {
	f := newFixture(t, native())
	f.ask("Who hears about water damage?", says("The bindery."))
	turn := f.ask("And how soon?", says("Within 10 days."))
	hasMode(t, turn, history.ModeDocumented)
}

func TestAnInterruptedTurnIsStoredAsSuch(t *testing.T) {
	f := newFixture(t, native())
	ctx, stop := context.WithCancelCause(t.Context())
	defer stop(nil)
	turn := f.askIn(ctx, fineQuestion, func(e page.Event) {
		if e.Text != nil && e.Text.Settled != "" {
			stop(history.CauseDisconnected)
		}
	}, ollamatest.Reply{Content: fineAnswer + " And then some more of it", Hold: make(chan struct{})})
	if turn.Status != history.StatusInterrupted || turn.Cause != history.CauseDisconnected || !strings.HasPrefix(turn.Answer.Text, fineAnswer) {
		t.Errorf("stopped: %+v", turn)
	}

	turn = f.ask(fineQuestion, ollamatest.Reply{Content: "An overdue book costs", Unfinished: true})
	if turn.Status != history.StatusInterrupted || turn.Cause != history.CauseModelFailed || turn.Calls[0].Error == "" {
		t.Errorf("died: %+v", turn)
	}
	lacks(t, promptText(f.lastChat()), "some more")
}

func TestAPageThatFailsCostsOnlyThePage(t *testing.T) {
	f := newFixture(t, native())
	f.page.err = errors.New("no answer")
	turn := f.ask(fineQuestion, says(fineAnswer))
	hasMode(t, turn, history.ModeDocumented)
	if !slices.Contains(turn.Answer.Notices, history.NoticePageUnread) || turn.Trail[0].State != history.StepFailed {
		t.Errorf("%+v", turn)
	}
}

func TestRefusedQuestionsLeaveNoRecord(t *testing.T) {
	f := newFixture(t, native())
	theirs := f.ask(fineQuestion, says(fineAnswer)).Conversation
	f.req.Principal.ID = "b"
	for _, c := range []struct {
		question, conversation string
		kind                   fault.Kind
	}{
		{" \n", "", fault.Invalid},
		{strings.Repeat("ä", page.MaxQuestion+1), "", fault.TooLarge},
		{fineQuestion, theirs, fault.NotFound},
	} {
		f.req.Conversation = c.conversation
		if _, err := f.agent.Ask(t.Context(), f.req, c.question, nil); fault.KindOf(err) != c.kind {
			t.Errorf("want %s, got %v", c.kind, err)
		}
	}
	if rows, err := f.agent.Conversations(f.req); err != nil || len(rows) != 0 {
		t.Errorf("%v, %v", rows, err)
	}
}

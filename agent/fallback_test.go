package agent

import (
	"slices"
	"testing"

	"lotse/store/history"
)

func TestWithNoModelCodeAnswersAndSaysSo(t *testing.T) {
	f := newFixture(t, native())
	f.ollama.SetDown(true)
	for _, c := range []struct {
		question, text string
		mode           history.Mode
	}{
		{fineQuestion, "> An overdue book costs a fine of 2 euros a week.", history.ModeDocumented},
		{"Where is the return all button?", "Return all", history.ModePage},
		{"Where can I print labels?", "Tools › Print labels", history.ModePage},
		{"How do I register a new reader?", "guide", history.ModeVerified},
		{"Who built the town hall?", "don't have", history.ModeUnknown},
		{"Wer hat das Rathaus gebaut?", "keine verlässliche", history.ModeUnknown},
	} {
		f.req.Conversation = ""
		turn := f.ask(c.question)
		hasMode(t, turn, c.mode)
		contains(t, turn.Answer.Text, c.text)
		if !slices.Contains(turn.Answer.Notices, history.NoticeNoModel) || turn.Status != history.StatusComplete {
			t.Errorf("%s: %+v", c.question, turn)
		}
		if plan := turn.Answer.Plan; plan != nil && plan.Sections[0].Steps[0].Text != "Click Add reader." {
			t.Errorf("plan: %+v", plan)
		}
	}
}

func TestTheAgentNoticesAModelGoAndReturn(t *testing.T) {
	f := newFixture(t, native())
	f.ask(fineQuestion, says(fineAnswer))
	changed := f.agent.ModelChanged()
	f.ollama.SetDown(true)
	if turn := f.ask(fineQuestion); !slices.Contains(turn.Answer.Notices, history.NoticeNoModel) {
		t.Fatalf("%+v", turn)
	}
	<-changed
	if state, err := f.agent.Model(t.Context(), ""); state.Ready || err == nil {
		t.Fatalf("%+v, %v", state, err)
	}

	changed = f.agent.ModelChanged()
	f.ollama.SetDown(false)
	go f.agent.Run(t.Context())
	<-changed
	if turn := f.ask(fineQuestion, says(fineAnswer)); turn.Answer.Text != fineAnswer || len(turn.Answer.Notices) > 0 {
		t.Errorf("%+v", turn.Answer)
	}
}

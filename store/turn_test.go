package store

import (
	"fmt"
	"strings"
	"testing"

	"lotse/store/account"
	"lotse/store/fault"
	"lotse/store/history"
)

func saved(t *testing.T, s *Store, p account.Principal, turn history.Turn) *history.Turn {
	t.Helper()
	turn.Domain = "desk"
	check(t, s.SaveTurn(p, &turn))
	return &turn
}

func TestTurnsKeepTheirOrderAndFeedback(t *testing.T) {
	s, u := opened(t, t.TempDir(), "desk"), user("u")
	first := saved(t, s, u, history.Turn{Question: "one"})
	for _, q := range []string{"two", "three", "four"} {
		saved(t, s, u, history.Turn{Conversation: first.Conversation, Question: q})
	}
	check(t, s.Rate(u, "desk", first.Conversation, first.ID, &history.Feedback{Comment: "wrong"}))
	first.Calls = []history.ModelCall{{Tools: []history.ToolUse{{Arguments: []byte(`{"query":`)}}}}
	check(t, s.SaveTurn(u, first))
	turns, err := s.Turns(u, "desk", first.Conversation)
	check(t, err)
	got := fmt.Sprintf("%v %s", turns[0].Feedback, turns[0].Calls[0].Tools[0].Arguments)
	for _, turn := range turns {
		got += " " + turn.Question
	}
	if want := `&{false wrong} "{\"query\":" one two three four`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	check(t, s.Rate(u, "desk", first.Conversation, first.ID, nil))
	if turns, _ := s.Turns(u, "desk", first.Conversation); turns[0].Feedback != nil {
		t.Error("the feedback was not taken back")
	}
}

func TestConversationsAreNewestFirstAndBounded(t *testing.T) {
	s, u := opened(t, t.TempDir(), "desk"), user("u")
	s.db.NoSync = true
	oldest := saved(t, s, u, history.Turn{Question: strings.Repeat("Wofür\ngilt  das? ", 20)})
	for i := range 105 {
		saved(t, s, u, history.Turn{Question: fmt.Sprint(i)})
	}
	saved(t, s, u, history.Turn{Conversation: oldest.Conversation, Question: "more"})
	list, err := s.Conversations(u, "desk")
	check(t, err)
	if len(list) != 100 || list[0].Title != strings.Repeat("Wofür gilt das? ", 4)+"Wofür gilt…" || list[1].Title != "104" {
		t.Errorf("got %d, beginning with %+v", len(list), list[:2])
	}
}

func TestHistoryIsItsOwnersAlone(t *testing.T) {
	s, u := opened(t, t.TempDir(), "desk", "other"), user("u")
	turn := saved(t, s, u, history.Turn{Question: "mine", Calls: []history.ModelCall{{Payload: []byte("mine")}}})
	for _, row := range []struct {
		p      account.Principal
		domain string
	}{{user("v"), "desk"}, {user("u2"), "desk"}, {account.CommandLine(), "desk"}, {u, "other"}} {
		_, err := s.Turns(row.p, row.domain, turn.Conversation)
		errs := []error{
			err, s.Rate(row.p, row.domain, turn.Conversation, turn.ID, nil),
			s.SaveTurn(row.p, &history.Turn{ID: turn.ID, Conversation: turn.Conversation, Domain: row.domain}),
		}
		if row.domain == "desk" {
			_, err := s.Payload(row.p, turn.Calls[0].PayloadID)
			errs = append(errs, err, s.SaveTurn(row.p, &history.Turn{Domain: "desk", Calls: []history.ModelCall{{PayloadID: turn.Calls[0].PayloadID}}}))
		}
		for i, err := range errs {
			if fault.KindOf(err) != fault.NotFound {
				t.Errorf("%v, call %d: %v", row, i, err)
			}
		}
		if list, err := s.Conversations(row.p, row.domain); err != nil || list != nil {
			t.Errorf("%v lists %v, %v", row, list, err)
		}
	}
	refused := history.Turn{Domain: "desk"}
	if err := s.SaveTurn(user(""), &refused); fault.KindOf(err) != fault.Forbidden || refused.ID != "" {
		t.Errorf("without an identity: %v, %+v", err, refused)
	}
}

func TestRunningTurnsAreInterruptedAtOpen(t *testing.T) {
	dir, u := t.TempDir(), user("u")
	s := opened(t, dir, "desk")
	done := saved(t, s, u, history.Turn{Status: history.StatusRunning})
	done.Status = history.StatusComplete
	check(t, s.SaveTurn(u, done))
	saved(t, s, u, history.Turn{Conversation: done.Conversation, Status: history.StatusRunning})
	check(t, s.Close())
	turns, err := opened(t, dir).Turns(u, "desk", done.Conversation)
	check(t, err)
	if turns[0].Status != history.StatusComplete || turns[1].Status != history.StatusInterrupted || turns[1].Cause != history.CauseShutdown {
		t.Errorf("got %+v", turns)
	}
}

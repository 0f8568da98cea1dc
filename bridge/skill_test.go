package bridge

import (
	"strings"
	"testing"

	"lotse/agent"
	"lotse/agent/page"
)

func TestAnInvokeIsNeverSentAgain(t *testing.T) {
	r := newRig(t)
	old := r.join(Welcome{})
	turn := old.ask(2)
	failed := make(chan error, 1)
	go func() {
		_, err := turn.Page.(agent.SkillPage).Invoke(turn.ctx, page.Invoke{ID: "delete", Review: "r"})
		failed <- err
	}()
	if call := old.next().Call; call == nil || call.Invoke == nil {
		t.Fatal("no Invoke came")
	}
	old.drop()
	b := r.join(old.Welcome)
	if err := receive(r, failed); err == nil || !strings.Contains(err.Error(), "lost its connection") {
		t.Errorf("got %v", err)
	}
	b.event(0)
	b.owner()
}

func TestACardIsReplayedInItsLastState(t *testing.T) {
	var b backlog
	b.add(page.Event{Started: &page.Turn{}})
	for _, r := range []page.Review{{ID: "a", State: "waiting"}, {ID: "a", State: "done"}, {ID: "b", State: "waiting"}} {
		b.add(snapshot(page.Event{Review: &r}))
	}
	if e := b.events(); len(e) != 3 || e[1].Review.State != "done" || e[2].Review.ID != "b" {
		t.Errorf("got %+v", e)
	}
}

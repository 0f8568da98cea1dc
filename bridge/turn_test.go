package bridge

import (
	"context"
	"errors"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"

	"lotse/agent/page"
	"lotse/store/history"
)

func (b *browser) done(id int, status history.Status, cause history.Cause) {
	b.Helper()
	if e := b.event(id); e.Done == nil || e.Done.Status != status || e.Done.Cause != cause {
		b.Fatalf("got %+v (%+v), want Done as %s %s", e, e.Done, status, cause)
	}
}

func TestOneTurnATab(t *testing.T) {
	r := newRig(t)
	b := r.join(Welcome{})
	turn := b.ask(2)
	b.send(ClientFrame{ID: 3, Ask: &Ask{Question: "And another?"}})
	b.problem(3, "busy", "stop it")
	r.join(Welcome{Token: b.Token}).ask(2)

	close(turn.finish)
	b.done(2, history.StatusComplete, "")
	b.ask(4)
	b.send(ClientFrame{Cancel: true})
	b.done(4, history.StatusInterrupted, history.CauseStopped)
}

func TestRefusalAndPanicLeaveTheTabFree(t *testing.T) {
	r := newRig(t)
	b := r.join(Welcome{})
	b.send(ClientFrame{ID: 2, Ask: &Ask{}})
	b.problem(2, "invalid", "empty")
	b.send(ClientFrame{ID: 3, Ask: &Ask{Question: "panic"}})
	if p := b.problem(3, "internal"); strings.Contains(p.Message, "inner detail") || !strings.Contains(r.log.String(), "inner detail") {
		t.Errorf("the detail belongs in the log alone; the browser got %q", p.Message)
	}
	b.ask(4)
}

func TestTurnIsReplayedAfterAPageLoad(t *testing.T) {
	r := newRig(t)
	old := r.join(Welcome{})
	turn := old.ask(2)
	step := history.Step{Name: "think", State: history.StepRunning}
	turn.emit(page.Event{Step: &step})
	turn.emit(page.Event{Thinking: "Hm"})
	turn.emit(page.Event{Text: &page.Text{Settled: "One. ", Pending: "Tw"}})
	old.drop()
	step.State = history.StepDone
	turn.emit(page.Event{Step: &step})
	turn.emit(page.Event{Thinking: "m."})
	turn.emit(page.Event{Text: &page.Text{Settled: "Two. ", Pending: "Thr"}})

	// Another user who names the tab is sent nothing of it.
	r.join(Welcome{Tab: old.Tab}).owner()
	b := r.join(old.Welcome)
	if b.Tab != old.Tab || b.event(0).Started == nil {
		t.Fatal("the tab was not given back with its turn")
	}
	for _, want := range []page.Event{{Step: &step}, {Thinking: "Hmm."}, {Text: &page.Text{Settled: "One. Two. ", Pending: "Thr"}}} {
		if got := b.event(0); !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
	close(turn.finish)
	b.done(0, history.StatusComplete, "")
}

func TestEndedTurnIsReplayedUntilItHasArrived(t *testing.T) {
	r := newRig(t)
	b := r.join(Welcome{})
	turn := b.ask(2)
	b.drop()
	close(turn.finish)
	receive(r, turn.ctx.Done())

	for range 2 {
		b = r.join(b.Welcome)
		b.event(0)
		b.done(0, history.StatusComplete, "")
		b.drop()
	}
	b = r.join(b.Welcome)
	b.event(0)
	b.done(0, history.StatusComplete, "")
	r.must(b.conn.Close(websocket.StatusGoingAway, ""))
	r.until("the tab is forgotten", func(b *Bridge) bool { return len(b.tabs) == 0 })
	r.join(b.Welcome).owner()
}

func TestTurnEndsAfterTheGrace(t *testing.T) {
	r := newRig(t, func(c *timing) { c.grace = 10 * time.Millisecond })
	b := r.join(Welcome{})
	turn := b.ask(2)
	b.drop()
	receive(r, turn.ctx.Done())
	if cause := context.Cause(turn.ctx); !errors.Is(cause, history.CauseDisconnected) {
		t.Errorf("got %v", cause)
	}
	r.until("the tab is forgotten", func(b *Bridge) bool { return len(b.tabs) == 0 })
}

func TestDuplicatedTabGetsAFreshID(t *testing.T) {
	r := newRig(t)
	original := r.join(Welcome{})
	turn := original.ask(2)
	duplicate := r.dial("app").hello(original.Welcome)
	if !original.next().Ping {
		t.Fatal("the holder was not pinged")
	}
	original.send(ClientFrame{Pong: true})
	if duplicate.welcomed(); duplicate.Tab == original.Tab || duplicate.Token != original.Token {
		t.Errorf("got %+v", duplicate.Welcome)
	}
	duplicate.owner()
	close(turn.finish)
	original.done(2, history.StatusComplete, "")
}

func TestHalfDeadSocketLosesItsTab(t *testing.T) {
	r := newRig(t, func(c *timing) { c.contest = 10 * time.Millisecond })
	mute := r.join(Welcome{})
	turn := mute.ask(2)
	b := r.join(mute.Welcome)
	if b.Tab != mute.Tab || b.event(0).Started == nil {
		t.Fatal("the successor did not get the tab")
	}
	r.until("the old socket is gone", func(b *Bridge) bool { return len(b.sessions) == 1 })
	close(turn.finish)
	b.done(0, history.StatusComplete, "")
}

func TestSlowReaderDoesNotBlockTheAgent(t *testing.T) {
	r := newRig(t)
	b := r.join(Welcome{})
	turn := b.ask(2)
	// Far more than the kernel buffers, while the browser reads nothing.
	const pieces = 2000
	pending := strings.Repeat("x", 64<<10)
	emitted := make(chan struct{})
	go func() {
		for range pieces {
			turn.emit(page.Event{Text: &page.Text{Settled: "a", Pending: pending}})
			time.Sleep(time.Microsecond) // The writer gets its chance to fill the socket.
		}
		close(emitted)
	}()
	receive(r, emitted)
	close(turn.finish)

	settled, frames := 0, 0
	for e := b.event(2); e.Done == nil; e = b.event(2) {
		settled += len(e.Text.Settled)
		frames++
	}
	if settled != pieces || frames == pieces {
		t.Errorf("%d pieces came in %d frames; want all %d, merged", settled, frames, pieces)
	}
}

func TestShutdownSendsDoneBeforeItCloses(t *testing.T) {
	r := newRig(t)
	away := r.join(Welcome{})
	detached := away.ask(2)
	away.drop()
	b := r.join(Welcome{})
	b.ask(2)

	result := make(chan error, 1)
	go func() { result <- r.bridge.Shutdown(t.Context()) }()
	b.done(2, history.StatusInterrupted, history.CauseShutdown)
	b.closed()
	r.must(receive(r, result))
	if cause := context.Cause(detached.ctx); !errors.Is(cause, history.CauseShutdown) {
		t.Errorf("the turn with no socket got %v", cause)
	}
	late := r.dial("app")
	late.problem(0, "unavailable", "shutting down")
	late.closed()
}

func TestShutdownCutsASocketThatDoesNotSayGoodbye(t *testing.T) {
	r := newRig(t, func(c *timing) { c.farewell = 10 * time.Millisecond })
	r.join(Welcome{})
	r.must(r.bridge.Shutdown(t.Context()))
	r.until("the socket is gone", noSockets)
}

package bridge

import (
	"context"

	"lotse/agent/page"
	"lotse/store/fault"
	"lotse/store/history"
)

// turn is a question under way in a tab. Bridge.mu guards it.
type turn struct {
	cancel context.CancelCauseFunc
	// asker and id are the socket and the frame that asked.
	asker   *session
	id      int
	backlog backlog
	// heardAtDone is how many frames the tab's socket had sent when it was given Done.
	heardAtDone int64
}

func (u *turn) ended() bool { return u.backlog.done != nil }

func (u *turn) send(s *session, e page.Event) {
	f := ServerFrame{Event: &e}
	if s == u.asker {
		f.ID = u.id
	}
	if e.Done != nil {
		u.heardAtDone = s.heard.Load()
	}
	s.out.add(f)
}

func (u *turn) replay(s *session) {
	for _, e := range u.backlog.events() {
		u.send(s, e)
	}
}

// ask starts a turn. It belongs to the tab, and outlives the socket that asked.
func (t *tab) ask(s *session, id int, a Ask) error {
	b := t.bridge
	b.mu.Lock()
	defer b.mu.Unlock()
	// A socket that lost its tab can still have a frame in hand. Its turn could never be ended.
	if b.closing || t.session != s {
		return errClosing
	}
	if t.turn != nil && !t.turn.ended() {
		return fault.New(fault.Busy, "This tab is still answering a question. Wait for the answer, or stop it.")
	}
	ctx, cancel := context.WithCancelCause(context.WithoutCancel(s.ctx))
	u := &turn{cancel: cancel, asker: s, id: id}
	t.turn = u
	b.turns.Go(func() {
		defer cancel(nil)
		err := guarded(func() error {
			r := s.request(a.Conversation)
			r.Continues = a.Continues
			_, err := b.agent.Ask(ctx, r, a.Question, func(e page.Event) { t.emit(u, e) })
			return err
		})
		if err != nil {
			t.abandon(u, b.problem(err))
		}
	})
	return nil
}

func (t *tab) emit(u *turn, e page.Event) {
	e = snapshot(e)
	t.bridge.mu.Lock()
	defer t.bridge.mu.Unlock()
	u.backlog.add(e)
	if t.session != nil {
		u.send(t.session, e)
	}
}

// abandon frees the tab of a turn that will have no Done.
func (t *tab) abandon(u *turn, p *Problem) {
	t.bridge.mu.Lock()
	defer t.bridge.mu.Unlock()
	if t.turn == u {
		t.turn = nil
	}
	u.asker.out.add(ServerFrame{ID: u.id, Problem: p})
}

func (t *tab) stop() {
	t.bridge.mu.Lock()
	defer t.bridge.mu.Unlock()
	t.interrupt(history.CauseStopped)
}

// interrupt needs Bridge.mu held.
func (t *tab) interrupt(cause history.Cause) {
	if t.turn != nil && !t.turn.ended() {
		t.turn.cancel(cause)
	}
}

package bridge

import (
	"context"
	"errors"
	"time"

	"lotse/agent"
	"lotse/agent/page"
	"lotse/store/fault"
)

const (
	// A turn goes on without the page's skills after discoverPatience.
	discoverPatience = 4 * time.Second
	invokePatience   = 45 * time.Second
)

var _ agent.SkillPage = (*tab)(nil)

// skills is the part of an Agent that deals with reviews and published Tools.
type skills interface {
	Skill(ctx context.Context, r agent.Request, tab string, request *page.SkillRequest) (page.SkillReply, error)
}

func (s *session) skill(f ClientFrame) (ServerFrame, error) {
	reply, err := s.bridge.agent.Skill(s.ctx, s.request(""), s.tab.key.id, f.Skill)
	return ServerFrame{Skill: &reply}, err
}

// Tab implements agent.SkillPage.
func (t *tab) Tab() string { return t.key.id }

// Discover implements agent.SkillPage.
func (t *tab) Discover(ctx context.Context, d page.Discover) (page.Discovery, error) {
	r, err := t.call(ctx, Call{Discover: &d}, min(discoverPatience, t.bridge.timing.call))
	if err != nil {
		return page.Discovery{}, err
	}
	if r.Discovery == nil {
		return page.Discovery{}, errNoResult
	}
	return *r.Discovery, nil
}

// Invoke implements agent.SkillPage. It waits for a socket, and then keeps to that
// one: whether a page acted before its socket was lost cannot be known.
func (t *tab) Invoke(ctx context.Context, i page.Invoke) (page.Response, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, invokePatience, fault.New(fault.Unavailable, "The page did not answer within %s.", invokePatience))
	defer cancel()
	s, err := t.liveSession(ctx)
	if err != nil {
		return page.Response{}, err
	}
	r, err := s.call(ctx, Call{Invoke: &i})
	switch {
	case errors.Is(err, errSocketLost):
		return page.Response{}, fault.New(fault.Unavailable, "The page was left, or lost its connection, before it answered.")
	case err != nil:
		return page.Response{}, err
	case r.Error != "":
		return page.Response{Failure: clip(r.Error)}, nil
	case r.Response == nil:
		return page.Response{}, errNoResult
	}
	return *r.Response, nil
}

func (t *tab) liveSession(ctx context.Context) (*session, error) {
	for ctx.Err() == nil {
		t.bridge.mu.Lock()
		s, attached := t.session, t.attached
		t.bridge.mu.Unlock()
		if s != nil && s.ctx.Err() == nil {
			return s, nil
		}
		select {
		case <-attached:
		case <-ctx.Done():
		}
	}
	return nil, context.Cause(ctx)
}

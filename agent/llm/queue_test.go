package llm

import (
	"context"
	"errors"
	"slices"
	"sync"
	"testing"
	"testing/synctest"

	"lotse/store/fault"
)

// gate holds each call until it is let through, and names a call by its first message.
type gate struct {
	Provider
	open chan struct{}

	mu      sync.Mutex
	started []string
}

func (g *gate) Chat(ctx context.Context, req Request, _ func(Chunk)) (Reply, error) {
	g.mu.Lock()
	g.started = append(g.started, req.Messages[0].Content)
	g.mu.Unlock()
	select {
	case <-g.open:
		return Reply{}, nil
	case <-ctx.Done():
		return Reply{}, ctx.Err()
	}
}

func named(name string) Request { return Request{Messages: []Message{{Content: name}}} }

func start(run func() error) <-chan error {
	done := make(chan error, 1)
	go func() { done <- run() }()
	synctest.Wait()
	return done
}

func ask(ctx context.Context, q *Queue, name string) <-chan error {
	return start(func() error {
		_, err := q.Chat(ctx, named(name), func(bool) {}, nil)
		return err
	})
}

func TestQuestionsGoInOrderAndWarmUpsGiveWay(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := &gate{open: make(chan struct{})}
		q := NewQueue(g, 1)
		warm := func(name string) <-chan error { return start(func() error { return q.Warm(t.Context(), named(name)) }) }

		older, newer := warm("older"), warm("newer")
		first := ask(t.Context(), q, "first")
		ctx, leave := context.WithCancel(t.Context())
		left, last := ask(ctx, q, "left"), ask(t.Context(), q, "last")
		skipped := warm("skipped")
		leave()
		for _, cancelled := range []<-chan error{older, newer, left} {
			if err := <-cancelled; !errors.Is(err, context.Canceled) {
				t.Errorf("want it cancelled, got %v", err)
			}
		}
		close(g.open)
		if err := errors.Join(<-first, <-last, <-skipped, <-warm("idle")); err != nil {
			t.Error(err)
		}
		if want := []string{"older", "newer", "first", "last", "idle"}; !slices.Equal(g.started, want) || q.free != 1 {
			t.Errorf("ran %q with %d free, want %q", g.started, q.free, want)
		}
	})
}

func TestAFullQueueRefuses(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := &gate{open: make(chan struct{})}
		defer close(g.open)
		q := NewQueue(g, 2)
		for range 2 + MaxWaiting {
			ask(t.Context(), q, "waits")
		}
		if err := <-ask(t.Context(), q, "too many"); fault.KindOf(err) != fault.Busy || len(g.started) != 2 {
			t.Errorf("%v, with %d running", err, len(g.started))
		}
	})
}

package bridge

import (
	"context"
	"sync"
)

// crowded is the length at which a session stops reading requests until the
// browser has taken its replies.
const crowded = 64

// outbox holds the frames that wait for a socket. Adding never blocks, so a slow
// browser cannot hold up the agent. It stays short all the same: streamed text is
// merged while it waits, and requests are not read while it is crowded.
type outbox struct {
	// filled and drained each hold at most one wake-up.
	filled, drained chan struct{}

	mu     sync.Mutex
	frames []ServerFrame
	closed bool
}

func newOutbox() *outbox {
	return &outbox{filled: make(chan struct{}, 1), drained: make(chan struct{}, 1)}
}

func wake(c chan struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

func (o *outbox) add(f ServerFrame) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.closed {
		return
	}
	defer wake(o.filled)
	if n := len(o.frames); n > 0 && f.Event != nil {
		if last := &o.frames[n-1]; last.Event != nil && last.ID == f.ID {
			if both, ok := merge(*last.Event, *f.Event); ok {
				last.Event = &both
				return
			}
		}
	}
	o.frames = append(o.frames, f)
}

// close lets the waiting frames go out, and no later one. It reports whether it was open.
func (o *outbox) close() bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	defer wake(o.filled)
	was := !o.closed
	o.closed = true
	return was
}

func (o *outbox) take() (frames []ServerFrame, last bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	defer wake(o.drained)
	frames, o.frames = o.frames, nil
	return frames, o.closed
}

// awaitRoom reports false when no more requests should be read.
func (o *outbox) awaitRoom(ctx context.Context) bool {
	for {
		o.mu.Lock()
		waiting, closed := len(o.frames), o.closed
		o.mu.Unlock()
		if closed || waiting < crowded {
			return !closed
		}
		select {
		case <-o.drained:
		case <-ctx.Done():
			return false
		}
	}
}

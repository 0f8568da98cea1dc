package llm

import (
	"context"
	"slices"
	"sync"

	"lotse/store/fault"
)

// MaxWaiting is how many calls may wait for a slot.
const MaxWaiting = 256

// Queue is the only way to a Provider. It bounds concurrency, since Ollama lets
// any number of requests wait on a loaded model for ever. Questions are served
// in order, and warm-ups give way to them.
type Queue struct {
	provider Provider

	mu      sync.Mutex
	free    int
	waiting []chan struct{}
	warming []*warmUp
}

type warmUp struct{ cancel context.CancelFunc }

// NewQueue lets slots calls run at once.
func NewQueue(p Provider, slots int) *Queue {
	return &Queue{provider: p, free: max(slots, 1)}
}

// Chat waits for a slot and makes the call. It tells wait when it begins and
// ends waiting behind other questions.
func (q *Queue) Chat(ctx context.Context, req Request, wait func(waiting bool), stream func(Chunk)) (Reply, error) {
	if err := q.acquire(ctx, wait); err != nil {
		return Reply{}, err
	}
	defer q.release()
	return q.provider.Chat(ctx, req, stream)
}

// Warm has the server read a prompt, so that its cache holds it. It takes over
// from an older warm-up, and does nothing while questions hold every slot.
func (q *Queue) Warm(ctx context.Context, req Request) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	self := &warmUp{cancel}

	q.mu.Lock()
	if q.free > 0 {
		q.free--
		q.warming = append(q.warming, self)
		q.mu.Unlock()
		return q.runWarmUp(ctx, req, self)
	}
	if len(q.warming) == 0 || len(q.waiting) > 0 {
		q.mu.Unlock()
		return nil
	}
	q.cancelOldestWarmUp()
	turn := make(chan struct{})
	q.waiting = append(q.waiting, turn)
	q.warming = append(q.warming, self)
	q.mu.Unlock()

	if err := q.await(ctx, turn); err != nil {
		q.forget(self)
		return err
	}
	return q.runWarmUp(ctx, req, self)
}

func (q *Queue) runWarmUp(ctx context.Context, req Request, self *warmUp) error {
	defer q.release()
	defer q.forget(self)
	req.MaxTokens = 1
	_, err := q.provider.Chat(ctx, req, func(Chunk) {})
	return err
}

func (q *Queue) acquire(ctx context.Context, wait func(bool)) error {
	q.mu.Lock()
	if q.free > 0 {
		q.free--
		q.mu.Unlock()
		return nil
	}
	if len(q.waiting) >= MaxWaiting {
		q.mu.Unlock()
		return fault.New(fault.Busy, "%d questions are already waiting for the model. Try again in a minute.", MaxWaiting)
	}
	behindQuestions := len(q.warming) == 0
	if !behindQuestions {
		q.cancelOldestWarmUp()
	}
	turn := make(chan struct{})
	q.waiting = append(q.waiting, turn)
	q.mu.Unlock()

	if behindQuestions {
		wait(true)
		defer wait(false)
	}
	return q.await(ctx, turn)
}

func (q *Queue) await(ctx context.Context, turn chan struct{}) error {
	select {
	case <-turn:
		return nil
	case <-ctx.Done():
	}
	q.mu.Lock()
	i := slices.Index(q.waiting, turn)
	if i >= 0 {
		q.waiting = slices.Delete(q.waiting, i, i+1)
	}
	q.mu.Unlock()
	if i < 0 {
		q.release() // the slot was handed over as the context ended
	}
	return ctx.Err()
}

func (q *Queue) release() {
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.waiting) == 0 {
		q.free++
		return
	}
	close(q.waiting[0])
	q.waiting = q.waiting[1:]
}

// cancelOldestWarmUp needs q.mu held.
func (q *Queue) cancelOldestWarmUp() {
	q.warming[0].cancel()
	q.warming = q.warming[1:]
}

func (q *Queue) forget(w *warmUp) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.warming = slices.DeleteFunc(q.warming, func(o *warmUp) bool { return o == w })
}

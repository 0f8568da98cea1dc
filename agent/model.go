package agent

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"lotse/agent/llm"
	"lotse/agent/page"
	"lotse/store/fault"
)

const (
	checkWhileDown = 3 * time.Second
	checkWhileUp   = 20 * time.Second
	checkTimeout   = 5 * time.Second
)

// modelWatch knows whether a model can take part, and what it can do.
type modelWatch struct {
	provider llm.Provider
	log      *slog.Logger

	mu      sync.Mutex
	checked time.Time
	model   llm.Model
	err     error
	changed chan struct{}
}

func newModelWatch(p llm.Provider, log *slog.Logger) *modelWatch {
	return &modelWatch{provider: p, log: log, changed: make(chan struct{})}
}

// Run watches the model until ctx ends, so that panels learn of its loss and return.
func (a *Agent) Run(ctx context.Context) {
	if a.watch.provider == nil {
		return
	}
	tick := time.NewTicker(checkWhileDown)
	defer tick.Stop()
	for {
		_, _ = a.watch.get(ctx, checkWhileUp, 0) // a change is logged and announced by check
		select {
		case <-ctx.Done():
			return
		case <-tick.C:
		}
	}
}

// Model returns the last known state of a domain's model, or with no domain of the default one.
// The error says why no model is ready.
func (a *Agent) Model(ctx context.Context, domain string) (page.ModelState, error) {
	m, err := a.watch.get(ctx, time.Hour, time.Hour)
	return page.ModelState{Ready: err == nil, Name: m.Name}, err
}

// ModelChanged is closed at the next change of state.
func (a *Agent) ModelChanged() <-chan struct{} {
	a.watch.mu.Lock()
	defer a.watch.mu.Unlock()
	return a.watch.changed
}

// current is the state for a turn, which notices a returned model even where Run is not running.
func (w *modelWatch) current(ctx context.Context) (llm.Model, error) {
	return w.get(ctx, time.Hour, checkWhileDown+checkTimeout)
}

// get asks the server when what is known is older than up, or than down if it was bad news.
func (w *modelWatch) get(ctx context.Context, up, down time.Duration) (llm.Model, error) {
	if w.provider == nil {
		return llm.Model{}, fault.New(fault.Unavailable, "No model is configured. Start Lotse with --model NAME to use one.")
	}
	w.mu.Lock()
	model, err, age := w.model, w.err, time.Since(w.checked)
	w.mu.Unlock()
	if err == nil && age < up || err != nil && age < down {
		return model, err
	}
	return w.check(ctx)
}

func (w *modelWatch) check(ctx context.Context) (llm.Model, error) {
	limited, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()
	model, err := w.provider.Model(limited)
	if ctx.Err() != nil {
		return model, ctx.Err() // the caller left, which says nothing about the model
	}

	w.mu.Lock()
	defer w.mu.Unlock()
	if !w.checked.IsZero() && (err == nil) != (w.err == nil) {
		if err != nil {
			w.log.Warn("the model is gone; answering without one until it is back", "cause", err)
		} else {
			w.log.Info("the model is ready", "model", model.Name)
		}
		close(w.changed)
		w.changed = make(chan struct{})
	}
	w.checked, w.model, w.err = time.Now(), model, err
	return model, err
}

package agent

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"lotse/agent/answer"
	"lotse/agent/errand"
	"lotse/agent/llm"
	"lotse/agent/page"
	"lotse/agent/prompt"
	"lotse/agent/task"
	"lotse/store/catalog"
	"lotse/store/fault"
	"lotse/store/history"
)

// turn is the state of one question. One goroutine works on it.
type turn struct {
	agent   *Agent
	req     Request
	catalog *catalog.Catalog
	engine  *engine
	emit    func(page.Event)
	record  history.Turn

	// asked is the question, or the request that the turn goes on with, and progress how far that has come.
	asked    string
	kind     task.Kind
	progress progress
	// wish reads asked as an order, once, and only if it is needed.
	wish func() task.Wish
	// plan is the one that was adopted or proposed.
	plan          *history.Plan
	rejectedPlans int
	// listed are the page's controls, once code has needed them, and chunk is what it made of them.
	listed *errand.Page
	chunk  errand.Chunk

	// earlier are the conversation's completed turns.
	earlier []prompt.Exchange
	// masked are the values that the stored turns had masked, those that the prompt has shed too.
	masked map[string]string
	mine   history.MyContext
	view   *catalog.View
	// matched are the authored selectors that the page confirmed.
	matched []string
	// address is the page's whole URL.
	address string
	skills  toolbox
	shelf   shelf
	lookup  lookup
	notices []history.Notice

	// ticket is nil before the first model call.
	ticket *llm.Ticket
	model  llm.Model
	budget prompt.Budget
	prompt prompt.Prompt
	// forgotten counts the model calls whose tool results the prompt no longer holds.
	forgotten int
}

func (a *Agent) newTurn(r Request, emit func(page.Event)) (*turn, error) {
	c, locale, err := a.visible(r)
	if err != nil {
		return nil, err
	}
	t := &turn{agent: a, req: r, catalog: c, engine: a.engineFor(&c.Domain), emit: emit, shelf: shelf{catalog: c, provenance: map[string]history.Provenance{}}}
	t.record = history.Turn{Conversation: r.Conversation, Domain: r.Domain, Locale: locale, Started: time.Now()}
	t.masked = map[string]string{}
	if t.mine, err = a.store.MyContext(r.Principal, r.Domain); err != nil || r.Conversation == "" {
		return t, err
	}
	stored, err := a.store.Turns(r.Principal, r.Domain, r.Conversation)
	for i := range stored {
		maps.Copy(t.masked, stored[i].Masked)
		if stored[i].Status == history.StatusComplete {
			t.earlier = append(t.earlier, prompt.Exchange{Question: stored[i].Question, Answer: stored[i].Answer.Text})
		}
	}
	return t, err
}

// Ask answers a question. An error means that it was refused and nothing began.
// Once Started has been emitted, Done follows, also when ctx is cancelled, which
// is done with a history.Cause.
func (a *Agent) Ask(ctx context.Context, r Request, question string, emit func(page.Event)) (page.Turn, error) {
	var soFar progress
	if r.Continues != "" {
		var err error
		if soFar, err = a.progressOf(r, r.Continues); err != nil {
			return page.Turn{}, err
		}
		question = soFar.Request
	}
	question = strings.TrimSpace(answer.StripReferences(question))
	if question == "" {
		return page.Turn{}, fault.New(fault.Invalid, "The question is empty. Type what you want to know.")
	}
	if n := utf8.RuneCountInString(question); n > page.MaxQuestion {
		return page.Turn{}, fault.New(fault.TooLarge, "The question has %d characters, and the limit is %d. Shorten it, or ask it in parts.", n, page.MaxQuestion)
	}
	if emit == nil {
		emit = func(page.Event) {}
	}
	t, err := a.newTurn(r.speaking(question), emit)
	if err != nil {
		return page.Turn{}, err
	}
	t.asked, t.kind, t.progress = question, task.KindOf(question), soFar
	t.wish = sync.OnceValue(func() task.Wish { return task.Read(question) })
	t.record.Question, t.record.Status = question, history.StatusRunning
	if r.Continues != "" {
		t.kind, t.record.Question = task.Order, t.phrases().nextPart+" "+shorten(question, maxDetail)
	}
	t.record.Answer = history.Answer{Mode: history.ModeUnknown, Pills: history.Pills{Citations: []history.Citation{}}}
	if err := a.store.SaveTurn(r.Principal, &t.record); err != nil {
		return page.Turn{}, err
	}
	emit(page.Event{Started: new(page.TurnOf(&t.record))})

	draft, err := t.answer(ctx)
	if err != nil {
		t.interrupt(ctx, draft, err)
	} else {
		t.complete(draft)
	}
	t.record.Ended = time.Now()
	t.store()
	a.log.Info("turn", "id", t.record.ID, "domain", r.Domain, "status", t.record.Status, "mode", t.record.Answer.Mode,
		"calls", len(t.record.Calls), "took", t.record.Ended.Sub(t.record.Started).Round(time.Millisecond))

	if a.ended != nil && !llm.IsBackground(ctx) {
		a.ended(&t.record)
	}

	done := a.shown(r, &t.record)
	emit(page.Event{Done: &done})
	return done, nil
}

func (t *turn) answer(ctx context.Context) (answer.Draft, error) {
	defer func() { t.ticket.Close() }()
	model, missing := t.engine.watch.current(ctx)
	t.bootstrap(ctx, model)
	t.lookUp(ctx)
	if ctx.Err() != nil {
		return answer.Draft{}, ctx.Err()
	}
	if d, asked := t.introduce(); asked {
		return d, nil
	}
	if missing != nil {
		return t.withoutModel(ctx), nil
	}
	t.matchSkills(ctx)
	draft, err := t.converse(ctx)
	if err != nil && ctx.Err() == nil && len(t.record.Reviews) > 0 {
		t.agent.log.Warn("the model failed after a write", "turn", t.record.ID, "cause", err)
		return t.tellOutcome(), nil
	}
	if errors.Is(err, errNoReply) && ctx.Err() == nil {
		t.agent.log.Warn("the model did not reply; answering without it", "turn", t.record.ID, "cause", err)
		if fault.KindOf(err) != fault.Busy {
			_, _ = t.engine.watch.check(ctx) // tells the panels, if the model is gone
		}
		return t.withoutModel(ctx), nil
	}
	return draft, err
}

// Warm has the model read all that a question on this page would begin with.
func (a *Agent) Warm(ctx context.Context, r Request) {
	t, err := a.newTurn(r, func(page.Event) {})
	if err != nil {
		return
	}
	model, err := t.engine.watch.current(ctx)
	if err == nil {
		t.bootstrap(ctx, model)
		a.index.Rank(ctx, "", t.planTexts())
		t.rank(ctx, "", t.skillCandidates())
		err = t.warm(ctx)
	}
	if err != nil {
		a.log.Debug("a warm-up ended early", "cause", err)
	}
}

// step adds a line to the trail. The function it returns ends that line.
func (t *turn) step(name, detail string) func(ok bool) {
	s := history.Step{ID: len(t.record.Trail), Name: name, Detail: detail, State: history.StepRunning}
	t.record.Trail = append(t.record.Trail, s)
	t.emit(page.Event{Step: new(s)})
	ended := t.timeStep(name)
	return func(ok bool) {
		ended()
		s.State = history.StepFailed
		if ok {
			s.State = history.StepDone
		}
		t.record.Trail[s.ID] = s
		t.emit(page.Event{Step: new(s)})
	}
}

// store keeps a turn that has ended, or tells its user that it could not. On a full disk it goes on trying for a day.
func (t *turn) store() {
	a, user, record := t.agent, t.req.Principal, t.record
	err := a.store.SaveTurn(user, &t.record)
	if err == nil {
		return
	}
	a.log.Error("a turn was answered but could not be stored", "turn", record.ID, "cause", err)
	if fault.KindOf(err) != fault.NotFound { // Its conversation was deleted meanwhile.
		t.record.Answer.Notices = append(slices.Clip(t.record.Answer.Notices), history.NoticeNotStored)
	}
	record.Calls = slices.Clone(record.Calls)
	go func() {
		for wait := time.Second; fault.DiskFull(err) && time.Since(record.Ended) < 24*time.Hour; wait = min(2*wait, time.Minute) {
			time.Sleep(wait)
			err = a.store.SaveTurn(user, &record)
		}
	}()
}

package bridge

import (
	"cmp"
	"slices"

	"lotse/agent/page"
	"lotse/store/history"
)

// backlog is a turn's events so far, folded into the few that have the same effect.
type backlog struct {
	started, done *page.Turn
	steps         []*history.Step
	reviews       []*page.Review
	thinking      string
	text          *page.Text
}

func (b *backlog) add(e page.Event) {
	switch {
	case e.Started != nil:
		b.started = e.Started
	case e.Done != nil:
		*b = backlog{started: b.started, done: e.Done}
	case e.Step != nil:
		if i := slices.IndexFunc(b.steps, func(s *history.Step) bool { return s.ID == e.Step.ID }); i >= 0 {
			b.steps[i] = e.Step
		} else {
			b.steps = append(b.steps, e.Step)
		}
	case e.Review != nil:
		if i := slices.IndexFunc(b.reviews, func(r *page.Review) bool { return r.ID == e.Review.ID }); i >= 0 {
			b.reviews[i] = e.Review
		} else {
			b.reviews = append(b.reviews, e.Review)
		}
	case e.Text != nil:
		b.text = joinText(b.text, e.Text)
	default:
		b.thinking += e.Thinking
	}
}

func (b *backlog) events() []page.Event {
	if b.started == nil {
		return nil
	}
	events := []page.Event{{Started: b.started}}
	for _, step := range b.steps {
		events = append(events, page.Event{Step: step})
	}
	for _, review := range b.reviews {
		events = append(events, page.Event{Review: review})
	}
	if b.thinking != "" {
		events = append(events, page.Event{Thinking: b.thinking})
	}
	if b.text != nil {
		events = append(events, page.Event{Text: b.text})
	}
	if b.done != nil {
		events = append(events, page.Event{Done: b.done})
	}
	return events
}

// merge returns the one event that does what a and then b do, if there is one.
func merge(a, b page.Event) (page.Event, bool) {
	switch {
	case a.Text != nil && b.Text != nil:
		return page.Event{Text: joinText(a.Text, b.Text)}, true
	case a.Thinking != "" && b.Thinking != "":
		return page.Event{Thinking: a.Thinking + b.Thinking}, true
	}
	return page.Event{}, false
}

// joinText changes neither argument: the backlog and an outbox may share them.
func joinText(a, b *page.Text) *page.Text {
	if a == nil || b.Reset {
		return b
	}
	return &page.Text{Reset: a.Reset, Settled: a.Settled + b.Settled, Pending: b.Pending, Pills: cmp.Or(b.Pills, a.Pills)}
}

// snapshot copies an event, since it is encoded later, on another goroutine,
// while the agent goes on building its answer.
func snapshot(e page.Event) page.Event {
	if e.Started != nil {
		e.Started = new(snapshotTurn(*e.Started))
	}
	if e.Done != nil {
		e.Done = new(snapshotTurn(*e.Done))
	}
	if e.Step != nil {
		e.Step = new(*e.Step)
	}
	if e.Review != nil {
		e.Review = new(*e.Review)
	}
	if e.Text != nil {
		e.Text = new(*e.Text)
		if e.Text.Pills != nil {
			e.Text.Pills = new(snapshotPills(*e.Text.Pills))
		}
	}
	return e
}

func snapshotTurn(t page.Turn) page.Turn {
	t.Trail = slices.Clone(t.Trail)
	t.Answer.Notices = slices.Clone(t.Answer.Notices)
	t.Answer.Pills = snapshotPills(t.Answer.Pills)
	return t
}

// snapshotPills also makes Citations a list, as the browser's types promise.
func snapshotPills(p history.Pills) history.Pills {
	p.Citations = append([]history.Citation{}, p.Citations...)
	for i := range p.Citations {
		p.Citations[i].Quotes = slices.Clone(p.Citations[i].Quotes)
	}
	p.Links, p.Pointers, p.Flags = slices.Clone(p.Links), slices.Clone(p.Pointers), slices.Clone(p.Flags)
	return p
}

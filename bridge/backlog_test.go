package bridge

import (
	"flag"
	"reflect"
	"testing"

	"pgregory.net/rapid"

	"lotse/agent/page"
	"lotse/store/history"
)

// screen is what a panel shows after some events.
type screen struct {
	steps                      map[int]history.Step
	thinking, settled, pending string
	pills                      *history.Pills
}

func show(events []page.Event) screen {
	s := screen{steps: map[int]history.Step{}}
	for _, e := range events {
		s.thinking += e.Thinking
		if e.Step != nil {
			s.steps[e.Step.ID] = *e.Step
		}
		if e.Text == nil {
			continue
		}
		if e.Text.Reset {
			s.settled, s.pills = "", nil
		}
		s.settled, s.pending = s.settled+e.Text.Settled, e.Text.Pending
		if e.Text.Pills != nil {
			s.pills = e.Text.Pills
		}
	}
	return s
}

func TestFoldedEventsShowTheSame(t *testing.T) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "300", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			t.Fatal(err)
		}
	}
	word := rapid.SampledFrom([]string{"", "a", "b"})
	event := rapid.Custom(func(t *rapid.T) page.Event {
		switch rapid.IntRange(0, 3).Draw(t, "kind") {
		case 0:
			return page.Event{Step: &history.Step{ID: rapid.IntRange(0, 2).Draw(t, "id"), Detail: word.Draw(t, "detail")}}
		case 1:
			return page.Event{Thinking: "t" + word.Draw(t, "thinking")}
		}
		text := page.Text{Reset: rapid.Bool().Draw(t, "reset"), Settled: word.Draw(t, "settled"), Pending: word.Draw(t, "pending")}
		if flagged := word.Draw(t, "flag"); flagged != "" {
			text.Pills = &history.Pills{Flags: []string{flagged}}
		}
		return page.Event{Text: &text}
	})
	rapid.Check(t, func(t *rapid.T) {
		events := append([]page.Event{{Started: &page.Turn{}}}, rapid.SliceOfN(event, 0, 20).Draw(t, "events")...)
		want := show(events)
		var log backlog
		var sent []page.Event
		out, takeAt := newOutbox(), rapid.IntRange(0, 20).Draw(t, "takeAt")
		for i, e := range events {
			log.add(e)
			out.add(ServerFrame{Event: &e})
			if i == takeAt || i == len(events)-1 {
				frames, _ := out.take()
				for _, f := range frames {
					sent = append(sent, *f.Event)
				}
			}
		}
		if replay := log.events(); !reflect.DeepEqual(show(replay), want) || len(replay) > 6 {
			t.Fatalf("the replay of %d events shows %+v, want %+v", len(replay), show(replay), want)
		}
		if !reflect.DeepEqual(show(sent), want) {
			t.Fatalf("the outbox shows %+v, want %+v", show(sent), want)
		}
	})
}

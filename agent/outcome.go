package agent

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"lotse/agent/answer"
	"lotse/store/history"
)

const maxNearest = 3

// complete ends a turn with its answer.
func (t *turn) complete(d answer.Draft) {
	if t.plan != nil {
		d.Plan = t.plan
	}
	if t.req.Continues == "" && len(t.record.Reviews) == 0 {
		t.returnCourtesy(&d)
		t.supplement(&d)
		t.quoteInstead(&d)
	}
	if d.Plan != nil {
		t.showPlan(&d, d.Plan)
	}
	// What is left of a withheld answer may be a lone "Yes." or a lead-in.
	shows := d.Plan != nil || len(d.Pointers) > 0
	if !shows && (d.Text == "" || len(d.Withheld) > 0 && d.Claims == 0) {
		d = answer.Draft{NoAnswer: true, Withheld: d.Withheld}
		d.Say(t.phrases().unknown)
	}
	// Who has not approved a write needs no help.
	if halted := t.halted(); d.NoAnswer && (halted == nil || halted.State == history.ReviewFailed) {
		d.Help = t.help()
		for _, p := range t.lookup.passages[:min(len(t.lookup.passages), maxNearest)] {
			d.Nearest = append(d.Nearest, citationOf(p.item))
		}
	}
	t.end(history.StatusComplete, d)
}

// interrupt keeps what the user had seen of an answer.
func (t *turn) interrupt(ctx context.Context, d answer.Draft, err error) {
	switch cause, named := errors.AsType[history.Cause](context.Cause(ctx)); {
	case named:
		t.record.Cause = cause
	case ctx.Err() != nil:
		t.record.Cause = history.CauseStopped
	default:
		t.record.Cause = history.CauseModelFailed
		t.agent.log.Warn("the model failed during a turn", "turn", t.record.ID, "cause", err)
	}
	d.NoAnswer = d.NoAnswer || d.Text == ""
	t.end(history.StatusInterrupted, d)
}

func (t *turn) end(status history.Status, d answer.Draft) {
	if len(d.Withheld) > 0 {
		t.notice(history.NoticeWithheld)
	}
	t.recordOffers()
	e := &t.record.Evidence
	if d.Reports > 0 && len(t.shelf.lines) > 0 {
		e.Observations++
	}
	e.NoAnswer, e.RegisteredSteps, e.Guide = d.NoAnswer, registeredSteps(d.Plan), d.Plan != nil && !d.Plan.Proposed
	e.Citations, e.Unsourced, e.Contradicted, e.Pointers = len(d.Citations), len(d.Flags), d.Contradicted, d.Pointed+t.seenSteps(d.Plan)
	d.Mode, d.Notices = modeOf(*e), t.notices
	if d.Citations == nil {
		d.Citations = []history.Citation{}
	}
	t.record.Status, t.record.ModeRule, t.record.Answer, t.record.Withheld = status, ModeRule, d.Answer, d.Withheld
}

// help is offered with or without a contact: the summary serves any colleague.
func (t *turn) help() *history.Help {
	p := t.phrases()
	lines := []string{p.question + ": " + t.asked, p.application + ": " + t.catalog.App.Name}
	if t.record.URL != "" {
		lines = append(lines, p.page+": "+strings.TrimSpace(t.prompt.ViewName+" "+t.record.URL))
	}
	lines = append(lines, fmt.Sprintf("%s: %s", p.time, t.record.Started.UTC().Format(time.DateOnly+" 15:04 MST")), p.unanswered)
	contact := t.catalog.Domain.HelpContact
	return &history.Help{Name: contact.Name, Email: contact.Email, Phone: contact.Phone, URL: contact.URL, Summary: strings.Join(lines, "\n")}
}

package agent

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"lotse/agent/answer"
	"lotse/agent/support"
	"lotse/agent/task"
	"lotse/store/catalog"
	"lotse/store/history"
)

// quoteBearing is how much of the question a passage must cover to be quoted as its answer.
const quoteBearing = 0.6

// quoteFocus is how much of it one sentence must cover to stand in for a model's answer.
const quoteFocus = 0.8

// withoutModel answers from the lookup alone: steps, a place, a plan, or a quoted passage.
func (t *turn) withoutModel(ctx context.Context) answer.Draft {
	t.notice(history.NoticeNoModel)
	t.assist(ctx, nil)
	d, settled := t.assisted()
	if settled {
		return d
	}
	if t.supplement(&d); d.Text != "" {
		return d
	}
	if !t.seeksControl() && t.quote(&d) {
		return d
	}
	// With no model to tell a request from a question, a clear match is shown however it was asked for.
	if plan, ok := certain(t.lookup.plans); ok {
		t.showPlan(&d, plan)
	} else if place, ok := certain(t.lookup.places); ok {
		t.showPlace(&d, place.Target)
	}
	return d
}

// seeksControl reports whether the question asks where a Control is, which no passage answers.
func (t *turn) seeksControl() bool {
	return asksWhere.MatchString(t.asked) && slices.ContainsFunc(t.catalog.Controls, func(c catalog.Control) bool {
		return support.Match(t.asked, c.Label) >= certainScore
	})
}

func (t *turn) quote(d *answer.Draft) bool {
	if len(t.lookup.passages) == 0 {
		return false
	}
	best := t.shelf.addPassage(t.lookup.passages[0].item)
	checker := t.sources().Checker()
	quote := checker.BestQuote(best)
	if checker.Bearing(best) < quoteBearing || quote == "" {
		return false
	}
	d.Say(t.phrases().quoted + "\n\n> " + strings.ReplaceAll(quote, "\n", "\n> "))
	var verbatim []string
	for line := range strings.Lines(quote) {
		if line = strings.TrimSpace(line); strings.Trim(line, "|-: ") != "" && strings.Contains(t.shelf.notes[best].Citation.Passage, line) {
			verbatim = append(verbatim, line)
		}
	}
	d.Cite(t.shelf.notes[best], verbatim)
	return true
}

// quoteInstead gives the passage's own words in place of an answer that was withheld, if one sentence has all that is asked.
func (t *turn) quoteInstead(d *answer.Draft) {
	if len(d.Withheld) == 0 || !saysNothing(*d) || d.NoAnswer || len(t.prompt.Found.Quotes) == 0 || len(t.prompt.Found.Uncovered) > 0 || t.triedSkill() || t.prompt.Result != nil {
		return
	}
	quoted := answer.Draft{Withheld: d.Withheld, Claims: 1}
	best := t.shelf.addPassage(t.lookup.passages[0].item)
	if t.sources().Checker().Focus(best) >= quoteFocus && t.quote(&quoted) {
		*d = quoted
	}
}

// supplement adds the place or the plan that the question plainly asks for, where
// the draft has none. A draft that gave up is replaced.
func (t *turn) supplement(d *answer.Draft) {
	place, isPlace := certain(t.lookup.places)
	plan, isPlan := certain(t.lookup.plans)
	isPlace = isPlace && place.Sought && len(d.Pointers) == 0
	isPlan = isPlan && t.kind != task.Question && d.Plan == nil
	if (isPlace || isPlan) && (d.NoAnswer || d.Claims == 0) && d.Plan == nil && len(d.Pointers) == 0 {
		*d = answer.Draft{Withheld: d.Withheld}
	}
	switch {
	case isPlace:
		t.showPlace(d, place.Target)
	case isPlan:
		t.showPlan(d, plan)
	}
}

func (t *turn) showPlace(d *answer.Draft, target answer.Target) {
	if d.Text != "" {
		d.Say("\n\n")
	}
	d.Say(t.phrases().here + " ")
	for _, via := range target.Via {
		d.Point(answer.Target{Pointer: via})
		d.Say(" › ")
	}
	d.Point(target)
}

func (t *turn) showPlan(d *answer.Draft, plan *history.Plan) {
	d.Plan, d.NoAnswer = t.withRunnersUp(plan), false
	switch {
	case d.Text != "":
	case plan.Proposed:
		d.Say(t.phrases().steps)
		for _, value := range t.chunk.Unplaced {
			d.SayLiterally(" " + fmt.Sprintf(t.phrases().unplaced, value))
		}
	default:
		d.Say(t.phrases().guide)
	}
}

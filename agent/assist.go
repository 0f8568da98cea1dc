package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"lotse/agent/answer"
	"lotse/agent/llm"
	"lotse/agent/page"
	"lotse/agent/prompt"
	"lotse/agent/task"
	"lotse/store/history"
)

// A small model does not take up emit_plan by itself, but it can pick a name from a
// list. So code puts those narrow questions to it: before
// the loop where it has no tool calls, and else only if the loop ended with no plan.

// converse runs the loop, with that help around it.
func (t *turn) converse(ctx context.Context) (answer.Draft, error) {
	helped := !t.prompt.Native && (t.lookUpBySkill(ctx) || !t.prefersSkill())
	if helped && t.prompt.Result == nil {
		t.assist(ctx, nil)
		if d, settled := t.assisted(); settled || ctx.Err() != nil {
			return d, ctx.Err()
		}
	}
	d, err := t.loop(ctx)
	// A small model may repeat what it was made to say, or what emit_plan told it.
	if prompt.IsOurs(d.Text) || t.plan != nil && strings.HasPrefix(d.Text, aboutUser) {
		d = answer.Draft{}
	}
	if err == nil && t.prompt.Native && saysNothing(d) && t.plan == nil && !t.triedSkill() && t.lookUpBySkill(ctx) {
		t.emit(page.Event{Text: &page.Text{Reset: true}})
		d, err = t.loop(ctx)
	}
	if err != nil {
		return d, err
	}
	d = t.honest(t.tellLookup(d))
	if t.plan != nil || len(t.record.Reviews) > 0 || d.Plan == nil && (helped || t.prompt.Result != nil || t.triedSkill() || t.settles(d)) {
		return d, nil
	}
	if t.assist(ctx, d.Plan); t.plan != nil && d.Plan == nil && len(d.Citations) == 0 {
		d = answer.Draft{Withheld: d.Withheld} // its own account of the steps would compete with the card
	}
	return d, ctx.Err()
}

// saysNothing is true of a draft that declines, or of which nothing is left to show.
func saysNothing(d answer.Draft) bool {
	return d.Plan == nil && len(d.Pointers) == 0 && (d.NoAnswer || d.Text == "" || len(d.Withheld) > 0 && d.Claims == 0)
}

// settles reports whether the model had reason to offer no plan: it tried, cites a
// rule, asks back, or judges a task that is under way.
func (t *turn) settles(d answer.Draft) bool {
	_, sure := certain(t.lookup.plans)
	sure = sure || len(t.workflow()) > 0
	return (t.rejectedPlans > 0 || len(d.Citations) > 0) && !sure || strings.HasSuffix(d.Text, "?") || t.req.Continues != "" && d.Claims > 0
}

// assist tries to make a plan for a request. marked is the plan that the model named in prose, if any.
func (t *turn) assist(ctx context.Context, marked *history.Plan) {
	if !t.mayPlan() {
		return
	}
	_, sure := certain(t.lookup.plans)
	switch {
	case marked != nil:
		t.fill(ctx, marked)
	case t.kind == task.Question:
	case sure:
		if chosen := t.choosePlan(ctx, true); chosen != nil {
			t.fill(ctx, chosen)
		}
	default:
		t.assistUnsure(ctx)
	}
}

// assistUnsure takes steps that plainly do all that is asked, before a plan that may only sound like it.
// It guesses only for an order, and not for one to be shown what a passage tells.
func (t *turn) assistUnsure(ctx context.Context) {
	if len(t.lookup.plans) == 0 && t.offerWorkflow(ctx) {
		return
	}
	told := len(t.prompt.Found.Quotes) > 0 && t.req.Continues == "" && (t.kind != task.Order || asksToRead.MatchString(t.asked))
	place, located := certain(t.lookup.places)
	idle := t.kind == task.Statement && len(t.lookup.places) == 0 && !task.Prescribes(t.asked)
	// "Show me the reports" asks for what is behind a link, and "Show me the Save button" for a place.
	pointed := located && place.Sought && t.req.Continues == "" && (t.kind != task.Order || place.Role != "link")
	if t.kind != task.Order && (told || idle) || pointed {
		return
	}
	plain := t.nextChunk(ctx, false)
	if t.kind == task.Order && len(t.lookup.plans) > 0 && (!plain.Whole || t.wish().Aim == task.Create) {
		if chosen := t.choosePlan(ctx, false); chosen != nil {
			t.fill(ctx, chosen)
			return
		}
	}
	switch {
	case len(t.lookup.plans) > 0 && t.offerWorkflow(ctx):
	case t.kind == task.Order && !plain.Whole && t.offerNamedControl():
	case t.kind == task.Order && !told:
		t.offerChunk(ctx, t.nextChunk(ctx, true))
	case plain.Whole || t.kind == task.HowTo && len(plain.Steps) > 0:
		t.offerChunk(ctx, plain)
	}
}

// alone reports whether the turn has no model to ask.
func (t *turn) alone() bool { return slices.Contains(t.notices, history.NoticeNoModel) }

// choosePlan asks only about a close call, or a match that may be none.
func (t *turn) choosePlan(ctx context.Context, sure bool) *history.Plan {
	plans := t.closePlans()
	if sure && len(plans) == 1 {
		return plans[0]
	}
	choice := prompt.Choice{Part: prompt.ChoosePlan, None: !sure}
	for _, p := range plans {
		choice.Options = append(choice.Options, prompt.Target{Label: p.Name, About: t.catalog.Plan(p.ID).Description})
	}
	chosen, ok := t.choose(ctx, choice)
	if at := slices.IndexFunc(plans, func(p *history.Plan) bool { return p.Name == chosen.Pick }); at >= 0 {
		return plans[at]
	}
	if !ok && sure {
		return plans[0]
	}
	return nil
}

// fill adopts a plan with the values that the request gives, or failing that with none.
func (t *turn) fill(ctx context.Context, card *history.Plan) {
	p := t.catalog.Plan(card.ID)
	given := t.takeValues(ctx, p.Name+". "+p.Description, card.Inputs)
	if err := t.adopt(p, given); err != nil {
		t.agent.log.Warn("a plan could not be assembled", "domain", t.req.Domain, "plan", p.ID)
	}
}

// choose makes one constrained call in place of the question. It shares the turn's prefix.
func (t *turn) choose(ctx context.Context, choice prompt.Choice) (chosen prompt.Chosen, ok bool) {
	if t.alone() {
		return chosen, false
	}
	choice.Request, choice.Own = t.asked, t.prompt.Found.Own
	step := emitPlan
	if choice.Part == prompt.ChooseTool || choice.Part == prompt.ChooseArguments {
		step = "think"
	}
	done := t.step(step, "")
	began := time.Now()
	var firstToken time.Duration
	got, err := t.chat(ctx, t.prompt.Choose(choice), func(llm.Chunk) {
		firstToken = cmp.Or(firstToken, time.Since(began))
	})
	t.recordCall(got, err, firstToken, time.Since(began))
	ok = err == nil && json.Unmarshal([]byte(got.Content), &chosen) == nil
	done(ok)
	return chosen, ok
}

package agent

import (
	"context"

	"lotse/agent/plan"
	"lotse/agent/support"
	"lotse/agent/task"
	"lotse/store/catalog"
)

// workflow gives as steps the Controls and Forms that the best entry of Knowledge names for this task, in its order.
// There are none where it leaves a choice, or its first step cannot be taken from here.
func (t *turn) workflow() []plan.Step {
	if len(t.lookup.passages) == 0 || t.prompt.Outline == "" || t.req.Continues != "" || t.kind == task.Question {
		return nil
	}
	passage := t.lookup.passages[0].item
	entry := t.catalog.Entry(passage.Source)
	if passage.File || entry == nil {
		return nil
	}
	request := task.Unquoted(t.asked)
	if bare := t.wish().Bare; t.kind != task.HowTo && bare != "" {
		request = bare
	}
	var ways []scored[task.Way]
	for _, way := range task.Ways(entry.Title, entry.Body) {
		// The request must have the purpose, and beside it no more than the subject and the fields that it gives values.
		about := way.Purpose + ". " + entry.Title
		for _, token := range catalog.Tokens(way.Text()) {
			if form := t.catalog.Form(token.ID); form != nil && token.Kind == catalog.KindForm {
				about += ". " + fieldLabels(form)
			}
		}
		ways = append(ways, scored[task.Way]{way, min(support.Match(way.Purpose, request), support.Match(request, about))})
	}
	way, sure := certain(bestFirst(ways))
	if !sure || way.LeavesChoice() || len(ways) > 1 && ways[1].score == ways[0].score {
		return nil
	}
	var steps []plan.Step
	for _, token := range catalog.Tokens(way.Text()) {
		switch token.Kind {
		case catalog.KindTool:
			return nil
		case catalog.KindControl:
			steps = append(steps, plan.Step{Control: token.ID})
		case catalog.KindForm:
			steps = append(steps, t.formStep(token.ID))
		}
	}
	if len(steps) == 0 || !t.beginsHere(steps[0]) {
		return nil
	}
	return steps
}

func (t *turn) beginsHere(first plan.Step) bool {
	control := t.catalog.Control(first.Control)
	if form := t.catalog.Form(first.Form); form != nil {
		if control = t.catalog.Control(form.EntryControlID); t.inView(form.Views) && (control == nil || len(form.Views) > 0) {
			return true
		}
	}
	return control != nil && t.controlTarget(control).OnPage
}

// offerWorkflow makes the workflow the turn's plan, with the request's values, and reports whether there was one.
func (t *turn) offerWorkflow(ctx context.Context) bool {
	steps := t.workflow()
	if len(steps) == 0 || t.proposeSteps(steps, false) != nil {
		return false
	}
	for _, given := range t.takeValues(ctx, t.lookup.passages[0].item.Title, t.plan.Inputs) {
		for i := range steps {
			if t.fillsField(&steps[i], given) {
				break
			}
		}
	}
	return t.proposeSteps(steps, false) == nil
}

package agent

import (
	"context"
	"slices"
	"strings"

	"lotse/agent/plan"
	"lotse/agent/support"
	"lotse/agent/task"
	"lotse/store/catalog"
	"lotse/store/history"
)

// workflow gives as steps the Controls and Forms that the best entry of Knowledge names for this task, in its order, with what
// the user does in between. There are none where they might do more or other than is asked, or cannot begin here.
func (t *turn) workflow() (steps []plan.Step) {
	way := t.lookup.way
	if way == nil {
		return nil
	}
	changes := task.Read(way.Purpose).Aim == task.Change
	for _, sentence := range way.Sentences {
		tokens := catalog.Tokens(sentence)
		if tokens == nil && !strings.HasSuffix(sentence, ":") {
			steps = append(steps, plan.Step{Text: sentence, Provenance: history.ProvenanceRegistered})
		}
		for _, token := range tokens {
			switch form := t.catalog.Form(token.ID); {
			case token.Kind == catalog.KindControl:
				steps = append(steps, plan.Step{Control: token.ID})
			// A Form's defaults would overwrite what a record has.
			case token.Kind != catalog.KindForm, form == nil, changes && slices.ContainsFunc(form.Fields, func(f catalog.Field) bool { return f.Default != "" }):
				return nil
			default:
				steps = append(steps, t.formStep(token.ID))
			}
		}
	}
	// What follows the last token is a remark.
	for len(steps) > 0 && steps[len(steps)-1].Text != "" {
		steps = steps[:len(steps)-1]
	}
	first := slices.IndexFunc(steps, func(s plan.Step) bool { return s.Text == "" })
	if first < 0 || !t.beginsHere(steps[first]) || t.namesOtherRecord(way, steps) {
		return nil
	}
	return steps
}

// findWay is the one way in the best entry whose purpose the request has, if it is a plain one.
func (t *turn) findWay() *task.Way {
	if len(t.lookup.passages) == 0 || t.prompt.Outline == "" || t.req.Continues != "" || t.kind == task.Question || t.wish().Negated {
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
		// "Enrol a pupil" is an order with a verb that we do not know, and "I enrolled a pupil" is none.
		if t.kind == task.Statement && !slices.ContainsFunc(t.wish().Verb, func(w support.Word) bool { return w.Among(support.Words(way.Purpose)) }) {
			continue
		}
		// Beside the purpose, the request may have the subject, and the fields that it gives values.
		about := way.Purpose + ". " + entry.Title
		for _, token := range catalog.Tokens(way.Text()) {
			if form := t.catalog.Form(token.ID); form != nil && token.Kind == catalog.KindForm {
				about += ". " + fieldLabels(form)
			}
		}
		ways = append(ways, scored[task.Way]{way, min(support.Match(way.Purpose, request), support.Match(request, about))})
	}
	way, sure := certain(bestFirst(ways))
	if !sure || len(ways) > 1 && ways[1].score == ways[0].score || !way.IsPlain() {
		return nil
	}
	return &way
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

// namesOtherRecord is true of a request with a name that no field takes and the page's title lacks. The steps would act on the record at hand.
func (t *turn) namesOtherRecord(way *task.Way, steps []plan.Step) bool {
	card, err := plan.Proposed(t.catalog, plan.Proposal{Steps: steps})
	if err != nil || task.MeansOthers(t.asked) && !task.MeansOthers(way.Purpose) {
		return true
	}
	wish := t.wish()
	filling := task.Assign(wish, way.Purpose, fieldsOf(card.Inputs), nil)
	names := filling.Loose
	for _, w := range wish.Words {
		if name := strings.TrimSpace(filling.Rest[w.Start:w.End]); w.Name && name != "" {
			names = append(names, name)
		}
	}
	return slices.ContainsFunc(names, func(name string) bool { return !task.Stands(name, t.pageTitle()+" "+way.Purpose) })
}

// offerWorkflow makes the workflow the turn's plan, with the request's values, and reports whether there was one.
func (t *turn) offerWorkflow(ctx context.Context) bool {
	steps := t.workflow()
	if len(steps) == 0 || t.proposeSteps(steps, false) != nil {
		return false
	}
	for _, given := range t.takeValues(ctx, t.lookup.way.Purpose, t.plan.Inputs) {
		for i := range steps {
			if t.fillsField(&steps[i], given) {
				break
			}
		}
	}
	return t.proposeSteps(steps, false) == nil
}

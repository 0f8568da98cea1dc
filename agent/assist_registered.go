package agent

import (
	"context"
	"slices"

	"lotse/agent/errand"
	"lotse/agent/page"
	"lotse/agent/plan"
	"lotse/agent/support"
	"lotse/agent/task"
	"lotse/store/catalog"
	"lotse/store/history"
)

// Steps that code has worked out from the page give way to what an author registered for the same elements.

// maxRelabelled bounds the Controls that are sought on the page because no element has their label.
const maxRelabelled = 12

// offerChunk makes the chunk the turn's plan.
func (t *turn) offerChunk(ctx context.Context, chunk errand.Chunk) {
	if t.chunk = chunk; len(chunk.Steps) == 0 {
		return
	}
	steps := t.onControls(ctx, chunk.Steps)
	if chunk.Creates {
		steps = t.onForm(chunk.Steps, steps)
	}
	if err := t.proposeSteps(steps, chunk.GoesOn); err != nil {
		t.agent.log.Debug("chosen steps were rejected", "domain", t.req.Domain)
	}
}

func (t *turn) onControls(ctx context.Context, found []errand.Step) (steps []plan.Step) {
	relabelled := t.relabelled(ctx)
	for _, s := range found {
		step := plan.Step{Verb: planVerbs[s.Verb], Value: s.Value}
		control, err := t.pickControl(t.controls(), s.Element.Label)
		if err != nil || !t.controlTarget(control).OnPage {
			control = relabelled[s.Element.Handle]
		}
		switch n := len(steps); {
		case control == nil:
			step.Pointer, step.Provenance = new(elementTarget(s.Element).Pointer), history.ProvenancePage
		case n > 0 && s.Element.Detail.Via != "" && s.Verb == task.Click && len(control.Prerequisites) > 0:
			steps = steps[:n-1] // its prerequisites reveal it
			fallthrough
		default:
			step.Control = control.ID
		}
		steps = append(steps, step)
	}
	return steps
}

// relabelled maps handles to the Controls that the page calls otherwise than their author. One that stands for several elements is left out.
func (t *turn) relabelled(ctx context.Context) map[string]*catalog.Control {
	controls, sought := map[string]*catalog.Control{}, 0
	for _, c := range t.controls() {
		selector := t.finder(c.Locator, c.Fallbacks)
		if selector == "" || slices.ContainsFunc(t.listControls(ctx).Elements, func(e page.Element) bool { return task.Same(e.Label, c.Label) }) {
			continue
		}
		if sought++; sought > maxRelabelled {
			break
		}
		reading, _ := t.fetchReading(ctx, page.FindElements, arguments{"selector": selector}) // without it the page's own element is taken
		if len(reading.Elements) == 1 && reading.Elements[0].Handle != "" {
			controls[reading.Elements[0].Handle] = c
		}
	}
	return controls
}

// onForm puts a Form of this View in the place of steps that make something new, if it has their fields and their button.
// It brings the defaults, tabs and rules that the page does not show.
func (t *turn) onForm(found []errand.Step, steps []plan.Step) []plan.Step {
	submit := steps[len(steps)-1]
	for _, form := range t.forms() {
		step := t.formStep(form.ID)
		sends := form.SubmitControlID != "" && form.SubmitControlID == submit.Control || form.SubmitControlID == "" && len(form.Views) > 0
		if sends && t.inView(form.Views) && fillsAll(form, found, step.Values) {
			return []plan.Step{step, submit}
		}
	}
	return steps
}

// fillsAll puts the steps' values under the ids of the Form's fields, and reports whether each has one.
func fillsAll(form *catalog.Form, found []errand.Step, values map[string]string) bool {
	for _, s := range found {
		at := slices.IndexFunc(form.Fields, func(f catalog.Field) bool { return task.Same(f.Label, s.Element.Label) })
		switch {
		case s.Verb == task.Click:
		case at < 0:
			return false
		case s.Value != "":
			values[form.Fields[at].ID] = s.Value
		}
	}
	return true
}

// offerNamedControl takes an order that is no more than the label of a Control, whatever the page calls its element.
func (t *turn) offerNamedControl() bool {
	for _, p := range t.lookup.places {
		c := p.item.control
		if c == nil || len(t.wish().Values) > 0 || t.wish().Negated || !task.Stands(c.Label, t.asked) {
			continue
		}
		label := support.Words(c.Label)
		if !slices.ContainsFunc(t.wish().Words, func(w task.Word) bool { return !w.Aside && !w.Among(label) }) &&
			!slices.ContainsFunc(t.wish().Verb, func(w support.Word) bool { return !w.Among(label) }) {
			return t.proposeSteps([]plan.Step{{Control: c.ID}}, false) == nil
		}
	}
	return false
}

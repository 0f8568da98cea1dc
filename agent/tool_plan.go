package agent

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"lotse/agent/answer"
	"lotse/agent/llm"
	"lotse/agent/page"
	"lotse/agent/plan"
	"lotse/agent/task"
	"lotse/store/catalog"
	"lotse/store/fault"
	"lotse/store/history"
)

const (
	emitPlan = "emit_plan"
	// aboutUser opens the result of a plan that was taken. A reply that opens so repeats it, and is not meant for the user.
	aboutUser = "The user "
	// maxProposed bounds the steps of one chunk, and maxChunks the chunks of one task.
	maxProposed = 30
	maxChunks   = 8
	// namedScore is find_elements' score for an element whose whole label is the query.
	namedScore = 0.9
)

func planTools() []tool {
	return []tool{{
		Tool: llm.Tool{Name: emitPlan, Description: "Offer to do a task: a guide with its values, or else your own steps.", Params: []llm.Param{
			{Name: "guide", Type: "string", Description: "A guide's id"},
			{Name: "values", Type: "string", Lines: true, Description: "For the guide, one a line: Field = value. Only what the user gave"},
			{Name: "steps", Type: "string", Lines: true, Description: "One a line: click Label, set Label = value, select Label = value, hover Label, fill Form, show Zone"},
			{Name: "more", Type: "string", Description: "yes if the task goes on with targets that are not on the page yet"},
		}},
		usable: func(t *turn) bool { return t.mayPlan() && (t.req.Page != nil || len(t.catalog.Plans) > 0) },
		run:    runEmitPlan,
	}}
}

func runEmitPlan(ctx context.Context, t *turn, args arguments) (string, error) {
	if !t.mayPlan() {
		return "", fault.New(fault.Forbidden, "This user gets no plans. Explain the steps in words.")
	}
	if t.rejectedPlans > 1 {
		return "", fault.New(fault.Invalid, "No further plan is taken. Tell the user what you could not find.")
	}
	err := t.takePlan(ctx, args)
	if err == nil {
		return aboutUser + "now sees the plan, and will start it. Close with one sentence, without its steps.", nil
	}
	if t.rejectedPlans++; t.rejectedPlans > 1 {
		return "", fault.New(fault.Invalid, "%s Tell the user what you could not find.", fault.Message(err))
	}
	return "", fault.New(fault.Invalid, "%s Correct the plan once.", fault.Message(err))
}

func (t *turn) takePlan(ctx context.Context, args arguments) error {
	if name := args.text("guide"); name != "" && !strings.EqualFold(name, "none") {
		p, err := t.curated(name)
		if err != nil {
			return err
		}
		inputs := plan.Inputs(t.catalog, p)
		given := task.ReadValues(args.text("values"), inputLabels(inputs))
		return t.adopt(p, append(t.valuesLeftOut(p.Name+". "+p.Description, inputs, given), given...))
	}
	steps, unread := task.ReadSteps(args.text("steps"))
	switch {
	case unread != "":
		return fault.New(fault.Invalid, "%q is no step. Begin each line with click, set, select, hover, fill or show.", shorten(unread, maxDetail))
	case len(steps) > maxProposed:
		return fault.New(fault.TooLarge, "Give at most %d steps, and set more to yes.", maxProposed)
	}
	return t.propose(ctx, steps, slices.Contains([]string{"yes", "true"}, strings.ToLower(args.text("more"))))
}

// propose makes a model's steps the turn's plan, if every target exists.
func (t *turn) propose(ctx context.Context, steps []task.Step, goesOn bool) error {
	var resolved []plan.Step
	for _, s := range steps {
		if n := len(resolved); n > 0 && t.fillsField(&resolved[n-1], s) {
			continue
		}
		step, err := t.resolve(ctx, s)
		if err != nil {
			return err
		}
		resolved = append(resolved, step)
	}
	return t.proposeSteps(resolved, goesOn)
}

func (t *turn) proposeSteps(steps []plan.Step, goesOn bool) error {
	proposed, err := plan.Proposed(t.catalog, plan.Proposal{
		Name: shorten(t.asked, maxDetail), Locale: t.language(), Steps: steps,
		GoesOn: goesOn && t.progress.Chunks+1 < maxChunks, Continues: t.req.Continues,
	})
	if err == nil {
		t.plan = proposed
	}
	return err
}

func (t *turn) formStep(id string) plan.Step {
	return plan.Step{Form: id, Values: map[string]string{}, TestData: task.WantsTestData(t.asked)}
}

// fillsField puts s into a Form's step, if it sets one of that Form's fields.
func (t *turn) fillsField(step *plan.Step, s task.Step) bool {
	form := t.catalog.Form(step.Form)
	if form == nil || s.Verb != task.Set && s.Verb != task.Select {
		return false
	}
	at := slices.IndexFunc(form.Fields, func(f catalog.Field) bool { return task.Same(f.Label, s.Target) })
	if at < 0 {
		return false
	}
	if value, draft := t.ground(s.Target, s.Value); value != "" {
		if step.Values[form.Fields[at].ID] = value; draft {
			step.Drafts = append(step.Drafts, form.Fields[at].ID)
		}
	}
	return true
}

var planVerbs = map[string]catalog.Verb{task.Hover: catalog.VerbHover, task.Set: catalog.VerbSetValue, task.Select: catalog.VerbSelect}

// resolve goes by precedence: what an author registered, then a pattern from Knowledge, then the page.
func (t *turn) resolve(ctx context.Context, s task.Step) (plan.Step, error) {
	step := plan.Step{Verb: planVerbs[s.Verb]}
	if s.Verb == task.Set || s.Verb == task.Select {
		step.Value, step.Draft = t.ground(s.Target, s.Value)
	}
	if s.Verb == task.Fill {
		form, err := t.pickForm(s.Target)
		if err != nil {
			return step, err
		}
		return t.formStep(form.ID), nil
	}
	if zone, err := pick(t.zones(), s.Target, func(z *catalog.Zone) (string, string) { return z.Name, z.ID }); err == nil && s.Verb == task.Show {
		return plan.Step{Zone: zone.ID}, nil
	}
	switch control, err := t.pickControl(t.controls(), s.Target); {
	case s.Verb == task.Show:
	case err == nil:
		step.Control = control.ID
		return step, nil
	case fault.KindOf(err) == fault.Invalid:
		return step, err
	}
	if target, found := t.findTarget(ctx, s); found {
		step.Pointer, step.Provenance = &target.Pointer, cmp.Or(t.shelf.provenance[target.Handle], history.ProvenancePage)
		step.Pointer.Zone = s.Verb == task.Show
		return step, nil
	}
	// A Control of another View comes last, since this page may have an element of the same label.
	if control, err := t.pickControl(t.allControls(), s.Target); err == nil {
		step.Control = control.ID
		return step, nil
	}
	return step, fault.New(fault.NotFound, "There is no %q. The nearest: %q. If it appears only later, stop before it and set more to yes.",
		shorten(s.Target, maxDetail), t.nearestTargets(s.Target))
}

func (t *turn) findTarget(ctx context.Context, s task.Step) (answer.Target, bool) {
	for _, target := range t.shelf.targets {
		if target.Handle != "" && (!target.Zone || s.Verb == task.Show) && strings.EqualFold(target.Label, s.Target) {
			return target, true
		}
	}
	// The outline leaves out much of a large page. A failure here only means that nothing is found.
	reading, _ := t.readPage(ctx, page.FindElements, map[string]any{"query": s.Target})
	found := slices.DeleteFunc(reading.Elements, func(e page.Element) bool { return e.Score < namedScore || e.Zone && s.Verb != task.Show })
	if len(found) == 0 || len(found) > 1 && found[1].Score == found[0].Score {
		return answer.Target{}, false
	}
	return elementTarget(found[0]), true
}

func (t *turn) nearestTargets(wanted string) []string {
	var labels []string
	for _, target := range t.shelf.targets {
		if !target.Zone {
			labels = append(labels, target.Label)
		}
	}
	return nearest(wanted, labels)
}

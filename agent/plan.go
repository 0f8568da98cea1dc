package agent

import (
	"lotse/store/catalog"
	"lotse/store/history"
)

// planCard is a curated plan as its user may see it.
func planCard(c *catalog.Catalog, plan *catalog.ActionPlan) *history.Plan {
	card := &history.Plan{ID: plan.ID, Name: plan.Name, Sections: []history.PlanSection{}}
	for _, section := range plan.Sections {
		shown := history.PlanSection{Steps: []history.PlanStep{}}
		if v := c.View(section.View); v != nil {
			shown.View = v.Name
		}
		for i := range section.Steps {
			step := &section.Steps[i]
			shown.Steps = append(shown.Steps, history.PlanStep{Text: c.ExpandTokens(step.Text), Target: stepPointer(c, step)})
		}
		card.Sections = append(card.Sections, shown)
	}
	return card
}

// stepPointer points at a step's Control or Zone, or at the first field of its Form.
func stepPointer(c *catalog.Catalog, step *catalog.Step) *history.Pointer {
	token, _ := step.Target()
	switch token.Kind {
	case catalog.KindControl:
		if control := c.Control(token.ID); control != nil {
			return new(controlPointer(c, control))
		}
	case catalog.KindForm:
		if form := c.Form(token.ID); form != nil && len(form.Fields) > 0 {
			return &history.Pointer{Label: form.Fields[0].Label, Locator: form.Fields[0].Locator}
		}
	case catalog.KindZone:
		if zone := c.Zone(token.ID); zone != nil {
			return new(zonePointer(zone))
		}
	default:
	}
	return nil
}

// registeredSteps counts the steps that are anchored in a Control or a Form.
func registeredSteps(plan *history.Plan) int {
	n := 0
	for _, step := range stepsOf(plan) {
		if step.Target != nil && !step.Target.Zone {
			n++
		}
	}
	return n
}

func stepsOf(plan *history.Plan) []history.PlanStep {
	var steps []history.PlanStep
	if plan != nil {
		for _, section := range plan.Sections {
			steps = append(steps, section.Steps...)
		}
	}
	return steps
}

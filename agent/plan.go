package agent

import (
	"slices"

	"lotse/agent/plan"
	"lotse/store/catalog"
	"lotse/store/history"
)

// planCard is a curated plan with its authored values. One that cannot be assembled has no steps.
func planCard(c *catalog.Catalog, p *catalog.ActionPlan) *history.Plan {
	card, err := plan.Curated(c, p, plan.Options{})
	if err != nil {
		return &history.Plan{ID: p.ID, Name: p.Name, Sections: []history.PlanSection{}}
	}
	return card
}

// registeredSteps counts the steps that are anchored in a Control or a Form.
func registeredSteps(p *history.Plan) int {
	n := 0
	for _, step := range stepsOf(p) {
		if step.Provenance == history.ProvenanceRegistered && step.Target != nil && !step.Target.Zone {
			n++
		}
	}
	return n
}

// stepsOf lists the steps that a plan's card shows.
func stepsOf(p *history.Plan) []history.PlanStep {
	return slices.DeleteFunc(p.Steps(), func(s history.PlanStep) bool { return s.Spare })
}

package agent

import (
	"slices"

	"lotse/store/catalog"
	"lotse/store/history"
)

// mayPlan reports whether the user's level of access allows a plan to be offered.
func (t *turn) mayPlan() bool {
	return !t.catalog.Domain.AccessOf(t.req.Principal).Below(catalog.AccessTeachOnly)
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

// seenSteps counts the steps whose target was found on the page.
func (t *turn) seenSteps(p *history.Plan) int {
	n := 0
	for _, step := range stepsOf(p) {
		zone := step.Target != nil && step.Target.Zone && t.finder(step.Target.Locator, step.Target.Fallbacks) != ""
		if zone || step.Provenance == history.ProvenancePage || step.Provenance == history.ProvenancePattern {
			n++
		}
	}
	return n
}

// stepsOf lists the steps that a plan's card shows.
func stepsOf(p *history.Plan) []history.PlanStep {
	return slices.DeleteFunc(p.Steps(), func(s history.PlanStep) bool { return s.Spare })
}

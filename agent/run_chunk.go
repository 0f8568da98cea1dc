package agent

import (
	"cmp"
	"slices"

	"lotse/store/fault"
	"lotse/store/history"
)

// progress is how far a task has come that goes on in chunks.
type progress struct {
	// Request is what the user first asked for.
	Request string
	// Steps are those of all chunks so far, in order, without the ones that were not needed.
	Steps []playedStep
	// Banner is the last thing that the page said. It is data, never an instruction.
	Banner string
	// Chunks counts the runs so far.
	Chunks int
}

// playedStep is a step with the value that it entered, and what became of it.
type playedStep struct {
	history.PlanStep
	Outcome history.Outcome
}

// progressOf reads the run with that id, and those before it. It refuses a run
// that has not ended well, or whose task does not go on.
func (a *Agent) progressOf(r Request, id string) (progress, error) {
	run, err := a.store.Run(r.Principal, r.Domain, id)
	if err != nil {
		return progress{}, err
	}
	if run.Status != history.RunDone || !run.Plan.GoesOn {
		return progress{}, fault.New(fault.Conflict, "That run has no next part. Ask again for what is left to do.")
	}
	p := progress{Request: run.Request}
	for {
		p.Steps, p.Chunks = append(playedSteps(&run), p.Steps...), p.Chunks+1
		if run.Plan.Continues == "" {
			break
		}
		if run, err = a.store.Run(r.Principal, r.Domain, run.Plan.Continues); err != nil {
			return progress{}, err
		}
	}
	for _, step := range p.Steps {
		p.Banner = cmp.Or(step.Outcome.Banner, p.Banner)
	}
	return p, nil
}

func playedSteps(run *history.Run) []playedStep {
	var played []playedStep
	for i, step := range run.Plan.Steps() {
		if at := slices.IndexFunc(run.Plan.Inputs, func(input history.PlanInput) bool { return input.ID == step.Input }); at >= 0 {
			step.Value = run.Plan.Inputs[at].Value
		}
		if run.Outcomes[i].State != history.OutcomeUnneeded {
			played = append(played, playedStep{step, run.Outcomes[i]})
		}
	}
	return played
}

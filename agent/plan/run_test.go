package plan

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"lotse/agent/page"
	"lotse/store/catalog"
	"lotse/store/history"
)

func oneStep(t interface{ Fatal(...any) }) history.Run {
	p, err := Curated(office(), curated(catalog.Step{Text: "{{control:send}}"}), Options{})
	if err != nil {
		t.Fatal(err)
	}
	run, err := Start(p, history.PaceDo)
	if err != nil {
		t.Fatal(err)
	}
	return run
}

func TestAStepBeginsAgainOnlyAfterItFailed(t *testing.T) {
	states := []history.OutcomeState{
		history.OutcomePending, history.OutcomeBegun, history.OutcomeDone, history.OutcomeConfirmed,
		history.OutcomeUnneeded, history.OutcomeSkipped, history.OutcomeFailed,
	}
	rapid.Check(t, func(t *rapid.T) {
		run, allowed, through := oneStep(t), true, false
		for range 12 {
			if rapid.Bool().Draw(t, "begin") {
				granted := Advance(&run, &page.RunReport{Begin: new(0)}) == nil
				if granted && (!allowed || through) {
					t.Fatalf("a step began twice: %+v", run.Outcomes[0])
				}
				allowed = allowed && !granted
				continue
			}
			// A page may report with any count that it once knew.
			known := run.Outcomes[0].Commits
			o := history.Outcome{State: rapid.SampledFrom(states).Draw(t, "state"), Commits: rapid.IntRange(0, known).Draw(t, "commits")}
			if err := Advance(&run, &page.RunReport{Steps: []page.StepReport{{Outcome: o}}}); err != nil {
				t.Fatal(err)
			}
			current := o.Commits == known && known > 0
			allowed = allowed || (current && o.State == history.OutcomeFailed)
			through = through || (current && slices.Contains(states[2:4], o.State))
		}
	})
}

func TestARunWithAnOpenStepIsNotDone(t *testing.T) {
	run := oneStep(t)
	if err := Advance(&run, &page.RunReport{Status: history.RunDone}); err != nil || run.Status != history.RunFailed {
		t.Errorf("the run is %s (%v)", run.Status, err)
	}
	if err := Advance(&run, &page.RunReport{Status: history.RunRunning, Begin: new(0)}); err == nil {
		t.Error("a step began in a run that had ended")
	}
}

func TestAReportOutsideTheRunIsRefused(t *testing.T) {
	for _, report := range []page.RunReport{
		{Begin: new(1)},
		{Steps: []page.StepReport{{Step: -1, Outcome: history.Outcome{State: history.OutcomeDone}}}},
		{Steps: []page.StepReport{{Outcome: history.Outcome{State: "great"}}}},
		{Misses: []history.Miss{{Step: 7}}},
		{Status: "over"},
		{Pace: "fast"},
		{Values: map[string]string{"colour": "red"}},
	} {
		if run := oneStep(t); Advance(&run, &report) == nil {
			t.Errorf("%+v was accepted", report)
		}
	}
}

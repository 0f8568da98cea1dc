package agent

import (
	"strings"
	"testing"

	"lotse/agent/page"
	"lotse/agent/plan"
	"lotse/store/fault"
	"lotse/store/history"
)

func (f *fixture) play(request page.RunRequest) *history.Run {
	f.Helper()
	reply, err := f.agent.Play(f.req, "tab", &request)
	f.must(err)
	return reply.Run
}

func TestARunBelongsToItsUserAndTab(t *testing.T) {
	f := newFixture(t, native())
	start := page.RunRequest{Start: &page.RunStart{Plan: "register", Pace: history.PaceDo, Values: map[string]string{"kind": "Child"}}}
	run := f.play(start)
	begin := &page.RunRequest{Report: &page.RunReport{Run: run.ID, Begin: new(0)}}
	stranger := f.req
	stranger.Principal.ID = "somebody else"
	if _, err := f.agent.Play(stranger, "tab", begin); fault.KindOf(err) != fault.NotFound {
		t.Errorf("another user got %v", err)
	}
	if _, err := f.agent.Play(f.req, "other tab", begin); fault.KindOf(err) != fault.Forbidden {
		t.Errorf("another tab got %v", err)
	}
	f.play(*begin)
	if _, err := f.agent.Play(f.req, "tab", begin); fault.KindOf(err) != fault.Conflict {
		t.Errorf("a second begin got %v", err)
	}

	miss := history.Miss{Control: "forged", Replacement: &history.Pointer{Label: "New reader", Handle: "e1"}}
	f.play(page.RunRequest{Report: &page.RunReport{Run: run.ID, Misses: []history.Miss{miss}}})
	f.play(start)
	stored, err := f.store.Run(f.req.Principal, f.req.Domain, run.ID)
	f.must(err)
	if m := stored.Misses[0]; stored.Status != history.RunStopped || stored.Outcomes[0].State != history.OutcomeBegun ||
		m.Control != "add-reader" || m.Replacement.Label != "New reader" {
		t.Errorf("the replaced run is %+v", stored)
	}
	if len(f.ollama.Chats()) > 0 {
		t.Error("a run called the model")
	}
}

func TestProgressSpansTheChunks(t *testing.T) {
	f := newFixture(t, native())
	c, _, err := f.agent.visible(f.req)
	f.must(err)
	var last string
	for i, question := range []string{"Lend Emma to Ada", "Go on"} {
		step := plan.Step{Pointer: &history.Pointer{Label: []string{"Reader", "Book"}[i]}, Value: "edited later"}
		p, err := plan.Proposed(c, plan.Proposal{Steps: []plan.Step{step}, GoesOn: true, Continues: last})
		f.must(err)
		turn := history.Turn{Domain: f.req.Domain, Question: question, Answer: history.Answer{Plan: p}}
		f.must(f.store.SaveTurn(f.req.Principal, &turn))
		values := map[string]string{"value": []string{"Ada", "Emma"}[i]}
		last = f.play(page.RunRequest{Start: &page.RunStart{Conversation: turn.Conversation, Turn: turn.ID, Pace: history.PaceDo, Values: values}}).ID
		if _, err := f.agent.progressOf(f.req, last); fault.KindOf(err) != fault.Conflict {
			t.Errorf("a run under way gave %v", err)
		}
		done := page.StepReport{Outcome: history.Outcome{State: history.OutcomeDone, Banner: []string{"Reader found", ""}[i]}}
		f.play(page.RunRequest{Report: &page.RunReport{Run: last, Status: history.RunDone, Steps: []page.StepReport{done}}})
	}
	p, err := f.agent.progressOf(f.req, last)
	f.must(err)
	var steps []string
	for _, step := range p.Steps {
		steps = append(steps, step.Text+" "+step.Value)
	}
	if p.Request != "Lend Emma to Ada" || p.Chunks != 2 || p.Banner != "Reader found" ||
		strings.Join(steps, "; ") != "Fill in Reader. Ada; Fill in Book. Emma" {
		t.Errorf("the progress is %+v", p)
	}
}

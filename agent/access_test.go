package agent

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/ollama/ollama/api"

	"lotse/agent/llm/ollama/ollamatest"
	"lotse/agent/page"
	"lotse/store"
	"lotse/store/account"
	"lotse/store/catalog"
	"lotse/store/fault"
	"lotse/store/history"
)

func (f *fixture) changeCatalog(change func(c *catalog.Catalog)) {
	f.Helper()
	stored, err := f.store.Catalog(account.CommandLine(), f.req.Domain)
	f.must(err)
	c := stored.WithDefaults()
	change(c)
	_, err = f.store.Apply(account.CommandLine(), c, store.ApplyOptions{})
	f.must(err)
}

func (f *fixture) setAccess(level catalog.Access) {
	f.changeCatalog(func(c *catalog.Catalog) { c.Domain.Users.Access = level })
}

func overloaded(api.ChatRequest) ollamatest.Reply {
	return ollamatest.Reply{Status: 500, Error: "overloaded"}
}

func TestContentOfAGroupStaysInIt(t *testing.T) {
	markers := []string{"quokka", "numbat", "dunnart", "bilby", "potoroo"}
	for _, model := range []ollamatest.Model{native(), constrained()} {
		f := newSkillFixture(t, model, func(files map[string]string) {
			files["knowledge/bonus.md"] = "---\ntitle: Bonus\nscope: domain_global\ngroups: [hr]\n---\nThe salary bonus is called quokka.\n"
			files["knowledge/bands.md"] = "---\ntitle: Bands\nscope: page\nviews: [loan-detail]\ngroups: [hr]\n---\nThe top salary band is called numbat.\n"
			files["knowledge/pay.md"] = "---\ntitle: Pay day\n---\nThe salary is paid monthly.\n"
			files["files/scale.txt"], files["files.yaml"] = "The salary scale is called dunnart.", "- {name: scale.txt, groups: [hr]}"
			files["plans/raise.yaml"] = "name: Raise a salary by bilby\ndescription: Use when the user wants to raise a salary.\ngroups: [hr]\n" +
				"sections: [{steps: [{text: 'Click {{control:add-reader}}.'}]}]\n"
			files["tools.yaml"] += "- {name: find_salary, description: Use when the user asks for a salary. Reads potoroo., effect: read, groups: [hr], " +
				"runtime_spec: {kind: page, method: GET, url: /salaries}}"
		})
		f.ollama.Respond(overloaded)
		// reach is all that the user's browser and the model get.
		reach := func(id string, groups ...string) string {
			f.req.Principal, f.req.Conversation = account.Principal{Kind: account.User, ID: id, Groups: groups}, ""
			before := len(f.ollama.Chats())
			setup, err := f.agent.Setup(f.req)
			f.must(err)
			hits, err := f.agent.Search(f.Context(), f.req, "salary", 20)
			f.must(err)
			preview, _ := f.agent.Play(f.req, "tab", &page.RunRequest{Preview: "raise"})
			all := []any{setup, hits, preview}
			if model.Tools {
				all = append(all, f.ask("What is the salary bonus called?", calls("search_kb", `{"query": "salary"}`),
					calls("get_kb_doc", `{"title": "Band"}`), calls("get_kb_doc", `{"title": "scale.txt"}`), says("I do not know.")), f.shown())
			}
			// With no reply from the model, code answers: by a quotation, a plan, or the nearest passages.
			for _, question := range []string{"What is the salary scale called?", "Raise a salary", "Who decides on salary disputes in winter?"} {
				all = append(all, f.ask(question), f.shown())
			}
			raw, err := json.Marshal(append(all, f.ollama.Chats()[before:]))
			f.must(err)
			return strings.ToLower(string(raw))
		}
		contains(t, reach("member", "clerks", "hr"), append(markers, "originals/library/scale.txt", "find_salary")...)
		outside := reach("outsider", "clerks", "HR")
		contains(t, outside, "paid monthly", `"nearest":[`)
		lacks(t, outside, append(markers, "originals/", "find_salary")...)
		if model.Tools {
			f.ask("Look up a salary", calls("find_salary", "{}"), says("I cannot."))
			f.hasSent("")
		}
	}
}

func TestAnswerOnlyOffersNoPlan(t *testing.T) {
	for _, model := range []ollamatest.Model{native(), constrained()} {
		f := newFixture(t, model)
		f.ollama.Respond(overloaded)
		if f.ask("Register a reader").Answer.Plan == nil {
			t.Fatal("full access brought no plan")
		}
		f.setAccess(catalog.AccessAnswerOnly)
		if turns, err := f.agent.Turns(f.req); err != nil || turns[0].Answer.Plan != nil {
			t.Errorf("the earlier plan is still shown: %v", err)
		}
		if setup, _ := f.agent.Setup(f.req); len(setup.Plans) > 0 || setup.Access != "answer-only" {
			t.Errorf("the panel gets %+v", setup)
		}
		turns := []history.Turn{f.ask("Register a reader")}
		if model.Tools {
			turns = append(turns, f.ask("Click Return all", calls(emitPlan, `{"steps": "click Return all"}`), says("Use the button at the top.")))
		}
		for _, turn := range turns {
			if turn.Answer.Plan != nil {
				t.Errorf("%q brought a plan", turn.Question)
			}
		}
		if _, err := f.agent.Play(f.req, "tab", &page.RunRequest{Start: &page.RunStart{Plan: "register", Pace: history.PaceTeach}}); fault.KindOf(err) != fault.Forbidden {
			t.Errorf("starting gave %v", err)
		}
	}
}

func TestRunsFollowTheLevel(t *testing.T) {
	f := newFixture(t, native())
	start := func(pace history.Pace) page.RunRequest {
		return page.RunRequest{Start: &page.RunStart{Plan: "register", Pace: pace}}
	}
	forbidden := func(what string, request page.RunRequest) {
		t.Helper()
		if _, err := f.agent.Play(f.req, "tab", &request); fault.KindOf(err) != fault.Forbidden {
			t.Errorf("%s gave %v", what, err)
		}
	}
	run := f.play(start(history.PaceDo))
	report := func(r page.RunReport) page.RunRequest {
		r.Run = run.ID
		return page.RunRequest{Report: &r}
	}
	f.setAccess(catalog.AccessTeachOnly)
	forbidden("a start that acts", start(history.PaceDo))
	forbidden("a commit by Lotse", report(page.RunReport{Begin: new(0)}))
	f.play(report(page.RunReport{Pace: history.PaceTeach}))
	forbidden("going back to acting", report(page.RunReport{Pace: history.PaceDo}))

	f.setAccess(catalog.AccessAnswerOnly)
	forbidden("a commit", report(page.RunReport{Begin: new(0)}))
	done := page.StepReport{Outcome: history.Outcome{State: history.OutcomeDone}}
	if got := f.play(report(page.RunReport{Steps: []page.StepReport{done}})); got.Status != history.RunStopped || got.Outcomes[0].State != history.OutcomeDone {
		t.Errorf("the run is %+v", got)
	}

	f.setAccess(catalog.AccessFull)
	run = f.play(start(history.PaceDo))
	f.changeCatalog(func(c *catalog.Catalog) { c.Plans[0].Groups = []string{"hr"} })
	forbidden("a commit in a plan that went to a group", report(page.RunReport{Begin: new(0)}))
}

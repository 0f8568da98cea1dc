package agent

import (
	"encoding/json"
	"maps"
	"strings"
	"testing"

	"lotse/agent/llm/ollama/ollamatest"
	"lotse/agent/page"
	"lotse/store/history"
)

func emits(arguments map[string]any) ollamatest.Reply {
	raw, _ := json.Marshal(arguments)
	return calls(emitPlan, string(raw))
}

func hasValues(t *testing.T, turn history.Turn, want map[string]string) {
	t.Helper()
	if turn.Answer.Plan == nil {
		t.Fatalf("no plan: %q, %+v", turn.Answer.Text, turn.Calls)
	}
	got := map[string]string{}
	for _, input := range turn.Answer.Plan.Inputs {
		if input.Value != "" {
			got[input.Label] = input.Value
		}
	}
	if !maps.Equal(got, want) {
		t.Errorf("values are %q, want %q", got, want)
	}
}

func TestACuratedPlanIsAdoptedWithTheUsersValuesOnly(t *testing.T) {
	const request = "Register a new reader of the kind child"
	for name, c := range map[string]struct {
		model   ollamatest.Model
		replies []ollamatest.Reply
	}{
		"by emit_plan":        {native(), []ollamatest.Reply{emits(map[string]any{"guide": "p1", "values": "Kind = child\nGuardian = John Doe"}), says("Here it is.")}},
		"with values as JSON": {native(), []ollamatest.Reply{emits(map[string]any{"guide": "Register a reader", "values": map[string]any{"Kind": "child", "Guardian": "John Doe"}}), says("Here it is.")}},
		"without its values":  {native(), []ollamatest.Reply{emits(map[string]any{"guide": "p1", "values": "Kind = adult"}), says("The user now sees the plan.")}},
		"after a rejection":   {native(), []ollamatest.Reply{emits(map[string]any{"guide": "p1", "values": "Sort = child"}), says("I have corrected it.")}},
		"by a marker":         {native(), []ollamatest.Reply{says("[p1]")}},
		"after mere prose":    {native(), []ollamatest.Reply{says("Just click around.")}},
		"with no tool calls":  {constrained(), nil},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, c.model)
			turn := f.ask(request, c.replies...)
			hasValues(t, turn, map[string]string{"Kind": "child"})
			hasMode(t, turn, history.ModeVerified)
			lacks(t, turn.Answer.Text, "The user")
			lacks(t, f.shown(), "John Doe", "click around\"}}")
			if !turn.Answer.Plan.Filled || len(turn.Calls) != len(c.replies) {
				t.Errorf("%+v after %d calls", turn.Answer.Plan, len(turn.Calls))
			}
		})
	}
}

func TestAValueMayComeFromMyContextOrAPageThatWasRead(t *testing.T) {
	f := newFixture(t, native())
	adoption := emits(map[string]any{"guide": "register", "values": "Guardian = Ada Sample"})
	f.page.text = "Guardian: Ada Sample"
	hasValues(t, f.ask("Register a reader", adoption, says("Done.")), map[string]string{})
	hasValues(t, f.ask("Register a reader", calls("get_visible_text", "{}"), adoption, says("Done.")), map[string]string{"Guardian": "Ada Sample"})
	f.note("My name is Ada Sample.", true)
	hasValues(t, f.ask("Register a reader", adoption, says("Done.")), map[string]string{"Guardian": "Ada Sample"})
}

func TestTextIsDraftedOnlyWhenAskedFor(t *testing.T) {
	f := newFixture(t, native())
	const text = "Kindly send the missing form soon."
	adoption := emits(map[string]any{"guide": "register", "values": "Guardian = " + text})
	hasValues(t, f.ask("Register a reader", adoption, says("Done.")), map[string]string{})
	turn := f.ask("Register a reader and draft a note for the guardian", adoption, says("Done."))
	if hasValues(t, turn, map[string]string{"Guardian": text}); !turn.Answer.Plan.Inputs[1].Draft {
		t.Errorf("%+v", turn.Answer.Plan.Inputs)
	}
}

func TestACloseCallIsPutToTheModelAndNamesTheRunnerUp(t *testing.T) {
	f := newFixture(t, constrained(), func(files map[string]string) {
		files["plans/again.yaml"] = "name: Register a reader again\ndescription: Use when the user wants to register a reader who had left.\nsections:\n" +
			"  - view: loan-list\n    steps:\n      - text: Click {{control:add-reader}}.\n"
	})
	turn := f.ask("Register a reader", says(`{"pick":"Register a reader again"}`))
	if p := turn.Answer.Plan; p == nil || p.ID != "again" || len(p.RunnersUp) != 1 || p.RunnersUp[0].ID != "register" {
		t.Fatalf("%+v", p)
	}
	contains(t, string(f.lastChat().Format), `"Register a reader again"`, `"Register a reader"`)
}

func TestEachProposedStepHasItsOwnProvenance(t *testing.T) {
	f := newFixture(t, native())
	turn := f.ask("Return everything and print labels", emits(map[string]any{"steps": "click Return all\nclick Print labels\nshow Due soon"}), says("Ready."))
	var got []string
	for _, step := range turn.Answer.Plan.Steps() {
		got = append(got, string(step.Verb)+" "+step.Target.Label+" "+string(step.Provenance))
	}
	raw, _ := json.Marshal(got)
	contains(t, string(raw), `["click Return all page","hover Tools registered","click Print labels registered","point Due soon registered"]`)
	lacks(t, f.shown(), "zebra")

	turn = f.ask("Return everything", emits(map[string]any{"steps": "click Return all", "more": true}), says("Ready."))
	if hasMode(t, turn, history.ModePage); !turn.Answer.Plan.Proposed || !turn.Answer.Plan.GoesOn {
		t.Errorf("%+v", turn.Answer.Plan)
	}
}

func TestAnElementFoundByAPatternIsCreditedToIt(t *testing.T) {
	f := newFixture(t, native(), func(files map[string]string) {
		files["knowledge/patterns.md"] = "---\ntitle: UI patterns\nscope: domain_global\n---\nBulk actions are `button.bulk-action`.\n"
	})
	for selector, want := range map[string]history.Provenance{"button.bulk-action": history.ProvenancePattern, "button.made-up": history.ProvenancePage} {
		turn := f.ask("Return everything", calls("find_elements", `{"query":"return all","selector":"`+selector+`"}`), emits(map[string]any{"steps": "click Return all"}), says("Ready."))
		if got := turn.Answer.Plan.Steps()[0].Provenance; got != want {
			t.Errorf("%s: %s", selector, got)
		}
	}
}

func TestAnInventedTargetGetsOneRepair(t *testing.T) {
	f := newFixture(t, native())
	step := func(text string) ollamatest.Reply { return emits(map[string]any{"steps": text}) }
	turn := f.ask("Return everything", step("click Return everything now"), step("click Return all"), says("Ready."))
	if contains(t, turn.Calls[0].Tools[0].Result, "There is no", `"Return all"`); turn.Answer.Plan == nil {
		t.Errorf("the repair was not taken: %+v", turn.Calls[1].Tools)
	}
	turn = f.ask("Return everything", step("click Magic"), step("click Wand"), step("click Return all"), says("I cannot find it."))
	if turn.Answer.Plan != nil {
		t.Errorf("a third try was taken: %+v", turn.Answer.Plan)
	}
}

func TestWithNothingAuthoredAModelWithoutToolsIsLedToAStep(t *testing.T) {
	f := newFixture(t, constrained())
	turn := f.ask("Click return all")
	if steps := turn.Answer.Plan.Steps(); len(steps) != 1 || steps[0].Target.Handle != "e1" || turn.Answer.Plan.GoesOn {
		t.Errorf("%+v", turn.Answer)
	}
	if turn = f.ask("Export the budget", says(`{"answer":"NO_ANSWER"}`)); turn.Answer.Plan != nil || turn.Answer.Mode != history.ModeUnknown {
		t.Errorf("%+v", turn.Answer)
	}
}

func TestAValueWithNoFieldIsNamedAsPlainText(t *testing.T) {
	f := newFixture(t, constrained())
	f.page.controls = []page.Element{
		{Handle: "e2", Label: "Name", Role: "textbox", Detail: page.Detail{Form: 1}},
		{Handle: "e3", Label: "Create shelf", Role: "button", Detail: page.Detail{Form: 1, Submits: true}},
	}
	a := f.ask(`Create a shelf called "Poetry" with the colour "*red*"`).Answer
	if a.Plan == nil || !strings.HasSuffix(a.Text, "I found no field for “*red*”.") || !strings.Contains(a.Markup, `\*red\*`) {
		t.Errorf("%+v", a)
	}
}

func TestAStatementOfHowAFieldShouldBeIsATask(t *testing.T) {
	f := newFixture(t, constrained())
	f.page.controls = []page.Element{{Handle: "e2", Label: "City", Role: "textbox"}}
	if steps := f.ask("The city should be Kiel").Answer.Plan.Steps(); len(steps) != 1 || steps[0].Target.Handle != "e2" {
		t.Errorf("%+v", steps)
	}
}

func TestTheModelPicksAFieldOnlyWhereCodeCannot(t *testing.T) {
	f := newFixture(t, constrained())
	turn := f.ask("Register a reader, a pensioner, before lunch", says(`{"values":{"pensioner":"Kind","lunch":"none","John Doe":"Guardian"}}`))
	hasValues(t, turn, map[string]string{"Kind": "pensioner"})
}

func TestPlainValuesNeedNoModel(t *testing.T) {
	f := newFixture(t, constrained())
	hasValues(t, f.ask(`Register a reader of the kind Child, guardian "Ada Sample"`), map[string]string{"Kind": "Child", "Guardian": "Ada Sample"})
}

func TestATurnNeverClaimsToHaveActed(t *testing.T) {
	f := newFixture(t, constrained())
	turn := f.ask("Log me out", says(`{"answer":"You have successfully logged out."}`))
	hasMode(t, turn, history.ModeUnknown)
}

func TestAnAuthorsGuideWithNoControlIsDocumented(t *testing.T) {
	f := newFixture(t, constrained(), func(files map[string]string) {
		files["plans/stocktake.yaml"] = "name: Count the shelves\ndescription: Use when the user wants to count the shelves.\nsections: [{steps: [{text: Walk along each shelf.}]}]\n"
	})
	turn := f.ask("Count the shelves")
	if hasMode(t, turn, history.ModeDocumented); turn.Answer.Plan == nil || turn.Answer.Plan.ID != "stocktake" {
		t.Errorf("%+v", turn.Answer)
	}
}

func TestAFormThatAPassageNamesIsOfferedForATask(t *testing.T) {
	const offered = "- Reader. Fields: Kind; Guardian"
	f := newFixture(t, native(), func(files map[string]string) {
		delete(files, "plans/register.yaml")
		files["knowledge/enrol.md"] = "---\ntitle: Enrolling\nscope: domain_global\n---\nTo enrol a pupil, use {{form:reader-form}}. Pupils pay no fee.\n"
	})
	turn := f.ask("How do I enrol a pupil?", emits(map[string]any{"steps": "fill Reader\nset Kind = pupil"}), says("Here it is."))
	contains(t, promptText(f.lastChat()), offered, "offer it with emit_plan")
	hasValues(t, turn, map[string]string{"Kind": "pupil"})

	f.req.Conversation = ""
	f.ask("What fee do pupils pay?", says("Pupils pay no fee."))
	lacks(t, promptText(f.lastChat()), offered)
}

package agent

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"lotse/agent/page"
	"lotse/store/history"
)

// anchors names what each step of the turn's plan acts on, with its value.
func anchors(turn history.Turn) string {
	p := turn.Answer.Plan
	if p == nil {
		return ""
	}
	var parts []string
	for _, s := range stepsOf(p) {
		part := s.Control + s.Field
		if s.Target == nil {
			part = "user"
		} else if s.Provenance != history.ProvenanceRegistered {
			part = "page:" + s.Target.Label
		}
		if at := slices.IndexFunc(p.Inputs, func(i history.PlanInput) bool { return i.ID == s.Input }); at >= 0 && p.Inputs[at].Value != "" {
			part += "=" + p.Inputs[at].Value
		}
		if part != "" {
			parts = append(parts, part)
		}
	}
	return strings.Join(parts, ", ")
}

func TestOfTwoControlsWithOneLabelTheFittingOneIsMeant(t *testing.T) {
	for _, c := range []struct {
		name, request, want string
		present             []string
	}{
		{"named by the passage", "How do I store the address?", "save-address", []string{"#s1", "#s2"}},
		{"on the page", "Save it", "save-loan", []string{"#s1"}},
		{"on the page, and listed later", "Save it", "save-address", []string{"#s2"}},
		{"by its description", "Save the loan", "save-loan", []string{"#s1", "#s2"}},
		{"neither", "Save it", "", []string{"#s1", "#s2"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			f := newFixture(t, native(), func(files map[string]string) {
				files["controls.yaml"] += "- {id: save-loan, label: Save, description: For the loan., locator: '#s1'}\n- {id: save-address, label: Save, description: For the street., locator: '#s2'}\n"
				if c.name == "named by the passage" {
					files["knowledge/address.md"] = "---\ntitle: Address\n---\nTo store the address, click {{control:save-address}}.\n"
				}
			})
			f.page.present = c.present
			turn := f.ask(c.request, emits(map[string]any{"steps": "click Save"}), says("Click [[Save]]."))
			if got := anchors(turn); got != c.want {
				t.Fatalf("the plan is %q, want %q", got, c.want)
			}
			if c.want == "" {
				contains(t, promptText(f.lastChat()), "Several are called")
			} else if got, want := turn.Answer.Pointers[0].Locator, turn.Answer.Plan.Steps()[0].Target.Locator; got != want {
				t.Errorf("the pointer goes to %s, and the plan to %s", got, want)
			}
		})
	}
}

func TestOfTwoFormsWithOneNameThatOfTheViewIsMeant(t *testing.T) {
	f := newFixture(t, native(), func(files map[string]string) {
		files["forms.yaml"] += "- {id: a, name: Details, views: [loan-detail], fields: [{id: there, label: X}]}\n- {id: b, name: Details, views: [loan-list], fields: [{id: here, label: Y}]}\n"
	})
	if got := anchors(f.ask("Fill in the details", emits(map[string]any{"steps": "fill Details"}), says("Ready."))); got != "here" {
		t.Errorf("the plan is %q", got)
	}
}

func withWorkflows(files map[string]string) {
	delete(files, "plans/register.yaml")
	files["knowledge/pupils.md"] = "---\ntitle: Pupils\n---\nTo enrol a pupil, fill in {{form:reader-form}}. Then click\n{{control:print-labels}}. Pupils pay no fee.\n\n" +
		"To replace a sticker, click {{control:print-labels}}.\n\nTo expel a pupil, write to the school and never use {{control:add-reader}}.\n"
}

func TestAWorkflowInKnowledgeBecomesAPlan(t *testing.T) {
	for request, want := range map[string]string{
		"How do I enrol a pupil?":             "add-reader, kind, parent, tools-menu, print-labels",
		`Enrol a pupil with guardian "Ada B"`: "add-reader, kind, parent=Ada B, tools-menu, print-labels",
		"How do I replace a sticker?":         "tools-menu, print-labels",
		"How do I expel a pupil?":             "",
		"How do I find a pupil's guardian?":   "",
		"Do pupils pay a fee?":                "",
	} {
		f := newFixture(t, constrained(), withWorkflows)
		turn := f.ask(request, says(`{"answer":"NO_ANSWER"}`))
		if got := anchors(turn); got != want || want != "" && turn.Answer.Mode != history.ModeVerified {
			t.Errorf("%q: %s plan %q, want %q", request, turn.Answer.Mode, got, want)
		}
	}
}

func TestAWorkflowDoesNoMoreThanItAndTheRequestSay(t *testing.T) {
	const plain = "To extend a loan, click {{control:renew}}."
	for _, c := range [][3]string{
		{plain, "Extend the loan", "renew"},
		{"To extend a loan, tick its box. Then click {{control:renew}}. It runs four weeks.", "Extend the loan", "user, renew"},
		{plain, "Don't extend the loan", ""},
		{plain, "I extended the loan", ""},
		{plain, "Extend all loans", ""},
		{plain, `Extend the loan "Night Trains"`, ""},
		{plain + " {{control:renew}} adds four weeks.", "Extend the loan", ""},
		{plain + " Don’t click {{control:add-reader}}.", "Extend the loan", ""},
		{"To extend a loan, click {{control:renew}}, next to {{control:add-reader}}.", "Extend the loan", ""},
		{"To extend a loan, do one of these:\n\n- Click {{control:renew}}.\n- Click {{control:add-reader}}.", "Extend the loan", ""},
		{"To change the guardian, fill in {{form:reader-form}}.", `Change the guardian to "Ada B"`, ""},
	} {
		f := newFixture(t, constrained(), func(files map[string]string) {
			delete(files, "plans/register.yaml")
			files["controls.yaml"] += "- {id: renew, label: More time, locator: '#due'}\n"
			files["forms.yaml"] = strings.Replace(files["forms.yaml"], "required: true}", "required: true, default: Adult}", 1)
			files["knowledge/way.md"] = "---\ntitle: Loans\n---\n" + c[0]
		})
		if got := anchors(f.ask(c[1], says("{}"), says(`{"answer":"NO_ANSWER"}`), says(`{"answer":"NO_ANSWER"}`))); got != c[2] {
			t.Errorf("%q from %q: the plan is %q, want %q", c[1], c[0], got, c[2])
		}
	}
}

func TestAWorkflowThatBeginsElsewhereIsOnlyTold(t *testing.T) {
	f := newFixture(t, constrained(), withWorkflows)
	f.page.present = nil
	turn := f.ask("How do I replace a sticker?", says(`{"answer":"To replace a sticker, click Print labels. [k4]"}`))
	if hasMode(t, turn, history.ModeDocumented); turn.Answer.Plan != nil {
		t.Errorf("a plan: %s", anchors(turn))
	}
}

func TestAModelWithToolsThatOnlyCitesAWorkflowGetsItsPlan(t *testing.T) {
	f := newFixture(t, native(), withWorkflows)
	turn := f.ask("How do I replace a sticker?", says("To replace a sticker, click Print labels."))
	contains(t, promptText(f.lastChat()), "offer it with emit_plan")
	if got := anchors(turn); got != "tools-menu, print-labels" || len(turn.Answer.Citations) != 1 {
		t.Errorf("plan %q, citations %v", got, turn.Answer.Citations)
	}
}

func TestARegisteredFormGoesBeforeThePagesFieldsForSomethingNew(t *testing.T) {
	for request, want := range map[string]string{
		`Create a reader with guardian "Ada Sample"`: "add-reader, kind=Adult, parent=Ada Sample, page:Create reader",
		`Change the guardian to "Ada Sample"`:        "page:Guardian=Ada Sample, page:Create reader",
		`Add the guardian "Ada Sample"`:              "page:Guardian=Ada Sample, page:Create reader",
	} {
		f := newFixture(t, constrained(), func(files map[string]string) {
			delete(files, "plans/register.yaml")
			files["controls.yaml"] += "- {id: save-supplier, label: Save supplier, locator: '#due'}\n"
			files["forms.yaml"] = "- {id: supplier, name: Supplier, submit_control_id: save-supplier, fields: [{id: other, label: Kind}, {id: another, label: Guardian}]}\n" +
				strings.NewReplacer("required: true}", "required: true, default: Adult}", "  fields:", "  views: [loan-list]\n  fields:").Replace(files["forms.yaml"])
		})
		f.page.controls = []page.Element{
			{Handle: "e2", Label: "Kind", Role: "textbox", Detail: page.Detail{Form: 1}},
			{Handle: "e3", Label: "Guardian", Role: "textbox", Detail: page.Detail{Form: 1}},
			{Handle: "e4", Label: "Create reader", Role: "button", Detail: page.Detail{Form: 1, Submits: true}},
		}
		if got := anchors(f.ask(request, says("{}"))); got != want {
			t.Errorf("%q: the plan is %q, want %q", request, got, want)
		}
	}
}

func TestAControlIsTakenUnderEitherOfItsLabels(t *testing.T) {
	for _, request := range []string{"Click Return all", "Click Hand in"} {
		f := newFixture(t, constrained(), func(files map[string]string) {
			files["controls.yaml"] += "- {id: hand-in, label: Hand in, locator: '#return', effect: write}\n"
		})
		f.page.present = append(f.page.present, "#return")
		if got := anchors(f.ask(request, says("{}"))); got != "hand-in" {
			t.Errorf("%q: the plan is %q", request, got)
		}
	}
}

func TestAQuestionOnAControlBringsItsHintToTheModelAlone(t *testing.T) {
	f := newFixture(t, native())
	f.ask("Why is Print labels greyed out?", calls("find_elements", `{"query":"`+secretHint+`"}`), says(secretHint+" Ask the front desk."))
	contains(t, promptText(f.ollama.Chats()[0]), secretHint)
	lacks(t, f.shown()+fmt.Sprint(f.page.reads), "zebra")
	f.ask("Where is Print labels?", says("It is here: [[Print labels]]."))
	lacks(t, promptText(f.lastChat()), "zebra")
}

func TestAProposedPlanOnAZoneThatIsThereIsSeenOnThePage(t *testing.T) {
	for mode, present := range map[history.Mode][]string{history.ModePage: {"#due"}, history.ModeGuess: nil} {
		f := newFixture(t, native())
		f.page.present = present
		hasMode(t, f.ask("Walk me through what is ending", emits(map[string]any{"steps": "show Due soon"}), says("Ready.")), mode)
	}
}

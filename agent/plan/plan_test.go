package plan

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"lotse/store/catalog"
	"lotse/store/history"
)

const hint = "HINT-MARKER"

func office() *catalog.Catalog {
	return &catalog.Catalog{
		Views: []catalog.View{{ID: "form", Name: "Order form"}},
		Zones: []catalog.Zone{{ID: "log", Name: "Log", Locator: "#log"}},
		Controls: []catalog.Control{
			{ID: "drawer", Label: "Drawer", LLMHint: hint},
			{ID: "menu", Label: "Menu", Prerequisites: []catalog.Prerequisite{{Verb: catalog.VerbHover, Control: "drawer"}}},
			{ID: "new", Label: "New", Prerequisites: []catalog.Prerequisite{{Control: "menu"}}},
			{ID: "send", Label: "Send", Effect: catalog.EffectRead, LLMHint: hint},
			{ID: "note", Label: "Note"},
		},
		Forms: []catalog.Form{{
			ID: "order", Name: "Order", LLMHint: hint, EntryControlID: "new", SubmitControlID: "send",
			Fields: []catalog.Field{
				{ID: "name", Label: "Name", Required: true, Tab: "Who"},
				{ID: "pin", Label: "Password", Required: true, Tab: "Who", Default: "hunter2"},
				{ID: "kind", Label: "Kind", Default: "Post", Tab: "How"},
				{ID: "due", Label: "Due", Tab: "How", VisibleWhen: &catalog.Condition{Field: "kind", Equals: "Courier"}},
			},
		}},
	}
}

func curated(steps ...catalog.Step) *catalog.ActionPlan {
	return &catalog.ActionPlan{ID: "p", Name: "Plan", Description: hint, Sections: []catalog.Section{{View: "form", Steps: steps}}}
}

func outline(p *history.Plan) string {
	var lines []string
	for _, step := range p.Steps() {
		line := step.Text
		if step.Reveals != nil {
			line += fmt.Sprint(" →", step.Reveals)
		}
		if step.Spare {
			line += " spare"
		}
		lines = append(lines, strings.TrimSpace(line+" "+step.Effect))
	}
	return strings.Join(lines, "\n")
}

func TestAFormIsWrittenOut(t *testing.T) {
	p, err := Curated(office(), curated(catalog.Step{Text: "Fill in {{form:order}}."}, catalog.Step{Text: "See the {{zone:log}}."}),
		Options{Values: map[string]string{"due": "01.02.2026", "pin": "s3cret"}, Drafts: []string{"due"}, TestData: true})
	if err != nil {
		t.Fatal(err)
	}
	want := `Hover over Drawer. →[1]
Click Menu. →[2]
Click New. →[3 5 6 8]
Open the tab Who. →[4 5] read
Fill in Name.
Fill in Password.
Open the tab How. →[7 8] read
Fill in Kind.
Fill in Due.
Click Send. write
See the Log.`
	if got := outline(p); got != want {
		t.Errorf("the steps are\n%s\nwant\n%s", got, want)
	}
	name, pin, kind, due := p.Inputs[0], p.Inputs[1], p.Inputs[2], p.Inputs[3]
	if !name.Sample || !pin.Secret || kind.Value != "Post" || kind.Sample || !due.Draft || due.When.Input != "kind" || !p.Filled {
		t.Errorf("the inputs are %+v", p.Inputs)
	}
	sent, _ := json.Marshal(p)
	for _, hidden := range []string{hint, "hunter2", "s3cret", "{{"} {
		if strings.Contains(string(sent), hidden) {
			t.Errorf("%q would reach the browser: %s", hidden, sent)
		}
	}
}

func TestEachUseOfAFormIsSentOnceWithItsOwnValues(t *testing.T) {
	fill := func(name string) catalog.Step {
		return catalog.Step{Text: "{{form:order}}", Values: map[string]string{"name": name}}
	}
	p, err := Curated(office(), curated(fill("Ada"), fill("Bo"), catalog.Step{Text: "Finish with {{control:send}}."}), Options{Locale: "de-AT"})
	if err != nil {
		t.Fatal(err)
	}
	got := outline(p)
	if strings.Count(got, "write") != 2 || !strings.HasSuffix(got, "Füllen Sie Due aus.\nFinish with Send. write") || strings.Count(got, "spare") != 3 {
		t.Errorf("the steps are\n%s", got)
	}
	if second := p.Inputs[4]; second.ID != "name_2" || second.Value != "Bo" || p.Inputs[7].When.Input != "kind_2" || p.Filled {
		t.Errorf("the inputs are %+v", p.Inputs)
	}
}

func TestAProposalKeepsEachStepsProvenance(t *testing.T) {
	p, err := Proposed(office(), Proposal{Name: "Use {{control:note}}", GoesOn: true, Steps: []Step{
		{Control: "note", Value: "Hello", Draft: true},
		{Pointer: &history.Pointer{Label: "Save"}, Provenance: history.ProvenancePage},
		{Pointer: &history.Pointer{Label: "OK"}},
		{Pointer: &history.Pointer{Label: "Footer", Zone: true}, Provenance: history.ProvenancePattern},
	}})
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, step := range p.Steps() {
		got = append(got, string(step.Verb)+" "+string(step.Provenance))
	}
	if want := []string{"set_value registered", "click page", "click guess", "point pattern"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if !p.Proposed || !p.GoesOn || p.Name != "Use Note" || !p.Inputs[0].Draft {
		t.Errorf("the plan is %+v", p)
	}
}

func TestAProposalIsRefusedWithItsCause(t *testing.T) {
	looped := office()
	looped.Controls[0].Prerequisites = []catalog.Prerequisite{{Control: "new"}}
	for want, steps := range map[string][]Step{
		"no steps":               nil,
		`no control "gone"`:      {{Control: "gone"}},
		`no form "gone"`:         {{Form: "gone"}},
		`no zone "gone"`:         {{Zone: "gone"}},
		"is no verb":             {{Control: "note", Verb: "drag"}},
		"neither a target":       {{}},
		"lead back to it":        {{Control: "new"}},
		"more than 300 steps":    slices.Repeat([]Step{{Control: "note"}}, MaxSteps+1),
		"fields are: due, kind,": {{Form: "order", Values: map[string]string{"colour": "red"}}},
	} {
		if _, err := Proposed(looped, Proposal{Steps: steps}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAnyPrerequisitesEndInAPlanThatPointsForwardOrInARefusal(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		ids := []string{"a", "b", "c", "d", "e", "f"}
		c := office()
		c.Forms[0].EntryControlID = "a"
		for _, id := range ids {
			control := catalog.Control{ID: id, Label: id}
			for _, before := range rapid.SliceOfN(rapid.SampledFrom(append(ids, "drawer", "note", "send")), 0, 2).Draw(t, "before") {
				control.Prerequisites = append(control.Prerequisites, catalog.Prerequisite{Control: before})
			}
			c.Controls = append(c.Controls, control)
		}
		authored := curated(catalog.Step{Text: "{{control:b}}"})
		authored.Sections = append(authored.Sections, catalog.Section{Enter: &catalog.Enter{Control: "c"}, Steps: []catalog.Step{{Text: "{{form:order}}"}}})
		p, err := Curated(c, authored, Options{})
		if err != nil {
			return
		}
		steps := p.Steps()
		for i, step := range steps {
			if slices.ContainsFunc(step.Reveals, func(later int) bool { return later <= i || later >= len(steps) }) {
				t.Fatalf("step %d reveals %v of %d", i, step.Reveals, len(steps))
			}
		}
	})
}

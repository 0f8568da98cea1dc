package agent

import (
	"context"
	"fmt"
	"strings"

	"lotse/agent/llm"
	"lotse/store/catalog"
)

func registryTools() []tool {
	formLabels := func(t *turn) []string { return namesOf(t.forms(), formNames) }
	controlLabels := func(t *turn) []string { return namesOf(t.controls(), controlNames) }
	return []tool{{
		Tool:  llm.Tool{Name: "list_forms", Description: "List the application's forms."},
		names: formLabels,
		run: func(_ context.Context, t *turn, _ arguments) (string, error) {
			return list(t.forms(), t.describeForm), nil
		},
	}, {
		Tool: llm.Tool{Name: "get_form", Description: "Read a form's fields and rules.", Params: []llm.Param{
			{Name: "name", Type: "string", Description: "The form's name", Required: true},
		}},
		names: formLabels,
		run:   readForm,
	}, {
		Tool:  llm.Tool{Name: "list_controls_for_view", Description: "List this view's known controls, hidden ones too."},
		names: controlLabels,
		run: func(_ context.Context, t *turn, _ arguments) (string, error) {
			return list(t.controls(), t.describeControl), nil
		},
	}, {
		Tool: llm.Tool{Name: "get_control", Description: "Read how to reach a control.", Params: []llm.Param{
			{Name: "label", Type: "string", Description: "The control's label", Required: true},
		}},
		names: func(t *turn) []string { return namesOf(t.allControls(), controlNames) },
		run: func(_ context.Context, t *turn, args arguments) (string, error) {
			control, err := t.pickControl(t.allControls(), args.text("label"))
			if err != nil {
				return "", err
			}
			return t.describeControl(control), nil
		},
	}}
}

func formNames(f *catalog.Form) (string, string)       { return f.Name, f.ID }
func controlNames(c *catalog.Control) (string, string) { return c.Label, c.ID }

func (t *turn) forms() []*catalog.Form { return pointers(t.catalog.Forms) }

// allControls begins with the current View's, so that a label shared across Views means the one here.
func (t *turn) allControls() []*catalog.Control {
	controls := t.controls()
	for i := range t.catalog.Controls {
		if c := &t.catalog.Controls[i]; t.req.Page != nil && !t.inView(c.Views) {
			controls = append(controls, c)
		}
	}
	return controls
}

func list[T any](items []*T, describe func(*T) string) string {
	if len(items) == 0 {
		return "None is registered."
	}
	lines := make([]string, len(items))
	for i, item := range items {
		lines[i] = describe(item)
	}
	return strings.Join(lines, "\n")
}

// withHint shelves a description and its hint apart: the first may be repeated to the user, the second not.
func (t *turn) withHint(public, hint string) string {
	t.shelf.other = append(t.shelf.other, public)
	if hint == "" {
		return public
	}
	t.shelf.hints = append(t.shelf.hints, hint)
	return public + " For you only: " + hint
}

func (t *turn) describeControl(c *catalog.Control) string {
	target := t.controlTarget(c)
	if t.req.Page != nil && !t.outranked(c) {
		t.shelf.addTarget(target)
	}
	text := "[[" + c.Label + "]] " + describeVia(target.Via) + c.Description + t.describeViews(c.Views)
	return t.withHint(text, c.LLMHint)
}

func (t *turn) describeForm(f *catalog.Form) string {
	return t.withHint(f.Name+": "+f.Description+t.describeViews(f.Views), f.LLMHint)
}

func (t *turn) describeViews(views []string) string {
	if t.inView(views) {
		return ""
	}
	var names []string
	for _, id := range views {
		if v := t.catalog.View(id); v != nil {
			names = append(names, v.Name)
		}
	}
	return " In the view: " + strings.Join(names, ", ") + "."
}

func readForm(_ context.Context, t *turn, args arguments) (string, error) {
	form, err := t.pickForm(args.text("name"))
	if err != nil {
		return "", err
	}
	lines := []string{t.describeForm(form)}
	if entry := t.catalog.Control(form.EntryControlID); entry != nil {
		lines = append(lines, "Opened by "+t.describeControl(entry))
	}
	for _, field := range form.Fields {
		lines = append(lines, t.withHint(describeField(form, field), ""))
	}
	if submit := t.catalog.Control(form.SubmitControlID); submit != nil {
		lines = append(lines, "Sent by "+t.describeControl(submit))
	}
	return strings.Join(lines, "\n"), nil
}

func describeField(form *catalog.Form, field catalog.Field) string {
	parts := []string{fmt.Sprintf("- %q", field.Label)}
	if field.Tab != "" {
		parts = append(parts, fmt.Sprintf("on tab %q", field.Tab))
	}
	if field.Required {
		parts = append(parts, "required")
	}
	if field.Default != "" {
		parts = append(parts, fmt.Sprintf("default %q", field.Default))
	}
	for _, other := range form.Fields {
		if when := field.VisibleWhen; when != nil && when.Field == other.ID {
			parts = append(parts, fmt.Sprintf("shown only when %q is %q", other.Label, when.Equals))
		}
	}
	return strings.TrimSpace(strings.Join(parts, ", ") + ". " + field.Description)
}

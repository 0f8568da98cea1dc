package agent

import (
	"context"
	"regexp"
	"slices"

	"lotse/agent/prompt"
	"lotse/agent/task"
	"lotse/store/history"
)

// tickLabel tells a checkbox by its label, since a Form does not say what kind a field is.
var tickLabel = regexp.MustCompile(`(?i)^(?:make|enable|allow|notify|keep|show|hide|use|include|is|has)\s|\pL status$`)

// takeValues gives a curated plan's inputs their values from the request.
func (t *turn) takeValues(ctx context.Context, about string, inputs []history.PlanInput) []task.Step {
	labels := inputLabels(inputs)
	if len(labels) == 0 {
		return nil
	}
	fromElsewhere := task.PointsAtPage(t.asked) || len(t.prompt.Pinned)+len(t.prompt.Found.Own) > 0 && task.SpeaksOfSelf(t.asked)
	if t.leavesWording() || fromElsewhere {
		return t.writeValues(ctx, labels)
	}
	return task.Assign(t.wish(), about, fieldsOf(inputs), t.fieldPicker(ctx)).Steps
}

// leavesWording reports whether the user asks to have text written, and quotes none.
func (t *turn) leavesWording() bool {
	return task.WantsDraft(t.asked) && len(task.Quotations(t.asked)) == 0
}

// valuesLeftOut are those that code finds in the request, and that the model gave to no field.
func (t *turn) valuesLeftOut(about string, inputs []history.PlanInput, given []task.Step) []task.Step {
	if t.leavesWording() {
		return nil
	}
	return slices.DeleteFunc(task.Assign(t.wish(), about, fieldsOf(inputs), nil).Steps, func(found task.Step) bool {
		return slices.ContainsFunc(given, func(s task.Step) bool { return s.Target != found.Target && task.Same(s.Value, found.Value) })
	})
}

func fieldsOf(inputs []history.PlanInput) []task.Field {
	labels := inputLabels(inputs)
	fields := make([]task.Field, len(labels))
	for i, label := range labels {
		input := inputs[slices.IndexFunc(inputs, func(input history.PlanInput) bool { return input.Label == label })]
		fields[i] = task.Field{Label: label, Needed: input.Required && input.Value == "" && input.When == nil, Tick: !input.Required && tickLabel.MatchString(label)}
	}
	return fields
}

func (t *turn) fieldPicker(ctx context.Context) task.Picker {
	return func(values, labels []string) map[string]string {
		chosen, _ := t.choose(ctx, prompt.Choice{Part: prompt.ChooseFields, None: true, Fields: values, Options: optionsOf(labels)})
		return chosen.Values
	}
}

// writeValues lets the model write, where the values do not all stand in the request.
// One that it put into several fields stays in the first.
func (t *turn) writeValues(ctx context.Context, labels []string) []task.Step {
	chosen, _ := t.choose(ctx, prompt.Choice{Part: prompt.ChooseValues, Fields: labels, Draft: task.WantsDraft(t.asked)})
	var steps []task.Step
	for _, label := range labels {
		value := chosen.Values[label]
		if value != "" && !slices.ContainsFunc(steps, func(s task.Step) bool { return task.Same(s.Value, value) }) {
			steps = append(steps, task.Step{Verb: task.Set, Target: label, Value: value})
		}
	}
	return steps
}

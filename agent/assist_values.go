package agent

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"lotse/agent/prompt"
	"lotse/agent/support"
	"lotse/agent/task"
	"lotse/store/history"
)

var dateForm = regexp.MustCompile(`^\d{1,4}[./-]\d{1,2}[./-]\d{2,4}$`)

// takeValues gives the inputs their values from the request. Asked to copy them, a
// small model invents some and misses others, so code cuts them out, places those
// whose field is plain, and has the model only pick a field for each of the rest.
func (t *turn) takeValues(ctx context.Context, about string, inputs []history.PlanInput) []task.Step {
	open := inputLabels(inputs)
	if len(open) == 0 {
		return nil
	}
	if task.WantsDraft(t.asked) && len(task.Quotations(t.asked)) == 0 || task.PointsAtPage(t.asked) || len(t.prompt.Pinned)+len(t.prompt.Found.Own) > 0 && task.SpeaksOfSelf(t.asked) {
		return t.writeValues(ctx, open)
	}
	var steps []task.Step
	place := func(label, value string) {
		if at := slices.Index(open, label); at >= 0 {
			steps, open = append(steps, task.Step{Verb: task.Set, Target: label, Value: value}), slices.Delete(open, at, at+1)
		}
	}
	var rest []task.Span
	for _, span := range task.Spans(t.asked, about+". "+strings.Join(open, "; ")) {
		if label := namedField(span, open); label != "" {
			place(label, span.Text)
		} else {
			rest = append(rest, span)
		}
	}
	// What is set apart and has no field named is the main thing: the title, the name, the comment.
	main := slices.IndexFunc(inputs, func(i history.PlanInput) bool { return i.Required && i.Value == "" && slices.Contains(open, i.Label) })
	if len(rest) == 1 && main >= 0 && (rest[0].Marked || len(open) == 1) {
		place(inputs[main].Label, rest[0].Text)
		return steps
	}
	if len(rest) == 0 || len(open) == 0 {
		return steps
	}
	choice := prompt.Choice{Part: prompt.ChooseFields, None: true}
	for _, span := range rest {
		if !slices.Contains(choice.Fields, span.Text) {
			choice.Fields = append(choice.Fields, span.Text)
		}
	}
	for _, label := range open {
		choice.Options = append(choice.Options, prompt.Target{Label: label})
	}
	chosen, _ := t.choose(ctx, choice)
	for _, value := range choice.Fields {
		place(chosen.Values[value], value)
	}
	return steps
}

// namedField is the one label that the words before a value name, or that fits its form.
func namedField(span task.Span, labels []string) string {
	lead := strings.Fields(span.Lead)
	hint := strings.Join(lead[max(len(lead)-4, 0):], " ")
	switch {
	case strings.Contains(span.Text, "@") && !strings.Contains(span.Text, " "):
		hint = "email"
	case dateForm.MatchString(span.Text):
		hint += " date"
	}
	var fits []scored[string]
	for _, label := range labels {
		if score := support.Match(label, hint); score >= offerScore || hint == "email" && support.Match(hint, label) > 0 {
			fits = append(fits, scored[string]{label, score})
		}
	}
	if bestFirst(fits); len(fits) == 0 || len(fits) > 1 && fits[1].score > fits[0].score-closeMatch {
		return ""
	}
	return fits[0].item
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

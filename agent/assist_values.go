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

// A valueForm is a kind of value that shows in how it is written, with the words for its fields.
type valueForm struct {
	pattern *regexp.Regexp
	fields  string
	// exclusive is true where such a field takes nothing else.
	exclusive bool
}

var valueForms = []valueForm{
	{regexp.MustCompile(`^\S+@\S+$`), "email", true},
	{regexp.MustCompile(`^\d{1,4}[./-]\d{1,2}[./-]\d{2,4}$`), "date", false},
	{regexp.MustCompile(`^\d{1,4}\pL? \p{Lu}\pL+ \p{Lu}|^\p{Lu}.*(?:[sS]tra(?:ß|ss)e|[wW]eg|[pP]latz) \d`), "address", false},
	{regexp.MustCompile(`^\p{Lu}\pL+(?: \p{Lu}\pL+){1,2}$`), "name", false},
	{regexp.MustCompile(`\d`), "number amount cost", true},
}

func (f valueForm) names(label string) bool { return support.Match(f.fields, label) > 0 }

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
	// A wrong guess in an optional field would go unnoticed, where a required one is asked for anyway.
	var needed []string
	for _, input := range inputs {
		if input.Required && input.Value == "" && input.When == nil && slices.Contains(open, input.Label) &&
			slices.ContainsFunc(rest, func(s task.Span) bool { return canHold(input.Label, s.Text) }) {
			needed = append(needed, input.Label)
		}
	}
	if len(open) == 1 && len(steps) == 0 {
		needed = slices.Clone(open)
	}
	if len(rest) == 0 || len(needed) == 0 {
		return steps
	}
	// What is set apart and has no field named is the main thing: the title, the name, the comment.
	marked := slices.DeleteFunc(slices.Clone(rest), func(s task.Span) bool { return !s.Marked })
	if len(marked) == 1 {
		rest = marked
	}
	if len(rest) == 1 && (rest[0].Marked || len(needed) == 1) {
		place(needed[0], rest[0].Text)
		return steps
	}
	choice := prompt.Choice{Part: prompt.ChooseFields, None: true}
	for _, span := range rest {
		if !slices.Contains(choice.Fields, span.Text) {
			choice.Fields = append(choice.Fields, span.Text)
		}
	}
	for _, label := range needed {
		choice.Options = append(choice.Options, prompt.Target{Label: label})
	}
	chosen, _ := t.choose(ctx, choice)
	for _, value := range choice.Fields {
		if label := chosen.Values[value]; canHold(label, value) {
			place(label, value)
		}
	}
	return steps
}

func canHold(label, value string) bool {
	return !slices.ContainsFunc(valueForms, func(f valueForm) bool { return f.exclusive && f.names(label) && !f.pattern.MatchString(value) })
}

// namedField is the one label that the words before a value name, or that fits its form.
func namedField(span task.Span, labels []string) string {
	lead := strings.Fields(span.Lead)
	lead = lead[max(len(lead)-4, 0):]
	form := slices.IndexFunc(valueForms[:len(valueForms)-1], func(f valueForm) bool { return f.pattern.MatchString(span.Text) })
	var fits []scored[string]
	for _, label := range labels {
		score := support.Match(label, strings.Join(lead, " "))
		if form >= 0 && valueForms[form].names(label) {
			score++
		}
		// "From" and "to" are no content words, and yet tell two fields apart.
		if words := strings.Fields(label); len(lead) > 0 && len(words) > 0 && task.Same(words[len(words)-1], lead[len(lead)-1]) {
			score += offerScore
		}
		if score >= offerScore && canHold(label, span.Text) {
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

package agent

import (
	"context"
	"strings"

	"lotse/agent/answer"
	"lotse/agent/errand"
	"lotse/agent/page"
	"lotse/agent/prompt"
	"lotse/store/history"
)

// nextChunk works out steps with nothing authored. Only with guess is the model asked.
func (t *turn) nextChunk(ctx context.Context, guess bool) errand.Chunk {
	if t.prompt.Outline == "" {
		return errand.Chunk{}
	}
	var done []errand.Step
	for _, s := range t.progress.Steps {
		if s.Target != nil && outcomeNote(s) == "" {
			done = append(done, errand.Step{Verb: verbOf(s), Element: page.Element{Label: s.Target.Label, Role: s.Target.Role}, Value: s.Value})
		}
	}
	var help errand.Help
	if guess && !t.alone() {
		help = errand.Help{
			Closeness: func(request string, labels []string) []float64 {
				closeness, _ := t.agent.index.Rank(ctx, request, labels)
				return closeness
			},
			Click:  func(labels []string) string { return t.pickClick(ctx, labels) },
			Fields: t.fieldPicker(ctx),
		}
	}
	return errand.Next(t.asked, done, t.listControls(ctx), help)
}

func (t *turn) listControls(ctx context.Context) errand.Page {
	if t.listed == nil {
		reading, _ := t.fetchReading(ctx, page.ListControls, arguments{"query": t.asked}) // without it nothing is found
		t.listed = &errand.Page{URL: t.address, Title: reading.Text, Elements: reading.Elements}
	}
	return *t.listed
}

func (t *turn) pickClick(ctx context.Context, labels []string) string {
	chosen, _ := t.choose(ctx, prompt.Choice{Part: prompt.ChooseClick, None: true, Done: t.playedTexts(), Options: optionsOf(labels)})
	return chosen.Pick
}

func optionsOf(labels []string) []prompt.Target {
	options := make([]prompt.Target, len(labels))
	for i, label := range labels {
		options[i].Label = label
	}
	return options
}

// assisted is what code says in place of the model, if it has settled the request.
func (t *turn) assisted() (d answer.Draft, settled bool) {
	switch {
	case t.plan != nil:
	case len(t.chunk.Choices) > 0:
		d.Say(t.phrases().which)
		for _, e := range t.chunk.Choices {
			d.Say("\n- ")
			d.Point(elementTarget(e))
		}
	case t.req.Continues == "":
		return d, false
	case t.chunk.Finished: // Only the user can tell that the task is done.
		d.Say(t.phrases().finished)
	default:
		d.NoAnswer = true
		d.Say(t.phrases().stuck)
	}
	return d, true
}

func verbOf(s playedStep) string { return strings.TrimSuffix(string(s.Verb), "_value") }

// playedTexts words the steps of the earlier chunks as emit_plan takes them.
func (t *turn) playedTexts() []string {
	var texts []string
	for _, s := range t.progress.Steps {
		text := s.Text
		if s.Target != nil {
			if text = verbOf(s) + " " + s.Target.Label; s.Value != "" {
				text += " = " + s.Value
			}
		}
		texts = append(texts, text+outcomeNote(s))
	}
	return texts
}

func outcomeNote(s playedStep) string {
	if state := s.Outcome.State; state == history.OutcomeSkipped || state == history.OutcomeFailed {
		return " (" + string(state) + ")"
	}
	return ""
}

package agent

import (
	"fmt"
	"slices"
	"strings"

	"lotse/agent/answer"
	"lotse/agent/prompt"
	"lotse/agent/task"
	"lotse/search"
	"lotse/store/catalog"
)

const (
	// Each passage shown costs seconds on a CPU, so few are, and only those near the best.
	maxPassages = 3
	nearBest    = 0.7
	maxForms    = 2
)

// offer puts what was found before the model, beside the question.
func (t *turn) offer() {
	var found prompt.Found
	// A small model mixes whatever else it is shown into a place's description. Its tools still reach the rest.
	best, located := certain(t.lookup.places)
	located = located && best.Sought && t.kind != task.Order && t.kind != task.HowTo
	_, shown := certain(t.lookup.lines)

	shelved := t.offerPassages(&found, located || shown)
	t.shelf.plans, t.shelf.lines = nil, nil
	// A guide costs a hundred tokens, and a question for a fact seldom wants one.
	factual := t.kind == task.Question && (asksWhere.MatchString(t.asked) || shown || len(shelved) > 0 && t.lookup.passages[0].score >= certainScore)
	if !located && !factual {
		found.Plans = t.offerPlans()
	}
	if t.mayPlan() && t.prompt.Native && (t.kind == task.Order || t.kind == task.HowTo) {
		found.Forms = t.offerForms(t.lookup.passages[:len(shelved)])
		t.prompt.Task = t.kind == task.Order || len(found.Plans)+len(found.Forms)+len(t.workflow()) > 0
	}
	for _, line := range t.lookup.lines {
		t.shelf.lines = append(t.shelf.lines, line.item)
	}
	found.Lines = t.shelf.lines
	for _, p := range t.lookup.places {
		if shown || located && p.score < t.lookup.places[0].score {
			break
		}
		// A hint holds the answer back until each sentence is whole, and a place needs none.
		hint := ""
		if c := p.item.control; c != nil && !located {
			hint = c.LLMHint
		}
		found.Targets = append(found.Targets, prompt.Target{Label: p.item.Label, About: t.withHint(p.item.about, hint)})
	}
	found.Done, found.Banner = t.playedTexts(), t.progress.Banner
	found.Own = t.findOwnNotes(t.asked, offerScore)
	checker := t.sources().Checker()
	found.Uncovered = checker.Uncovered()
	// A small model attends to what stands next to the question.
	if len(shelved) > 0 && checker.Focus(shelved[0]) >= offerScore {
		note := promptNote(t.shelf.notes[shelved[0]])
		note.Text = checker.CloseQuotes(shelved[0])
		found.Quotes = append(found.Quotes, note)
	}
	t.prompt.Found, t.prompt.Question, t.prompt.Language = found, t.asked, languageName(t.language())
}

// offerPassages shelves the best passages, and gives their places on the shelf. Where the page answers, they must be very good.
func (t *turn) offerPassages(found *prompt.Found, pageAnswers bool) (shelved []int) {
	for i, p := range t.lookup.passages {
		if pageAnswers && p.score < locatedScore || i == maxPassages || p.score < nearBest*t.lookup.passages[0].score {
			break
		}
		loaded := len(t.shelf.notes)
		at := t.shelf.addPassage(p.item)
		if at >= loaded {
			found.Notes = append(found.Notes, promptNote(t.shelf.notes[at]))
		}
		shelved = append(shelved, at)
	}
	return shelved
}

func (t *turn) offerPlans() (notes []prompt.Note) {
	for i, p := range t.lookup.plans {
		note := prompt.Note{ID: fmt.Sprintf("p%d", i+1), Title: p.item.Name, Text: strings.TrimSpace(t.catalog.Plan(p.item.ID).Description + " " + describePlan(p.item))}
		t.shelf.plans = append(t.shelf.plans, answer.Plan{ID: note.ID, Plan: p.item})
		t.shelf.other = append(t.shelf.other, note.Title, note.Text)
		notes = append(notes, note)
	}
	return notes
}

// offerForms gives the Forms that the passages name. In a passage, a Form's name looks like any other word.
func (t *turn) offerForms(passages []scored[search.Passage]) (forms []prompt.Target) {
	for _, p := range passages {
		for _, id := range t.namedIn(p.item, catalog.KindForm) {
			form := t.catalog.Form(id)
			if form == nil || p.score < offerScore || len(forms) == maxForms || slices.ContainsFunc(forms, func(o prompt.Target) bool { return o.Label == form.Name }) {
				continue
			}
			forms = append(forms, prompt.Target{Label: form.Name, About: t.withHint(fieldLabels(form), form.LLMHint)})
		}
	}
	return forms
}

func fieldLabels(form *catalog.Form) string {
	labels := make([]string, len(form.Fields))
	for i, field := range form.Fields {
		labels[i] = field.Label
	}
	return strings.Join(labels, "; ")
}

// namedIn lists the ids of the entities of one kind that a passage names by a token.
func (t *turn) namedIn(p search.Passage, kind string) (ids []string) {
	entry := t.catalog.Entry(p.Source)
	if p.File || entry == nil {
		return nil
	}
	for _, token := range catalog.Tokens(entry.Body) {
		if token.Kind == kind && task.Stands(t.catalog.ExpandTokens(entry.Body[token.Start:token.End]), p.Text) {
			ids = append(ids, token.ID)
		}
	}
	return ids
}

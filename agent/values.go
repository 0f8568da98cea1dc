package agent

import (
	"slices"
	"strings"

	"lotse/agent/support"
	"lotse/agent/task"
	"lotse/store/history"
)

// draftWords is the fewest words of a text that counts as drafted. Anything shorter is a name or a figure.
const draftWords = 4

// ground keeps a model's value for a field only if it has a source, or is text that the
// user asked to have drafted. What is dropped is asked for when the plan runs.
func (t *turn) ground(label, value string) (kept string, draft bool) {
	request := t.asked
	value = task.Trim(value, request)
	switch {
	case value == "" || task.Same(value, label) || task.Same(value, request):
		return "", false
	case task.IsYesOrNo(value):
		if support.Match(label, request) >= offerScore {
			return value, false
		}
	case slices.ContainsFunc(t.valueSources(), func(source string) bool { return task.Stands(value, source) }):
		return value, false
	case task.WantsDraft(request) && len(strings.Fields(value)) >= draftWords:
		return t.sources().Filter.Clean(value), true
	}
	t.record.Dropped = append(t.record.Dropped, history.Dropped{Label: label, Value: shorten(value, maxDetail)})
	return "", false
}

// valueSources has the page only where the user or the model turned to it. A small
// model that lacks a name takes the first that it sees there, which is somebody else's.
func (t *turn) valueSources() []string {
	sources := slices.Concat([]string{t.asked}, t.earlierQuestions(), noteTexts(&t.mine, true), noteTexts(&t.mine, false), t.shelf.results)
	if t.record.Evidence.Observations > 0 || task.PointsAtPage(t.asked) {
		sources = append(sources, t.shelf.other...)
	}
	return sources
}

// groundInputs maps the values that a model gave by label to the inputs' ids.
func (t *turn) groundInputs(inputs []history.PlanInput, given []task.Step) (values map[string]string, drafts []string, err error) {
	values = map[string]string{}
	for _, s := range given {
		input, err := pick(pointers(inputs), s.Target, func(i *history.PlanInput) (string, string) { return i.Label, i.ID })
		if err != nil {
			return nil, nil, err
		}
		if input.Secret || task.Same(s.Value, input.Value) {
			continue // a credential is never entered, and a default needs no source
		}
		if value, draft := t.ground(input.Label, s.Value); value != "" {
			if values[input.ID] = value; draft {
				drafts = append(drafts, input.ID)
			}
		}
	}
	return values, drafts, nil
}

func pointers[T any](list []T) []*T {
	all := make([]*T, len(list))
	for i := range list {
		all[i] = &list[i]
	}
	return all
}

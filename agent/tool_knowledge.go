package agent

import (
	"context"
	"slices"
	"strings"

	"lotse/agent/llm"
	"lotse/agent/prompt"
	"lotse/agent/support"
	"lotse/search"
	"lotse/store/catalog"
	"lotse/store/fault"
)

const (
	searchResults = 4
	nearestNames  = 5
	// fileReach is how many passages before and after a hit are read of a file.
	fileReach = 2
)

func knowledgeTools() []tool {
	return []tool{{
		Tool: llm.Tool{Name: "search_kb", Description: "Search all notes.", Params: []llm.Param{
			{Name: "query", Type: "string", Description: "Keywords", Required: true},
		}},
		run: searchKnowledge,
	}, {
		Tool: llm.Tool{Name: "get_kb_doc", Description: "Read the whole document that a note is from.", Params: []llm.Param{
			{Name: "title", Type: "string", Description: "Its title", Required: true},
		}},
		names: (*turn).documentNames,
		run:   readEntry,
	}}
}

func searchKnowledge(ctx context.Context, t *turn, args arguments) (string, error) {
	hits, err := t.findPassages(ctx, args.text("query"))
	if err != nil || len(hits) == 0 {
		return "No note matches.", err
	}
	var passages []search.Passage
	for _, hit := range hits[:min(len(hits), searchResults)] {
		passages = append(passages, hit.item)
	}
	return prompt.Notes(t.shelf.addPassages(passages)), nil
}

func readEntry(_ context.Context, t *turn, args arguments) (string, error) {
	passages, err := t.document(args.text("title"))
	if err != nil {
		return "", err
	}
	// Only what fits goes on the shelf: a passage that the model never saw must not be cited.
	room := t.room() / 2
	for i, p := range passages {
		if room -= catalog.EstimateTokens(p.Text); room < 0 {
			return prompt.Notes(t.shelf.addPassages(passages[:i])) + "\n(The rest did not fit. search_kb finds it.)", nil
		}
	}
	return prompt.Notes(t.shelf.addPassages(passages)), nil
}

// document is a whole Knowledge entry, or of a file the passages around the one that was shown.
func (t *turn) document(title string) ([]search.Passage, error) {
	for _, n := range t.shelf.notes {
		c := n.Citation
		if !strings.EqualFold(n.ID, strings.Trim(title, "[]")) && !strings.EqualFold(promptNote(n).Title, title) && (!c.File || !strings.EqualFold(c.Title, title)) {
			continue
		}
		if at := slices.IndexFunc(t.shelf.filed, func(p search.Passage) bool { return p.Source == c.Source && p.Text == c.Passage }); at >= 0 {
			return t.agent.index.Around(t.catalog, c.Source, t.shelf.filed[at].Index, fileReach)
		}
		title = c.Source
	}
	entry, err := pick(t.entries(), title, entryNames)
	if err != nil {
		return nil, err
	}
	return search.Passages(t.catalog, entry), nil
}

func (t *turn) documentNames() []string {
	names := namesOf(t.entries(), entryNames)
	for _, n := range t.shelf.notes {
		if n.Citation.File {
			names = append(names, promptNote(n).Title)
		}
	}
	return names
}

func (t *turn) entries() []*catalog.Knowledge { return pointers(t.catalog.Knowledge) }

func entryNames(k *catalog.Knowledge) (string, string) { return k.Title, k.ID }

func namesOf[T any](list []*T, names func(*T) (label, id string)) []string {
	labels := make([]string, len(list))
	for i, item := range list {
		labels[i], _ = names(item)
	}
	slices.Sort(labels)
	return slices.Compact(labels)
}

// pick finds an entity by its label, or by its id, which a hint may have given the model.
func pick[T any](list []*T, wanted string, names func(*T) (label, id string)) (*T, error) {
	var labels []string
	for _, item := range list {
		label, id := names(item)
		if strings.EqualFold(label, wanted) || id == wanted {
			return item, nil
		}
		labels = append(labels, label)
	}
	return nil, fault.New(fault.NotFound, "There is none of that name. The nearest: %q", nearest(wanted, labels))
}

// nearest gives the few labels that are most like the wanted one.
func nearest(wanted string, labels []string) []string {
	var near []scored[string]
	for _, label := range labels {
		near = append(near, scored[string]{label, support.Match(wanted, label)})
	}
	best := []string{}
	for _, n := range bestFirst(near)[:min(len(near), nearestNames)] {
		best = append(best, n.item)
	}
	return best
}

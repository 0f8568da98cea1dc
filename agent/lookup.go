package agent

import (
	"cmp"
	"context"
	"slices"

	"lotse/agent/answer"
	"lotse/agent/support"
	"lotse/agent/task"
	"lotse/search"
	"lotse/store/catalog"
	"lotse/store/history"
)

const (
	searchDepth  = 10
	offerScore   = 0.5
	certainScore = 0.75
	// locatedScore is what a passage needs beside an element that was asked for and found.
	locatedScore = 1.2
)

// lookup is what code found for the question before any model was asked. Each list is best first.
type lookup struct {
	passages []scored[search.Passage]
	plans    []scored[*history.Plan]
	places   []scored[place]
	// meant is what findMeant gives.
	meant map[string]*catalog.Control
	// way is what findWay gives.
	way *task.Way
	// lines are of the page's text.
	lines []scored[string]
}

type scored[T any] struct {
	item  T
	score float64
}

func bestFirst[T any](list []scored[T]) []scored[T] {
	slices.SortStableFunc(list, func(a, b scored[T]) int { return cmp.Compare(b.score, a.score) })
	return list
}

// certain returns the best of a list, if it is good enough to show without the model's word.
func certain[T any](list []scored[T]) (item T, ok bool) {
	if len(list) == 0 || list[0].score < certainScore {
		return item, false
	}
	return list[0].item, true
}

func (t *turn) lookUp(ctx context.Context) {
	done := t.step("look_up", "")
	var err error
	if t.talk() == task.NoTalk {
		if t.lookup.passages, err = t.findPassages(ctx, t.asked); err != nil && ctx.Err() == nil {
			t.agent.log.Error("Knowledge could not be searched", "domain", t.req.Domain, "cause", err)
		}
		t.lookup.meant, t.lookup.way = t.findMeant(), t.findWay()
		t.lookup.plans, t.lookup.places = t.findPlans(ctx), t.findPlaces(ctx)
		t.lookup.lines = t.findLines(ctx)
	}
	t.offer()
	done(err == nil)
}

// findPassages widens the query by synonyms and translations, and orders the
// hits by how much of it each one covers.
func (t *turn) findPassages(ctx context.Context, query string) ([]scored[search.Passage], error) {
	judge := answer.Sources{Question: query, Earlier: t.earlierQuestions(), Locale: t.language()}
	query = t.withSubject(query)
	queries := []string{query}
	for _, locale := range slices.Compact([]string{t.record.Locale, t.catalog.Domain.DefaultLocale()}) {
		queries = append(queries, support.Expand(query, locale))
	}
	var hits []scored[search.Passage]
	for _, q := range queries {
		passages, err := t.agent.search(ctx, t.req, t.catalog, q, searchDepth)
		if err != nil {
			return nil, err
		}
		for rank, p := range passages {
			at := slices.IndexFunc(hits, func(h scored[search.Passage]) bool { return h.item.Source == p.Source && h.item.Index == p.Index })
			if at < 0 {
				at, hits = len(hits), append(hits, scored[search.Passage]{item: p})
				judge.Notes = append(judge.Notes, answer.Note{Citation: citationOf(p)})
			}
			hits[at].item.Meaning = max(hits[at].item.Meaning, p.Meaning)
			hits[at].score += rankWeight / float64(len(queries)*(rank+1))
		}
	}
	checker := judge.Checker()
	for i := range hits {
		// A passage that says it in other words must not lose for that.
		covers := max((checker.Bearing(i)+checker.Focus(i))/2, hits[i].item.Meaning)
		hits[i].score += covers + titleWeight*checker.Titled(i)
	}
	return bestFirst(hits), nil
}

// A passage scores up to 1 for covering the question. These are added for a first
// place in every search, and for a title that the question names.
const (
	rankWeight  = 0.3
	titleWeight = 0.2
)

package search

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"

	"github.com/blevesearch/bleve/v2"
	"github.com/blevesearch/bleve/v2/search/query"

	"lotse/store/catalog"
	"lotse/store/fault"
)

// Limits on a search.
const (
	// MaxQuery is in bytes.
	MaxQuery = 16 << 10
	// MaxLimit is the most passages that one search returns.
	MaxLimit = 1000
)

const (
	gramBoost = 0.5
	// A passage with none of the words needs most of the grams of one, or gramsForHit of a long one.
	gramsForHit = 3
	// maxGrams bounds the work for a long query, whose words say enough.
	maxGrams = 256
	// translationWeight is for a hit in another language than the user reads the entry in.
	translationWeight = 0.8
)

// Search returns the passages of visible that best fit a query, best first. visible
// comes from Catalog.For, and its whole catalog must have been given to Sync. The query
// is plain words. A hit in any language of an entry gives its passage in the visible one.
func (x *Index) Search(ctx context.Context, visible *catalog.Catalog, text string, limit int) ([]Passage, error) {
	if len(text) > MaxQuery {
		return nil, fault.New(fault.TooLarge, "The query has %d bytes, and the limit is %d. Shorten it.", len(text), MaxQuery)
	}
	d, err := x.domain(visible.Domain.ID)
	if err != nil || limit <= 0 {
		return nil, err
	}
	r := ranking{visible: visible, limit: min(limit, MaxLimit), entries: map[string]*entry{}, scores: map[*Passage]float64{}}
	for i := range visible.Knowledge {
		r.entries[visible.Knowledge[i].ID] = &entry{knowledge: &visible.Knowledge[i]}
	}
	shard, err := d.search(ctx, &r, text)
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	if err != nil {
		d.discard(shard)
		return nil, fmt.Errorf("searching domain %s: %w", visible.Domain.ID, err)
	}
	return r.best(), nil
}

func (d *domainIndex) search(ctx context.Context, r *ranking, text string) (shard bleve.Index, err error) {
	d.mu.RLock()
	defer d.mu.RUnlock()
	if d.fingerprint == "" {
		return nil, errors.New("it has not been indexed")
	}
	shard = d.shard
	// The shard is mapped into memory, where a file damaged since it was opened is a fault.
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the index is damaged: %v", cause)
		}
	}()
	for _, a := range d.analyzers {
		if q := a.query(text); q != nil {
			if err := r.collect(ctx, shard, q); err != nil {
				return shard, err
			}
		}
	}
	return shard, nil
}

// query returns nil for a text that has nothing but stop words.
func (a analyzer) query(text string) query.Query {
	term := func(field, term string, boost float64) query.Query {
		q := bleve.NewTermQuery(term)
		q.SetField(field)
		q.SetBoost(boost)
		return q
	}
	words, grams, enough := bleve.NewDisjunctionQuery(), bleve.NewDisjunctionQuery(), bleve.NewDisjunctionQuery()
	for _, word := range slices.Compact(slices.Sorted(slices.Values(a.words(text)))) {
		words.AddQuery(term(a.wordField(), word, 1))
		enough.AddQuery(term(a.wordField(), word, 1))
		own := bleve.NewDisjunctionQuery()
		for _, gram := range a.grams(word, true) {
			own.AddQuery(term(a.gramField(), gram, gramBoost))
		}
		if n := len(own.Disjuncts); n > 0 && len(grams.Disjuncts)+n <= maxGrams {
			grams.AddQuery(own.Disjuncts...)
			own.SetMin(float64(min(n/2+1, gramsForHit)))
			enough.AddQuery(own)
		}
	}
	if len(words.Disjuncts) == 0 {
		return nil
	}
	if len(grams.Disjuncts) == 0 {
		return words
	}
	q := bleve.NewBooleanQuery()
	q.AddMust(bleve.NewDisjunctionQuery(words, grams))
	q.AddFilter(enough)
	return q
}

// ranking gathers the hits that a user may see.
type ranking struct {
	visible *catalog.Catalog
	limit   int
	entries map[string]*entry
	scores  map[*Passage]float64
}

// entry is cut into passages at its first hit.
type entry struct {
	knowledge *catalog.Knowledge
	passages  []Passage
	body      uint32
}

// collect asks for more hits until enough of them are visible.
func (r *ranking) collect(ctx context.Context, shard bleve.Index, q query.Query) error {
	for size := 2 * r.limit; ; size *= 8 {
		result, err := shard.SearchInContext(ctx, bleve.NewSearchRequestOptions(q, size, 0, false))
		if err != nil {
			return err
		}
		found := map[*Passage]bool{}
		for _, hit := range result.Hits {
			at, err := parsePlace(hit.ID)
			if err != nil {
				return err
			}
			if p, weight := r.passage(at); p != nil {
				r.scores[p], found[p] = max(r.scores[p], hit.Score*weight), true
			}
			if len(found) == r.limit {
				return nil
			}
		}
		if len(result.Hits) < size {
			return nil
		}
	}
}

func (r *ranking) passage(at place) (p *Passage, weight float64) {
	e := r.entries[at.source]
	if e == nil {
		return nil, 0
	}
	if e.passages == nil {
		e.passages, e.body = Passages(r.visible, e.knowledge), bodySum(e.knowledge)
	}
	switch {
	case len(e.passages) == 0 || at.index >= at.count:
		return nil, 0
	case at.locale != e.knowledge.Locale:
		// A translation runs in the same order, so its passage is the same way through.
		return &e.passages[(2*at.index+1)*len(e.passages)/(2*at.count)], translationWeight
	case at.body != e.body || at.count != len(e.passages):
		return nil, 0
	}
	return &e.passages[at.index], 1
}

func (r *ranking) best() []Passage {
	ranked := make([]*Passage, 0, len(r.scores))
	for p := range r.scores {
		ranked = append(ranked, p)
	}
	slices.SortFunc(ranked, func(a, b *Passage) int {
		return cmp.Or(cmp.Compare(r.scores[b], r.scores[a]), cmp.Compare(a.Source, b.Source), cmp.Compare(a.Index, b.Index))
	})
	best := make([]Passage, min(len(ranked), r.limit))
	for i := range best {
		best[i] = *ranked[i]
	}
	return best
}

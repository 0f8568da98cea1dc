package search

import (
	"cmp"
	"context"
	"slices"
	"strings"
)

// A passage gets weight/(rankOffset+rank) from its rank by words, and again from its rank by meaning.
const (
	rankOffset = 2
	// Words get mostShare of the weight where their best passage covers trustedCover of the
	// query, and leastShare where it covers doubtedCover, as for a paraphrase or another language.
	doubtedCover, trustedCover = 0.2, 0.5
	leastShare, mostShare      = 0.1, 0.8
	// minMeaning is what a passage needs that shares no word with the query.
	minMeaning = 0.2
)

// byMeaning finds nothing where there are no vectors, or the Embedder is down or slow.
func (s *searching) byMeaning(ctx context.Context, d *domainIndex, query string) {
	m := s.x.meaning
	if m == nil || strings.TrimSpace(query) == "" || !m.prepare(ctx, d, s.snapshot) {
		return
	}
	asked, ok := m.ask(ctx, query, nil)
	if !ok {
		return
	}
	d.vectors.RLock()
	defer d.vectors.RUnlock()
	top := topMatches{limit: s.depth}
	for i, u := range s.units {
		if s.weights[i] == 0 || u.embedded.model != asked.model {
			continue
		}
		for j, v := range u.embedded.vectors {
			top.add(match{s.starts[i] + int32(j), asked.closeness(v)})
		}
	}
	s.meant, s.closeness = top.sorted(), map[int32]float32{}
	for _, found := range slices.Concat(s.meant, s.worded) {
		owner := s.owners[found.passage]
		if e := &s.units[owner].embedded; e.model == asked.model && e.vectors[found.passage-s.starts[owner]] != nil {
			s.closeness[found.passage] = asked.closeness(e.vectors[found.passage-s.starts[owner]])
		}
	}
}

func (s *searching) fuse() []match {
	if len(s.meant) == 0 {
		return s.worded
	}
	trust := min(max((s.cover-doubtedCover)/(trustedCover-doubtedCover), 0), 1)
	share := leastShare + trust*(mostShare-leastShare)
	fused, at := slices.Clone(s.worded), map[int32]int{}
	for rank, m := range fused {
		weight := share
		if _, embedded := s.closeness[m.passage]; !embedded {
			// A passage whose vector is yet to come does not fall behind for that.
			weight = 1
		}
		fused[rank].score, at[m.passage] = weight/(rankOffset+float32(rank)), rank
	}
	for rank, m := range s.meant {
		score := (1 - share) / (rankOffset + float32(rank))
		if i, worded := at[m.passage]; worded {
			fused[i].score += score
		} else if m.score >= minMeaning {
			fused = append(fused, match{m.passage, score})
		}
	}
	slices.SortStableFunc(fused, func(a, b match) int { return cmp.Compare(b.score, a.score) })
	return fused
}

package support

import (
	"math"
	"slices"
)

// Purpose is what a tool is called, and what is said of it.
type Purpose struct{ Head, Body string }

// RankTools scores how well each tool serves a request, from 0 to 1. A word counts more the
// fewer tools have it, and more in a head. Of two that cover a request, the plainer wins.
func RankTools(request string, tools []Purpose) []float64 {
	const inBody, opposite, byHead = 0.75, 0.3, 0.3
	r := newReader()
	asked := distinct(r.read(request, guess(request)).written())
	best := func(w *word, terms []term) (like float64) {
		for i := range terms {
			l := r.likeness(w, terms[i].word)
			like = max(like, l, -l*opposite)
		}
		return like
	}
	found := make([][]float64, len(tools))
	holders, named := make([]float64, len(asked)), make([]float64, len(tools))
	for i, tool := range tools {
		l := guess(tool.Head + ". " + tool.Body)
		head, body := distinct(r.read(tool.Head, l).written()), r.read(tool.Body, l).written()
		for j, t := range asked {
			found[i] = append(found[i], max(best(t.word, head), inBody*best(t.word, body)))
			holders[j] += found[i][j]
		}
		head = slices.DeleteFunc(head, func(t term) bool { return t.weight <= weightLight })
		for _, t := range head {
			named[i] += best(t.word, asked) / float64(len(head))
		}
	}
	weights, total := make([]float64, len(asked)), 0.01
	most := math.Log(2 + float64(len(tools)))
	for j, t := range asked {
		if weights[j] = t.weight * unmatchedShare; holders[j] > 0 {
			weights[j] = t.weight * math.Log(2+float64(len(tools))/max(holders[j], 1)) / most
		}
		total += weights[j]
	}
	scores := make([]float64, len(tools))
	for i := range tools {
		for j, weight := range weights {
			scores[i] += weight * found[i][j] / total
		}
		scores[i] *= 1 - byHead + byHead*named[i]
	}
	return scores
}

package search

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/blevesearch/bleve/v2/analysis"
	"github.com/blevesearch/bleve/v2/registry"
)

// language is told by its stop words.
type language struct {
	code string
	stop analysis.TokenMap
}

// loadLanguages lists the more usual of two related languages first, since it wins a tie.
func loadLanguages(cache *registry.Cache) (languages []language, err error) {
	for code := range strings.FieldsSeq("en de es fr it nl pt sv da no fi tr ru ar") {
		stop, err := cache.TokenMapNamed("stop_" + code)
		if err != nil {
			return nil, err
		}
		languages = append(languages, language{code, stop})
	}
	return languages, nil
}

func lowerWords(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsMark(r) })
}

// votes counts, for each language, the words that are stop words in it.
type votes struct {
	words  int
	counts []int
}

func (x *Index) vote(text string) votes {
	v := votes{counts: make([]int, len(x.languages))}
	for _, word := range lowerWords(text) {
		v.words++
		for i, l := range x.languages {
			// Single letters are as often the marks of a list, or options of a command.
			if len(word) > 1 && l.stop[word] {
				v.counts[i]++
			}
		}
	}
	return v
}

func (v *votes) add(other votes) {
	v.words += other.words
	for i, n := range other.counts {
		v.counts[i] += n
	}
}

// winner returns the index of the leading language, or -1 if it has fewer than
// least votes, or fewer than prose would give it.
func (v votes) winner(least int) int {
	const proseShare = 12
	best := 0
	for i, n := range v.counts {
		if n > v.counts[best] {
			best = i
		}
	}
	if v.counts[best] < least || v.counts[best]*proseShare < v.words {
		return -1
	}
	return best
}

// runnerUp returns the second highest count.
func (v votes) runnerUp() int { return slices.Sorted(slices.Values(v.counts))[len(v.counts)-2] }

// questionWords say nothing of a question's subject, but are missing from bleve's stop words.
const questionWords = " wer wen wem wessen wann warum wieso weshalb wofür wozu womit wodurch woher wohin worauf wovon wieviel wieviele" +
	" cómo cuál cuáles cuándo dónde adónde quién quiénes cuánto cuánta cuántos cuántas "

// withoutStopWords drops those of the query's own language, which another
// language's analyzer would take for rare words: "die" and "war" are English too.
// A query with no other words stays as it is.
func (x *Index) withoutStopWords(query string) string {
	var stop analysis.TokenMap
	if i := x.vote(query).winner(2); i >= 0 {
		stop = x.languages[i].stop
	}
	var kept []string
	for word := range strings.FieldsSeq(query) {
		bare := strings.ToLower(strings.TrimFunc(word, unicode.IsPunct))
		if !stop[bare] && !strings.Contains(questionWords, " "+bare+" ") {
			kept = append(kept, word)
		}
	}
	return cmp.Or(strings.Join(kept, " "), query)
}

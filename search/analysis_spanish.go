package search

import (
	"bytes"
	"slices"
	"unicode/utf8"

	"github.com/blevesearch/bleve/v2/analysis"
	"github.com/blevesearch/bleve/v2/analysis/lang/es"
	"github.com/blevesearch/bleve/v2/analysis/token/lowercase"
	"github.com/blevesearch/bleve/v2/analysis/token/stop"
	"github.com/blevesearch/bleve/v2/analysis/tokenizer/unicode"
	"github.com/blevesearch/bleve/v2/registry"
)

// spanish stems with Snowball. bleve's own analyzer leaves verbs and short words
// as they are, so that pago, pagos and pagar would be three terms.
func spanish(cache *registry.Cache) (analysis.Analyzer, error) {
	stopWords, err := cache.TokenMapNamed(es.StopName)
	return &analysis.DefaultAnalyzer{
		Tokenizer: unicode.NewUnicodeTokenizer(),
		TokenFilters: []analysis.TokenFilter{
			lowercase.NewLowerCaseFilter(), stop.NewStopTokensFilter(stopWords), spanishEndings{}, es.NewSpanishStemmerFilter(),
		},
	}, err
}

// spanishEndings prepares two cases that Snowball misses: -ción typed without its accent, and a short plural such as años.
type spanishEndings struct{}

func (spanishEndings) Filter(tokens analysis.TokenStream) analysis.TokenStream {
	const short = 4
	for _, token := range tokens {
		if stem, found := bytes.CutSuffix(token.Term, []byte("cion")); found {
			token.Term = slices.Concat(stem, []byte("ción"))
		} else if ending := string(token.Term[max(len(token.Term)-2, 0):]); utf8.RuneCount(token.Term) == short && (ending == "as" || ending == "os") {
			token.Term = token.Term[:len(token.Term)-1]
		}
	}
	return tokens
}

package search

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"lotse/store/catalog"
)

type question struct{ text, source string }

// xquad makes an entry of each paragraph. All have the same title, so that only their text is ranked.
func xquad(b *testing.B, language string) (*catalog.Catalog, []question) {
	dir := os.Getenv("LOTSE_XQUAD")
	if dir == "" {
		b.Skip("set LOTSE_XQUAD to the folder that holds xquad.en.json and xquad.de.json")
	}
	data, err := os.ReadFile(filepath.Join(dir, "xquad."+language+".json"))
	if err != nil {
		b.Fatal(err)
	}
	var set struct {
		Data []struct {
			Paragraphs []struct {
				Context string
				Qas     []struct{ Question string }
			}
		}
	}
	if err := json.Unmarshal(data, &set); err != nil {
		b.Fatal(err)
	}
	c := domain("xquad", []string{language})
	var questions []question
	for _, article := range set.Data {
		for _, p := range article.Paragraphs {
			id := fmt.Sprint("p", len(c.Knowledge))
			c.Knowledge = append(c.Knowledge, catalog.Knowledge{ID: id, Title: "-", Body: p.Context})
			for _, qa := range p.Qas {
				questions = append(questions, question{qa.Question, id})
			}
		}
	}
	return c, questions
}

// BenchmarkXQuAD ranks entries by their best passage.
func BenchmarkXQuAD(b *testing.B) {
	for _, pair := range [][2]string{{"en", "en"}, {"de", "de"}, {"de", "en"}} {
		b.Run(pair[0]+"_on_"+pair[1], func(b *testing.B) {
			_, questions := xquad(b, pair[0])
			c, _ := xquad(b, pair[1])
			x, visible := indexed(b, b.TempDir(), c), asUser(c, pair[1])
			var ndcg, first, five, asked float64
			for b.Loop() {
				for _, q := range questions {
					switch rank := slices.Index(sources(b, x, visible, q.text, 20), q.source); {
					case rank < 0 || rank >= 10:
					case rank == 0:
						first++
						fallthrough
					case rank < 5:
						five++
						fallthrough
					default:
						ndcg += 1 / math.Log2(float64(rank+2))
					}
					asked++
				}
			}
			b.ReportMetric(ndcg/asked, "nDCG@10")
			b.ReportMetric(first/asked, "recall@1")
			b.ReportMetric(five/asked, "recall@5")
			b.ReportMetric(b.Elapsed().Seconds()*1000/asked, "ms/query")
		})
	}
}

// BenchmarkLargeDomain repeats the English paragraphs up to the most entries that a domain may have.
func BenchmarkLargeDomain(b *testing.B) {
	c, questions := xquad(b, "en")
	for i := 0; len(c.Knowledge) < catalog.MaxEntities; i++ {
		c.Knowledge = append(c.Knowledge, catalog.Knowledge{ID: fmt.Sprint("copy", i), Title: "-", Body: c.Knowledge[i].Body})
	}
	start := time.Now()
	x, visible := indexed(b, b.TempDir(), c), asUser(c, "en")
	built := time.Since(start)
	for i := 0; b.Loop(); i++ {
		sources(b, x, visible, questions[i*37%len(questions)].text, 10)
	}
	b.ReportMetric(built.Seconds(), "s/build")
}

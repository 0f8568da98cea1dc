package search_test

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"lotse/agent/llm/ollama"
	"lotse/search"
	"lotse/store"
	"lotse/store/account"
	"lotse/store/catalog"
	"lotse/store/folder"
)

type question struct {
	text      string
	paragraph int
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func xquad(b *testing.B, language string) (paragraphs []string, questions []question) {
	data, err := os.ReadFile(filepath.Join(os.Getenv("LOTSE_XQUAD"), "xquad."+language+".json"))
	if err != nil {
		b.Skipf("set LOTSE_XQUAD to the folder that holds xquad.%s.json", language)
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
	for _, article := range set.Data {
		for _, p := range article.Paragraphs {
			for _, qa := range p.Qas {
				questions = append(questions, question{qa.Question, len(paragraphs)})
			}
			paragraphs = append(paragraphs, p.Context)
		}
	}
	return paragraphs, questions
}

// library is a domain in a real store and index.
type library struct {
	*search.Index
	store *store.Store
	files fstest.MapFS
}

func newLibrary(b *testing.B, language string, options ...search.Option) *library {
	l := &library{store: must(store.Open(b.TempDir())), files: fstest.MapFS{}}
	l.Index = must(search.Open(b.TempDir(), append(options, search.WithStore(l.store))...))
	b.Cleanup(func() { _, _ = l.Close(), l.store.Close() })
	l.write("domain.yaml", "id: bench\norigins: [self]\nlocales: ["+language+"]")
	return l
}

func (l *library) write(name, text string) { l.files[name] = &fstest.MapFile{Data: []byte(text)} }

// writeEach makes an entry or a file of each paragraph. Neither has a title that says anything.
func (l *library) writeEach(kind string, paragraphs []string) {
	for i, text := range paragraphs {
		l.write(fmt.Sprintf("%s/p%d.md", kind, i), text)
	}
}

func (l *library) apply(b *testing.B) *catalog.Catalog {
	c, findings := folder.Read(l.files, nil)
	if c == nil {
		b.Fatal(findings)
	}
	must(l.ApplyFolder(b.Context(), account.CommandLine(), c, l.files))
	return must(l.store.Catalog(account.CommandLine(), "bench")).For(account.CommandLine(), "", time.Now())
}

// score ranks paragraphs by their best passage.
func (l *library) score(b *testing.B, visible *catalog.Catalog, questions []question) {
	var ndcg, first, five, asked float64
	for b.Loop() {
		for _, q := range questions {
			var sources []string
			for _, p := range must(l.Search(b.Context(), visible, q.text, 20)) {
				if source := strings.TrimSuffix(p.Source, ".md"); !slices.Contains(sources, source) {
					sources = append(sources, source)
				}
			}
			switch rank := slices.Index(sources, fmt.Sprint("p", q.paragraph)); {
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
}

func BenchmarkXQuAD(b *testing.B) {
	for _, kind := range []string{"knowledge", "files"} {
		for _, pair := range [][2]string{{"en", "en"}, {"de", "de"}, {"es", "es"}, {"de", "en"}} {
			b.Run(kind+"/"+pair[0]+"_on_"+pair[1], func(b *testing.B) {
				_, questions := xquad(b, pair[0])
				paragraphs, _ := xquad(b, pair[1])
				l := newLibrary(b, pair[1])
				l.writeEach(kind, paragraphs)
				l.score(b, l.apply(b), questions)
			})
		}
	}
}

// BenchmarkXQuADWithVectors takes some minutes for each model and language on a CPU.
func BenchmarkXQuADWithVectors(b *testing.B) {
	url, models := os.Getenv("LOTSE_TEST_OLLAMA"), os.Getenv("LOTSE_TEST_EMBEDDERS")
	if url == "" || models == "" {
		b.Skip("set LOTSE_TEST_OLLAMA, and name its embedding models in LOTSE_TEST_EMBEDDERS")
	}
	for model := range strings.SplitSeq(models, ",") {
		for _, text := range []string{"en", "de"} {
			b.Run(model+"/on_"+text, func(b *testing.B) {
				paragraphs, _ := xquad(b, text)
				l := newLibrary(b, text, search.WithEmbedder(must(ollama.NewEmbedder(ollama.Options{URL: url, Model: model}))))
				l.writeEach("knowledge", paragraphs)
				visible := l.apply(b)
				if err := l.Embed(b.Context(), "bench"); err != nil {
					b.Fatal(err)
				}
				for _, asked := range slices.Compact([]string{text, "de"}) {
					b.Run("asked_in_"+asked, func(b *testing.B) {
						_, questions := xquad(b, asked)
						l.score(b, visible, questions)
					})
				}
			})
		}
	}
}

// BenchmarkLargeDomain repeats the English paragraphs, in manuals of about 2,000
// passages. Repeats make every word of a question common, which is the slow case.
func BenchmarkLargeDomain(b *testing.B) {
	for _, size := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			paragraphs, questions := xquad(b, "en")
			l := newLibrary(b, "en")
			l.writeEach("knowledge", paragraphs)
			passages := 0
			for _, text := range paragraphs {
				passages += len(search.Passages(new(catalog.Catalog), &catalog.Knowledge{Body: text}))
			}
			manuals := map[int]string{}
			for n := 0; (n+1)*passages < size; n++ {
				manuals[n/6] += fmt.Sprintf("# Part %d\n\n", n) + strings.Join(paragraphs, fmt.Sprintf("\n\n# Part %d\n\n", n)) + "\n\n"
			}
			for i, text := range manuals {
				l.write(fmt.Sprintf("files/manual-%d.md", i), text)
			}
			start := time.Now()
			l.apply(b)
			built := time.Since(start)
			l.write("knowledge/p0.md", "One entry has changed.")
			start = time.Now()
			visible := l.apply(b)
			changed := time.Since(start)

			var times []time.Duration
			for b.Loop() {
				for _, q := range questions {
					start := time.Now()
					must(l.Search(b.Context(), visible, q.text, 10))
					times = append(times, time.Since(start))
				}
			}
			for _, f := range must(l.Status(account.CommandLine(), "bench")).Files {
				passages += f.Passages
			}
			slices.Sort(times)
			b.ReportMetric(float64(passages), "passages")
			b.ReportMetric(times[len(times)/2].Seconds()*1000, "ms/p50")
			b.ReportMetric(times[len(times)*95/100].Seconds()*1000, "ms/p95")
			b.ReportMetric(built.Seconds(), "s/build")
			b.ReportMetric(changed.Seconds(), "s/change")
		})
	}
}

package extract

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// BenchmarkWordF1 compares each manual in the folder LOTSE_BENCH_PDF with
// reference-text/NAME.pdf.txt there, which is what pdftotext gives.
func BenchmarkWordF1(b *testing.B) {
	const shortestManual, target = 5000, 0.99
	dir := os.Getenv("LOTSE_BENCH_PDF")
	if dir == "" {
		b.Skip("LOTSE_BENCH_PDF names no folder of manuals")
	}
	paths, _ := filepath.Glob(filepath.Join(dir, "*.pdf"))
	if len(paths) == 0 {
		b.Fatalf("%s has no PDF", dir)
	}
	for _, path := range paths {
		name := filepath.Base(path)
		want, wanted := countWords(readAll(b, filepath.Join(dir, "reference-text", name+".txt")))
		if wanted < shortestManual {
			continue
		}
		b.Run(name, func(b *testing.B) {
			data := readAll(b, path)
			var doc Document
			warmEngine(b)
			for b.Loop() {
				doc = mustExtract(b, name, data)
			}
			got, found := countWords(doc.Markdown())
			shared := 0
			for word, n := range got {
				shared += min(n, want[word])
			}
			f1 := 2 * float64(shared) / float64(found+wanted)
			if b.ReportMetric(f1, "F1"); f1 < target {
				b.Errorf("F1 is %.4f, below %v", f1, target)
			}
		})
	}
}

func readAll(b *testing.B, path string) string {
	data, err := os.ReadFile(path)
	if err != nil {
		b.Fatal(err)
	}
	return string(data)
}

func countWords(text string) (counts map[string]int, total int) {
	counts = map[string]int{}
	for word := range strings.FieldsFuncSeq(strings.ToLower(norm.NFKC.String(text)), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		counts[word]++
		total++
	}
	return counts, total
}

func warmEngine(b *testing.B) {
	mustExtract(b, "warm.pdf", makePDF([]string{printed(10, 50, 700, "Warm")}))
}

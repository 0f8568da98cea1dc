package ui

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"lotse/agent"
	"lotse/agent/page"
	"lotse/store/account"
)

// longPDF has a heading and 45 lines on each page, of made-up words that are as unevenly frequent as real ones.
func longPDF(pages int) string {
	random := rand.New(rand.NewPCG(1, 2))
	zipf, syllables := rand.NewZipf(random, 1.1, 2, 30_000), strings.Fields("ba ce di fo gu la me ni po ru sa te vi wo zu ter min sol kan dor")
	line := func(words int) (text string) {
		for range words {
			for n := zipf.Uint64() + 20; n > 0; n /= 20 {
				text += syllables[n%20]
			}
			text += " "
		}
		return strings.ToUpper(text[:1]) + strings.TrimSpace(text[1:])
	}
	objects := []string{"<</Type/Catalog/Pages 2 0 R>>", "", "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>"}
	var kids string
	for range pages {
		text := "BT /F 16 Tf 50 790 Td 15 TL (" + line(3) + ") Tj T* /F 10 Tf"
		for range 45 {
			text += " (" + line(12) + ".) '"
		}
		kids += fmt.Sprintf("%d 0 R ", len(objects)+1)
		objects = append(objects,
			fmt.Sprintf("<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Resources<</Font<</F 3 0 R>>>>/Contents %d 0 R>>", len(objects)+2),
			fmt.Sprintf("<</Length %d>>\nstream\n%s ET\nendstream", len(text)+3, text))
	}
	objects[1] = fmt.Sprintf("<</Type/Pages/Count %d/Kids[%s]>>", pages, kids)
	file, table := bytes.NewBufferString("%PDF-1.4\n"), ""
	for i, object := range objects {
		table += fmt.Sprintf("%010d 00000 n \n", file.Len())
		fmt.Fprintf(file, "%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	fmt.Fprintf(file, "xref\n0 %d\n0000000000 65535 f \n%strailer\n<</Size %[1]d/Root 1 0 R>>\nstartxref\n%[3]d\n%%%%EOF\n", len(objects)+1, table, file.Len())
	return file.String()
}

// BenchmarkLongPDF applies 1,000 pages, or the PDF that LOTSE_LONG_PDF names, to a new
// data folder, and asks questions with no model meanwhile. Its memory is the
// peak of this process and the one which reads the PDF together, on Linux.
func BenchmarkLongPDF(b *testing.B) {
	pdf, err := os.ReadFile(os.Getenv("LOTSE_LONG_PDF"))
	if os.Getenv("LOTSE_LONG_PDF") == "" {
		pdf = []byte(longPDF(1000))
	} else if err != nil {
		b.Fatal(err)
	}
	var times []time.Duration
	var peak int
	for b.Loop() {
		p := openParts(b)
		content := map[string]string{"domain.yaml": "id: a", "knowledge/parking.md": "A parking permit costs 42 euros a year."}
		p.applyFiles(b, content)
		content["files/manual.pdf"] = string(pdf)
		applied, asked := make(chan struct{}), make(chan struct{})
		go func() {
			defer close(asked)
			for {
				select {
				case <-applied:
					return
				case <-time.After(100 * time.Millisecond):
				}
				peak = max(peak, residentBytes())
				start := time.Now()
				turn, err := p.agent.Ask(b.Context(), agent.Request{Principal: account.CommandLine(), Domain: "a"}, "What does a parking permit cost?", func(page.Event) {})
				if times = append(times, time.Since(start)); err != nil || len(turn.Answer.Citations) == 0 {
					b.Errorf("a question got %+v, %v", turn, err)
				}
			}
		}()
		p.applyFiles(b, content)
		close(applied)
		<-asked
	}
	if peak > 0 {
		b.ReportMetric(float64(peak)/1e6, "MB")
	}
	if slices.Sort(times); len(times) > 0 {
		b.ReportMetric(times[len(times)*95/100].Seconds()*1000, "ms/question-p95")
		b.ReportMetric(times[len(times)-1].Seconds()*1000, "ms/question-max")
	}
	b.ReportMetric(b.Elapsed().Seconds()/float64(b.N), "s/apply")
}

// residentBytes adds up this process and its children.
func residentBytes() (total int) {
	const parent, resident = 1, 21
	self := strconv.Itoa(os.Getpid())
	paths, _ := filepath.Glob("/proc/[0-9]*/stat")
	for _, path := range paths {
		stat, _ := os.ReadFile(path)
		fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
		if len(fields) > resident && (fields[parent] == self || path == "/proc/"+self+"/stat") {
			pages, _ := strconv.Atoi(fields[resident])
			total += pages * os.Getpagesize()
		}
	}
	return total
}

package extract

import (
	"fmt"
	"os"
	"syscall"
	"testing"
	"time"
)

// BenchmarkLongPDF starts cold, as a first file does: compiling the engine is in its time and memory.
func BenchmarkLongPDF(b *testing.B) {
	data := longPDF(b)
	var doc Document
	for b.Loop() {
		var err error
		if doc, err = extractWith(b, New(b.TempDir()), "long.pdf", data); err != nil {
			b.Fatal(err)
		}
	}
	var child, own syscall.Rusage
	if syscall.Getrusage(syscall.RUSAGE_CHILDREN, &child) != nil || syscall.Getrusage(syscall.RUSAGE_SELF, &own) != nil {
		b.Fatal("the peak of memory is not known")
	}
	perThousand := b.Elapsed() * 1000 / time.Duration(b.N*doc.Pages)
	megabytes := float64(child.Maxrss+own.Maxrss) * 1024 / 1e6
	b.ReportMetric(float64(doc.Pages), "pages")
	b.ReportMetric(perThousand.Seconds(), "s/1000pages")
	b.ReportMetric(megabytes, "peak-MB")
	if perThousand > time.Minute || megabytes > 500 {
		b.Errorf("%v for 1,000 pages and %.0f MB; the targets are 60 s and 500 MB", perThousand, megabytes)
	}
}

// longPDF is the file LOTSE_BENCH_LONG_PDF, or else 1,000 generated pages of 50 lines.
func longPDF(b *testing.B) string {
	if path := os.Getenv("LOTSE_BENCH_LONG_PDF"); path != "" {
		return readAll(b, path)
	}
	pages := make([]string, 1000)
	for i := range pages {
		lines := make([]string, 50)
		for j := range lines {
			lines[j] = fmt.Sprintf("Case %d is entered in the register by the clerk, who then checks fee %d and files the form", i, j)
		}
		pages[i] = printed(16, 50, 750, fmt.Sprint("Chapter ", i+1)) + printed(10, 50, 720, lines...)
	}
	return makePDF(pages)
}

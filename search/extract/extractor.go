package extract

import (
	"context"
	"io"
	"strings"

	"lotse/store/fault"
)

// Extractor reads files. It is safe for concurrent use, and holds nothing between calls.
type Extractor struct {
	cacheDir string
}

// New returns an Extractor that keeps the compiled PDF engine in cacheDir, which
// it creates. With "" it keeps nothing, and every PDF takes some seconds longer.
func New(cacheDir string) *Extractor { return &Extractor{cacheDir: cacheDir} }

// Read returns what a file says. The name's ending tells its kind. progress may
// be nil, and is called on the caller's goroutine, with pages for a PDF.
//
// Refused tells a file that cannot be read from a failure that may pass.
func (x *Extractor) Read(ctx context.Context, name string, r io.ReaderAt, size int64, progress func(done, total int)) (Document, error) {
	if err := Check(name, size); err != nil {
		return Document{}, err
	}
	if k := kindOf(name); k != kindText && k != kindMarkdown {
		return Document{}, fault.New(fault.Unavailable, "This build does not read %s files.", extension(name))
	}
	raw, err := io.ReadAll(io.NewSectionReader(r, 0, size))
	if err != nil {
		return Document{}, err
	}
	var doc Document
	var headings []string
	for part := range strings.SplitSeq("\n"+strings.TrimPrefix(strings.ToValidUTF8(string(raw), ""), "\ufeff"), "\n#") {
		line, body, _ := strings.Cut(part, "\n")
		if line != "" {
			headings = []string{strings.Trim(line, "# \r")}
		}
		if body = strings.TrimSpace(body); body != "" {
			doc.Sections = append(doc.Sections, Section{Headings: headings, Markdown: body})
		}
	}
	return doc, ctx.Err()
}

package cli

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"lotse/search/extract"
	"lotse/store/fault"
)

type extractCommand struct {
	JSON bool   `name:"json" help:"Print the title, the pages and the sections as JSON."`
	File string `arg:"" help:"A PDF, DOCX, HTML, Markdown, CSV or text file."`
}

// Run needs no service and no database.
func (c extractCommand) Run(ctx context.Context, in *invocation) error {
	// Opening a pipe would wait for its other end.
	info, err := os.Stat(c.File)
	if err != nil {
		return fmt.Errorf("cannot read the file (%w); check its path", err)
	}
	if !info.Mode().IsRegular() {
		return fmt.Errorf("%s is not a regular file; name one file on disk", c.File)
	}
	file, err := os.Open(c.File)
	if err != nil {
		return fmt.Errorf("cannot read the file (%w); check who may read it", err)
	}
	defer file.Close()

	bar := progress{out: in.notes}
	doc, err := extract.New(engineCache()).Read(ctx, filepath.Base(c.File), file, info.Size(), func(done, total int) {
		if in.notes.interactive {
			bar.line = fmt.Sprintf("page %d of %d", done, total)
			_ = in.notes.writeRaw("\r" + bar.line) // The text matters more than its progress.
		}
	})
	if bar.finish(); extract.Refused(err) {
		return fmt.Errorf("%s: %s", c.File, fault.Message(err))
	} else if err != nil {
		return fmt.Errorf("%s: %w", c.File, err)
	}
	if len(doc.Scanned) > 0 {
		in.notes.printf("%s: %s of %d had only a picture, and would need OCR (the first is page %d)\n", c.File, count(len(doc.Scanned), "page"), doc.Pages, doc.Scanned[0])
	}
	if c.JSON {
		return in.out.printJSON(doc)
	}
	in.out.printf("%s", doc.Markdown())
	return nil
}

// engineCache is not in the data folder, which belongs to the service's account.
func engineCache() string {
	dir, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	return filepath.Join(dir, "lotse", "pdf")
}

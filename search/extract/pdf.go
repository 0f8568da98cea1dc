package extract

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime/debug"

	"github.com/klippa-app/go-pdfium"
	pdferrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"lotse/store/fault"
)

const (
	engineMemory = 384 << 20
	// reopenAfter is in pages. The engine keeps every font and image that it has seen until the file is closed.
	reopenAfter = 1000
	reopenBytes = 64 << 20
)

// pdf is an open file. Its engine is never closed: the process ends with the file.
type pdf struct {
	engine pdfium.Pdfium
	file   *countingFile
	doc    references.FPDF_DOCUMENT
}

type countingFile struct {
	*io.SectionReader
	read int
}

func (f *countingFile) Read(p []byte) (int, error) {
	f.read += len(p)
	return f.SectionReader.Read(p)
}

func readPDF(file *io.SectionReader, cacheDir string, w *writer) error {
	// The engine would mend a file that is cut off, and say nothing of what is missing.
	tail := part(file, file.Size()-blockSize, blockSize)
	if end := bytes.LastIndex(tail, []byte("%%EOF")); end < 0 || bytes.Contains(tail[end:], []byte(" obj")) {
		return damaged("its end is missing")
	}
	engine, err := startEngine(cacheDir)
	if err != nil {
		return fmt.Errorf("start the PDF engine: %w", err)
	}
	w.send(message{Ready: true})
	p := &pdf{engine: engine, file: &countingFile{SectionReader: file}}
	if err := p.open(); err != nil {
		return err
	}
	count, err := engine.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: p.doc})
	switch {
	case err != nil || count.PageCount < 1:
		return damaged("it has no pages")
	case count.PageCount > MaxPages:
		return fault.New(fault.TooLarge, "The file has %d pages, and the limit is %d. Split it.", count.PageCount, MaxPages)
	}
	w.doc.Pages = count.PageCount
	if title, err := engine.FPDF_GetMetaText(&requests.FPDF_GetMetaText{Document: p.doc, Tag: "Title"}); err == nil {
		w.doc.Title = title.Value
	}
	outline := p.outline()
	pages, err := p.pages(w)
	if err != nil {
		return err
	}
	writePages(pages, outline, w)
	return nil
}

// reserved is memory that grows without being copied.
type reserved []byte

func (r reserved) Reallocate(size uint64) []byte { return r[:size] }

func (reserved) Free() {}

func startEngine(cacheDir string) (pdfium.Pdfium, error) {
	// Compiling the engine leaves much garbage. After that its memory is reserved at once and
	// touched as needed. It counts as heap, so the collector must not wait for the heap to double.
	debug.SetGCPercent(30)
	defer debug.FreeOSMemory()
	defer debug.SetGCPercent(10)
	start := func(dir string) (pdfium.Pdfium, error) {
		config := wazero.NewRuntimeConfig().WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).
			WithMemoryLimitPages(engineMemory >> 16)
		if dir != "" {
			cache, err := wazero.NewCompilationCacheWithDir(dir)
			if err != nil {
				return nil, err
			}
			config = config.WithCompilationCache(cache)
		}
		// Without an FSConfig of its own, the engine would see the whole file system.
		pool, err := webassembly.Init(webassembly.Config{
			Context: experimental.WithMemoryAllocator(context.Background(), experimental.MemoryAllocatorFunc(func(_, _ uint64) experimental.LinearMemory {
				return make(reserved, engineMemory)
			})),
			MaxIdle: 1, MaxTotal: 1, RuntimeConfig: config, FSConfig: wazero.NewFSConfig(), Stdout: io.Discard, Stderr: io.Discard,
		})
		if err != nil {
			return nil, err
		}
		return pool.GetInstanceWithContext(context.Background())
	}
	engine, err := start(cacheDir)
	if err == nil || cacheDir == "" {
		return engine, err
	}
	// The cache is damaged or cannot be written. The next file makes it anew, if it can.
	stale, _ := filepath.Glob(filepath.Join(cacheDir, "wazero-*"))
	for _, dir := range stale {
		_ = os.RemoveAll(dir)
	}
	return start("")
}

func (p *pdf) open() error {
	if p.doc != "" {
		if _, err := p.engine.FPDF_CloseDocument(&requests.FPDF_CloseDocument{Document: p.doc}); err != nil {
			return fmt.Errorf("close the PDF: %w", err)
		}
	}
	opened, err := p.engine.OpenDocument(&requests.OpenDocument{FileReader: p.file, FileReaderSize: p.file.Size()})
	switch {
	case errors.Is(err, pdferrors.ErrPassword):
		return needsPassword()
	case errors.Is(err, pdferrors.ErrSecurity):
		return fault.New(fault.Invalid, "The file is protected by a certificate or by rights management. Save a copy without protection.")
	case err != nil:
		return damaged("it does not open as a PDF")
	}
	p.doc, p.file.read = opened.Document, 0
	return nil
}

func (p *pdf) pages(w *writer) ([][]line, error) {
	pages := make([][]line, w.doc.Pages)
	withText, characters, unmapped := 0, 0, 0
	for i := range pages {
		if i%reopenAfter == reopenAfter-1 || p.file.read > reopenBytes {
			if err := p.open(); err != nil {
				return nil, err
			}
		}
		page, err := p.page(i)
		if errors.Is(err, pdferrors.ErrPage) {
			return nil, damaged(fmt.Sprintf("page %d cannot be read", i+1))
		} else if err != nil {
			return nil, fault.New(fault.TooLarge, "Page %d is damaged, or takes more than the limit of %d MB of memory. Print the file to a new PDF, or leave that page out.", i+1, engineMemory>>20)
		}
		pages[i], characters, unmapped = page.lines, characters+page.characters, unmapped+page.unmapped
		if page.scanned {
			w.doc.Scanned = append(w.doc.Scanned, i+1)
		} else if len(page.lines) > 0 {
			withText++
		}
		w.send(message{Done: i + 1, Total: len(pages)})
	}
	switch {
	case unmapped*3 > characters:
		return nil, fault.New(fault.Invalid, "The file's fonts do not say which letters they show, so it needs OCR. Run text recognition on it, or export it again from its source.")
	// A typed cover sheet does not make a scan readable.
	case withText*9 <= len(w.doc.Scanned):
		return nil, fault.New(fault.Invalid, "The file has no text, as with a scan, and needs OCR. Run text recognition on it, and add the result.")
	}
	return pages, nil
}

// bookmark is an entry of a file's outline.
type bookmark struct {
	title       string
	level, page int
	// y is the height on the page, or 0 for its top.
	y float64
}

const maxBookmarks = 50_000

// outline does without what it cannot read, and ends where the entries run in a circle.
func (p *pdf) outline() (marks []bookmark) {
	seen, visited := map[bookmark]bool{}, 0
	var walk func(parent *references.FPDF_BOOKMARK, level int)
	walk = func(parent *references.FPDF_BOOKMARK, level int) {
		first, err := p.engine.FPDFBookmark_GetFirstChild(&requests.FPDFBookmark_GetFirstChild{Document: p.doc, Bookmark: parent})
		if err != nil || level > listLevels {
			return
		}
		for at := first.Bookmark; at != nil && visited < maxBookmarks; visited++ {
			if mark, ok := p.bookmark(*at, level); ok && !seen[mark] {
				marks, seen[mark] = append(marks, mark), true
			}
			walk(at, level+1)
			next, err := p.engine.FPDFBookmark_GetNextSibling(&requests.FPDFBookmark_GetNextSibling{Document: p.doc, Bookmark: *at})
			if err != nil {
				return
			}
			at = next.Bookmark
		}
	}
	walk(nil, 1)
	return marks
}

func (p *pdf) bookmark(ref references.FPDF_BOOKMARK, level int) (bookmark, bool) {
	title, err := p.engine.FPDFBookmark_GetTitle(&requests.FPDFBookmark_GetTitle{Bookmark: ref})
	if err != nil {
		return bookmark{}, false
	}
	dest, err := p.engine.FPDFBookmark_GetDest(&requests.FPDFBookmark_GetDest{Document: p.doc, Bookmark: ref})
	if err != nil || dest.Dest == nil {
		return bookmark{}, false
	}
	page, err := p.engine.FPDFDest_GetDestPageIndex(&requests.FPDFDest_GetDestPageIndex{Document: p.doc, Dest: *dest.Dest})
	if err != nil {
		return bookmark{}, false
	}
	mark := bookmark{title: oneLine(normalise(title.Title)), level: level, page: page.Index}
	if at, err := p.engine.FPDFDest_GetLocationInPage(&requests.FPDFDest_GetLocationInPage{Dest: *dest.Dest}); err == nil && at.Y != nil {
		mark.y = float64(*at.Y)
	}
	return mark, mark.title != ""
}

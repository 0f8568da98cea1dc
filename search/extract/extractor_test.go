package extract

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"lotse/store/fault"
)

// engineCache is shared by the tests, so that the PDF engine is compiled once.
var engineCache string

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	var err error
	if engineCache, err = os.MkdirTemp("", "lotse-extract"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(engineCache)
	m.Run()
}

func extractWith(t testing.TB, x *Extractor, name, data string) (Document, error) {
	return x.Read(t.Context(), name, strings.NewReader(data), int64(len(data)), nil)
}

func mustExtract(t testing.TB, name, data string) Document {
	t.Helper()
	doc, err := extractWith(t, New(engineCache), name, data)
	if err != nil {
		t.Fatalf("%s: %v", name, err)
	}
	return doc
}

func expect(t *testing.T, name, data, want string) {
	t.Helper()
	if got := strings.TrimSpace(mustExtract(t, name, data).Markdown()); got != want {
		t.Errorf("%s:\n%s\n--- want:\n%s", name, got, want)
	}
}

func expectRefusal(t *testing.T, x *Extractor, name, data, cause string) {
	t.Helper()
	if _, err := extractWith(t, x, name, data); !Refused(err) || !strings.Contains(fault.Message(err), cause) {
		t.Errorf("%s: got %v, want a refusal with %q", name, err, cause)
	}
}

func fixture(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("..", "..", "testdata", "files", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestOrdinaryFiles(t *testing.T) {
	for name, want := range map[string]string{
		"01-cp1252.txt":                        "Die Gebühr für die Straßensperrung beträgt 25 €. ¿Dónde está la señal?",
		"02-bom.csv":                           "| Name | Gebühr |\n|---|---|\n| Reisepass | 70 |",
		"02-bom.md":                            "# Antrag stellen\n\nZuerst den Entwurf speichern.",
		"04-aes128-opens-without-password.pdf": "Die Gebühr beträgt 25 Euro.",
		"06-hyphenation.pdf":                   "Bitte die Baugenehmigung und die Ein- und Ausfuhr per E-Mail melden, auch Fracht- und Versandkosten.",
		"08-merged-cells.docx":                 "| Gebühren |  |\n|---|---|\n| Reisepass | 70 Euro |\n| Reisepass | Express 102 Euro |",
		"09-long-table.md":                     strings.TrimSpace(fixture(t, "09-long-table.md")),
	} {
		expect(t, name, fixture(t, name), want)
	}
	expect(t, "misnamed.TXT", fixture(t, "04-aes128-opens-without-password.pdf"), "Die Gebühr beträgt 25 Euro.")
}

func TestRefusals(t *testing.T) {
	pdf, docx := fixture(t, "06-hyphenation.pdf"), fixture(t, "08-merged-cells.docx")
	const compound = "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
	for _, row := range [][3]string{
		{"scan.pdf", fixture(t, "03-scanned.pdf"), "OCR"},
		{"locked.pdf", fixture(t, "04-aes256-password-is-test.pdf"), "password"},
		{"cut.pdf", pdf[:len(pdf)/2], "damaged"},
		{"hollow.pdf", "%PDF-1.4\nnothing\n%%EOF", "damaged"},
		{"login.pdf", "<html>Sign in</html>", "is none"},
		{"long.pdf", makePDF(make([]string, MaxPages+1)), "5001 pages"},
		{"cut.docx", docx[:len(docx)/2], "damaged"},
		{"broken.docx", makeZip(t, "word/document.xml", "<document><body><p>"), "damaged"},
		{"bomb.docx", makeZip(t, "word/document.xml", strings.Repeat(" ", harmlessUnpacked+1)), "archive bomb"},
		{"other.docx", makeZip(t, "content.xml", "<a/>"), "no Word document"},
		{"old.docx", compound, "97-2003"},
		{"locked.docx", compound + strings.Join(strings.Split("EncryptedPackage", ""), "\x00"), "password"},
		{"fees.xlsx", "x", "as CSV"},
		{"README", "x", "no ending"},
		{"empty.txt", "", "empty"},
		{"blank.md", " \n\n", "no text"},
		{"app.html", "<div id=app></div><script>start()</script>", "no text"},
		{"picture.txt", "\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR\x00\x00\x01\x00", "other data"},
		{"cyrillic.txt", "\xcf\xf0\xe8\xe2\xe5\xf2 \xec\xe8\xf0", "UTF-8"},
		{"open.csv", "a,b\n1,\"2\n3,4\n", "line 2"},
	} {
		expectRefusal(t, New(engineCache), row[0], row[1], row[2])
	}
	if err := Check("big.pdf", MaxBytes+1); fault.KindOf(err) != fault.TooLarge {
		t.Errorf("a file over the limit: %v", err)
	}
}

func TestLimits(t *testing.T) {
	page := strings.Repeat("<p>word", 2_000_000)
	for cause, lower := range map[string]func(*limits){
		"MB of memory": func(l *limits) { l.memory = 80 << 20 },
		"one page":     func(l *limits) { l.step = time.Millisecond },
		"minutes":      func(l *limits) { l.total = 100 * time.Millisecond },
	} {
		x := New("")
		lower(&x.limits)
		expectRefusal(t, x, "page.html", page, cause)
	}
	x := New("")
	x.limits.text = 1000
	expectRefusal(t, x, "long.txt", strings.Repeat("word ", 1000), "MB of text")
}

type readerFunc func([]byte, int64) (int, error)

func (f readerFunc) ReadAt(p []byte, offset int64) (int, error) { return f(p, offset) }

func TestFailuresThatPass(t *testing.T) {
	failing := readerFunc(func([]byte, int64) (int, error) { return 0, io.ErrClosedPipe })
	if _, err := New("").Read(t.Context(), "a.txt", failing, 10, nil); fault.KindOf(err) != fault.Unavailable {
		t.Errorf("a failing disk: %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancelling := readerFunc(func(p []byte, _ int64) (int, error) {
		cancel()
		return copy(p, bytes.Repeat([]byte("a"), len(p))), nil
	})
	if _, err := New("").Read(ctx, "a.txt", cancelling, MaxBytes, nil); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: %v", err)
	}
}

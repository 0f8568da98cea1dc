package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"unicode"

	"github.com/mattn/go-isatty"
)

// terminal is an output stream that passes on no control character but newline
// and tab. Content, a model and a server all have their say in what is printed,
// and an escape sequence could rewrite the screen or the clipboard.
type terminal struct {
	raw         io.Writer
	interactive bool

	mu sync.Mutex
	// err is the first failure to write.
	err error
}

func newTerminal(f *os.File) *terminal {
	return &terminal{raw: f, interactive: isatty.IsTerminal(f.Fd())}
}

// Write must be given whole characters.
func (t *terminal) Write(p []byte) (int, error) {
	return len(p), t.writeRaw(printable(string(p)))
}

func (t *terminal) writeRaw(text string) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	_, err := io.WriteString(t.raw, text)
	if t.err == nil {
		t.err = err
	}
	return err
}

// printf leaves a failure in t.err.
func (t *terminal) printf(format string, args ...any) { _, _ = fmt.Fprintf(t, format, args...) }

// printJSON writes one line. Control characters are escaped, so the data stays whole.
func (t *terminal) printJSON(value any) error {
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return err
	}
	// The encoder escapes those below the space, and leaves DEL and the C1 range.
	var escaped strings.Builder
	for _, r := range line.String() {
		if unicode.IsControl(r) && r != '\n' {
			fmt.Fprintf(&escaped, `\u%04x`, r)
		} else {
			escaped.WriteRune(r)
		}
	}
	return t.writeRaw(escaped.String())
}

func printable(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\r':
			return -1
		case unicode.IsControl(r) && r != '\n' && r != '\t':
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

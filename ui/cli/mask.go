package cli

import (
	"bufio"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"lotse/ui"
)

type maskCommand struct{}

// Run needs no service and no database. Each line stands alone, and each run has a key of its own, as a conversation has.
func (maskCommand) Run(ctx context.Context, in *invocation) error {
	done := make(chan error, 1)
	go func() { done <- in.maskLines() }()
	select {
	case err := <-done:
		return err
	case <-ctx.Done(): // A read from a terminal cannot be interrupted.
		return ctx.Err()
	}
}

func (in *invocation) maskLines() error {
	masker, key := ui.Masker(in.config), []byte(rand.Text())
	// Undecoded, UTF-16 from a Windows shell would pass through with nothing found.
	lines := bufio.NewReader(transform.NewReader(in.stdin, unicode.BOMOverride(encoding.Nop.NewDecoder())))
	for {
		line, err := lines.ReadString('\n')
		if err != nil && !errors.Is(err, io.EOF) {
			return fmt.Errorf("cannot read standard input (%w); pipe text into the command", err)
		}
		if strings.Contains(line, "\x00") {
			return errors.New("standard input is not text, or is UTF-16 with no byte order mark; convert it to UTF-8, or read a document with `lotse extract`")
		}
		masked := masker.Text(key, line)
		if in.out.interactive {
			masked = printable(masked)
		}
		if failed := in.out.writeRaw(masked); failed != nil || err != nil {
			return nil // Main reports a failure to write.
		}
	}
}

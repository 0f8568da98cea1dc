package cli

import (
	"strings"
	"testing"

	"lotse/agent/llm/ollama"
)

func TestProgressRedrawsItsLineOnATerminal(t *testing.T) {
	var screen strings.Builder
	bar := progress{out: &terminal{raw: &screen, interactive: true}}
	for _, step := range []ollama.Progress{{Status: "get\x1b", Done: 900, Total: 2000}, {Status: "get\x1b", Done: 2000, Total: 2000}, {Status: "success"}} {
		bar.report(step)
	}
	bar.finish()
	if got, want := screen.String(), "\rget\ufffd  45%  900 B of 2.0 kB\rget\ufffd 100%  2.0 kB of 2.0 kB\n\rsuccess\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

package cli

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/dustin/go-humanize"

	"lotse/agent/llm/ollama"
)

// progress shows a download, or other long work. On a terminal each step redraws its line; in a log
// it gets a line for every tenth.
type progress struct {
	out *terminal
	// counts is set where the steps are not bytes.
	counts bool
	status string
	line   string
	tenth  int64
}

func (p *progress) report(step ollama.Progress) {
	// A line that wraps cannot be redrawn.
	line := fmt.Sprintf("%.48s", printable(oneLine(step.Status)))
	var percent int64
	if step.Total > 0 {
		done := min(max(step.Done, 0), step.Total)
		percent = done * 100 / step.Total
		line += fmt.Sprintf(" %3d%%  %s of %s", percent, p.amount(done), p.amount(step.Total))
	}
	fresh := step.Status != p.status
	if fresh {
		p.finish()
	}
	switch {
	case p.out.interactive && line != p.line:
		padding := max(0, utf8.RuneCountInString(p.line)-utf8.RuneCountInString(line))
		_ = p.out.writeRaw("\r" + line + strings.Repeat(" ", padding)) // The download matters more than its display.
		p.line = line
	case !p.out.interactive && (fresh || percent/10 != p.tenth):
		p.out.printf("%s\n", line)
	}
	p.status, p.tenth = step.Status, percent/10
}

func (p *progress) amount(n int64) string {
	if p.counts {
		return humanize.Comma(n)
	}
	return humanize.Bytes(uint64(n))
}

func (p *progress) finish() {
	if p.line != "" {
		p.out.printf("\n")
		p.line = ""
	}
}

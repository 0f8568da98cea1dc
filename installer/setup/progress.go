package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/ollama/ollama/api"
	"github.com/ollama/ollama/format"
)

// meter shows the progress of a series of steps: on a terminal as a bar, and in a
// log as a line for each fifth.
type meter struct {
	out      io.Writer
	terminal bool
	label    string
	percent  int64
	open     bool
}

func (m *machine) meter() *meter { return &meter{out: m.out, terminal: m.terminal} }

// show reports a step. Total is 0 where its size is unknown.
func (m *meter) show(label string, done, total int64) {
	var percent int64
	if total > 0 {
		percent = min(max(done, 0), total) * 100 / total
	}
	if !m.terminal {
		percent -= percent % 20
	}
	if label == m.label && percent == m.percent {
		return
	}
	if label != m.label {
		m.end()
	}
	m.label, m.percent = label, percent
	switch {
	case total <= 0:
		fmt.Fprintf(m.out, "  %s\n", label)
	case m.terminal:
		fmt.Fprintf(m.out, "\r  %-32s [%-20s] %3d%% of %s", label, strings.Repeat("#", int(percent/5)), percent, format.HumanBytes(total))
		m.open = true
	default:
		fmt.Fprintf(m.out, "  %s: %d%% of %s\n", label, percent, format.HumanBytes(total))
	}
}

// end leaves the bar's line.
func (m *meter) end() {
	if m.open {
		fmt.Fprintln(m.out)
	}
	m.open = false
}

// follow shows a job of Ollama's, which has succeeded only if it says so.
func (m *meter) follow(job func(func(api.ProgressResponse) error) error) error {
	defer m.end()
	succeeded := false
	err := job(func(p api.ProgressResponse) error {
		if succeeded = p.Status == "success"; p.Total > 0 {
			m.show(p.Status, p.Completed, p.Total)
		}
		return nil
	})
	if err == nil && !succeeded {
		return io.ErrUnexpectedEOF
	}
	return err
}

// writerFunc is a function that takes writes.
type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(p []byte) (int, error) { return f(p) }

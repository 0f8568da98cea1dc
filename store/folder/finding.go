package folder

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"lotse/store/fault"
)

// Severity says whether a finding stops a folder from being applied.
type Severity string

// The severities.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
)

// Finding is something to fix, and where.
type Finding struct {
	// File is relative to the folder, with forward slashes.
	File string `json:"file"`
	// Line counts from 1. A finding about a whole file is on line 1.
	Line     int      `json:"line"`
	Severity Severity `json:"severity"`
	Message  string   `json:"message"`
}

// String has the form that editors and CI systems link.
func (f Finding) String() string {
	return fmt.Sprintf("%s:%d: %s: %s", f.File, f.Line, f.Severity, f.Message)
}

// Findings is all that is to be said about a folder.
type Findings []Finding

// HasErrors reports whether any finding is more than a warning.
func (fs Findings) HasErrors() bool {
	return slices.ContainsFunc(fs, func(f Finding) bool { return f.Severity == Error })
}

// Err returns a fault that lists the findings if any is an error, or nil.
func (fs Findings) Err() error {
	if !fs.HasErrors() {
		return nil
	}
	return fault.New(fault.Invalid, "The content folder has errors:\n%s", fs)
}

// String gives a line for each finding.
func (fs Findings) String() string {
	lines := make([]string, len(fs))
	for i, f := range fs {
		lines[i] = f.String()
	}
	return strings.Join(lines, "\n")
}

// Sorted orders the findings by file and line, and drops repeats.
func (fs Findings) Sorted() Findings {
	return slices.Compact(slices.SortedFunc(slices.Values(fs), func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Message, b.Message))
	}))
}

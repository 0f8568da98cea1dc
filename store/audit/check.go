package audit

import "fmt"

// The actions by which the log says that it may not be whole.
const (
	// ActionBroken is written at a start that finds the head lost, or belonging to another chain.
	ActionBroken = "chain_broken"
	// ActionReplaced is written by a restore that could not keep the log that it found.
	ActionReplaced = "log_replaced"
)

const maxFindings = 100

// Report is the result of a verification. The log is whole if there are no Findings.
type Report struct {
	Entries int `json:"entries"`
	// Trimmed is the last entry that retention removed.
	Trimmed  uint64   `json:"trimmed,omitempty"`
	Head     Link     `json:"head"`
	Findings []string `json:"findings,omitempty"`
	Notes    []string `json:"notes,omitempty"`
}

// Check follows a chain, entry by entry. It goes on after a fault, so that one cannot hide the next.
type Check struct {
	Report
	key Key
	// anchors are links that are known from elsewhere, and must be in the chain.
	anchors []Link
	// unsure is set after an entry whose MAC says nothing.
	unsure bool
}

// NewCheck begins after start, which is the signed Link that retention left, or nil.
func NewCheck(key Key, start []byte, anchors ...Link) *Check {
	c := &Check{key: key, anchors: anchors}
	if _, ok := key.Open(AsStart, start, &c.Head); start != nil && !ok {
		c.Head = Link{}
		c.Find("the mark of where retention trimmed the log was altered")
	}
	c.Trimmed = c.Head.Seq
	return c
}

// Find adds a finding.
func (c *Check) Find(format string, args ...any) {
	switch n := len(c.Findings); {
	case n < maxFindings:
		c.Findings = append(c.Findings, fmt.Sprintf(format, args...))
	case n == maxFindings:
		c.Findings = append(c.Findings, "there is more; if every entry is altered, audit.key is not the key that signed them")
	}
}

// Next takes what is stored under the next higher number, and returns it if it is authentic.
func (c *Check) Next(seq uint64, signed []byte) (e Entry, ok bool) {
	mac, ok := c.key.Open(AsEntry, signed, &e)
	if seq > c.Head.Seq+1 {
		c.Find("%s missing", span(c.Head.Seq+1, seq-1))
		c.unsure = true
	}
	switch {
	case !ok:
		c.Find("entry %d was altered", seq)
	case e.Seq != seq:
		c.Find("entry %d is out of order: it stands in the place of entry %d", e.Seq, seq)
	case !c.unsure && e.Prev != c.Head.MAC:
		c.Find("entry %d does not follow from the entry before it", seq)
	case e.Action == ActionBroken:
		c.Find("at entry %d, on %s, %s", seq, e.Time.Format("2006-01-02"), e.Object)
	case e.Action == ActionReplaced:
		c.Notes = append(c.Notes, fmt.Sprintf("at entry %d, on %s, %s", seq, e.Time.Format("2006-01-02"), e.Object))
	}
	c.Head, c.unsure = Link{seq, mac}, !ok || e.Seq != seq
	c.Entries++
	for _, anchor := range c.anchors {
		if anchor.Seq == seq && anchor.MAC != mac && !c.unsure {
			c.Find("entry %d is not the one that was the head", seq)
			break
		}
	}
	return e, ok
}

// End returns the report.
func (c *Check) End() Report {
	var furthest uint64
	for _, anchor := range c.anchors {
		furthest = max(furthest, anchor.Seq)
	}
	if furthest > c.Head.Seq {
		c.Find("the log was cut off: %s missing", span(c.Head.Seq+1, furthest))
	}
	return c.Report
}

func span(from, to uint64) string {
	if from == to {
		return fmt.Sprintf("entry %d is", from)
	}
	return fmt.Sprintf("entries %d to %d are", from, to)
}

package answer

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"lotse/agent/support"
	"lotse/store/history"
)

// The characters around a reference in history.Answer.Markup.
const (
	referenceStart = '\uE000'
	referenceEnd   = '\uE001'
)

// StripReferences keeps text from forging a pill.
func StripReferences(text string) string {
	return strings.Map(func(r rune) rune {
		if r == referenceStart || r == referenceEnd {
			return -1
		}
		return r
	}, text)
}

// Draft is an answer before its mode is derived.
type Draft struct {
	history.Answer
	// NoAnswer is true when the model said that it has none, by marker or in its first statement.
	NoAnswer bool
	// Claims counts the sentences shown that state something.
	Claims int
	// Contradicted counts those of which a passage says otherwise.
	Contradicted int
	// Reports counts those that take their words from a result.
	Reports int
	// Pointed counts the pointers whose target was seen on the page.
	Pointed  int
	Withheld []string
}

// Say appends words of our own.
func (d *Draft) Say(text string) {
	text = StripReferences(text)
	d.Text += text
	d.Markup += text
}

var punctuation = regexp.MustCompile("[!-/:-@[-`{-~]")

// SayLiterally appends words that are no Markdown, such as the user's.
func (d *Draft) SayLiterally(text string) {
	text = StripReferences(text)
	d.Text += text
	d.Markup += punctuation.ReplaceAllString(text, `\$0`)
}

// Point appends a target's label, as a pointer.
func (d *Draft) Point(t Target) {
	known := len(d.Pointers)
	d.Text += t.Label
	d.Markup += reference('p', place(&d.Pointers, t.Pointer, func(p history.Pointer) bool { return p.Label == t.Label }))
	if t.OnPage && len(d.Pointers) > known {
		d.Pointed++
	}
}

// Cite appends a citation, and the source links that come with it.
func (d *Draft) Cite(n Note, quotes []string) {
	i := place(&d.Citations, n.Citation, func(c history.Citation) bool {
		return c.Source == n.Citation.Source && c.Passage == n.Citation.Passage
	})
	for _, quote := range quotes {
		place(&d.Citations[i].Quotes, quote, func(q string) bool { return q == quote })
		for _, l := range linksIn(quote) {
			d.link(l)
		}
	}
	if n.URL != "" {
		d.link(history.Link{Label: n.Citation.Title, URL: n.URL})
	}
	// Whatever follows a table row's last bar is not rendered.
	if row, ok := strings.CutSuffix(d.Markup, "|"); ok {
		d.Markup = row + reference('c', i) + "|"
		return
	}
	d.Markup += reference('c', i)
}

func (d *Draft) link(l history.Link) int {
	return place(&d.Links, l, func(o history.Link) bool { return o.URL == l.URL })
}

func (d *Draft) weigh(v support.Verdict) {
	if v.Contradicted {
		d.Contradicted++
	}
	switch {
	case v.Declines:
		d.NoAnswer = d.NoAnswer || d.Claims == 0
	case v.Claim || len(v.Supports) > 0:
		d.Claims++
	}
}

func (d *Draft) append(gap string, s prose) {
	if d.Markup != "" {
		d.Say(gap)
	}
	slices.SortStableFunc(s.marks, func(a, b mark) int { return a.start - b.start })
	from := 0
	for _, m := range s.marks {
		if m.start == m.end {
			continue
		}
		d.Say(s.text[from:m.start])
		from = m.end
		covered := s.text[m.start:m.end]
		switch {
		case m.target != nil:
			d.Point(*m.target)
		case m.link != nil:
			d.Text += covered
			d.Markup += reference('l', d.link(*m.link))
		case m.unsourced:
			d.Text += covered
			d.Markup += reference('f', place(&d.Flags, covered, func(f string) bool { return f == covered }))
		}
	}
	d.Say(s.text[from:])
}

// pillsSoFar is a copy, since an event is sent while the draft goes on growing.
func (d *Draft) pillsSoFar() *history.Pills {
	return &history.Pills{
		Citations: append([]history.Citation{}, d.Citations...),
		Links:     slices.Clone(d.Links), Pointers: slices.Clone(d.Pointers), Flags: slices.Clone(d.Flags),
	}
}

func reference(list rune, index int) string {
	return fmt.Sprintf("%c%c%d%c", referenceStart, list, index, referenceEnd)
}

// place returns where v stands in list, appending it if it does not.
func place[T any](list *[]T, v T, same func(T) bool) int {
	i := slices.IndexFunc(*list, same)
	if i < 0 {
		i = len(*list)
		*list = append(*list, v)
	}
	return i
}

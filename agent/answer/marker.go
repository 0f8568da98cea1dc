package answer

import (
	"regexp"
	"strings"
	"unicode"

	"lotse/store/history"
)

const (
	address = `(?:https?://|mailto:)[^\s<>()\[\]"]*[^\s<>()\[\]".,;:!?'*]`
	noteIDs = `[kKpP]\d+(?:(?:,|;| and| und| y)? ?[kKpP]\d+)*`
)

// The alternatives of markerForm, by their group.
const (
	groupNoAnswer = iota + 1
	groupLinkText
	groupLinkTarget
	groupNotes
	groupPointer
	groupBracketed
	groupAddress
)

var (
	markerForm = regexp.MustCompile(`(\[*(?i:no\\?_answer)\]*[.:]?)` +
		`|!?\[([^\[\]\n]{0,120})\]\(([^)\n]{0,300})\)` +
		`|[ \t]*(\[{1,2}(?:\^|(?i:source|note|quelle|fuente):? )?(?:` + noteIDs + `|\d{1,2})\]{1,2}|\([kp]\d+(?:, ?[kp]\d+)*\))` +
		`|\[\[([^\[\]\n]{0,120})\]\]` +
		`|\[([^\[\]\n]{1,120})\]` +
		`|<?(` + address + `)>?`)
	// openMarker matches a marker that holds a space and has not ended yet.
	openMarker = regexp.MustCompile(`(?:!?\[[^\[\]\n]{0,120}\]\([^)\n]{0,300}|\[{1,2}[^\[\]\n]{0,120}|\([kp]\d[kp\d, ]{0,40}|\{\{[^{}\n]{0,120})$`)
	// brokenMarker matches one that a length limit or Stop cut off.
	brokenMarker = regexp.MustCompile(`[ \t]*(?:\[\[[^\[\]\n]{0,120}\]?|\[[kp]?\d*)$`)
	noteID       = regexp.MustCompile(`[kp]?\d+`)
	// namesSource matches prose that goes on with a source's name: "According to [k1]".
	namesSource = regexp.MustCompile(`(?i)\b(?:according to|in|see|note|per|laut|gemäß|siehe|según|en)$`)
)

// prose is model text with its markers taken out and kept beside it.
type prose struct {
	text  string
	marks []mark
}

// mark is a resolved marker. One that refers to a note or a plan covers no text.
type mark struct {
	start, end int
	id         string
	target     *Target
	link       *history.Link
	noAnswer   bool
	unsourced  bool
}

// wholeMarkers returns how much of a growing text can be read now: all before
// the last word, and before a marker that has begun.
func wholeMarkers(raw string) int {
	for {
		raw = strings.TrimRightFunc(raw, func(r rune) bool { return !unicode.IsSpace(r) })
		raw = strings.TrimRightFunc(raw, unicode.IsSpace)
		open := openMarker.FindStringIndex(raw)
		if open == nil {
			return len(raw)
		}
		raw = raw[:open[0]]
	}
}

// read appends raw to p. A marker that resolves to nothing leaves only the words it enclosed.
func (p *prose) read(raw string, s *Sources) {
	from := 0
	for _, at := range markerForm.FindAllStringSubmatchIndex(raw, -1) {
		p.text += s.Filter.replaceIDs(raw[from:at[0]])
		from = at[1]
		has := func(group int) bool { return at[2*group] >= 0 }
		group := func(group int) string { return raw[at[2*group]:at[2*group+1]] }
		switch {
		case has(groupNoAnswer):
			p.add("", mark{noAnswer: true})
		case has(groupLinkText):
			p.readLink(group(groupLinkText), group(groupLinkTarget), raw[at[0]] == '!', s)
		case has(groupNotes):
			p.readNotes(group(groupNotes), s)
		case has(groupPointer):
			p.readPointer(group(groupPointer), "%s", s)
		case has(groupBracketed):
			p.readPointer(group(groupBracketed), "[%s]", s)
		case has(groupAddress):
			p.readLink(group(groupAddress), group(groupAddress), false, s)
		}
	}
	p.text += s.Filter.replaceIDs(raw[from:])
}

func (p *prose) add(text string, m mark) {
	m.start = len(p.text)
	p.text += text
	m.end = len(p.text)
	p.marks = append(p.marks, m)
}

func (p *prose) readNotes(marker string, s *Sources) {
	for i, id := range noteID.FindAllString(strings.ToLower(marker), -1) {
		if unicode.IsDigit(rune(id[0])) {
			id = "k" + id
		}
		if n := s.note(id); n >= 0 && i == 0 && namesSource.MatchString(p.text) {
			p.text += " “" + s.Notes[n].Citation.Title + "”"
		}
		p.add("", mark{id: id})
	}
}

func (p *prose) readPointer(label, otherwise string, s *Sources) {
	label = s.Filter.replaceIDs(label)
	if t := s.target(label); t != nil {
		p.add(t.Label, mark{target: t})
		return
	}
	p.text += strings.Replace(otherwise, "%s", label, 1)
}

func (p *prose) readLink(text, target string, image bool, s *Sources) {
	link, ok := s.link(strings.TrimSpace(target))
	switch {
	case image:
	case !ok && text == target:
		p.text += text
	case !ok:
		p.readPointer(text, "%s", s)
	default:
		// The label is the author's, so that a link cannot be passed off as another.
		p.add(link.Label, mark{link: &link})
	}
}

// masked hides the labels of marks, whose punctuation ends no sentence.
func (p *prose) masked() string {
	text := []byte(p.text)
	for _, m := range p.marks {
		copy(text[m.start:], strings.Repeat("X", m.end-m.start))
	}
	return string(text)
}

// cut removes and returns the text before end, with the marks in it and those
// that follow it on the same line.
func (p *prose) cut(end int) prose {
	reach := len(p.text) - len(strings.TrimLeft(p.text[end:], " \t"))
	head, rest := prose{text: p.text[:end]}, prose{text: p.text[end:]}
	for _, m := range p.marks {
		switch {
		case m.start == m.end && m.start <= reach:
			m.start, m.end = min(m.start, end), min(m.end, end)
			head.marks = append(head.marks, m)
		case m.start < end:
			head.marks = append(head.marks, m)
		default:
			m.start, m.end = m.start-end, m.end-end
			rest.marks = append(rest.marks, m)
		}
	}
	*p = rest
	return head
}

func (p *prose) overlaps(start, end int) bool {
	for _, m := range p.marks {
		if m.start < m.end && m.start < end && start < m.end {
			return true
		}
	}
	return false
}

package extract

import (
	"regexp"
	"slices"
	"strings"
)

const (
	// sectionBytes is where a section is continued in another, between two blocks.
	sectionBytes = 1 << 20
	// maxHeading is the length past which a heading is a paragraph in the wrong style.
	maxHeading = 300
)

// block is a heading, a paragraph, a list item, code or a table.
type block struct {
	// level is a heading's, from 1.
	level int
	// text is Markdown, except in a heading.
	text string
	item bool
	// flat is the block on one line, for a table's cell, where that is not just its text.
	flat string
}

func paragraph(text string) block { return block{text: escape(text), flat: text} }

func code(text string) block {
	fence := "```"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	if text = strings.TrimRight(strings.TrimLeft(text, "\n"), " \t\n"); text == "" {
		return block{}
	}
	return block{text: fence + "\n" + text + "\n" + fence, flat: text}
}

func flatten(blocks []block) string {
	var parts []string
	for _, b := range blocks {
		if b.flat == "" {
			b.flat = b.text
		}
		parts = append(parts, b.flat)
	}
	return oneLine(strings.Join(parts, " "))
}

// markup matches a line that Markdown would take for a heading, a rule, a fence or HTML.
var markup = regexp.MustCompile("^(#{1,6}(\\s|$)|```|~~~|<|[-=_*]+\\s*$|\\[[^\\]]+\\]:)")

// escape trims the lines of plain text, and keeps them from being taken for markup.
func escape(text string) string {
	var lines []string
	for line := range strings.Lines(text) {
		if line = oneLine(line); line == "" {
			continue
		}
		if strings.IndexByte("#`~<-=_*[", line[0]) >= 0 && markup.MatchString(line) {
			line = `\` + line
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

// writer gathers blocks into sections, and sends each when it is complete.
type writer struct {
	send func(message)
	// doc is the Document without its sections.
	doc      Document
	sections int

	page     int
	headings []string
	levels   []int
	// bare is set while the last heading has had nothing under it.
	bare   bool
	body   strings.Builder
	inList bool
}

func (w *writer) add(blocks ...block) {
	for _, b := range blocks {
		text := normalise(b.text)
		switch {
		case strings.TrimSpace(text) == "":
		case b.level > 0 && len(text) <= maxHeading:
			w.heading(b.level, oneLine(text))
		case b.level > 0:
			w.write(escape(text), false)
		default:
			w.write(text, b.item)
		}
	}
}

func (w *writer) write(text string, item bool) {
	if w.body.Len() > sectionBytes {
		w.flush()
	}
	if w.body.Len() > 0 {
		w.body.WriteByte('\n')
		if !item || !w.inList {
			w.body.WriteByte('\n')
		}
	}
	w.body.WriteString(text)
	w.bare, w.inList = false, item
}

func (w *writer) heading(level int, text string) {
	w.leave(level)
	w.headings, w.levels, w.bare = append(w.headings, text), append(w.levels, level), true
}

// leave ends the sections at a level and below. A heading with nothing under it becomes text, so that it is found.
func (w *writer) leave(level int) {
	if last := len(w.levels) - 1; w.bare && w.levels[last] >= level {
		text := w.headings[last]
		w.headings, w.levels = w.headings[:last], w.levels[:last]
		w.write(escape(text), false)
	}
	w.flush()
	for last := len(w.levels) - 1; last >= 0 && w.levels[last] >= level; last-- {
		w.headings, w.levels = w.headings[:last], w.levels[:last]
	}
}

func (w *writer) turnTo(page int) {
	w.flush()
	w.page = page
}

func (w *writer) flush() {
	if w.body.Len() > 0 {
		w.send(message{Section: &Section{Headings: slices.Clone(w.headings), Page: w.page, Markdown: w.body.String()}})
		w.body.Reset()
		w.sections++
	}
}

func (w *writer) close() {
	w.leave(0)
	if w.doc.Title = oneLine(normalise(w.doc.Title)); len(w.doc.Title) > maxHeading || placeholderTitle.MatchString(w.doc.Title) {
		w.doc.Title = ""
	}
}

// placeholderTitle matches what programs put in a title that nobody gave.
var placeholderTitle = regexp.MustCompile(`(?i)^(microsoft \w+ - .*|.*\.(docx?|odt|rtf|pdf|dvi|tex|indd|html?|txt|xlsx?|pptx?)|` +
	`(untitled|unbenannt|unbenanntes|sin título|sans titre|document|dokument|documento|word document|about:blank)( document| dokument)?[ -]?\d*)$`)

package search

import (
	"regexp"
	"strings"

	"lotse/search/extract"
)

// leader is a row of dots that ends in a page's number.
var leader = regexp.MustCompile(`(\.\s?){3,}\s*[0-9ivxlc]+\s*$`)

// contents knows a file's headings, by their last words, since a long one is wrapped.
type contents map[string]bool

func contentsOf(doc extract.Document) contents {
	c := contents{}
	for _, s := range doc.Sections {
		for _, heading := range s.Headings {
			c[lastWords(heading, 1)], c[lastWords(heading, 2)] = true, true
		}
	}
	delete(c, "")
	return c
}

func lastWords(text string, n int) string {
	words := lowerWords(text)
	return strings.Join(words[max(len(words)-n, 0):], " ")
}

// lists reports whether a passage is part of the table of contents, which has the
// words of every question and the answer to none. A price list with dots names no headings.
func (c contents) lists(passage string) bool {
	const fewest = 3
	if !strings.Contains(passage, "...") && !strings.Contains(passage, ". . .") {
		return false
	}
	lines, entries := 0, 0
	for line := range strings.Lines(passage) {
		if strings.TrimSpace(line) == "" {
			continue
		}
		lines++
		if at := leader.FindStringIndex(line); at != nil && c[lastWords(line[:at[0]], 2)] {
			entries++
		}
	}
	return entries >= fewest && 2*entries >= lines
}

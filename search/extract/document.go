// Package extract turns a file's bytes into text with its structure.
package extract

import "strings"

// Document is what a file says, in reading order.
type Document struct {
	// Title is empty where the file has none of its own.
	Title string `json:"title,omitempty"`
	// Pages is 0 for a kind of file that has none.
	Pages    int       `json:"pages,omitempty"`
	Sections []Section `json:"sections"`
	// Scanned lists the pages that are a picture without text, in a file whose other pages were read.
	Scanned []int `json:"scanned,omitempty"`
}

// Section is the text under one heading, on one page. A section that runs over
// a page break comes as several, with the same Headings.
type Section struct {
	// Headings are outermost first, and are not repeated in Markdown.
	Headings []string `json:"headings,omitempty"`
	// Page counts from 1, and is 0 where the file has no pages.
	Page int `json:"page,omitempty"`
	// Markdown is normalised text: paragraphs, lists and pipe tables with a header row.
	Markdown string `json:"markdown"`
}

// Markdown returns the whole text, with each heading where its section begins.
func (d Document) Markdown() string {
	var text strings.Builder
	var open []string
	for _, s := range d.Sections {
		same := 0
		for same < min(len(open), len(s.Headings)) && open[same] == s.Headings[same] {
			same++
		}
		for i, heading := range s.Headings[same:] {
			text.WriteString(strings.Repeat("#", min(same+i+1, 6)) + " " + heading + "\n\n")
		}
		text.WriteString(s.Markdown + "\n\n")
		open = s.Headings
	}
	return strings.TrimSuffix(text.String(), "\n")
}

// Package extract turns a file's bytes into text with its structure.
package extract

// Document is what a file says, in reading order.
type Document struct {
	// Title is empty where the file has none of its own.
	Title string `json:"title,omitempty"`
	// Pages is 0 for a kind of file that has none.
	Pages    int       `json:"pages,omitempty"`
	Sections []Section `json:"sections"`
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

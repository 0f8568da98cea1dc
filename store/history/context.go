package history

import "time"

// MyContext is what one user keeps about themselves in one domain. Nobody else reads it.
type MyContext struct {
	// Notes are newest first.
	Notes       []Note      `json:"notes,omitempty"`
	Preferences Preferences `json:"preferences"`
}

// Note is plain text. A pinned one goes with every question; the others are searched.
type Note struct {
	ID      string    `json:"id"`
	Text    string    `json:"text"`
	Pinned  bool      `json:"pinned,omitempty"`
	Updated time.Time `json:"updated"`
}

// Preferences are empty where the user has none.
type Preferences struct {
	// Language is one of the domain's locales.
	Language string `json:"language,omitempty"`
	Style    Style  `json:"style,omitempty"`
}

// Style is how a user likes to be answered.
type Style string

// The styles.
const (
	StyleBrief    Style = "brief"
	StyleDetailed Style = "detailed"
	StylePlain    Style = "plain"
)

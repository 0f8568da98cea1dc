package page

import "lotse/store/history"

// Limits on My Context.
const (
	// MaxNotes is how many notes one user may keep.
	MaxNotes = 200
	// MaxNote is in characters.
	MaxNote = 1000
	// MaxPinned is the characters of all pinned notes together.
	MaxPinned = 2000
)

// ContextRequest changes the user's My Context. At most one field is set; with none it only reads.
type ContextRequest struct {
	Save *NoteEdit `json:"save,omitempty"`
	// Delete is a note's id.
	Delete string `json:"delete,omitempty"`
	// Clear deletes all notes and the preferences.
	Clear       bool                 `json:"clear,omitempty"`
	Preferences *history.Preferences `json:"preferences,omitempty"`
}

// HistoryRequest is about the user's own conversations. One field is set.
type HistoryRequest struct {
	Export bool `json:"export,omitempty"`
	// Delete is a conversation's id, and Clear deletes them all.
	Delete string `json:"delete,omitempty"`
	Clear  bool   `json:"clear,omitempty"`
}

// NoteEdit replaces a note, or with no ID adds one.
type NoteEdit struct {
	ID     string `json:"id,omitempty"`
	Text   string `json:"text"`
	Pinned bool   `json:"pinned,omitempty"`
}

// ContextReply is the state after a ContextRequest.
type ContextReply struct {
	Context history.MyContext `json:"context"`
	// Locales are the languages to choose from.
	Locales []string `json:"locales"`
	// Setup follows the preferred language.
	Setup Setup `json:"setup"`
}

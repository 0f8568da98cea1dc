package page

import (
	"time"

	"lotse/store/history"
)

// Event is the progress of a turn. Exactly one field is set. Started comes
// first and Done last.
type Event struct {
	Started *Turn         `json:"started,omitempty"`
	Step    *history.Step `json:"step,omitempty"`
	// Thinking is appended to the thinking so far.
	Thinking string `json:"thinking,omitempty"`
	Text     *Text  `json:"text,omitempty"`
	// Done replaces all that was streamed.
	Done *Turn `json:"done,omitempty"`
}

// Text moves the streamed answer on. Both strings are markup, as in history.Answer.
type Text struct {
	// Reset discards the text and pills so far, before the rest is applied.
	Reset bool `json:"reset,omitempty"`
	// Settled has been checked, and is appended.
	Settled string `json:"settled,omitempty"`
	// Pending is the unfinished sentence after it, and replaces the last Pending.
	Pending string `json:"pending,omitempty"`
	// Pills, when set, replace the pills so far.
	Pills *history.Pills `json:"pills,omitempty"`
}

// Turn is the part of a stored turn that its user may see.
type Turn struct {
	ID           string            `json:"id"`
	Conversation string            `json:"conversation"`
	Question     string            `json:"question"`
	Started      time.Time         `json:"started"`
	Status       history.Status    `json:"status"`
	Cause        history.Cause     `json:"cause,omitempty"`
	Answer       history.Answer    `json:"answer"`
	Trail        []history.Step    `json:"trail,omitempty"`
	Thinking     string            `json:"thinking,omitempty"`
	Feedback     *history.Feedback `json:"feedback,omitempty"`
}

// TurnOf leaves out the model calls and the withheld sentences.
func TurnOf(t *history.Turn) Turn {
	return Turn{
		ID: t.ID, Conversation: t.Conversation, Question: t.Question, Started: t.Started,
		Status: t.Status, Cause: t.Cause, Answer: t.Answer,
		Trail: t.Trail, Thinking: t.Thinking, Feedback: t.Feedback,
	}
}

// Conversation is a row in the list of past conversations.
type Conversation struct {
	ID      string    `json:"id"`
	Title   string    `json:"title"`
	Updated time.Time `json:"updated"`
}

// Setup is what the panel needs to know of its domain.
type Setup struct {
	App string `json:"app"`
	// Locale is the language of the panel and of the answers.
	Locale      string   `json:"locale"`
	Greeting    string   `json:"greeting,omitempty"`
	Suggestions []string `json:"suggestions,omitempty"`
	// Name and Palette are empty where the panel keeps its own.
	Name    string   `json:"name,omitempty"`
	Palette *Palette `json:"palette,omitempty"`
	// Notice says who may read conversations, in the operator's words.
	Notice string `json:"notice,omitempty"`
	// Privacy and Accessibility are the addresses of the operator's statements.
	Privacy       string `json:"privacy,omitempty"`
	Accessibility string `json:"accessibility,omitempty"`
	// Private selects the regions that a pointer must not resolve in.
	Private []string `json:"private,omitempty"`
	// Hints is the path of the application's hints file, which may name more such regions.
	Hints string `json:"hints,omitempty"`
	// Anonymous users are known only until they close their browser.
	Anonymous bool `json:"anonymous,omitempty"`
	// Plans are the curated plans that this user may start.
	Plans []PlanEntry `json:"plans,omitempty"`
}

// PlanEntry is a row in the list of curated plans.
type PlanEntry struct {
	ID   string `json:"id"`
	Name string `json:"name"`
}

// ModelState tells the panel whether a model takes part.
type ModelState struct {
	Ready bool   `json:"ready"`
	Name  string `json:"name,omitempty"`
}

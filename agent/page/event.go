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
	// Review replaces the one with the same id.
	Review *Review `json:"review,omitempty"`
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
	Reviews      []Review          `json:"reviews,omitempty"`
	Feedback     *history.Feedback `json:"feedback,omitempty"`
}

// TurnOf leaves out the model calls and the withheld sentences.
func TurnOf(t *history.Turn) Turn {
	var reviews []Review
	for _, r := range t.Reviews {
		if t.Status != history.StatusRunning {
			r.State = r.State.Settled()
		}
		reviews = append(reviews, ReviewOf(&r))
	}
	return Turn{
		ID: t.ID, Conversation: t.Conversation, Question: t.Question, Started: t.Started,
		Status: t.Status, Cause: t.Cause, Answer: t.Answer,
		Trail: t.Trail, Thinking: t.Thinking, Reviews: reviews, Feedback: t.Feedback,
	}
}

// Conversation is a row in the list of past conversations.
type Conversation struct {
	ID      string    `json:"id"`
	Title   string    `json:"title"`
	Updated time.Time `json:"updated"`
}

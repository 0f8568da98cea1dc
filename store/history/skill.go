package history

import "time"

// ReviewState is how far a call that may write has got.
type ReviewState string

// The states of a review. Only after ReviewApproved is anything sent, and
// ReviewFailed leaves open whether the application acted on it.
const (
	ReviewWaiting  ReviewState = "waiting"
	ReviewApproved ReviewState = "approved"
	ReviewRefused  ReviewState = "refused"
	ReviewExpired  ReviewState = "expired"
	ReviewDone     ReviewState = "done"
	ReviewFailed   ReviewState = "failed"
)

// Settled is the state once the review's turn is over, which a crash may have kept from being stored.
func (s ReviewState) Settled() ReviewState {
	switch s {
	case ReviewWaiting:
		return ReviewExpired
	case ReviewApproved:
		return ReviewFailed
	}
	return s
}

// Review is a call that the user was asked to approve, and what came of it.
type Review struct {
	ID     string `json:"id"`
	Source string `json:"source"`
	// Skill is the id in its source, and Name what the model called it.
	Skill     string           `json:"skill"`
	Name      string           `json:"name"`
	Title     string           `json:"title"`
	Effect    string           `json:"effect"`
	Arguments []ReviewArgument `json:"arguments,omitempty"`
	Exact     string           `json:"exact"`
	Target    string           `json:"target,omitempty"`
	Expires   time.Time        `json:"expires"`
	State     ReviewState      `json:"state"`
	Failure   string           `json:"failure,omitempty"`
}

// ReviewArgument is an argument in words.
type ReviewArgument struct {
	Label    string `json:"label"`
	Value    string `json:"value"`
	NotGiven bool   `json:"not_given,omitempty"`
}

// ToolSearch is one search of a compact catalog.
type ToolSearch struct {
	Query string `json:"query"`
	// Among counts the tools that were ranked, and Considered are the best of them.
	Among      int         `json:"among"`
	Considered []ToolScore `json:"considered,omitempty"`
	Selected   []string    `json:"selected,omitempty"`
}

// ToolScore is how well a tool matches a query.
type ToolScore struct {
	Name  string  `json:"name"`
	Score float64 `json:"score"`
}

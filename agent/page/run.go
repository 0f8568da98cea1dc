package page

import "lotse/store/history"

// RunRequest is about a plan or a run. One field is set.
type RunRequest struct {
	// Preview names a curated plan. The reply has Plan.
	Preview string `json:"preview,omitempty"`
	// Start ends the tab's earlier run. The reply has Run and Detect.
	Start *RunStart `json:"start,omitempty"`
	// Report may be sent twice without harm. The reply has Run and Detect.
	Report *RunReport `json:"report,omitempty"`
	// Locate asks which View a page is in. The reply has View.
	Locate *Location `json:"locate,omitempty"`
}

// RunStart names a curated plan, or the turn whose answer holds the plan.
type RunStart struct {
	Plan         string       `json:"plan,omitempty"`
	Conversation string       `json:"conversation,omitempty"`
	Turn         string       `json:"turn,omitempty"`
	Pace         history.Pace `json:"pace"`
	// Values are by input id.
	Values   map[string]string `json:"values,omitempty"`
	TestData bool              `json:"test_data,omitempty"`
}

// RunReport is what has changed in a run. With only Run it reads the run.
type RunReport struct {
	Run    string            `json:"run"`
	Status history.RunStatus `json:"status,omitempty"`
	Pace   history.Pace      `json:"pace,omitempty"`
	Values map[string]string `json:"values,omitempty"`
	Steps  []StepReport      `json:"steps,omitempty"`
	Misses []history.Miss    `json:"misses,omitempty"`
	// Begin asks leave for a step that may commit. It is given once, and is on disk before the reply.
	Begin *int `json:"begin,omitempty"`
}

// StepReport is the outcome of the step with that index.
type StepReport struct {
	Step    int             `json:"step"`
	Outcome history.Outcome `json:"outcome"`
}

// RunReply answers a RunRequest.
type RunReply struct {
	Plan *history.Plan `json:"plan,omitempty"`
	Run  *history.Run  `json:"run,omitempty"`
	// Detect are the selectors to try for a Locate.
	Detect []string `json:"detect,omitempty"`
	// View is an id, and empty where no View matches.
	View string `json:"view,omitempty"`
}

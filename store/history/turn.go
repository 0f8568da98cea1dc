// Package history holds the records of what was asked and answered.
package history

import (
	"encoding/json"
	"time"

	"lotse/store/catalog"
)

// Conversation belongs to one user in one domain.
type Conversation struct {
	ID     string `json:"id"`
	Domain string `json:"domain"`
	Owner  string `json:"owner"`
	// Title is the beginning of the first question.
	Title   string    `json:"title"`
	Created time.Time `json:"created"`
	Updated time.Time `json:"updated"`
}

// Status is how far a turn got.
type Status string

// A turn is stored as running before any work is done, so one that a crash
// cut off is found, and marked interrupted, at the next start.
const (
	StatusRunning     Status = "running"
	StatusComplete    Status = "complete"
	StatusInterrupted Status = "interrupted"
)

// Cause is why a turn was interrupted.
type Cause string

// The causes.
const (
	CauseStopped      Cause = "stopped"
	CauseDisconnected Cause = "disconnected"
	CauseShutdown     Cause = "shutdown"
	CauseModelFailed  Cause = "model_failed"
)

// Error lets a Cause be given to context.WithCancelCause.
func (c Cause) Error() string { return "turn interrupted: " + string(c) }

// Turn is one question and all that went into its answer.
type Turn struct {
	ID           string    `json:"id"`
	Conversation string    `json:"conversation"`
	Domain       string    `json:"domain"`
	Locale       string    `json:"locale"`
	Question     string    `json:"question"`
	URL          string    `json:"url,omitempty"`
	View         string    `json:"view,omitempty"`
	Started      time.Time `json:"started"`
	Ended        time.Time `json:"ended,omitzero"`
	Status       Status    `json:"status"`
	Cause        Cause     `json:"cause,omitempty"`
	// Trial marks a question by staff or a command.
	Trial bool `json:"trial,omitempty"`

	Answer   Answer   `json:"answer"`
	Trail    []Step   `json:"trail,omitempty"`
	Thinking string   `json:"thinking,omitempty"`
	Evidence Evidence `json:"evidence"`
	// ModeRule is the version of the rule that derived Answer.Mode from Evidence.
	ModeRule int `json:"mode_rule"`
	// LeftOut lists the Knowledge that the budget kept from being pre-loaded.
	LeftOut []string `json:"left_out,omitempty"`
	// Withheld are the sentences that the user was not shown.
	Withheld []string `json:"withheld,omitempty"`
	// Dropped are the values that the model gave for a plan, and that had no source.
	Dropped []Dropped `json:"dropped,omitempty"`
	// Masked are the values in this turn's own text that a third party got as placeholders, with their kinds.
	// Later turns mask them again, also where nothing beside them says what they are.
	Masked map[string]string `json:"masked,omitempty"`
	// Page is what the page told the turn. It is kept as long as the payloads are.
	Page *catalog.PageRecord `json:"page,omitempty"`
	// Preselection is the search for skills that code made with the question, in a compact catalog.
	Preselection *ToolSearch `json:"preselection,omitempty"`
	// Lookups are the calls that code made for a model that does not take up tools.
	Lookups  []ToolUse   `json:"lookups,omitempty"`
	Reviews  []Review    `json:"reviews,omitempty"`
	Calls    []ModelCall `json:"calls,omitempty"`
	Spans    []Span      `json:"spans,omitempty"`
	Feedback *Feedback   `json:"feedback,omitempty"`
}

// Dropped is a value that was not entered into the field of that label.
type Dropped struct {
	Label string `json:"label"`
	Value string `json:"value"`
}

// Evidence is what the runtime saw, and the only input of the mode rule.
type Evidence struct {
	NoAnswer bool `json:"no_answer,omitempty"`
	// RegisteredSteps counts plan steps anchored in a Control or Form.
	RegisteredSteps int `json:"registered_steps,omitempty"`
	// ToolResults counts the skills that ran and returned data.
	ToolResults int `json:"tool_results,omitempty"`
	Citations   int `json:"citations,omitempty"`
	// Guide is true where the answer offers a plan that an author wrote.
	Guide bool `json:"guide,omitempty"`
	// Unsourced counts the figures and names shown that stand in no source.
	Unsourced int `json:"unsourced,omitempty"`
	// Contradicted counts the sentences shown of which a passage says otherwise.
	Contradicted int `json:"contradicted,omitempty"`
	// Observations counts the page readings that the model asked for and got.
	Observations int `json:"observations,omitempty"`
	// Pointers counts the targets of pointers and of plan steps that were found on the page in this turn.
	Pointers int `json:"pointers,omitempty"`
}

// StepState is how far a step of the trail got.
type StepState string

// The states of a step.
const (
	StepRunning StepState = "running"
	StepDone    StepState = "done"
	StepFailed  StepState = "failed"
)

// Step is a line of the trail that the user watches.
type Step struct {
	// ID counts from 0 in a turn. A step is sent again when its state changes.
	ID int `json:"id"`
	// Name is a tool's name, or one of read_page, look_up, wait (for a free
	// model), think (a model call) and skill, whose Detail is its title.
	Name   string    `json:"name"`
	Detail string    `json:"detail,omitempty"`
	State  StepState `json:"state"`
	// Place is the user's in the line for the model, from 1, while a wait is running.
	Place int `json:"place,omitempty"`
}

// ModelCall is one request to a model, and what came of it.
type ModelCall struct {
	Provider string `json:"provider"`
	Model    string `json:"model"`
	Endpoint string `json:"endpoint"`
	// Payload is the request body, byte for byte. The store keeps it by content,
	// apart from the turn: it is nil in a turn that was read, and PayloadID finds it.
	Payload         []byte            `json:"-"`
	PayloadID       string            `json:"payload_id,omitempty"`
	TemplateVersion int               `json:"template_version"`
	Literals        map[string]string `json:"literals"`
	// Blocks are the texts in Payload that other turns will have too. They tell the store where to cut it.
	Blocks []string `json:"-"`

	// Declared names the tools that the request offered, and Requested those that the reply called.
	Compact   bool     `json:"compact,omitempty"`
	Declared  []string `json:"declared,omitempty"`
	Requested []string `json:"requested,omitempty"`

	Content  string    `json:"content,omitempty"`
	Thinking string    `json:"thinking,omitempty"`
	Tools    []ToolUse `json:"tools,omitempty"`
	Error    string    `json:"error,omitempty"`

	PromptTokens int           `json:"prompt_tokens,omitempty"`
	CachedTokens int           `json:"cached_tokens,omitempty"`
	OutputTokens int           `json:"output_tokens,omitempty"`
	FirstToken   time.Duration `json:"first_token,omitempty"`
	Duration     time.Duration `json:"duration"`
}

// ToolStatus is what became of a call that the model asked for.
type ToolStatus string

// The statuses of a tool call.
const (
	ToolExecuted ToolStatus = "executed"
	// ToolPlanned gave the turn its plan, and ToolDiscovery searched for tools.
	ToolPlanned   ToolStatus = "captured_as_plan"
	ToolDiscovery ToolStatus = "discovery"
	// ToolFallback ran although the request had not declared it.
	ToolFallback ToolStatus = "registry_fallback"
	// ToolRefused was not approved.
	ToolRefused  ToolStatus = "refused"
	ToolFailed   ToolStatus = "failed"
	ToolRejected ToolStatus = "rejected"
	ToolRepeated ToolStatus = "repeated"
	ToolUnknown  ToolStatus = "unknown"
)

// ToolUse is a call that the model asked for. Injected context is never one.
type ToolUse struct {
	CallID    string          `json:"call_id"`
	Name      string          `json:"name"`
	Arguments json.RawMessage `json:"arguments,omitempty"`
	// Repaired marks a call that arrived as text.
	Repaired bool       `json:"repaired,omitempty"`
	Status   ToolStatus `json:"status"`
	Result   string     `json:"result"`
	// Source is where a skill comes from. It is empty for a tool of Lotse's own.
	Source string      `json:"source,omitempty"`
	Search *ToolSearch `json:"search,omitempty"`
}

// Feedback is the user's verdict on an answer.
type Feedback struct {
	Helpful bool   `json:"helpful"`
	Comment string `json:"comment,omitempty"`
}

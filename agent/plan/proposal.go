package plan

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"

	"lotse/store/catalog"
	"lotse/store/fault"
	"lotse/store/history"
)

// Proposal is the steps that a model chose, with their targets resolved.
type Proposal struct {
	Name string
	// Locale is the language of the sentences that the model did not write.
	Locale string
	Steps  []Step
	// GoesOn says that the task needs another chunk after this one.
	GoesOn bool
	// Continues is the id of the run that played the chunk before, if there was one.
	Continues string
}

// Step has one of Control, Form, Zone and Pointer. With none it is left to the user.
type Step struct {
	// Text may hold tokens. Left empty, it is worded from the verb and the label.
	Text string
	// Verb defaults to set_value where there is a Value, and else to click.
	Verb catalog.Verb
	// Value is what set_value and select enter. Without one, the user is asked.
	Value string
	// Draft marks a Value that the model wrote.
	Draft bool

	Control string

	Form string
	// Values are by field id, and Drafts lists those that the model wrote.
	Values map[string]string
	Drafts []string
	// TestData has required fields without a value filled with test data.
	TestData bool

	Zone string

	Pointer *history.Pointer
	// Provenance is that of Pointer, or of a step with no target. It defaults to guess.
	Provenance history.Provenance
}

// Proposed assembles a model's steps. An error's message is fit for the model to read.
func Proposed(c *catalog.Catalog, p Proposal) (*history.Plan, error) {
	if len(p.Steps) == 0 {
		return nil, fault.New(fault.Invalid, "The plan has no steps. Give at least one.")
	}
	b := newBuilder(c, p.Locale)
	b.section("")
	for i, step := range p.Steps {
		b.step(step, p.Steps[i+1:])
	}
	if b.err != nil {
		return nil, b.err
	}
	plan := b.plan
	plan.Name, plan.Proposed, plan.GoesOn, plan.Continues = c.ExpandTokens(p.Name), true, p.GoesOn, p.Continues
	content, err := json.Marshal(plan)
	digest := sha256.Sum256(content)
	// No curated plan's id has a colon.
	plan.ID = fmt.Sprintf("proposed:%x", digest[:8])
	return plan, err
}

package page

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
	// SignedIn names a user of the organisation's sign-in, who signs out in the panel.
	SignedIn string `json:"signed_in,omitempty"`
	// Access is answer-only, teach-only or full.
	Access string `json:"access,omitempty"`
	// Recording is full, without-identity or none.
	Recording string `json:"recording,omitempty"`
	// PromptsLeave is true where the domain's model runs outside the organisation.
	PromptsLeave bool       `json:"prompts_leave,omitempty"`
	Skills       SkillSetup `json:"skills,omitzero"`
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

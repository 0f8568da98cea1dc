package catalog

// ActionPlan is a curated way through a task.
type ActionPlan struct {
	ID       string `json:"id" folder:"-"`
	Name     string `json:"name,omitempty"`
	NameI18n I18n   `json:"name_i18n,omitempty"`
	// Description tells the model when to adopt the plan. Users do not see it.
	Description     string `json:"description,omitempty"`
	DescriptionI18n I18n   `json:"description_i18n,omitempty"`

	Draft  bool     `json:"draft,omitempty"`
	Groups []string `json:"groups,omitempty"`

	Sections []Section `json:"sections,omitempty"`
}

// Key returns the id.
func (p *ActionPlan) Key() string { return p.ID }

func (p *ActionPlan) audience() (bool, []string) { return p.Draft, p.Groups }

// Section is the steps on one View.
type Section struct {
	View  string `json:"view,omitempty"`
	Enter *Enter `json:"enter,omitempty"`
	Steps []Step `json:"steps,omitempty"`
}

// Enter is how to reach a section's View from elsewhere: a Control to click, or words for the user.
type Enter struct {
	Control  string `json:"control,omitempty"`
	Hint     string `json:"hint,omitempty"`
	HintI18n I18n   `json:"hint_i18n,omitempty"`
}

// Step is one sentence and one action.
type Step struct {
	Text     string `json:"text,omitempty"`
	TextI18n I18n   `json:"text_i18n,omitempty"`
	// Verb is for a step on a Control. Empty is VerbClick.
	Verb Verb `json:"verb,omitempty"`
	// Value is what set_value and select enter.
	Value     string `json:"value,omitempty"`
	ValueI18n I18n   `json:"value_i18n,omitempty"`
	// Values maps the ids of a Form's fields to what is entered.
	Values     map[string]string            `json:"values,omitempty"`
	ValuesI18n map[string]map[string]string `json:"values_i18n,omitempty"`
}

// Target is what the step acts on: the first Control or Form in its text, or
// else the first Zone or Tool. A step without one is left to the user.
func (s *Step) Target() (Token, bool) { return target(s.Text) }

func target(text string) (Token, bool) {
	tokens := Tokens(text)
	for _, t := range tokens {
		if t.Kind == KindControl || t.Kind == KindForm {
			return t, true
		}
	}
	if len(tokens) == 0 {
		return Token{}, false
	}
	return tokens[0], true
}

package catalog

import "encoding/json"

// Tool is a capability outside the page.
type Tool struct {
	Name            string               `json:"name"`
	Title           string               `json:"title,omitempty"`
	TitleI18n       I18n                 `json:"title_i18n,omitempty"`
	Description     string               `json:"description,omitempty"`
	DescriptionI18n I18n                 `json:"description_i18n,omitempty"`
	Parameters      map[string]Parameter `json:"parameters,omitempty"`
	// Views is empty for a Tool that is offered everywhere.
	Views  []string `json:"views,omitempty"`
	Effect Effect   `json:"effect,omitempty"`
	// RuntimeSpec must never reach a browser.
	RuntimeSpec *RuntimeSpec `json:"runtime_spec,omitempty"`

	Draft  bool     `json:"draft,omitempty"`
	Groups []string `json:"groups,omitempty"`
}

// Key returns the name.
func (t *Tool) Key() string { return t.Name }

func (t *Tool) audience() (bool, []string) { return t.Draft, t.Groups }

// Parameter is an argument of a Tool.
type Parameter struct {
	// Type is a JSON Schema type.
	Type            string `json:"type,omitempty"`
	Required        bool   `json:"required,omitempty"`
	Description     string `json:"description,omitempty"`
	DescriptionI18n I18n   `json:"description_i18n,omitempty"`
}

// The kinds of RuntimeSpec.
const (
	// RuntimeHTTP is a request from the server.
	RuntimeHTTP = "http"
	// RuntimePage is a request from the page, in the user's own session.
	RuntimePage = "page"
)

// RuntimeSpec says how a Tool is called. In its texts, {name} stands for an argument.
type RuntimeSpec struct {
	Kind   string `json:"kind"`
	Method string `json:"method,omitempty"`
	URL    string `json:"url,omitempty"`
	// URLWritten is URL before its variables were replaced, if it had any.
	// Export prefers it, so whoever edits URL must clear it.
	URLWritten string            `json:"url_written,omitempty" folder:"-"`
	Headers    map[string]string `json:"headers,omitempty"`
	Query      map[string]string `json:"query,omitempty"`
	Body       json.RawMessage   `json:"body,omitempty"`
}

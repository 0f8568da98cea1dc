// Package page holds all that crosses to a browser: readings, and the events of
// a turn. No type here has a field for a hint, a runtime spec or a secret.
package page

// The six readers, and the arguments of each.
const (
	// GetPageOutline takes nothing.
	GetPageOutline = "get_page_outline"
	// FindElements takes query, which may be a whole question, or selector.
	FindElements = "find_elements"
	// InspectElement takes element: a label or a handle.
	InspectElement = "inspect_element"
	// ReadFormState may take form: a label, a heading or a Zone's name.
	ReadFormState = "read_form_state"
	// GetVisibleText may take region, a Zone's name, and page, from 1.
	GetVisibleText = "get_visible_text"
	// WaitFor takes text or element, or neither for any banner, and may take seconds.
	WaitFor = "wait_for"
)

// ListControls takes query, and gives each Element its Detail, and the page's title as the text. It is for code: no model may call it.
const ListControls = "list_controls"

// Limits on what a browser may send.
const (
	// MaxQuestion is in characters.
	MaxQuestion = 2000
	// MaxComment is in characters.
	MaxComment = 2000
	// MaxReading is the bytes of one Reading's text.
	MaxReading = 32 << 10
	// MaxWaitSeconds bounds wait_for.
	MaxWaitSeconds = 10
)

// Probe asks the page where it is.
type Probe struct {
	// Selectors are the DOM rules to try.
	Selectors []string `json:"selectors"`
	// Sole has a selector match only where it finds exactly one visible element, as a fallback must.
	Sole bool `json:"sole,omitempty"`
	// Private and Hints are as in Read.
	Private []string `json:"private,omitempty"`
	Hints   string   `json:"hints,omitempty"`
}

// Location answers a Probe.
type Location struct {
	// URL has lost any secret in its query or fragment.
	URL   string `json:"url"`
	Title string `json:"title"`
	// Matched are the probe's selectors that match something visible.
	Matched []string `json:"matched"`
}

// Read asks the page to run a reader. It carries the domain's rules each time,
// so that a change to them holds at once.
type Read struct {
	Tool string         `json:"tool"`
	Args map[string]any `json:"args"`
	// Private selects the regions that do not exist for us.
	Private []string `json:"private,omitempty"`
	// Hints is the path of the application's hints file, which may name more such regions.
	Hints string `json:"hints,omitempty"`
	// Zones are the authored Zones of the current View.
	Zones []Zone `json:"zones,omitempty"`
}

// Zone is an authored region.
type Zone struct {
	Name    string `json:"name"`
	Locator string `json:"locator"`
}

// Reading is a reader's result.
type Reading struct {
	// Text is the exact string for the model. It names elements by label.
	Text string `json:"text"`
	// Elements are the elements and Zones that Text names, best first.
	Elements []Element `json:"elements,omitempty"`
	// Miss says that nothing was observed: no match, a time-out, a bad argument.
	// Text then says why, and what is close.
	Miss bool `json:"miss,omitempty"`
}

// Element is something that an answer can point at.
type Element struct {
	Handle string `json:"handle"`
	// Label is unique on the page: "Delete in row Müller".
	Label string `json:"label"`
	Role  string `json:"role"`
	// Zone marks a region, authored or automatic.
	Zone bool `json:"zone,omitempty"`
	// Where places it, in English: "top right, in Toolbar". From find_elements only.
	Where string `json:"where,omitempty"`
	// Score is from find_elements only: 1 when the query names this element and
	// no more, 0.8 or more when it holds the whole label, below 0.5 for a stray word.
	Score float64 `json:"score,omitempty"`
	// Detail is from list_controls only.
	Detail Detail `json:"detail,omitzero"`
}

// Detail is what tells the part that a control has in a task.
type Detail struct {
	// Name is the label without the context that makes it unique, if it has any.
	Name string `json:"name,omitempty"`
	// Area is the role of the landmark around it, "dialog" only for a modal one, and Under the heading above it.
	Area  string `json:"area,omitempty"`
	Under string `json:"under,omitempty"`
	// Row is the text of its row.
	Row string `json:"row,omitempty"`
	// Path is where a link goes.
	Path string `json:"path,omitempty"`
	// Via is the label of the menu or tab that hides it. Such an element has no handle.
	Via string `json:"via,omitempty"`
	// Form numbers the page's forms from 1.
	Form    int  `json:"form,omitempty"`
	Submits bool `json:"submits,omitempty"`
	// Kind is an input's type, or another field's tag.
	Kind string `json:"kind,omitempty"`
	// Value is empty for a Secret field.
	Value    string   `json:"value,omitempty"`
	Options  []string `json:"options,omitempty"`
	Required bool     `json:"required,omitempty"`
	Checked  bool     `json:"checked,omitempty"`
	Current  bool     `json:"current,omitempty"`
	Disabled bool     `json:"disabled,omitempty"`
	Secret   bool     `json:"secret,omitempty"`
}

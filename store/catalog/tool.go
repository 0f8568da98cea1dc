package catalog

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
)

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

	// Origin is where the server sends a request whose url is only a path: the domain's first origin. WithDefaults sets it.
	Origin string `json:"-" folder:"-"`
}

// Key returns the name.
func (t *Tool) Key() string { return t.Name }

func (t *Tool) audience() (bool, []string) { return t.Draft, t.Groups }

// Parameter is an argument of a Tool, or a part of one.
type Parameter struct {
	// Type is a JSON Schema type.
	Type     string `json:"type,omitempty"`
	Required bool   `json:"required,omitempty"`
	// Title labels the argument for the user who reviews a call.
	Title           string `json:"title,omitempty"`
	TitleI18n       I18n   `json:"title_i18n,omitempty"`
	Description     string `json:"description,omitempty"`
	DescriptionI18n I18n   `json:"description_i18n,omitempty"`
	// Enum lists the values as they are written. Type says how to read them.
	Enum      []string    `json:"enum,omitempty"`
	Format    string      `json:"format,omitempty"`
	Pattern   string      `json:"pattern,omitempty"`
	MaxLength int         `json:"max_length,omitempty"`
	Minimum   json.Number `json:"minimum,omitempty"`
	Maximum   json.Number `json:"maximum,omitempty"`

	Items      *Parameter           `json:"items,omitempty"`
	Properties map[string]Parameter `json:"properties,omitempty"`

	// Separator joins an array's items in a query or form, which otherwise repeats the key.
	Separator string `json:"separator,omitempty"`
	// AllowSlash lets a value in a path hold /, which is sent as %2F.
	AllowSlash bool `json:"allow_slash,omitempty"`
}

type textVisitor = func(at Path, key string, text *string, i18n *I18n)

// visitParameters returns a copy with the texts as visit left them.
func visitParameters(at Path, parameters map[string]Parameter, visit textVisitor) map[string]Parameter {
	parameters = maps.Clone(parameters)
	for _, name := range slices.Sorted(maps.Keys(parameters)) {
		parameters[name] = parameters[name].visited(at.Key(name), visit)
	}
	return parameters
}

func (p Parameter) visited(at Path, visit textVisitor) Parameter {
	visit(at, "title", &p.Title, &p.TitleI18n)
	visit(at, "description", &p.Description, &p.DescriptionI18n)
	if p.Items != nil {
		p.Items = new(p.Items.visited(at.Key("items"), visit))
	}
	p.Properties = visitParameters(at.Key("properties"), p.Properties, visit)
	return p
}

// The kinds of RuntimeSpec.
const (
	// RuntimeHTTP is a request from the server.
	RuntimeHTTP = "http"
	// RuntimePage is a request from the page, in the user's own session.
	RuntimePage = "page"
	// RuntimeMCP is a tool of an MCP server that the operator has configured.
	RuntimeMCP = "mcp"
)

// RuntimeSpec says how a Tool is called. Its URL, Headers, Query and Body hold Placeholders.
type RuntimeSpec struct {
	Kind   string `json:"kind"`
	Method string `json:"method,omitempty"`
	URL    string `json:"url,omitempty"`
	// URLWritten is URL before its variables were replaced, if it had any.
	// Export prefers it, so whoever edits URL must clear it.
	URLWritten string `json:"url_written,omitempty" folder:"-"`
	// Server names an MCP server of the configuration, and Tool one of its tools.
	Server  string            `json:"server,omitempty"`
	Tool    string            `json:"tool,omitempty"`
	Headers map[string]string `json:"headers,omitempty"`
	Query   map[string]string `json:"query,omitempty"`
	// Body is sent as the Content-Type among the Headers says. An MCP tool gets it in place of the arguments.
	Body json.RawMessage `json:"body,omitempty"`
	// Pick lists the fields of the reply that are kept, as paths like items.name.
	Pick []string `json:"pick,omitempty"`
	// AllowAnonymous offers the Tool to users whom nobody vouches for, though it uses a secret or their identity.
	AllowAnonymous bool `json:"allow_anonymous,omitempty"`
}

// Verb is the HTTP method.
func (s *RuntimeSpec) Verb() string { return cmp.Or(s.Method, "GET") }

func (c *Catalog) fillToolOrigins() {
	for i, t := range c.Tools {
		c.Tools[i].Origin = ""
		if s := t.RuntimeSpec; s != nil && s.Kind == RuntimeHTTP && isPath(s.URL) && len(c.Domain.Origins) > 0 {
			c.Tools[i].Origin, _ = canonicalOrigin(c.Domain.Origins[0]) // Validate reports a bad one.
		}
	}
}

// Package prompt turns what the agent knows into messages, ordered from what
// never changes to what changes each turn, so that a server's prefix cache holds.
package prompt

import (
	_ "embed"
	"fmt"
	"strings"
	"text/template"
)

// Version is stored with each model call. Raise it with any change to template.tmpl.
const Version = 4

//go:embed template.tmpl
var source string

var parts = template.Must(template.New("").Funcs(template.FuncMap{"join": strings.Join}).Parse(source))

// Literals are the values that fill the template. Only AppName stands in the
// system prompt: the others change from turn to turn, and are rendered late.
type Literals struct {
	AppName  string
	Language string
	ViewName string
	ViewPath string
	URL      string
	// UserPreferences is the name of an answer style, or empty.
	UserPreferences string
}

// Map gives the literals by the names under which they are recorded.
func (l Literals) Map() map[string]string {
	return map[string]string{
		"appName": l.AppName, "language": l.Language,
		"viewName": l.ViewName, "viewPath": l.ViewPath, "url": l.URL, "userPreferences": l.UserPreferences,
	}
}

// render can fail only through a mistake in the embedded template, whose every part the tests render.
func render(part string, data any) string {
	var b strings.Builder
	if err := parts.ExecuteTemplate(&b, part, data); err != nil {
		panic(fmt.Sprintf("prompt template: %v", err))
	}
	return b.String()
}

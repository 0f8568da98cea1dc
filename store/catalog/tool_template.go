package catalog

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// Where the value of a Placeholder comes from.
const (
	FromArgument = ""
	FromSecret   = "secret"
	FromUser     = "user"
)

// Placeholder is {query}, {secret:crm_token} or {user:name}, at template[Start:End].
type Placeholder struct {
	From, Name string
	Start, End int
}

var (
	placeholderPattern = regexp.MustCompile(`\{([A-Za-z_]\w*|secret:[\w.-]+|user:(?:name|id|groups))\}`)
	urlParts           = regexp.MustCompile(`(?s)^((?i:https?)://[^/?#]*)?([^?#]*)\??([^#]*)`)
)

// Placeholders finds them in a template. Other braces are ordinary text.
func Placeholders(template string) (found []Placeholder) {
	for _, m := range placeholderPattern.FindAllStringIndex(template, -1) {
		p := Placeholder{Name: template[m[0]+1 : m[1]-1], Start: m[0], End: m[1]}
		if from, name, ok := strings.Cut(p.Name, ":"); ok {
			p.From, p.Name = from, name
		}
		found = append(found, p)
	}
	return found
}

// SplitURL takes the URL's template apart. The origin is empty for a path on the application's own.
func (s *RuntimeSpec) SplitURL() (origin, path, query string) {
	m := urlParts.FindStringSubmatch(s.URL)
	return m[1], m[2], m[3]
}

// Names lists, without repeats, what the templates take from one source.
func (s *RuntimeSpec) Names(from string) (names []string) {
	s.eachTemplate("", func(_ Path, template string) {
		for _, p := range Placeholders(template) {
			if p.From == from && !slices.Contains(names, p.Name) {
				names = append(names, p.Name)
			}
		}
	})
	return names
}

func (s *RuntimeSpec) eachTemplate(at Path, visit func(Path, string)) {
	visit(at.Key("url"), s.URL)
	visit(at.Key("body"), string(s.Body))
	for _, name := range slices.Sorted(maps.Keys(s.Headers)) {
		visit(at.Key("headers").Key(name), s.Headers[name])
	}
	for _, name := range slices.Sorted(maps.Keys(s.Query)) {
		visit(at.Key("query").Key(name), s.Query[name])
	}
}

// The ways in which a body is written.
const (
	BodyJSON = "json"
	BodyForm = "form"
	BodyXML  = "xml"
	BodyText = "text"
)

// BodyType goes by the Content-Type among the headers. It is empty for one that arguments cannot be escaped for.
func (s *RuntimeSpec) BodyType() string {
	media := "application/json"
	for name, value := range s.Headers {
		if strings.EqualFold(name, "Content-Type") && s.Kind != RuntimeMCP {
			media, _, _ = strings.Cut(strings.ToLower(value), ";")
		}
	}
	switch media = strings.TrimSpace(media); {
	case strings.HasSuffix(media, "json"):
		return BodyJSON
	case media == "application/x-www-form-urlencoded":
		return BodyForm
	case strings.HasSuffix(media, "xml"):
		return BodyXML
	case media == "text/plain":
		return BodyText
	}
	return ""
}

// BodyTemplate is the Body, or the JSON in it where the author wrote that as one text.
func (s *RuntimeSpec) BodyTemplate() json.RawMessage {
	var text string
	if s.BodyType() == BodyJSON && json.Unmarshal(s.Body, &text) == nil && looksLikeJSON(text) && json.Valid([]byte(text)) {
		return json.RawMessage(text)
	}
	return s.Body
}

var jsonOpening = regexp.MustCompile(`^\s*(\{\s*["}]|\[)`)

func looksLikeJSON(text string) bool { return jsonOpening.MatchString(text) }

// TransportHeader reports whether a header is about the connection, and so not for a Tool to set.
func TransportHeader(name string) bool {
	return slices.Contains([]string{"host", "content-length", "transfer-encoding", "connection", "upgrade", "te", "trailer", "expect", "accept-encoding"}, strings.ToLower(name))
}

// Requires reports whether a call needs that argument. One in the path of a Tool that may write
// is always needed, since without its segment the request would be about something else.
func (t *Tool) Requires(name string) bool {
	if t.Parameters[name].Required || t.RuntimeSpec == nil || t.Effect == EffectRead {
		return t.Parameters[name].Required
	}
	_, path, _ := t.RuntimeSpec.SplitURL()
	return strings.Contains(path, "{"+name+"}")
}

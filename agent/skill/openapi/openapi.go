// Package openapi makes Tools of the operations in an OpenAPI 3 or Swagger 2 document. It reads nothing but the bytes it is given.
package openapi

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"lotse/store/catalog"
	"lotse/store/fault"
)

// Options choose operations, and say how their Tools are called.
type Options struct {
	// Operations are ids, Tool names or "GET /path", in which * is any text. An operation is
	// chosen if it has one of these or one of the Tags, and one of the Methods. What is empty chooses all.
	Operations, Tags, Methods []string
	// URL replaces the document's server.
	URL string
	// Page makes Tools that the page calls.
	Page bool
	// Secret is named where the document's security scheme wants a credential.
	Secret  string
	Headers map[string]string
}

// Operation is one that was chosen, and what became of it.
type Operation struct {
	ID, Method, Path, Summary string
	Tags                      []string
	Tool                      catalog.Tool
	// Skipped says why Tool has only a name.
	Skipped string
	// Notes say what the Tool leaves out.
	Notes []string
	// NeedsSecret is set where the operation asks for a credential, and the Options give none.
	NeedsSecret bool
}

// Read returns the chosen operations, by path and method.
func Read(data []byte, o Options) ([]Operation, error) {
	d, err := parse(data)
	if err != nil {
		return nil, err
	}
	var chosen []Operation
	choice, names := newChoice(o), map[string]bool{}
	for _, path := range d.root.at("paths").keys() {
		if strings.HasPrefix(path, "x-") {
			continue
		}
		item, err := d.resolve(d.root.at("paths")[path])
		if err != nil {
			chosen = append(chosen, Operation{Method: "*", Path: path, Skipped: err.Error()})
		}
		for _, method := range []string{"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS", "TRACE", "QUERY"} {
			source := item.at(strings.ToLower(method))
			if source == nil {
				continue
			}
			op := Operation{ID: source.text("operationId"), Method: method, Path: path, Summary: prose(source.text("summary"), maxDescription), Tags: source.texts("tags")}
			// Names are given to all, so that a Tool's does not depend on what else is chosen.
			op.Tool.Name = unique(toolName(op), names)
			ok, byName := choice.takes(op)
			if !ok {
				continue
			}
			b := builder{document: d, options: o, op: &op, item: item, source: source}
			err := b.build()
			if err == nil && source.is("deprecated") && !byName {
				err = errors.New("it is deprecated; name it with --operation to import it all the same")
			}
			if err != nil {
				op.Tool, op.Notes, op.NeedsSecret, op.Skipped = catalog.Tool{Name: op.Tool.Name}, nil, false, err.Error()
			}
			chosen = append(chosen, op)
		}
	}
	if err := choice.unmatched(); err != nil {
		return nil, err
	}
	if len(chosen) == 0 {
		return nil, fault.New(fault.NotFound, "The document has no such operation under its paths. Choose others, or give another document.")
	}
	return chosen, nil
}

// choice remembers what it has seen, to tell of a pattern that fits nothing.
type choice struct {
	Options
	patterns  []*regexp.Regexp
	used      map[string]bool
	ids, tags []string
}

func newChoice(o Options) *choice {
	c := &choice{Options: o, used: map[string]bool{}}
	for _, pattern := range o.Operations {
		c.patterns = append(c.patterns, regexp.MustCompile("(?i)^"+strings.ReplaceAll(regexp.QuoteMeta(strings.ToValidUTF8(pattern, "")), `\*`, ".*")+"$"))
	}
	return c
}

func (c *choice) takes(op Operation) (ok, byName bool) {
	c.ids = append(c.ids, cmp.Or(op.ID, op.Tool.Name))
	ok = len(c.Operations)+len(c.Tags) == 0
	for i, pattern := range c.patterns {
		if slices.ContainsFunc([]string{op.ID, op.Tool.Name, op.Method + " " + op.Path}, pattern.MatchString) {
			ok, byName, c.used["operation "+c.Operations[i]] = true, byName || !strings.Contains(c.Operations[i], "*"), true
		}
	}
	for _, tag := range op.Tags {
		if !slices.Contains(c.tags, tag) {
			c.tags = append(c.tags, tag)
		}
		for _, wanted := range c.Tags {
			if strings.EqualFold(tag, wanted) {
				ok, c.used["tag "+wanted] = true, true
			}
		}
	}
	return ok && (len(c.Methods) == 0 || slices.ContainsFunc(c.Methods, func(m string) bool { return strings.EqualFold(m, op.Method) })), byName
}

func (c *choice) unmatched() error {
	check := func(kind string, wanted, known []string) error {
		for _, w := range wanted {
			if !c.used[kind+" "+w] {
				return fault.New(fault.NotFound, "The document has no %s %.100q; %s", kind, w, catalog.Suggest(w, known))
			}
		}
		return nil
	}
	return errors.Join(check("operation", c.Operations, c.ids), check("tag", c.Tags, c.tags))
}

var (
	camelHump = regexp.MustCompile(`([a-z0-9])([A-Z])|([A-Z])([A-Z][a-z]{2})`)
	nonName   = regexp.MustCompile(`[^A-Za-z0-9_]+`)
	accents   = regexp.MustCompile(`\pM+`)
)

// identifier leaves room for a number that makes it unique.
func identifier(text, prefix string) string {
	text = accents.ReplaceAllString(norm.NFD.String(strings.ReplaceAll(text, "ß", "ss")), "")
	name := strings.Trim(nonName.ReplaceAllString(text, "_"), "_")
	if name == "" || !unicode.IsLetter(rune(name[0])) {
		name = prefix + "_" + name
	}
	return strings.TrimRight(name[:min(len(name), 58)], "_")
}

func toolName(op Operation) string {
	text := cmp.Or(op.ID, op.Method+" "+strings.ReplaceAll(op.Path, "{", "by "))
	return strings.ToLower(identifier(camelHump.ReplaceAllString(text, "$1$3 $2$4"), op.Method))
}

func unique(name string, taken map[string]bool) string {
	free := name
	for n := 2; taken[free]; n++ {
		free = fmt.Sprintf("%s_%d", name, n)
	}
	taken[free] = true
	return free
}

// The characters that are kept of a document's texts. Each costs tokens in every prompt.
const (
	maxTitle       = 100
	maxDescription = 400
	maxNote        = 200
)

var markup = regexp.MustCompile(`(?i)</?(p|br|b|i|em|strong|code|a|ul|ol|li)( [^<>]*)?/?>`)

// prose is a document's text on one line, with nothing that content would take for a token.
func prose(text string, limit int) string {
	text = strings.Join(strings.FieldsFunc(markup.ReplaceAllString(text, " "), func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
	for strings.Contains(text, "{{") {
		text = strings.ReplaceAll(text, "{{", "{ {")
	}
	runes := []rune(text)
	if len(runes) <= limit {
		return text
	}
	text = string(runes[:limit])
	if end := strings.LastIndex(text, ". "); end > 10 {
		return text[:end+1]
	}
	return text + "…"
}

package catalog

import (
	"cmp"
	"regexp"
	"strings"
	"unicode"
)

// The kinds of entity. The first four can be named by a token.
const (
	KindControl   = "control"
	KindForm      = "form"
	KindTool      = "tool"
	KindZone      = "zone"
	KindView      = "view"
	KindKnowledge = "knowledge"
	KindPlan      = "plan"
	KindDomain    = "domain"
)

// Token is a reference such as {{control:save}}, at text[Start:End].
type Token struct {
	Kind, ID   string
	Start, End int
}

var tokenPattern = regexp.MustCompile(`(?i)\{\{[ \t]*(control|form|tool|zone)[ \t]*:([^{}\n]*)\}\}`)

// Tokens finds the references in text. Other double braces are ordinary text.
func Tokens(text string) []Token {
	if !strings.Contains(text, "{{") {
		return nil
	}
	var tokens []Token
	for _, m := range tokenPattern.FindAllStringSubmatchIndex(text, -1) {
		kind, id := strings.ToLower(text[m[2]:m[3]]), strings.TrimSpace(text[m[4]:m[5]])
		tokens = append(tokens, Token{Kind: kind, ID: id, Start: m[0], End: m[1]})
	}
	return tokens
}

// ExpandTokens replaces each token with the name that users know. One that names
// nothing in c becomes an ellipsis, since its id is not for users to see.
func (c *Catalog) ExpandTokens(text string) string {
	for tokens := Tokens(text); len(tokens) > 0; tokens = Tokens(text) {
		var out strings.Builder
		done := 0
		for _, t := range tokens {
			out.WriteString(text[done:t.Start])
			// With no double braces in a name, each round leaves fewer of them.
			name := c.name(t)
			if strings.Contains(name, "{{") || strings.Count(name, "{") != strings.Count(name, "}") {
				name = strings.NewReplacer("{", "(", "}", ")").Replace(name)
			}
			out.WriteString(cmp.Or(name, "…"))
			done = t.End
		}
		text = out.String() + text[done:]
	}
	return text
}

func (c *Catalog) name(t Token) string {
	switch t.Kind {
	case KindControl:
		if e := c.Control(t.ID); e != nil {
			return e.Label
		}
	case KindForm:
		if e := c.Form(t.ID); e != nil {
			return e.Name
		}
	case KindTool:
		if e := c.Tool(t.ID); e != nil {
			return cmp.Or(e.Title, strings.ReplaceAll(e.Name, "_", " "))
		}
	case KindZone:
		if e := c.Zone(t.ID); e != nil {
			return e.Name
		}
	}
	return ""
}

// EstimateTokens guesses what text costs a model, without its tokenizer: a token
// for every five letters of a word or fewer, and one for each digit, sign, line
// break and ideograph.
func EstimateTokens(text string) int {
	const lettersPerToken = 5
	tokens, letters := 0, 0
	for _, r := range text {
		switch {
		case unicode.IsLetter(r) && r < '\u2E80':
			if letters%lettersPerToken == 0 {
				tokens++
			}
			letters++
		case r == ' ':
			letters = 0
		default:
			tokens++
			letters = 0
		}
	}
	return tokens
}

package adapter

import (
	"cmp"
	"encoding/base64"
	"encoding/hex"
	"html"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"lotse/store/catalog"
)

const removed = "[removed]"

func newReader(t *catalog.Tool, secrets map[string]string) reader {
	var forms []string
	for _, secret := range secrets {
		forms = append(forms, spellings(secret)...)
		// The secret of basic authentication holds a password, which the service can echo alone.
		decoded, err := base64.StdEncoding.DecodeString(strings.TrimPrefix(secret, "Basic "))
		if _, password, ok := strings.Cut(string(decoded), ":"); err == nil && ok && len(password) >= 4 {
			forms = append(forms, spellings(password)...)
		}
		if _, token, ok := strings.Cut(secret, " "); ok && len(token) >= 8 {
			forms = append(forms, spellings(token)...)
		}
	}
	slices.SortFunc(forms, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	r := reader{tool: t}
	var pairs []string
	for _, form := range forms {
		if form != "" {
			pairs, r.longest = append(pairs, form, removed), max(r.longest, len(form))
		}
	}
	if pairs != nil {
		r.echoes = strings.NewReplacer(pairs...)
	}
	return r
}

var percentEscape = regexp.MustCompile(`%[0-9A-F]{2}`)

// spellings are the ways in which a service commonly writes a value back.
func spellings(secret string) []string {
	inJSON := encode(secret)
	inJSON = inJSON[1 : len(inJSON)-1]
	forms := []string{
		secret, strings.ToLower(secret), strings.ToUpper(secret), html.EscapeString(secret), inJSON, strings.ReplaceAll(inJSON, "/", `\/`),
	}
	for _, inURL := range []string{escapeValue(secret), url.QueryEscape(secret), url.PathEscape(secret), strings.ReplaceAll(escapeValue(secret), "%2F", "/")} {
		forms = append(forms, inURL, percentEscape.ReplaceAllStringFunc(inURL, strings.ToLower), escapeValue(inURL))
	}
	if len(secret) < 8 {
		return forms
	}
	forms = append(forms, hex.EncodeToString([]byte(secret)), strings.ToUpper(hex.EncodeToString([]byte(secret))))
	for _, encoding := range []*base64.Encoding{base64.RawStdEncoding, base64.RawURLEncoding} {
		forms = append(forms, encoding.EncodeToString([]byte(secret)))
		// Within a longer text, base64 depends on where the secret begins.
		for skip := range 3 {
			inner := secret[skip:]
			forms = append(forms, encoding.EncodeToString([]byte(inner[:len(inner)/3*3])))
		}
	}
	return forms
}

// hide takes this call's own secrets out of a text.
func (r reader) hide(text string) string {
	if r.echoes == nil {
		return text
	}
	return r.echoes.Replace(text)
}

var (
	credentialValue = regexp.MustCompile(`(?s)-----BEGIN [A-Z ]*PRIVATE KEY-----.*?(-----END [A-Z ]*-----|$)|\beyJ[\w-]{8,}\.[\w-]{8,}(\.[\w-]*)?|` +
		`\b(?i:bearer) [\w.~+/-]{16,}=*|\bBasic [A-Za-z0-9+/]*[0-9+/][A-Za-z0-9+/]{10,}=*|\b(gh[pousr]_|github_pat_|glpat-|xox[abprs]-|sk_live_)[\w-]{16,}`)
	urlPassword = regexp.MustCompile(`(://[^/\s:@]*:)[^/\s@]+@`)
	// labelled is the beginning of name=value, "name": "value" or <name>value.
	labelled      = regexp.MustCompile(`<([\w:.-]+)>|([\w.-]+)\\?["']?[ \t]*[:=][ \t]*`)
	labelledValue = regexp.MustCompile(`^(\\?"[^"]*"?|'[^']*'?|((?i:bearer|basic|token) )?[^\s&;,<"']+)`)
)

// clean is the beginning of a text, without secrets, control characters and what looks like a credential.
func (r reader) clean(text string) string {
	text = r.hide(strings.Map(func(c rune) rune {
		if unicode.IsControl(c) && c != '\n' && c != '\t' {
			return -1
		}
		return c
	}, text))
	text = cut(text, 4*MaxResult)
	text = urlPassword.ReplaceAllString(credentialValue.ReplaceAllString(text, removed), "${1}"+removed+"@")
	var out strings.Builder
	done := 0
	for _, m := range labelled.FindAllStringSubmatchIndex(text, -1) {
		if m[0] < done {
			continue
		}
		rest, length := text[m[1]:], 0
		if m[2] >= 0 && CredentialName(text[m[2]:m[3]]) {
			length = strings.Index(rest+"</", "</")
		} else if m[4] >= 0 && CredentialName(text[m[4]:m[5]]) {
			length = len(labelledValue.FindString(rest))
		}
		if length > 0 {
			out.WriteString(text[done:m[1]] + removed)
			done = m[1] + length
		}
	}
	return out.String() + text[done:]
}

var (
	wordStart = regexp.MustCompile(`([a-z0-9])([A-Z])`)
	nonWord   = regexp.MustCompile(`[^\pL\pN]+`)
	// credentialWords ends a name, so that password_changed_at and token_count are none.
	credentialWords = regexp.MustCompile(`(passwords?|passwd|passwort|kennwort|contraseña|passphrase|secrets?|token|credentials?|` +
		`(api|access|private|secret|signing|encryption|auth|session) ?keys?|(access|refresh|api|auth) ?tokens|sess(ion)? ?id|(recovery|backup) codes?|` +
		`(^| )(pwd|(db|user|admin|smtp) pass|authorization|cookies?|jwt|bearer|csrf|xsrf|t?otp|cvv|cvc|credit card( number)?))( (hash|digest|value|confirmation))?$`)
	pagingWords = regexp.MustCompile(`(page|next|continuation|cursor|sync) ?token$`)
)

// CredentialName reports whether a field of that name is likely to hold a credential.
func CredentialName(name string) bool {
	if len(name) > 100 {
		return false
	}
	words := strings.TrimSpace(nonWord.ReplaceAllString(strings.ToLower(wordStart.ReplaceAllString(name, "$1 $2")), " "))
	return credentialWords.MatchString(words) && !pagingWords.MatchString(words)
}

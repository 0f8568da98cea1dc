package support

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// A role is what a function word does; words/grammar.txt says which has which.
type role uint32

const (
	roleFiller role = 1 << iota
	roleNot
	roleWithout
	roleOnly
	roleBreak
	roleIf
	roleAnd
	roleUpper
	roleLower
	roleRange
	roleAsks
	roleRefers
	roleTitle
	roleKeep
	roleAll
)

func roleNamed(name string) role {
	for i, known := range strings.Fields("filler not without only break if and upper lower range asks refers title keep all") {
		if known == name {
			return 1 << i
		}
	}
	return 0
}

type tokenKind int

const (
	tokenWord tokenKind = iota
	tokenNumber
	tokenCode // a reference, telephone number, address or URL
	tokenMark
)

type token struct {
	Span
	kind   tokenKind
	raw    string
	text   string // folded
	role   role
	figure bool // it is part of a figure
}

// lower keeps the accents.
func (t token) lower() string {
	if len(t.raw) == len(t.text) && strings.EqualFold(t.raw, t.text) {
		return t.text
	}
	return norm.NFC.String(strings.ToLower(t.raw))
}

func (t token) capital() bool {
	r, _ := utf8.DecodeRuneInString(t.raw)
	return t.kind == tokenWord && unicode.IsUpper(r)
}

var (
	addressPattern  = regexp.MustCompile(`^(?:(?:https?://|www\.)[^\s<>"\])|*` + "`" + `]*[\pL\d/]|[\pL\d._+-]+@[\pL\d.-]*[\pL\d]|(?:[a-z\d-]{2,}\.)+[a-z]{2,7}\b(?:/[\w/.-]*\w)?)`)
	phonePattern    = regexp.MustCompile(`^(?:\+\d|\(\d|0\d|\d{3}-\d{3,4}\b|\d{3} \d{2,3} \d{2} \d{2}\b)[\d ()/-]*`)
	numberPattern   = regexp.MustCompile(`^(?:\d{4}-\d\d-\d\d|\d{1,2}/\d{1,2}/\d{2,4}|\d{1,3}(?:[ '’\x{a0}\x{202f}]\d{3})+\b(?:[.,]\d+)?|\d+(?:[.,:]\d+)*)`)
	numberingPrefix = regexp.MustCompile(`^\s*(?:[>#]+\s*)*(?:[-*+•]\s+)?(?:\**(?:(?:Step|Schritt|Paso) \d{1,2}[.:)]|\(?\d{1,2}[.)])\**(?:\s+|$))?`)
)

func wordRune(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.Is(unicode.Mn, r) || r == '²' || r == '³'
}

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

// runLength measures letters and digits, with single joiners between them.
func runLength(text, joiners string) int {
	end := 0
	for i, r := range text {
		if wordRune(r) {
			end = i + utf8.RuneLen(r)
		} else if i > end || !strings.ContainsRune(joiners, r) {
			break
		}
	}
	return end
}

// scan cuts text into tokens, leaving out list numbering and emphasis.
func (x *lexicon) scan(text string, l language) []token {
	tokens := make([]token, 0, len(text)/5)
	at := len(numberingPrefix.FindString(text))
	if next := text[at:]; x.months[german][fold(next[:runLength(next, "")])] > 0 && l == german {
		at = 0 // "1. Januar" is a date
	}
	for at < len(text) {
		rest := text[at:]
		r, size := utf8.DecodeRuneInString(rest)
		if unicode.IsSpace(r) || strings.ContainsRune("*_`#~\\", r) {
			at += size
			continue
		}
		kind, n := x.nextToken(rest, r, size)
		t := token{Span: Span{at, at + n}, kind: kind, raw: rest[:n], text: fold(rest[:n])}
		if base, ok := strings.CutSuffix(t.text, "'s"); ok && kind == tokenWord {
			t.text, t.raw = base, t.raw[:max(1, strings.LastIndexAny(t.raw, "'’"))]
		}
		tokens = append(tokens, t)
		at += n
	}
	x.assignRoles(tokens, l)
	return tokens
}

func (x *lexicon) nextToken(rest string, r rune, size int) (tokenKind, int) {
	const longestToken = 512
	rest = rest[:min(len(rest), longestToken)]
	if isDigit(r) || r == '+' || r == '(' {
		if phone := strings.TrimRight(phonePattern.FindString(rest), " ()/-"); len(digitsOf(phone)) >= 7 && strings.Count(phone, "/") < 2 {
			return tokenCode, len(phone)
		}
	}
	if !wordRune(r) {
		return tokenMark, size
	}
	if n := runLength(rest, ""); !isDigit(r) && (n == len(rest) || rest[n] == ' ' || rest[n] == ',') && !strings.ContainsFunc(rest[:n], isDigit) {
		return tokenWord, n // most tokens
	}
	if run := rest[:runLength(rest, ".@_+-")]; strings.ContainsAny(run, ".@") || strings.HasPrefix(run, "http") {
		if address := addressPattern.FindString(rest); address != "" && (!isDigit(r) || strings.Contains(address, "@")) {
			return tokenCode, len(address)
		}
	}
	run := rest[:runLength(rest, "-/_")]
	if isDigit(r) {
		number := numberPattern.FindString(rest)
		suffix := fold(rest[len(number):][:runLength(rest[len(number):], "")])
		_, measured := x.measures[suffix]
		plain := suffix == "" || measured || listed(suffix, "st nd rd th o a s er am pm uhr x k") || len(suffix) > 4 && digitsOf(suffix) == ""
		if plain && (len(run) <= len(number) || strings.Count(run, "-") < 2 || !isDigit(rune(run[len(run)-1]))) {
			return tokenNumber, len(number)
		}
		return tokenCode, codeLength(run)
	}
	n := runLength(rest, "'’")
	if _, measured := x.measures[fold(rest[:n])]; measured && len(run) <= n {
		return tokenWord, n
	}
	if code := run[:codeLength(run)]; digitsOf(code) != "" && (digitsOf(rest[:n]) != "" || strings.ToUpper(code) == code) {
		return tokenCode, len(code)
	}
	if n == 1 && len(run) > 4 && run[1] == '-' {
		n = 2 + runLength(rest[2:], "") // e-mail
	}
	return tokenWord, n
}

// codeLength leaves out the word in "B12-Formular".
func codeLength(run string) int {
	if i := strings.LastIndex(run, "-"); i > 0 && len(run)-i > 4 && digitsOf(run[i:]) == "" && strings.ToUpper(run[i:]) != run[i:] {
		return i
	}
	return len(run)
}

func digitsOf(text string) string {
	return strings.Map(func(r rune) rune {
		if isDigit(r) {
			return r
		}
		return -1
	}, text)
}

// assignRoles lets the longest phrase win, so that "no later than" denies nothing.
func (x *lexicon) assignRoles(tokens []token, l language) {
	if l == otherLanguage {
		return
	}
	for i := 0; i < len(tokens); i++ {
		text := tokens[i].text
		found, length := x.roles[l][text], 1
		if l == english && strings.HasSuffix(text, "n't") {
			found |= roleNot
		} else if base, _, short := strings.Cut(text, "'"); short && found == 0 {
			found = x.roles[l][base]
		}
		for n := 2; n <= 4 && i+n <= len(tokens) && x.openers[l][tokens[i].text]; n++ {
			text += " " + tokens[i+n-1].text
			if r := x.roles[l][text]; r != 0 {
				found, length = r, n
			}
		}
		tokens[i].role = found
		for ; length > 1; length-- {
			i++
			tokens[i].role = roleFiller | found&roleKeep
		}
	}
}

// listed reports whether text is one of the space-separated words.
func listed(text, words string) bool {
	if !strings.Contains(words, text) {
		return false
	}
	for w := range strings.FieldsSeq(words) {
		if w == text {
			return true
		}
	}
	return false
}

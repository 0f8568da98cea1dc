package task

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

var (
	// An address or a number is one word, so that its parts cannot be put together anew.
	wordForm = regexp.MustCompile(`[\pL\pN._%+-]+@[\pL\pN.-]*[\pL\pN]|\d+(?:[.,:/-]\d+)*|\pL+`)
	digitRun = regexp.MustCompile(`\d+`)
	yesOrNo  = regexp.MustCompile(`(?i)^(?:yes|no|true|false|on|off|checked|unchecked|ja|nein|sí|si)$`)
)

// Stands reports whether value is in source: its words in a row, whatever their
// case, accents and punctuation. Each item of a list may stand by itself.
func Stands(value, source string) bool {
	have := words(source)
	inRow := func(text string) bool {
		want := words(text)
		for i := 0; len(want) > 0 && i+len(want) <= len(have); i++ {
			if slices.EqualFunc(want, have[i:i+len(want)], sameWord) {
				return true
			}
		}
		return false
	}
	return inRow(value) || !slices.ContainsFunc(strings.Split(value, ", "), func(item string) bool { return !inRow(item) })
}

// Same reports whether two texts have the same words.
func Same(a, b string) bool { return slices.Equal(words(a), words(b)) }

// IsYesOrNo reports whether a value only ticks or clears a box.
func IsYesOrNo(value string) bool { return yesOrNo.MatchString(value) }

// Trim cuts a value that a model copied too generously back to what the user put in quotation marks.
func Trim(value, request string) string {
	value = strings.Trim(value, " \t\r\n\"“”„«»")
	for _, quoted := range Quotations(request) {
		if Stands(quoted, value) && Stands(value, request) {
			return quoted
		}
	}
	return value
}

func words(text string) []string {
	folded := strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKD.String(text))
	return wordForm.FindAllString(folded, -1)
}

// sameWord lets a model rewrite 01.02.2026 as 2026-02-01, and 1.234,56 as 1234.56.
func sameWord(said, given string) bool {
	if said == given || !unicode.IsDigit(rune(said[0])) || strings.Contains(said+given, "@") {
		return said == given
	}
	a, b := digitRun.FindAllString(said, -1), digitRun.FindAllString(given, -1)
	if len(a) == 3 && len(b) == 3 && len(a[0]) == 4 && len(b[2]) == 4 {
		trim := func(s string) string { return strings.TrimLeft(s, "0") }
		return a[0] == b[2] && trim(a[1]) == trim(b[1]) && trim(a[2]) == trim(b[0])
	}
	return len(b) > 0 && amount(a) == amount(b)
}

// amount joins groups of thousands, and keeps any other group apart.
func amount(groups []string) string {
	text := groups[0]
	for _, g := range groups[1:] {
		if len(g) != 3 {
			text += "."
		}
		text += g
	}
	return text
}

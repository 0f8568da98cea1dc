package skill

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"lotse/agent/support"
	"lotse/agent/task"
)

var (
	token    = regexp.MustCompile(`[\pL\pN](?:[\pL\pN@_/.+-]*[\pL\pN])?`)
	negation = regexp.MustCompile(`(?i)\b(?:no|not|never|without|off|nicht|kein\pL*|ohne|sin)\b|n['’]t\b`)
)

// Mentions cuts out of a question what it may want looked up. about is the skill's purpose, whose
// words are no values. plain is true where each shows by how it is written: in quotation marks,
// with capitals, or as a number or code. Otherwise they are only words that about does not have.
func Mentions(question, about string) (values []string, plain bool) {
	if quoted := task.Quotations(question); len(quoted) > 0 {
		return quoted, true
	}
	// German writes every noun with a capital.
	foreign, german := support.Unmatched(question, about), support.Language(question, "") == "de"
	end := -2
	for _, at := range token.FindAllStringIndex(question, -1) {
		word, before := question[at[0]:at[1]], strings.TrimRight(question[:at[0]], " ¿¡")
		opens := before == "" || strings.ContainsAny(before[len(before)-1:], ".?!")
		strange := slices.ContainsFunc(foreign, func(s support.Span) bool { return at[0] <= s.Start && s.End <= at[1] })
		joins := end+1 == at[0] && question[end] == ' '
		capital := unicode.IsUpper([]rune(word)[0]) && word != "I" && !opens && (strange || joins || !german)
		switch {
		case !capital && !strings.ContainsAny(word, "0123456789@"):
			continue
		case joins:
			values[len(values)-1] += " " + word
		default:
			values = append(values, word)
		}
		end = at[1]
	}
	// A short number alone is more likely a part of something: "3 market square".
	if len(values) > 0 && !slices.ContainsFunc(values, func(v string) bool { return len(v) < 3 }) {
		return values, true
	}
	for _, span := range task.Spans("? "+question, about) {
		values = slices.DeleteFunc(values, func(v string) bool { return len(v) < 3 && task.Stands(v, span.Text) })
		if !slices.Contains(values, span.Text) {
			values = append(values, span.Text)
		}
	}
	return values, len(values) == 1 && strings.ContainsAny(values[0], "0123456789")
}

// Given reports whether the user's own words hold the value.
func (v Value) Given(words []string) bool {
	return slices.ContainsFunc(words, func(said string) bool {
		switch value := v.Value.(type) {
		case bool:
			return support.Match(v.Label, said) >= 0.75 && value != negation.MatchString(said)
		case float64:
			return task.Stands(v.Text(), said) && (value >= 0 || strings.Contains(said, v.Text()))
		case string:
			// Words are compared without their punctuation, which in a path or a formula is the point.
			signs := !strings.ContainsFunc(value, func(r rune) bool {
				return !unicode.In(r, unicode.L, unicode.N, unicode.M) && !strings.ContainsRune(" \n.,!?'_-", r) && !strings.ContainsRune(said, r)
			})
			return signs && task.Stands(value, said) && (!strings.HasPrefix(value, "-") || strings.Contains(said, value))
		}
		return false
	})
}

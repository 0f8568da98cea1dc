package support

import (
	"strings"
	"unicode"
)

type language int

const (
	english language = iota
	german
	spanish
	languages     // how many the lexicon has
	otherLanguage = languages
)

func (l language) tag() string { return [...]string{"en", "de", "es", ""}[l] }

// languageOf reads a BCP 47 tag. With none, English is the best guess.
func languageOf(locale string) language {
	base, _, _ := strings.Cut(strings.ReplaceAll(strings.ToLower(locale), "_", "-"), "-")
	for l := range languages {
		if base == l.tag() || base == "" {
			return l
		}
	}
	return otherLanguage
}

// Language tells whether text is in "en", "de" or "es", and gives fallback when unsure.
func Language(text, fallback string) string {
	if l, sure := detect(text, languageOf(fallback) == otherLanguage); sure {
		return l.tag()
	}
	return fallback
}

// languageIn is the language to read text in, when it is expected to be in that one.
func languageIn(text string, expected language) language {
	if l, sure := detect(text, expected == otherLanguage); sure {
		return l
	}
	return expected
}

// detect counts the words that belong to one language only. Related languages
// share many short words with ours, so wary asks that most words be known.
func detect(text string, wary bool) (language, bool) {
	const sample = 30
	x := theLexicon()
	var votes, known [languages]float64
	count := 0.0
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) }) {
		if count++; count > sample {
			break
		}
		folded := fold(word)
		var has [languages]float64
		holders := 0.0
		for l := range languages {
			switch {
			case x.roles[l][folded] != 0:
				has[l] = 1
			case x.forms[l][folded] != nil, x.forms[l][strings.TrimSuffix(folded, "s")] != nil,
				l == german && strings.ContainsAny(word, "äöüß"), l == spanish && strings.ContainsAny(word, "ñáíóú"):
				has[l] = 0.6
			}
			if has[l] > 0 {
				holders++
				known[l]++
			}
		}
		for l := range languages {
			if holders > 0 && len(folded) > 1 {
				votes[l] += has[l] / holders / holders
			}
		}
	}
	if strings.ContainsAny(text, "¿¡") {
		votes[spanish] += 2
	}
	best, second := english, 0.0
	for l := german; l < languages; l++ {
		if votes[l] > votes[best] {
			best, second = l, votes[best]
		} else {
			second = max(second, votes[l])
		}
	}
	share := 0.4
	if wary {
		share = 0.75
	}
	return best, votes[best] >= 1 && votes[best] >= 1.4*second && known[best] >= share*min(count, sample)
}

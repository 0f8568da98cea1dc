package mask

import (
	"regexp"
	"slices"
	"strings"
)

// maxStreetWords bounds a street's name.
const maxStreetWords = 7

// word is one of a street's name. Its lower has no closing dot.
type word struct {
	start, end int
	lower      string
	capital    bool
}

func newWord(text string, start, end int) word {
	return word{start, end, strings.ToLower(strings.TrimRight(text[start:end], ".")), isUpper(text[start])}
}

func (w word) numeral() bool { return isDigit(w.lower[0]) }

// ends reports whether the word closes a sentence, and is no abbreviation.
func (w word) ends(text string) bool {
	return text[w.end-1] == '.' && len(w.lower) > 2 && w.lower[1] != '.' && !w.numeral() && !abbreviations.has(w.lower)
}

func inWord(c byte) bool { return isWord(c) || oneOf(c, ".-'") }

// numberSign may stand between a street and its house number.
var numberSign = regexp.MustCompile(`(?i)(?:,? ?#|,? (?:nr|n\.?o|n|num|numero|nro|km)\.?) ?$`)

// wordsBefore returns the words that lead up to a place, the nearest first.
func wordsBefore(text string, end int) []word {
	var list []word
	for len(list) < maxStreetWords {
		start := end
		for start > max(end-40, 0) && inWord(text[start-1]) {
			start--
		}
		for start < end && !isWord(text[start]) {
			start++
		}
		if start == end {
			start = end - 2 // C/ Mayor
			if start < 0 || !strings.EqualFold(text[start:end], "c/") || isWord(byteAt(text, start-1)) {
				break
			}
		}
		w := newWord(text, start, end)
		if w.ends(text) {
			break
		}
		list, end = append(list, w), start
		if byteAt(text, end-1) == ' ' {
			end--
		} else if byteAt(text, end-1) != '/' {
			break
		}
	}
	return list
}

// streetBefore reads a street whose house number stands between at and end.
func streetBefore(text string, at, end int) (street, bool) {
	lead := before(text, at, 12)
	sign := ""
	if strings.ContainsAny(lead, "#nNkK") {
		sign = numberSign.FindString(lead)
	}
	gap := sign
	if gap == "" {
		gap = lead[len(strings.TrimRight(lead, ", ")):]
	}
	list := wordsBefore(text, at-len(gap))
	if len(list) == 0 || len(gap) > 2 && sign == "" || list[0].numeral() && sign == "" {
		return street{}, false
	}
	if s, ok := typeFirst(list, sign != "", end); ok {
		return s, true
	}
	last := list[0]
	if last.numeral() || labels.has(last.lower) || keys.has(last.lower) && !germanSure.has(last.lower) || strings.Contains(gap, ",") && !germanSure.has(last.lower) {
		return street{}, false
	}
	n, plain := germanName(list)
	if !last.capital && !plain {
		return street{}, false
	}
	return street{list[n-1].start, end, plain}, true
}

// typeFirst reads "Calle de Alcalá", "Rue du Rhône" and "Straße des 17. Juni".
func typeFirst(list []word, signed bool, end int) (s street, ok bool) {
	proper, common := 0, 0
	for i, w := range list {
		sure := spanishSure.has(w.lower)
		german := i > 1 && germanTypes.has(w.lower) && w.capital && (list[i-1].lower == "der" || list[i-1].lower == "des")
		switch {
		case w.lower == "via" && i+1 < len(list) && list[i+1].lower == "gran":
			return street{list[i+1].start, end, true}, true
		case i == 0 || !sure && !german && !spanishLikely.has(w.lower):
		case proper > 0 && common == 0 && !particles.has(list[0].lower) && (german || !labels.has(list[0].lower)):
			s, ok = street{w.start, end, sure || w.capital || w.lower != "via"}, true
			continue // "Avenida Paseo de Colón"
		case list[i-1].numeral() && signed && common == 0: // Carrera 7 # 32-16
			if i+1 < len(list) && (list[i+1].lower == "av" || list[i+1].lower == "avenida") {
				w = list[i+1]
			}
			return street{w.start, end, true}, true
		case common > 0 && i <= 4 && !ok && !particles.has(list[0].lower) && len(list[0].lower) > 2:
			return street{w.start, end, sure && len(w.lower) != 2 || w.lower == "c/"}, true
		}
		switch {
		case !ok && signed && w.lower == "bis": // Calle 42 Bis # 4-8
		case ok, prose.has(w.lower) && !particles.has(w.lower) && (!w.capital || len(w.lower) != 1 && w.lower != "entre"):
			return s, ok
		case particles.has(w.lower) || w.numeral():
		case w.capital:
			proper++
		default:
			common++
		}
	}
	return s, ok
}

// germanName says how many of the words make the street's name, and whether it plainly is one.
func germanName(list []word) (n int, plain bool) {
	last := list[0]
	adjective := func(i int) bool {
		return i < len(list) && list[i].capital && !prose.has(list[i].lower) && !addressWords.has(list[i].lower) &&
			(strings.HasSuffix(list[i].lower, "er") || streetAdjectives.has(list[i].lower))
	}
	n = 1
	switch {
	case germanTypes.has(last.lower):
		// In lower case, only "berliner strasse" is safe.
		plain = adjective(1) || len(list) > 1 && germanSure.has(last.lower) && strings.HasSuffix(list[1].lower, "er") && !prose.has(list[1].lower)
		if plain {
			n = 2
		} else if len(list) > 2 && germanSure.has(last.lower) && list[1].capital && list[2].capital && !prose.has(list[2].lower) && !labels.has(list[2].lower) {
			n, plain = 3, true // Karl Marx Straße
		}
	case notStreets.has(last.lower):
	case strings.HasSuffix(last.lower, "ring"):
		plain = last.capital && !oneOf(last.lower[len(last.lower)-5], "aeiou")
	default:
		plain = germanSure.has(last.lower) || last.capital && germanLikely.has(last.lower) || strings.HasSuffix(last.lower, "weg")
	}
	if n == 1 && adjective(1) && (streetAdjectives.has(list[1].lower) || !plain || strings.HasSuffix(last.lower, "landstrasse") || strings.HasPrefix(last.lower, "haupt")) {
		n = 2
	}
	// Am Alten Markt, An der Alster
	i := n
	if i < len(list) && germanArticles.has(list[i].lower) {
		i++
	}
	if i < len(list) && prepositions.has(list[i].lower) && (list[i].capital && (!plain || i == n) || !plain && i == n && list[i].lower == "am") {
		return i + 1, plain || last.capital && landmarks.has(last.lower) && !notStreets.has(last.lower)
	}
	for !plain && n < min(len(list), 3) && list[n].capital && !prose.has(list[n].lower) && !addressWords.has(list[n].lower) {
		n++
	}
	if !plain && n+1 < len(list) && (list[n].lower == "de" || list[n].lower == "del") && list[n+1].capital && !addressWords.has(list[n+1].lower) {
		n += 2 // Lope de Vega
	}
	return n, plain
}

// streetAfter reads a street whose house number comes first.
func streetAfter(text string, at, end int) (street, bool) {
	if byteAt(text, end) == ',' {
		end++
	}
	listed := text[end-1] == ','
	var list []word
	for len(list) < maxStreetWords && byteAt(text, end) == ' ' && isWord(byteAt(text, end+1)) {
		start := end + 1
		for end = start; end < start+40 && inWord(byteAt(text, end)); {
			end++
		}
		if list = append(list, newWord(text, start, end)); list[len(list)-1].ends(text) {
			break
		}
	}
	previous := ""
	if lead := wordsBefore(text, max(at-1, 0)); len(lead) > 0 {
		previous = lead[0].lower
	}
	year := isYear(digitsOf(after(text, at, 4)))
	inHouse := listed && homes.has(previous) && !year // Flat 3, Rose Court
	counted := labels.has(previous) || keys.has(previous) || year && (previous == "in" || previous == "the" || previous == "since")
	s, lower := street{start: at}, false
	if len(list) > 1 && typeLeads.has(list[0].lower) { // 14 Rue de Rivoli, 1200 Avenue of the Americas
		for _, w := range list[1:] {
			if w.capital {
				s.end, s.plain = w.start+len(w.lower), !counted
			} else if !particles.has(w.lower) && w.lower != "of" && w.lower != "the" {
				break
			}
		}
		return s, s.end > 0
	}
	for i, w := range list {
		stop := w.start + len(w.lower)
		numbered := i+1 < len(list) && list[i+1].numeral() && len(list[i+1].lower) <= 4
		switch named := i > 0; {
		case highways.has(w.lower) && w.capital && numbered && (i == 0 || w.lower != "road" || list[i-1].lower == "county"):
			return street{at, list[i+1].start + len(list[i+1].lower), !counted}, true
		case named && englishSure.has(w.lower) && (!lower && w.capital || i <= 2 && len(w.lower) > 2 || w.lower == "st" && i == 1),
			named && englishLikely.has(w.lower) && !lower && w.capital && (w.lower != "dr" || i+1 == len(list) || !list[i+1].capital || s.plain || compass.has(list[i+1].lower)),
			named && englishUnsure.has(w.lower) && !lower && w.capital && !s.plain && (inHouse || previous == "at"),
			w.lower == "broadway" && !lower:
			s.end, s.plain = stop, !counted && (!listed || inHouse || englishSure.has(w.lower))
			continue
		case s.plain && compass.has(w.lower) && w.capital:
			return street{at, stop, true}, true
		case s.plain && !w.capital, unitWord.MatchString(w.lower) && i > 0:
			return s, s.end > 0
		}
		ordinal := w.numeral() && slices.Contains([]string{"st", "nd", "rd", "th"}, strings.TrimLeft(w.lower, "0123456789"))
		if len(w.lower) > 1 && (units.has(w.lower) || notNames.has(w.lower) || prose.has(w.lower) && (!w.capital || w.lower != "the" && !particles.has(w.lower))) ||
			w.numeral() && !ordinal || w.lower == "a" && !w.capital {
			break
		}
		if lower = lower || !w.capital && !ordinal; !lower && !s.plain && i < 4 && (!listed || inHouse) && !counted {
			s.end = stop
		}
	}
	return s, s.end > 0
}

var unitWord = regexp.MustCompile(`^` + flatWord + `$`)

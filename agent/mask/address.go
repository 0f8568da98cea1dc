package mask

import (
	"regexp"
	"slices"
	"strings"
)

// An address has no checksum. Each house number is tried with the words before it, as in
// German and Spanish, and with those after it, as in English. A street that is not plainly
// one needs a postcode after it, or a word such as "address" before it.

const (
	name     = `[A-Z][A-Za-z'.-]*[A-Za-z]`
	names    = name + `\.?(?: (?:(?:de|del|la|las|los|of|on|upon) )*` + name + `){0,3}`
	comma    = `(?: ?, ?\n?|\n| - | )`
	town     = `(?:(?:Bad|Le|Sankt|St\.|San|Santa|Sant|Las|Los|La|El|A|Neu|Gross|Klein|Markt|Konigs|[A-Z][a-z]+isch|Ciudad|Buenos|Puerto|Villa) ?){0,2}` + name + townEnd
	townEnd  = `(?: Land\b|(?: (?:am|an der|in der|im|bei|ob der|vor der|de|del|de la|de las|de los) |/)(?:Gran |San |Santa )?` + name + `)?`
	british  = `[A-Z]{1,2}\d[A-Z\d]? ?\d[ABD-HJLNP-UW-Z]{2}\b`
	canadian = `[A-Z]\d[A-Z] ?\d[A-Z]\d\b`
	// dominion is the end of an address in Canada or Australia.
	dominion = `(?:(?:AB|BC|MB|N[BLSTU]|ON|PE|QC|SK|YT),? {1,2}` + canadian + `|(?:ACT|NSW|NT|QLD|SA|TAS|VIC|WA) \d{4}\b)`
	american = `(?:[A-Z]{2}|D\.C\.|[A-Z][a-z]+(?: [A-Z][a-z]+)?),? \d{5}(?:-\d{4})?\b`
	european = `(?:(?:D|A|CH|E|DE|AT|FL)-|C\.? ?P\.?:? ?)?(\d{4,6}|[A-Z]\d{4}[A-Z]{3})`
	flatWord = `(?i:apt|apartment|apartamento|apto|flat|unit|suite|ste|studio|floor|fl|room|bldg|top|stiege|tur|whg|wohnung|piso|planta|puerta|pta|` +
		`portal|esc|escalera|bloque|depto|dpto|departamento|dto|edif|edificio|bodega|of\.|oficina|local|int|interior|torre|casa|lote|mz|manzana|etapa|nave|parcela|building|haus)`
	// addressReach bounds what is read on either side of a house number, in bytes.
	addressReach = 120
)

var (
	houseNumber = regexp.MustCompile(`^\d{1,5}(?:[A-Za-z]\b| [a-hA-H](?:[,\n]|$| \d{4}| in )| bis\b|\b)(?:(?: (?:Sur|Este|Norte))?(?: ?- ?|/)\d{1,3}[A-Za-z]?\b){0,3}(?: (?:Sur|Este|Norte)\b)?`)
	flat        = regexp.MustCompile(`^(?:` + comma + `(?:` + flatWord + `\.? ?#? ?(?:\d{1,4}[A-Za-z]{0,2}|[A-Z]\d{0,3})\b|# ?\d{1,4}[A-Z]?(?: ?- ?\d{1,3}(?: Sur| Este)?)?\b|` +
		`(?i:\d{1,2}(?:st|nd|rd|th)|ground|first|second|third|top) (?i:floor)\b|(?i:planta baja)\b|` +
		`(?:\d{1,2}\.?(?:o|a|ro|do|er)|[Bb]ajo|[Aa]tico|[Ee]ntresuelo)(?:[ -]?(?:[A-H]\b|\da\b|(?i:izq(?:da|uierda)?|dcha|der(?:echa)?|piso)\b)|\b)|` +
		`(?:\d{1,2}\. ?(?:OG|Stock|Etage|Obergeschoss)|EG|DG|Erdgeschoss|Dachgeschoss|Hinterhaus|Vorderhaus)(?: links| rechts| Mitte)?\b))+`)
	// interior is the flat's number, which in Spanish may follow the house's with no word.
	interior    = regexp.MustCompile(`^ \d{1,3}(?:[,.;"\n]|$| (?:en|y|por|para|como) )`)
	flatBefore  = regexp.MustCompile(`\b` + flatWord + `\.? (?:\d{1,4}[A-Za-z]?(?:, ?|\n))?$`)
	district    = regexp.MustCompile(`^` + comma + `(?:Col\.|Colonia|Fracc\.|Barrio|Urb\.) ` + names)
	codeThenIn  = regexp.MustCompile(`^(?:` + comma + `| in | en )\(?` + european + `\)?(?:,? (` + town + `)|\b)`)
	inThenCode  = regexp.MustCompile(`^(?:` + comma + names + `){0,3}?` + comma + `(?:` + british + `|` + american + `|` + dominion + `|C\.? ?P\.?:? ?\d{4,6}\b)`)
	townBefore  = regexp.MustCompile(`\b\d{4,5} ` + town + `, $`)
	postBox     = regexp.MustCompile(`(?i)\b(?:postfach|g?p\.? ?o\.? box|post office box|(?:(?:psc|cmr|rr|hc|rural route) \d{1,5}|unit \d{4,5}),? box|apartado(?: de correos| postal| aereo)|apdo\.?(?: de correos| postal)?|casilla de correo) (?:n[or]\.? )?$`)
	boxNumber   = regexp.MustCompile(`^\d{1,6}(?: \d\d\b){0,2}`)
	milestone   = regexp.MustCompile(`\b(?:Ruta|Carretera|Ctra\.?|Carr\.|Autopista|Autovia|Camino)(?: [\w.-]+){1,5},? (?i:km)\.? ?$`)
	kilometre   = regexp.MustCompile(`^\d{1,4}(?:[.,]\d{1,3})?\b`)
	fieldPost   = regexp.MustCompile(`^[ADF]PO,? A[AEP] \d{5}(?:-\d{4})?\b`)
	britishCode = regexp.MustCompile(`^` + british)
	placeBefore = regexp.MustCompile(`(?:` + names + `(?:, ?|\n)){0,3}` + names + `(?:, ?|\n| )$`)
	placePart   = regexp.MustCompile(`C\.? ?P\b\.?|[ie]n |(` + british + `|` + canadian + `|[A-Z]\d{4}[A-Z]{3}|(?:[A-Z]{1,2}-)?\d{4,7}(?:-\d{4})?)|([A-Za-z][A-Za-z'./-]*\b(?:\.? [A-Za-z][A-Za-z'./-]*\b)*)`)
	// looseCode is for Latin America, where the postcode may follow the town and the state.
	looseCode = regexp.MustCompile(`^(?:, ` + names + `(?: [a-z]+){0,2}){1,3},? (\d{4,7})(?:-\d{4})?\b`)
	townAfter = regexp.MustCompile(`^ ` + town)
	dwelling  = regexp.MustCompile(`(?i)\b(?:(?:apt|apartment|apartamento|apto|suite|piso|depto|dpto|whg|stiege)\b|of\.)`)
)

// street is what the words beside a house number make of it.
type street struct {
	start, end int
	// plain is true where the name alone shows that it is a street.
	plain bool
}

// spanish reports whether a word such as "Calle" leads the name.
func (s street) spanish(text string) bool {
	first, _, _ := strings.Cut(strings.ToLower(text[s.start:s.end]), " ")
	first = strings.TrimRight(first, ".")
	return spanishSure.has(first) || spanishLikely.has(first)
}

func findAddresses(text string) []span {
	var found []span
	for i := range len(text) {
		if len(found) > 0 && i < found[len(found)-1].end || isWord(byteAt(text, i-1)) {
			continue
		}
		found = append(found, addressAt(text, i)...)
	}
	return merge(found)
}

// addressAt returns the parts of the address whose house number or postcode begins here.
func addressAt(text string, at int) []span {
	var candidates []street
	switch c := text[at]; {
	case isDigit(c):
		candidates = streetsAt(text, at)
	case oneOf(c, "sS") && strings.EqualFold(after(text, at, 3), "s/n") && !isWord(byteAt(text, at+3)):
		if s, ok := streetBefore(text, at, at+3); ok && s.plain {
			candidates = append(candidates, s)
		}
	case oneOf(c, "ADF") && strings.HasPrefix(text[at+1:], "PO"): // The US forces' post
		if code := fieldPost.FindString(after(text, at, 20)); code != "" {
			return placeParts(text, at-len(placeBefore.FindString(before(text, at, addressReach))), at+len(code))
		}
	case isUpper(c) && (isDigit(byteAt(text, at+1)) || isDigit(byteAt(text, at+2))):
		// A British postcode stands for a dozen houses.
		code := britishCode.FindString(after(text, at, 9))
		if strings.Contains(code, " ") && !units.has(strings.ToLower(code[len(code)-2:])) {
			return placeParts(text, at-len(placeBefore.FindString(before(text, at, addressReach))), at+len(code))
		}
	}
	for _, s := range candidates {
		dot := 0
		if s.plain && byteAt(text, s.end) == '.' && isLetter(text[s.end-1]) { // Wacker Dr., Suite 400
			dot = 1
		}
		if next := after(text, s.end, 12); s.plain && interior.MatchString(next) && s.spanish(text) {
			if end := s.end + len(next) - len(strings.TrimLeft(next[1:], "0123456789")); !goesOn(text, end) {
				s.end = end
			}
		}
		if inside := flat.FindString(after(text, s.end+dot, addressReach)); inside != "" {
			s.end, s.plain = s.end+dot+len(inside), s.plain || dwelling.MatchString(inside)
		}
		end, coded := placeAfter(text, s)
		towns := 2
		if coded {
			towns = 0
		}
		if dot == 1 && end == s.end && after(text, end, 2) == ".," {
			end++
		}
		end, located := regionAfter(text, end, towns)
		lead := before(text, s.start, 40)
		located = located && !isYear(digitsOf(after(text, at, 4))) && namesStreet(text[s.start:at], text[s.end:end])
		place := ""
		if strings.HasSuffix(lead, ", ") {
			place = townBefore.FindString(lead)
		}
		if coded || located || (s.plain || addressLabelled(lead) || place != "" && !isYear(place[:4])) && !measures(text, s.end) {
			return slices.Concat(placeParts(text, s.start-len(place), s.start),
				[]span{{s.start - len(flatBefore.FindString(lead)), s.end, kindAddress}}, placeParts(text, s.end, end))
		}
	}
	return nil
}

// namesStreet judges the words before a number that a town and a province follow. One word may
// be any numbered thing, as in "Jornada 12, Getafe, Madrid", and needs a postcode or "Región de".
func namesStreet(words, places string) bool {
	list := splitWords(words)
	if len(list) == 1 && !isDigit(places[len(places)-1]) && !strings.Contains(places, "Region ") && !strings.Contains(places, "Provincia ") {
		return false
	}
	return len(list) > 0 && !slices.ContainsFunc(list, parties.has)
}

func streetsAt(text string, at int) (found []street) {
	if oneOf(byteAt(text, at-1), ".,:-/") && isDigit(byteAt(text, at-2)) || oneOf(byteAt(text, at-1), "$+") {
		return nil
	}
	if lead := strings.ToLower(before(text, at, 32)); strings.Contains(lead, "postfach") || strings.Contains(lead, "box ") || strings.Contains(lead, "correo") ||
		strings.Contains(lead, "apartado") || strings.Contains(lead, "apdo") {
		if box := postBox.FindString(lead); box != "" {
			return []street{{at - len(box), at + len(boxNumber.FindString(after(text, at, 16))), true}}
		}
	}
	if strings.Contains(strings.ToLower(before(text, at, 4)), "km") {
		if road, km := milestone.FindString(before(text, at, addressReach)), kilometre.FindString(after(text, at, 10)); road != "" && km != "" {
			return []street{{at - len(road), at + len(km), true}}
		}
	}
	if !isLetter(byteAt(text, at-2)) && !isLetter(byteAt(text, at-3)) && !strings.Contains(before(text, at, 2), "#") &&
		!strings.ContainsFunc(after(text, at, 12), func(r rune) bool { return isLetter(byte(r)) }) {
		return nil
	}
	house := houseNumber.FindString(after(text, at, 24))
	if i := strings.IndexAny(house, " "); i > 0 && len(house) > i+2 && isLetter(house[i+1]) && !isLetter(house[i+2]) {
		house = house[:i+2] // The pattern had to look beyond the letter.
	}
	end := at + len(house)
	if house == "" || oneOf(byteAt(text, end), ".:/-") && isDigit(byteAt(text, end+1)) {
		return nil
	}
	// After a comma, five digits are a postcode.
	if s, ok := streetBefore(text, at, end); ok && (before(text, at, 2) != ", " || len(digitsOf(after(text, at, 5))) < 5) {
		found = append(found, s)
	}
	if s, ok := streetAfter(text, at, end); ok && s.plain {
		found = slices.Insert(found, 0, s)
	} else if ok {
		found = append(found, s)
	}
	return found
}

// placeAfter returns where the address ends, and whether it has a postcode.
func placeAfter(text string, s street) (end int, coded bool) {
	end = s.end + len(district.FindString(after(text, s.end, addressReach)))
	if byteAt(text, end) == '.' && oneOf(byteAt(text, end+1), ", ") && isLetter(text[end-1]) && s.plain {
		if m := inThenCode.FindString(after(text, end+1, addressReach)); m != "" {
			return end + 1 + len(m), true
		}
	}
	rest := after(text, end, addressReach)
	if m := codeThenIn.FindStringSubmatch(rest); m != nil {
		code, place := m[1], strings.ToLower(m[2])
		switch {
		case units.has(place) || labels.has(place) || oneOf(byteAt(rest, len(m[0])), "-/") && place == "":
		case place == "":
			if s.plain && (len(code) == 5 || strings.Contains(m[0], "C")) {
				return end + len(m[0]), true
			}
		case s.plain || len(code) != 6 && !isYear(code) && (len(code) > 4 || rest[0] != ' '):
			return end + len(m[0]), true
		}
	}
	// In "Sachsen, 03501 556677" the five digits begin a phone number.
	if m := inThenCode.FindString(rest); m != "" && (strictCode.MatchString(m) || s.plain && (byteAt(m, len(m)-7) != ',' || !goesOn(rest, len(m)))) {
		if !strictCode.MatchString(m) { // Juárez, 06600 Ciudad de México
			m += townAfter.FindString(rest[len(m):])
		}
		return end + len(m), true
	}
	if m := looseCode.FindStringSubmatch(rest); m != nil && s.plain && !isYear(m[1]) && !isDigit(byteAt(rest, len(m[0])+1)) &&
		!slices.ContainsFunc(splitWords(m[0]), func(w string) bool { return phoneWords.labels.has(w) || keys.has(w) || labels.has(w) }) {
		return end + len(m[0]) + len(townAfter.FindString(rest[len(m[0]):])), true
	}
	return end, end > s.end
}

// strictCode is the end of an address that no list of names and numbers would have.
var strictCode = regexp.MustCompile(`(?:` + british + `|` + canadian + `|\b` + usState + `,? \d{5}(?:-\d{4})?|C\.? ?P\.?:? ?\d{4,6})$`)

func addressLabelled(lead string) bool {
	list := splitWords(lead[strings.LastIndexAny(lead, "\x00.;")+1:])
	for i, word := range slices.Backward(list) {
		if addressWords.has(word) {
			return i == 0 || !notPostal.has(list[i-1])
		}
		if !addressFillers.has(word) {
			break
		}
	}
	return false
}

// placeParts picks the postcode and the towns out of what stands beside a street.
func placeParts(text string, start, end int) (parts []span) {
	for _, m := range placePart.FindAllStringSubmatchIndex(text[start:end], -1) {
		switch {
		case m[2] >= 0:
			parts = append(parts, span{start + m[2], start + m[3], kindPostcode})
		case m[4] >= 0:
			parts = append(parts, span{start + m[4], start + m[5], kindTown})
		}
	}
	return parts
}

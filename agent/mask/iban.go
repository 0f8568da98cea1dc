package mask

import (
	"regexp"
	"strings"
)

var anyIBAN = regexp.MustCompile(`^[A-Z]{2}\d\d[A-Z\d]{14,30}\b`)

// ibanLengths lists the countries by the length of their IBANs.
var ibanLengths = func() map[string]int {
	lengths := map[string]int{}
	for length, countries := range map[int]string{
		15: "NO", 16: "BE", 18: "AX DK FI FK FO GL NL SD", 19: "MK SI", 20: "AT BA EE KZ LT LU MN XK", 21: "CH HR LI LV",
		22: "BG BH CR DE GB GE GG IE IM JE ME RS VA", 23: "AE GI IL IQ OM SO TL", 24: "AD CZ ES MD PK RO SA SE SK TN VG",
		25: "AO CV GW LY MZ PT ST", 26: "DZ IR IS TR", 27: "BI CF CG CM DJ FR GA GQ GR IT KM MC MG MR SM TD",
		28: "AL AZ BF BJ BY CI CY DO GT HN HU LB MA ML NE NI PL SN SV TG", 29: "BR EG PS QA UA", 30: "JO KW MU YE",
		31: "MT SC", 32: "LC", 33: "RU",
	} {
		for country := range strings.FieldsSeq(countries) {
			lengths[country] = length
		}
	}
	return lengths
}()

// findIBANs asks for the right check digits, unless the text calls the number an IBAN: a mistyped one still gives the account away.
func findIBANs(text string) []span {
	var found []span
	for i := 0; i+4 < len(text); i++ {
		if !isLetter(text[i]) || !isLetter(text[i+1]) || !isDigit(text[i+2]) && (!oneOf(text[i+2], " -") || !isDigit(text[i+3])) {
			continue
		}
		length := ibanLengths[strings.ToUpper(text[i:i+2])]
		if length == 0 && !isWord(byteAt(text, i-1)) { // More countries join every year.
			length = len(anyIBAN.FindString(after(text, i, 36)))
		}
		if length == 0 || isWord(byteAt(text, i-1)) && !strings.EqualFold(before(text, i, 4), "iban") {
			continue
		}
		chars, ends := ibanChars(text, i, length+2)
		var n int
		switch {
		case len(chars) >= length && !isDigit(byteAt(text, ends[length-1])) && isDigit(chars[3]) && mod97(chars[:length]) == 1 &&
			(isUpper(text[i]) || !isLetter(byteAt(text, ends[length-1]))):
			n = length
		default:
			// The check digits alone will do where a country's length is not the one that we know.
			n = nearLength(text, chars, ends, length)
			if n > 0 && (!isUpper(text[i]) || mod97(chars[:n]) != 1) && !strings.Contains(strings.ToLower(before(text, i, 30)), "iban") {
				n = 0
			}
		}
		// Words can pass the check too, one time in 97.
		if n > 0 && len(digitsOf(string(chars[:n]))) >= min(n/2, 10) {
			found = append(found, span{i, ends[n-1], kindIBAN})
			i = ends[n-1] - 1
		}
	}
	return found
}

// ibanChars reads up to n letters and digits, and where each ends.
func ibanChars(text string, at, n int) (chars []byte, ends []int) {
	for gap := 0; at < len(text) && len(chars) < n && gap <= 3; at++ {
		switch c := text[at]; {
		case isWord(c):
			chars, ends, gap = append(chars, c), append(ends, at+1), 0
		case oneOf(c, " \t\n.-"):
			gap++
		default:
			return chars, ends
		}
	}
	return chars, ends
}

// nearLength allows for two digits too many or too few.
func nearLength(text string, chars []byte, ends []int, length int) int {
	for _, n := range []int{length, length + 1, length + 2, length - 1, length - 2} {
		if n > len(chars) || !isDigit(chars[n-1]) || isWord(byteAt(text, ends[n-1])) {
			continue
		}
		if len(digitsOf(string(chars[:n]))) >= n-8 {
			return n
		}
	}
	return 0
}

func mod97(chars []byte) int {
	rest := 0
	for i := range chars {
		if c := chars[(i+4)%len(chars)]; isDigit(c) {
			rest = (rest*10 + int(c-'0')) % 97
		} else {
			rest = (rest*100 + int(c|0x20-'a') + 10) % 97
		}
	}
	return rest
}

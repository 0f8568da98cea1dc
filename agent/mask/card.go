package mask

import (
	"regexp"
	"slices"
)

const minCard, maxCard = 12, 19

var (
	cardWords = subject{
		labels: words("card cards cc pan kreditkarte* karte karten* *karte tarjeta* visa mastercard amex maestro diners discover jcb cardnumber creditcard"),
		hints:  words("pay paid payment charge* account konto cuenta debit credit zahl* bezahl* abbuch* belast* pag* cobr* cvv cvc"),
	}
	// issued matches the prefixes and lengths that the card networks give out.
	issued = regexp.MustCompile(`^(?:4(?:\d{12}|\d{15}|\d{17,18})|(?:[56]\d|2[2-7]|3[05689]|8[12])\d{14}|9792\d{12}|(?:3[47]|1\d)\d{13}|2131\d{11}` +
		`|3(?:0[0-59]|[689]\d)\d{11}|(?:220|35\d|6[0245]\d)\d{14,16}|(?:50(?:18|20|38)|5[678]\d\d|6304|6390|6759|676\d|0604)\d{8,15})$`)
	cardShape = regexp.MustCompile(`^(?:\d\d|4 4 4(?: [1-4]| 4 [1-3]| [5-7])?|4 6 [45]|8 8|6 1[03]|4 3 3 3)$`)
)

func findCards(text string) []span {
	var found []span
	var context *cues
	for n := range numbers(text, " \t\n.-/") {
		for i, first := 0, 0; i < len(n); i++ {
			for j := min(i+5, len(n)); j > i; j-- {
				part := n[i:j]
				if count := part.count(); count < minCard || count > maxCard || !standsAlone(text, n[first:], i-first, j-first) || !cardShape.MatchString(part.shape()) {
					continue
				}
				if context == nil {
					context = new(newCues(text))
				}
				if isCard(part, len(part) == len(n), context.of(part.start(), part.end(), cardWords), text) {
					found, i, first = append(found, span{part.start(), part.end(), kindCard}), j-1, j
					break
				}
			}
		}
	}
	return found
}

// standsAlone reports whether n[i:j] is no piece of a longer key, nor the decimals of an amount.
func standsAlone(text string, n number, i, j int) bool {
	bound := func(g group) bool { return g.gap == "-" || g.gap == "." }
	if i > 0 && bound(n[i]) || j < len(n) && bound(n[j]) && (len(n[j].digits) > 2 || n[j].gap == n[j-1].gap || n[j].gap == ".") {
		return false
	}
	// In a long row of blocks, one stretch in ten passes the checksum.
	if j-i > 1 && i > 1 && len(n[i-1].digits) == 4 && len(n[i-2].digits) == 4 && len(n)%4 != 0 {
		return false
	}
	start, end := n[i].start, n[j-1].end
	if j-i > 1 && isLetter(byteAt(text, n.start()-1)) && len(n[0].digits) == 2 {
		return false // It is shaped like an IBAN.
	}
	return !isLetter(byteAt(text, end)) &&
		(!isLetter(byteAt(text, start-1)) || slices.ContainsFunc(splitWords(before(text, start, 12)), cardWords.labels.has))
}

func isCard(n number, whole bool, c cue, text string) bool {
	digits := n.digits()
	switch known := issued.MatchString(digits); {
	case !luhn(digits):
		// A mistyped number still gives the card away.
		return c == nearCue && whole && known && len(digits) >= 15
	case c == nearCue:
		return known || whole
	case !known:
		return false
	case len(digits) >= 15 && len(n) >= 3:
		return true
	case c == keyCue || measures(text, n.end()):
		return false
	}
	return c == farCue || len(digits) >= 15 || (whole || len(n) == 1) && (len(digits) != 13 || !isEAN(digits))
}

func luhn(digits string) bool {
	sum := 0
	for i := range len(digits) {
		d := int(digits[len(digits)-1-i] - '0')
		if i%2 == 1 {
			d = d*2%10 + d/5
		}
		sum += d
	}
	return sum%10 == 0
}

// isEAN tells a German article number, which also begins with 4, from an old Visa card.
func isEAN(digits string) bool {
	sum := 0
	for i := range len(digits) {
		sum += int(digits[i]-'0') * (1 + 2*(i%2))
	}
	return sum%10 == 0 && digits < "441"
}

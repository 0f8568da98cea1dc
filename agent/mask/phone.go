package mask

import (
	"regexp"
	"slices"
	"strings"
)

// likeness is how much a number looks like a phone number by itself.
type likeness int

const (
	unlike likeness = iota
	// ifLabelled and ifHinted need a nearCue and a farCue.
	ifLabelled
	ifHinted
	// likely holds unless the number is called something else.
	likely
	// distinct also holds in a row of other numbers, and certain whatever the number is called.
	distinct
	certain
)

const (
	minPhone, maxPhone = 6, 17
	maxPhoneGroups     = 9
	// fullPhone is the least digits of a number with its area code.
	fullPhone = 9
)

var (
	phoneWords = subject{
		labels: words(`tel tele telef* *telefon telefon* teleph* *phone phones phonenumber tlf tlfn tlfno tfno tfn telf tf fon fono ph
			mobil mobile mobiles mobiln* mobilf* mobilt* mob movil moviles cel cell celular* handy* natel* fax* telefax* whats whatsapp wasap sms
			hotline helpline landline fijo festnetz* durchwahl* *rufnummer rufn* ruckruf* kontaktn* call dial voicemail conmutador msisdn`),
		hints: words(`calls called calling ring rang text reach* contact* kontakt* ruf rufe rufen anruf* angerufen zuruckruf* erreich* unter wahlen
			llam* marca marcame marcar marque comunic* localiz*`),
	}
	extension = regexp.MustCompile(`^(?i),? ?(?:x|ext\.?|extension|dw\.?|int\.?|interno|anexo) ?\d{1,6}\b`)
	// mobile matches those of Germany, Austria, Switzerland and the UK.
	mobile = regexp.MustCompile(`^0(?:1[5-7]\d{8,9}|6(?:50|6\d|7[06-8]|8[018]|99)\d{6,8}|7[5-9]\d{7}|7\d{9})$`)
	// dialled are the country codes that are taken for such after 00, with nothing between the digits.
	dialled = regexp.MustCompile(`^00(?:1\d{10}|(?:3[0-469]|4[13-9]|5[1-8]|90|35\d|42\d|5[09]\d)\d{8,11})$`)
)

func findPhones(text string) []span {
	var found []span
	context := newCues(text)
	for whole := range numbers(text, " ./-()") {
		// What is left of a mistyped IBAN has groups enough for any shape.
		if whole.count() < minPhone || len(whole) > 3 && len(whole[0].digits) == 2 && len(whole[1].digits) == 4 && isUpper(byteAt(text, whole.start()-1)) {
			continue
		}
		for _, n := range separate(text, whole) {
			for i, first := 0, 0; i < len(n); i++ {
				if i > 0 && !strings.ContainsAny(n[i].gap, " (") {
					continue
				}
				if s, j := phoneAt(context, n, i, i == first); j > 0 && (len(found) == 0 || s.start >= found[len(found)-1].end) {
					found, i, first = append(found, s), j-1, j
				}
			}
		}
	}
	return found
}

// separate leaves out dates and times, and parts numbers that only a space or a slash keeps apart.
func separate(text string, n number) (parts []number) {
	if byteAt(text, n.start()-1) == ':' && isDigit(byteAt(text, n.start()-2)) && len(n[0].digits) == 2 {
		n = n[1:]
	}
	if len(n) > 0 && byteAt(text, n.end()) == ':' && isDigit(byteAt(text, n.end()+1)) && len(n[len(n)-1].digits) <= 2 {
		n = n[:len(n)-1]
	}
	from, taken, left := 0, 0, n.count()
	for i := 0; i < len(n); i++ {
		inside := taken > 0 && taken < fullPhone && (byteAt(text, n[from].start-1) == '+' || n[from].digits[0] == '0')
		if length := n.dateLength(i); length > 0 && !inside && byteAt(text, n[i].start-1) != '+' {
			parts, left = append(parts, n[from:i]), left-n[i:i+length].count()
			i += length - 1
			from, taken = i+1, 0
			continue
		}
		g := n[i]
		opens := g.digits[0] == '0' && len(g.digits) > 2 || len(g.gap) > 1 || g.gap == "/" || len(g.digits) >= fullPhone
		if taken >= fullPhone && left >= fullPhone && opens && g.gap != "-" && g.gap != "." && !glued(text, n.start()) {
			parts, from, taken = append(parts, n[from:i]), i, 0
		}
		taken, left = taken+len(g.digits), left-len(g.digits)
	}
	return append(parts, n[from:])
}

// phoneAt returns the longest phone number that begins with the i-th group, and the group after it.
func phoneAt(context cues, n number, i int, first bool) (span, int) {
	text := context.text
	for j := min(i+maxPhoneGroups, len(n)); j > i; j-- {
		part := n[i:j]
		if count := part.count(); count < minPhone || count > maxPhone || j < len(n) && !strings.Contains(n[j].gap, " ") {
			continue
		}
		s, ok := phoneSpan(text, part)
		if !ok {
			continue
		}
		looks := rate(s.in(text), part)
		alone := first && (j == len(n) || strings.Contains(n[j].gap, "("))
		if looks == unlike || looks < distinct && !first || isAmount(text, s, part) {
			continue
		}
		c := context.of(part.start(), part.end(), phoneWords)
		if glued(text, s.start) && c != nearCue {
			continue
		}
		switch {
		case looks == certain, looks == distinct && c != keyCue, c == nearCue,
			alone && (looks == likely && c != keyCue || looks == ifHinted && c == farCue):
			return s, j
		}
	}
	return span{}, 0
}

// phoneSpan takes in the plus, the brackets and the extension. It reports false where the number cannot end here.
func phoneSpan(text string, n number) (span, bool) {
	s := span{n.start(), n.end(), kindPhone}
	if byteAt(text, s.start-1) == '+' {
		s.start--
	} else if before(text, s.start, 2) == "+ " && len(n) > 1 && len(n[0].digits) <= 3 && !isDigit(byteAt(text, s.start-4)) {
		s.start -= 2
	}
	inner := s.in(text)
	if closing := strings.IndexByte(inner, ')'); closing >= 0 && !strings.Contains(inner[:closing], "(") {
		if byteAt(text, s.start-1) != '(' || closing > 8 {
			return s, false
		}
		if s.start--; byteAt(text, s.start-1) == '+' {
			s.start--
		}
	}
	if strings.Count(s.in(text), "(") != strings.Count(s.in(text), ")") {
		return s, false
	}
	s.end += len(extension.FindString(after(text, s.end, 20)))
	next := byteAt(text, s.end)
	return s, !isLetter(next) && (!oneOf(next, "-_") || !isLetter(byteAt(text, s.end+1)))
}

// glued reports whether the number is the tail of a key, a version or a path.
func glued(text string, start int) bool {
	c := byteAt(text, start-1)
	return isLetter(c) || c == '#' || c == '$' || oneOf(c, "-_/.@") && isLetter(byteAt(text, start-2)) ||
		byteAt(text, start) == '+' && isDigit(c) || before(text, start, 2) == "0," && !isDigit(byteAt(text, start-3))
}

func isAmount(text string, s span, n number) bool {
	cents := byteAt(text, s.end) == ',' && isDigit(byteAt(text, s.end+1)) && !isDigit(byteAt(text, s.end+3))
	return (n.thousands() || len(n) <= 2 && n[0].digits[0] != '0' && text[s.start] != '+' || n.shape() == "4 4") && measures(text, s.end) ||
		n.thousands() && cents
}

func rate(written string, n number) likeness {
	digits := n.digits()
	switch {
	case strings.HasPrefix(strings.TrimPrefix(written, "("), "+"):
		return rateInternational(n, digits)
	case strings.HasPrefix(digits, "00"):
		switch {
		case digits[2] == '0' || len(digits) < 11:
			return ifLabelled
		case dialled.MatchString(digits) && len(n) > 1 && len(n[0].digits) <= 5 && n[1].digits[0] != '0':
			return distinct
		case dialled.MatchString(digits), len(n) > 2 && n[1].gap == " " && len(n[0].digits) <= 5 && n[1].digits[0] != '0':
			return likely
		}
		return ifHinted
	case len(digits) > 15:
		return unlike
	case n[0].digits == "011" && len(n) > 3 && len(digits) > 13 && n.joinedBy(" "): // Abroad, from North America
		return likely
	case digits[0] == '0':
		return rateTrunk(written, n, digits)
	}
	return rateNational(written, n, digits)
}

func rateInternational(n number, digits string) likeness {
	switch {
	case len(digits) < 8 || digits[0] == '0':
		return ifLabelled
	case n.joinedBy(".") && (len(n) == 2 && len(n[1].digits) < fullPhone || n.thousands() && len(digits) < 11):
		return ifLabelled
	case len(digits) < 10 && (len(n) == 1 || n.thousands()):
		return ifHinted
	}
	return certain
}

// rateTrunk is for numbers that begin with the 0 of most of Europe and some of Latin America.
func rateTrunk(written string, n number, digits string) likeness {
	area, count := len(n[0].digits), len(digits)
	switch {
	case written[0] == '(' && count >= 8 && count <= 14:
		return certain
	case count < 8 || count > 14, area == 1 && n[1].gap != " ":
		return ifLabelled
	case len(n) > 2 && n.all(func(g group) bool { return g.digits[0] == '0' }):
		return ifLabelled
	case mobile.MatchString(digits) && (area == 3 && count == 10 || area == 4 || area == 5 || len(n) == 1) && !n.joinedBy("."):
		return distinct
	case len(n) == 1 && (count == 10 || count == 11):
		return likely
	case count < fullPhone && !strings.Contains(written, "/"), area > 6 || count == 14:
		return ifHinted
	case strings.Contains(written, "."):
		if len(n) == 2 && area > 2 && len(n[1].digits) >= 6 || slices.Contains([]string{"2 2 2 2 2", "3 3 2 2"}, n.shape()) {
			return likely
		}
		return ifHinted
	case n.joinedBy("-") && len(n) > 2 && (count < 10 || area == 1 || len(n[len(n)-1].digits) == 1 && len(n) > 3 || isYear(n[1].digits)):
		return ifHinted
	case n.joinedBy("/") && len(n) > 2, n.shape() == "4 4 4", n.shape() == "4 4", len(n) > 5 && area == 2:
		return ifHinted
	case len(n) > 1 && area > 2 && len(n[1].digits) >= 6, n.shape() == "3 3 2 2", n.shape() == "3 4 4", n.shape() == "4 3 4":
		return distinct
	}
	return likely
}

// rateNational is for countries whose numbers have no such prefix, and goes by how each groups them.
func rateNational(written string, n number, digits string) likeness {
	shape, count := n.shape(), len(digits)
	is := func(shapes ...string) bool { return slices.Contains(shapes, shape) }
	switch {
	case written[0] == '(' && count >= 8 && count <= 12 && len(n[0].digits) <= 4 && !isYear(n[0].digits):
		return certain
	case is("1 3 3 4") && digits[0] == '1', is("3 3 4") && n[1].gap != " " && n[2].gap != " ": // North America
		return distinct
	case n.joinedBy(".") && (n.thousands() || len(n) == 2 || len(n) == 4 && (!is("3 2 2 2", "2 3 2 2") || n.all(func(g group) bool { return len(g.digits) < 3 || g.digits <= "255" }))):
		if is("3 3 3") && digits[0] >= '6' {
			return ifHinted
		}
		return ifLabelled
	case is("3 3 3", "3 2 2 2", "2 3 2 2", "2 3 4", "3 6") && digits[0] >= '6' && !n.round(): // Spain and Peru
		return likely
	case is("1 4 4") && oneOf(digits[0], "29"): // Chile
		return likely
	case is("3 3 4", "2 4 4", "3 7", "3 3 2 2") && (digits[0] > '1' || is("2 4 4")) && !n.round() &&
		!isYear(n[1].digits) && (!is("2 4 4", "3 7") || !n.joinedBy("-") || slices.Contains([]string{"11", "15", "33", "55", "56", "81"}, n[0].digits)): // Mexico, Colombia and Argentina
		return likely
	case count == 9 && digits[0] >= '6', count == 10 && digits[0] > '1', count == 11 && digits[0] == '1', len(n) > 1 && count >= 7 && !n.thousands():
		return ifHinted
	}
	return ifLabelled
}

// round reports whether it reads like a list of sizes or a large amount.
func (n number) round() bool {
	return n.all(func(g group) bool { return strings.HasSuffix(g.digits, "00") }) || strings.HasSuffix(n.digits(), "000000")
}

package support

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// abbreviations never end a sentence.
	abbreviations = " mr mrs ms dr prof sr sra srta dra st vs approx ca cf nr num núm art abs bzw ggf evtl inkl exkl zzgl vgl bspw sog gem lt tel str dept incl excl aprox pág ej ud uds avda hr fr mind bzgl i.d.r e.g i.e z.b d.h u.a p.ej "
	// closingAbbreviations end one when a capital follows.
	closingAbbreviations = " etc usw no max min sec fig inc ltd co jan feb mar apr jun jul aug sep sept oct okt nov dec dez a.m p.m "
	// ordinalLeads come before a German ordinal, whose dot ends nothing.
	ordinalLeads = " am im vom zum zur der die das dem den des ab beim jeden jedem jedes "
	closers      = "\"'”“’»«)*_`"
)

// SentenceEnd gives the offset just past the first sentence of text: past its
// final punctuation with any closing quotes, or past the end of its line. It
// gives -1 while that depends on text still to come, and never changes its
// mind when text is appended.
func SentenceEnd(text string) int {
	begun := false
	for i, r := range text {
		switch {
		case r == '\n' && begun:
			return i + 1
		case strings.ContainsRune("。！？", r):
			return i + utf8.RuneLen(r)
		case strings.ContainsRune(".!?…", r) && begun:
			if strings.HasPrefix(strings.TrimLeft(text[:i], " \t\r\n"), "|") {
				continue // a table's row is one statement
			}
			if end, known := endsAt(text, i, r); !known {
				return -1
			} else if end > 0 {
				return end
			}
		case !unicode.IsSpace(r):
			begun = true
		}
	}
	return -1
}

// endsAt judges the punctuation r at offset i; end is 0 when the sentence goes on.
func endsAt(text string, i int, r rune) (end int, known bool) {
	after := strings.TrimLeft(text[i+utf8.RuneLen(r):], closers)
	if !utf8.FullRuneInString(after) {
		return 0, false
	}
	end = len(text) - len(after)
	first, _ := utf8.DecodeRuneInString(after)
	if first == '\n' || first == '\r' || first == '[' && r != '.' {
		return end, true
	}
	if !unicode.IsSpace(first) && first != '[' {
		return 0, true
	}
	words := strings.Fields(text[max(0, i-40):i])
	last, lead := "", ""
	if n := len(words); n > 0 {
		last = strings.ToLower(strings.TrimLeft(words[n-1], closers+"(„¿¡"))
		lead = strings.ToLower(words[max(0, n-2)])
	}
	numbering := len(numberingPrefix.FindString(text[:min(end, i+3)])) > i && digitsOf(last) != ""
	if r == '.' && (numbering || strings.Contains(abbreviations, " "+last+" ")) {
		return 0, true
	}
	next := strings.TrimLeft(after, " \t\u00a0")
	if !utf8.FullRuneInString(next) {
		return 0, false
	}
	upcoming, _ := utf8.DecodeRuneInString(next)
	switch {
	case unicode.IsLower(upcoming):
		return 0, true
	case r != '.' || upcoming == '[' || upcoming == '\n':
		return end, true
	case strings.Contains(closingAbbreviations, " "+last+" "):
		if isDigit(upcoming) {
			return 0, true
		}
	case len(last) == 1 && unicode.IsLetter(rune(last[0])):
		// "z. B." and initials go on; "2 m." and "Zone B." end.
		if len(next) < 2 {
			return 0, false
		}
		if next[1] == '.' || last != "m" && (len(lead) == 2 && lead[1] == '.' || strings.Contains(abbreviations, " "+strings.TrimSuffix(lead, ".")+" ")) {
			return 0, true
		}
	case last != "" && len(last) <= 2 && digitsOf(last) == last:
		if strings.Contains(ordinalLeads, " "+lead+" ") {
			return 0, true
		}
		n := runLength(next, "")
		if !utf8.FullRuneInString(next[n:]) {
			return 0, false
		}
		if theLexicon().months[german][fold(next[:n])] > 0 {
			return 0, true
		}
	}
	return end, true
}

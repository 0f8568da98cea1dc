package mask

import (
	"html"
	"net/url"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// folded is a text in ASCII, which is all that the rules know: no accents, one kind
// of space and of dash, nothing invisible, and no escapes of JSON, URLs or HTML.
type folded struct {
	text string
	// at holds, for each byte and for the end, its place in the source.
	at []int32
}

func fold(source string) folded {
	text, at := make([]byte, 0, len(source)), make([]int32, 0, len(source)+1)
	query := false
	for i := 0; i < len(source); {
		r, size := decode(source[i:])
		switch c := source[i]; {
		case c == '?' || c <= ' ' || c == '"':
			query = c == '?'
		case c == '+' && query && isWord(source[i-1]) && !inEmail(source[i:]):
			r = ' '
		}
		if r == '\r' && i+size < len(source) {
			if next, n := decode(source[i+size:]); next == '\n' {
				size += n
			}
		}
		for text = appendFolded(text, r); len(at) < len(text); {
			at = append(at, int32(i))
		}
		i += size
	}
	return folded{string(text), append(at, int32(len(source)))}
}

// inEmail tells the plus of anna+shop@example.org from one that stands for a space in a URL.
func inEmail(rest string) bool {
	value, _, _ := strings.Cut(rest[:min(len(rest), maxLocalPart)], "&")
	return strings.Contains(value, "@") || strings.Contains(value, "%40")
}

func (f folded) source(s span) span { return span{int(f.at[s.start]), int(f.at[s.end]), s.kind} }

// decode returns the first character of text, which may be written as an escape.
func decode(text string) (rune, int) {
	switch text[0] {
	case '\\':
		if len(text) >= 6 && text[1] == 'u' {
			if code, err := strconv.ParseUint(text[2:6], 16, 16); err == nil {
				return rune(code), 6
			}
		}
		if i := strings.IndexByte(`nrt/"`, byteAt(text, 1)); i >= 0 {
			return rune("\n\r\t/\""[i]), 2
		}
	case '%':
		for size := 3; size <= min(len(text), 9) && text[size-3] == '%'; size += 3 {
			plain, err := url.PathUnescape(text[:size])
			if r, _ := utf8.DecodeRuneInString(plain); err == nil && r != utf8.RuneError && r >= ' ' && (r > 'z' || !isWord(byte(r))) {
				return r, size
			}
		}
	case '&':
		if end := strings.IndexByte(text[:min(len(text), 10)], ';'); end > 0 {
			if plain := []rune(html.UnescapeString(text[:end+1])); len(plain) == 1 {
				return plain[0], end + 1
			}
		}
	}
	return utf8.DecodeRuneInString(text)
}

// unescape gives a value as a person would type it.
func unescape(value string) string {
	if !strings.ContainsAny(value, `\%&`) {
		return value
	}
	var b strings.Builder
	for value != "" {
		r, size := decode(value)
		b.WriteRune(r)
		value = value[size:]
	}
	return b.String()
}

func appendFolded(b []byte, r rune) []byte {
	switch {
	case r == '\r':
		return append(b, '\n')
	case r < utf8.RuneSelf:
		return append(b, byte(r))
	case r == 'ß':
		return append(b, "ss"...)
	case r == 'ẞ':
		return append(b, "SS"...)
	case r == '…':
		return append(b, "..."...)
	case r == '№':
		return append(b, "No"...)
	case r == '°':
		return append(b, 'o')
	case r == '’' || r == '´':
		return append(b, '\'')
	case r == '−' || unicode.Is(unicode.Pd, r):
		return append(b, '-')
	case unicode.IsSpace(r):
		return append(b, ' ')
	case unicode.In(r, unicode.Mn, unicode.Cf):
		return b
	case unicode.Is(unicode.Sc, r):
		return append(b, '$')
	case unicode.Is(unicode.No, r): // A footnote's ² is no digit of the number before it.
		return append(b, '~')
	}
	switch base := norm.NFKD.PropertiesString(string(r)).Decomposition(); {
	case len(base) > 0 && base[0] < utf8.RuneSelf && r != '™':
		return append(b, base[0])
	case unicode.IsUpper(r):
		return append(b, 'X')
	case unicode.IsLetter(r):
		return append(b, 'x')
	}
	return append(b, '~')
}

// byteAt is zero outside the text.
func byteAt(text string, i int) byte {
	if i < 0 || i >= len(text) {
		return 0
	}
	return text[i]
}

func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func isUpper(c byte) bool  { return 'A' <= c && c <= 'Z' }
func isLetter(c byte) bool { return isUpper(c) || 'a' <= c && c <= 'z' }
func isWord(c byte) bool   { return isLetter(c) || isDigit(c) }

func oneOf(c byte, chars string) bool { return strings.IndexByte(chars, c) >= 0 }

// before and after return at most n bytes beside a place.
func before(text string, at, n int) string { return text[max(at-n, 0):at] }
func after(text string, at, n int) string  { return text[at:min(at+n, len(text))] }

// vocabulary is a set of folded words in lower case. In its source, "fax*" stands
// for every word that begins so, and "*strasse" for every one that ends so.
type vocabulary struct{ whole, heads, tails map[string]bool }

// maxAffix bounds the beginnings and endings in a vocabulary.
const maxAffix = 14

func words(source string) vocabulary {
	v := vocabulary{map[string]bool{}, map[string]bool{}, map[string]bool{}}
	for word := range strings.FieldsSeq(source) {
		if head, ok := strings.CutSuffix(word, "*"); ok {
			v.heads[head] = true
		} else if tail, ok := strings.CutPrefix(word, "*"); ok {
			v.tails[tail] = true
		} else {
			v.whole[word] = true
		}
	}
	return v
}

func (v vocabulary) has(word string) bool {
	for n := 2; n <= min(len(word), maxAffix) && len(v.heads)+len(v.tails) > 0; n++ {
		if v.heads[word[:n]] || v.tails[word[len(word)-n:]] {
			return true
		}
	}
	return v.whole[word]
}

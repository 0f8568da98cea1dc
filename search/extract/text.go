package extract

import (
	"bytes"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	utf "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
	"golang.org/x/text/unicode/norm"

	"lotse/store/fault"
)

var declaredCharset = regexp.MustCompile(`(?i)<(?:meta[^>]+charset|\?xml[^>]+encoding)\s*=\s*["']?([\w-]+)`)

var terminalColour = regexp.MustCompile(`\x1b\[[0-9;]*m`)

// decode returns a file as UTF-8, with \n as its only line end.
func decode(raw []byte, isHTML bool) ([]byte, error) {
	head := raw[:min(len(raw), blockSize)]
	from := wideEncoding(head)
	if from == nil && !mostlyUTF8(raw) {
		if m := declaredCharset.FindSubmatch(head); isHTML && m != nil && !bytes.HasPrefix(bytes.ToLower(m[1]), []byte("utf")) {
			from, _ = charset.Lookup(string(m[1]))
		}
		if from == nil && !isBinary(head) {
			if from = latinEncoding(head); from == nil {
				return nil, fault.New(fault.Invalid, "The file's character encoding is not known. Save it as UTF-8.")
			}
		}
	}
	if from != nil {
		var err error
		if raw, err = from.NewDecoder().Bytes(raw); err != nil {
			return nil, damaged("its characters cannot be decoded")
		}
	}
	if isBinary(bytes.TrimRight(raw, "\x00")) {
		return nil, fault.New(fault.Invalid, "The file is named as text, and holds other data. Give it the ending of its real type, or save it as text.")
	}
	if !utf8.Valid(raw) {
		raw = mendUTF8(raw)
	}
	if bytes.IndexByte(raw, '\r') >= 0 {
		raw = unixLines(raw)
	}
	if bytes.IndexByte(raw, 0x1b) >= 0 {
		raw = terminalColour.ReplaceAll(raw, nil)
	}
	return bytes.TrimLeft(raw, "\ufeff"), nil
}

func wideEncoding(head []byte) encoding.Encoding {
	var zeros [2]int
	for i, b := range head {
		if b == 0 {
			zeros[i%2]++
		}
	}
	starts := func(mark string) bool { return bytes.HasPrefix(head, []byte(mark)) }
	switch {
	case starts("\xff\xfe\x00\x00"), starts("\x00\x00\xfe\xff"):
		return utf32.UTF32(utf32.LittleEndian, utf32.UseBOM)
	case starts("\xff\xfe"), zeros[1] > len(head)/4 && zeros[0] <= len(head)/50:
		return utf.UTF16(utf.LittleEndian, utf.UseBOM)
	case starts("\xfe\xff"), zeros[0] > len(head)/4 && zeros[1] <= len(head)/50:
		return utf.UTF16(utf.BigEndian, utf.UseBOM)
	}
	return nil
}

func mostlyUTF8(raw []byte) bool {
	balance := 0
	for len(raw) > 0 {
		r, size := utf8.DecodeRune(raw)
		if raw = raw[size:]; size > 1 {
			balance++
		} else if r == utf8.RuneError {
			balance--
		}
	}
	return balance >= 0
}

// mendUTF8 reads stray bytes as Windows-1252, which is where pasted lines come from.
func mendUTF8(raw []byte) []byte {
	mended := make([]byte, 0, len(raw))
	for len(raw) > 0 {
		r, size := utf8.DecodeRune(raw)
		if size == 1 {
			r = charmap.Windows1252.DecodeByte(raw[0])
		}
		mended, raw = utf8.AppendRune(mended, r), raw[size:]
	}
	return mended
}

// latinEncoding chooses among the code pages that Excel and Notepad offer in
// western and central Europe. It returns nil for text in another script.
func latinEncoding(head []byte) (best encoding.Encoding) {
	inRuns := 0
	for i := 2; i < len(head); i++ {
		if head[i]&head[i-1]&head[i-2] >= 0x80 {
			inRuns++
		}
	}
	if inRuns > len(head)/10 {
		return nil
	}
	const western = "äöüßáéíóúñàèìòùâêîôûçãõåæøœëï’"
	most := -1
	for _, candidate := range []struct {
		page    *charmap.Charmap
		letters string
		// Most bytes are letters in both of Windows' code pages, so the rarer one must be clearly ahead.
		weight int
	}{
		{charmap.Windows1252, western, 21}, {charmap.CodePage850, western, 21}, {charmap.Macintosh, western, 21},
		{charmap.Windows1250, "äöüáéíóúôýąćęłńśźżčďěľňřšťůžđőűŠŽ’", 20},
	} {
		page, score := candidate.page, 0
		for i, b := range head {
			if b < 0x80 {
				continue
			}
			inWord := i > 0 && i+1 < len(head) && unicode.IsLetter(rune(head[i-1]&0x7f)) && head[i+1] >= 'a' && head[i+1] <= 'z'
			r := page.DecodeByte(b)
			if strings.ContainsRune(candidate.letters, r) || !inWord && strings.ContainsRune("ÄÖÜÁÉÍÓÚÑ€£§°²³µ½×·©®™¿¡«»„“”‘–—•…\u00a0", r) {
				score += candidate.weight
			}
		}
		if score > most {
			best, most = page, score
		}
	}
	return best
}

func isBinary(raw []byte) bool {
	controls := 0
	for _, b := range raw {
		if b < '\t' || b > '\r' && b < 0x1a {
			controls++
		}
	}
	return controls > 1+len(raw)/100
}

// unixLines works in place.
func unixLines(raw []byte) []byte {
	out := raw[:0]
	for i := 0; i < len(raw); i++ {
		if raw[i] != '\r' {
			out = append(out, raw[i])
			continue
		}
		out = append(out, '\n')
		// A line end that was converted twice has two returns.
		if bytes.HasPrefix(raw[i+1:], []byte("\r\n")) {
			i += 2
		} else if bytes.HasPrefix(raw[i+1:], []byte("\n")) {
			i++
		}
	}
	return out
}

// normalise gives NFKC without control characters and invisible marks.
func normalise(text string) string {
	var out strings.Builder
	out.Grow(len(text))
	last := ' '
	for _, r := range text {
		switch {
		case r >= ' ' && r < 0x7f, r == '\n', r == '\t', r == '\u200c', r == '\u200d':
		case r == '\v', r == '\f', r == '\r', r == '\u0085', r == '\u2028', r == '\u2029':
			r = '\n'
		case r == '\u2010', r == '\u2011':
			r = '-'
		case r == '´':
			r = '\''
		case unicode.In(r, unicode.Cc, unicode.Cf, unicode.Co), r >= 0xfffd && r <= 0xffff:
			continue
		// NFKC alone would make 102 of 10², and 11/2 of 1½.
		case unicode.IsDigit(last) && strings.ContainsRune("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", r):
			out.WriteByte('^')
		case unicode.IsDigit(last) && unicode.Is(unicode.No, r):
			out.WriteByte(' ')
		}
		out.WriteRune(r)
		last = r
	}
	return norm.NFKC.String(out.String())
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// readText keeps lines and paragraphs, and takes an underlined line for a heading.
func readText(text []byte, w *writer) {
	var lines []string
	size := 0
	flush := func() {
		w.add(paragraph(strings.Join(lines, "\n")))
		lines, size = lines[:0], 0
	}
	for raw := range bytes.Lines(text) {
		line := strings.TrimSpace(string(raw))
		isRule := len(line) >= 3 && strings.ContainsAny(line[:1], "=-~*_") && strings.Trim(line, line[:1]) == ""
		switch {
		case isRule && len(lines) == 1 && utf8.RuneCountInString(lines[0]) <= min(2*len(line), 100):
			w.add(block{level: 1 + strings.Index("=-~*_", line[:1]), text: lines[0]})
			lines = lines[:0]
		case isRule, line == "":
			flush()
		default:
			if lines, size = append(lines, line), size+len(line); size > sectionBytes {
				flush()
			}
		}
	}
	flush()
}

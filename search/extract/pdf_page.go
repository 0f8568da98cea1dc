package extract

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/klippa-app/go-pdfium/enums"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
)

const (
	// lineEndHyphen is what the engine puts in place of a hyphen and the line end after it.
	lineEndHyphen = 0x02
	// stampLength is the most characters that a scanner or a registry adds to a picture of a page.
	stampLength = 80
	// columnGap, in font sizes, is wider than any space between words.
	columnGap = 1.1
)

var (
	boldFont  = regexp.MustCompile(`(?i)bold|black|heavy|demi|-medi$|-mediital|cmbx|sfbx|sfsx|cmssbx`)
	fixedFont = regexp.MustCompile(`(?i)mono|courier|consol|nimbusmon|cmtt|sftt|typewriter`)
	dotLeader = regexp.MustCompile(`( ?[.·]){5,}`)
)

// line is in points, along and across its own direction, with y upward.
type line struct {
	text              string
	left, right, y    float64
	size              float64
	bold, fixed       bool
	firstWord         float64 // its width
	spans             []span  // the parts between wide gaps, if there are several
	hyphenated, entry bool    // entry: of a table of contents
	running           bool
	// level is a heading's, and continues marks its second and later lines.
	level     int
	continues bool
}

type span struct {
	text        string
	left, right float64
}

type page struct {
	lines                []line
	characters, unmapped int
	scanned              bool
}

// pageText asks the engine about one page's characters, and keeps its first failure.
type pageText struct {
	*pdf
	ref   references.FPDF_TEXTPAGE
	runes []rune
	err   error
}

func (p *pdf) page(index int) (result page, err error) {
	which := requests.Page{ByIndex: &requests.PageByIndex{Document: p.doc, Index: index}}
	loaded, err := p.engine.FPDFText_LoadPage(&requests.FPDFText_LoadPage{Page: which})
	if err != nil {
		return result, err
	}
	count, err := p.engine.FPDFText_CountChars(&requests.FPDFText_CountChars{TextPage: loaded.TextPage})
	if err != nil {
		return result, err
	}
	t := &pageText{pdf: p, ref: loaded.TextPage, runes: make([]rune, max(count.Count, 0))}
	for i := range t.runes {
		char, err := p.engine.FPDFText_GetUnicode(&requests.FPDFText_GetUnicode{TextPage: t.ref, Index: i})
		if err != nil {
			return result, err
		}
		r := rune(char.Unicode)
		if t.runes[i] = r; !unicode.IsSpace(r) && r != lineEndHyphen {
			if result.characters++; r == unicode.ReplacementChar || unicode.In(r, unicode.Cc, unicode.Co) {
				result.unmapped++
			}
		}
	}
	if result.lines = t.lines(); t.err != nil {
		return result, t.err
	}
	result.scanned = result.characters <= stampLength && p.isPicture(which)
	_, err = p.engine.FPDFText_ClosePage(&requests.FPDFText_ClosePage{TextPage: t.ref})
	return result, err
}

// isPicture reports whether images cover most of a page.
func (p *pdf) isPicture(which requests.Page) bool {
	size, sizeErr := p.engine.GetPageSize(&requests.GetPageSize{Page: which})
	count, countErr := p.engine.FPDFPage_CountObjects(&requests.FPDFPage_CountObjects{Page: which})
	if sizeErr != nil || countErr != nil {
		return false
	}
	area := 0.0
	for i := range min(count.Count, 200) {
		object, err := p.engine.FPDFPage_GetObject(&requests.FPDFPage_GetObject{Page: which, Index: i})
		if err != nil {
			continue
		}
		what, err := p.engine.FPDFPageObj_GetType(&requests.FPDFPageObj_GetType{PageObject: object.PageObject})
		if err != nil || what.Type != enums.FPDF_PAGEOBJ_IMAGE {
			continue
		}
		if box, err := p.engine.FPDFPageObj_GetBounds(&requests.FPDFPageObj_GetBounds{PageObject: object.PageObject}); err == nil {
			area += float64((box.Right - box.Left) * (box.Top - box.Bottom))
		}
	}
	return area > 0.7*size.Width*size.Height
}

// extent is a run of characters without a space.
type extent struct{ first, last int }

func (t *pageText) lines() (lines []line) {
	var words []extent
	for i, r := range t.runes {
		if n := len(words); !unicode.IsSpace(r) && n > 0 && words[n-1].last == i-1 {
			words[n-1].last = i
		} else if !unicode.IsSpace(r) {
			words = append(words, extent{i, i})
		}
		if len(words) == 0 || r != '\n' && r != lineEndHyphen && i < len(t.runes)-1 {
			continue
		}
		l, n := t.line(words), len(lines)
		switch words = words[:0]; {
		case l.text == "":
		case n > 0 && lines[n-1].goesOnIn(l):
			lines[n-1].extend(l)
		default:
			lines = append(lines, l)
		}
	}
	for i := range lines {
		if len(lines[i].spans) == 1 {
			lines[i].spans = nil
		}
	}
	return lines
}

// goesOnIn finds the line ends that the engine sees at a raised or lowered character.
func (l *line) goesOnIn(next line) bool {
	size := max(l.size, next.size)
	return !l.hyphenated && math.Abs(l.y-next.y) < 0.6*size && next.left > l.right-0.5*size
}

func (l *line) extend(next line) {
	if last := &l.spans[len(l.spans)-1]; next.left-l.right < columnGap*max(l.size, next.size) {
		last.text, last.right = last.text+" "+next.spans[0].text, next.spans[0].right
		next.spans = next.spans[1:]
	}
	if len(next.text) > len(l.text) {
		l.y, l.size = next.y, next.size
	}
	l.text, l.right, l.spans = l.text+" "+next.text, next.right, append(l.spans, next.spans...)
	l.bold, l.fixed, l.hyphenated, l.entry = l.bold && next.bold, l.fixed && next.fixed, next.hyphenated, l.entry || next.entry
}

func (t *pageText) line(words []extent) line {
	// The longest word stands for the line: the first may be a bullet, the last a footnote's mark.
	longest := slices.MaxFunc(words, func(a, b extent) int { return (a.last - a.first) - (b.last - b.first) })
	middle, first, last := (longest.first+longest.last)/2, words[0].first, words[len(words)-1].first
	size, cos, sin := t.size(middle)
	l := line{size: size, hyphenated: t.runes[words[len(words)-1].last] == lineEndHyphen, bold: true, fixed: true}
	if origin, err := t.engine.FPDFText_GetCharOrigin(&requests.FPDFText_GetCharOrigin{TextPage: t.ref, Index: middle}); t.ok(err) {
		l.y = origin.Y*cos - origin.X*sin
	}
	for _, i := range []int{middle, first, last} {
		if l.bold || l.fixed {
			bold, fixed := t.font(i)
			l.bold, l.fixed = l.bold && bold, l.fixed && fixed
		}
	}
	for i, word := range words {
		left, _ := t.reach(word.first, cos, sin)
		_, right := t.reach(word.last, cos, sin)
		if i == 0 {
			l.left, l.firstWord = left, right-left
		}
		if i == 0 || left-l.right > columnGap*size {
			l.spans = append(l.spans, span{left: left})
		}
		current := &l.spans[len(l.spans)-1]
		current.text, current.right, l.right = current.text+" "+t.word(word, i == 0), right, right
	}
	for i := range l.spans {
		l.spans[i].text = oneLine(normalise(l.spans[i].text))
		l.text += " " + l.spans[i].text
	}
	if l.entry = strings.Count(l.text, ".")+strings.Count(l.text, "·") >= 5 && dotLeader.MatchString(l.text); l.entry {
		l.text = dotLeader.ReplaceAllString(l.text, " ... ")
	}
	l.text = oneLine(l.text)
	return l
}

// word parts a footnote's number from the word or number that it is attached to.
func (t *pageText) word(e extent, opensLine bool) string {
	const shortestStem, longestMark = 3, 3
	runes := t.runes[e.first : e.last+1]
	smaller := func(mark, stem int) bool {
		a, _, _ := t.size(e.first + mark)
		b, _, _ := t.size(e.first + stem)
		return a < 0.85*b
	}
	if cut := slices.IndexFunc(runes, func(r rune) bool { return !unicode.IsDigit(r) }); opensLine && cut > 0 && cut <= longestMark && smaller(0, cut) {
		return spell(runes[:cut]) + " " + spell(runes[cut:])
	}
	end := len(runes)
	if strings.ContainsRune(".,;:)", runes[end-1]) {
		end--
	}
	if end <= shortestStem || !unicode.IsDigit(runes[end-1]) || !smaller(end-1, 0) {
		return spell(runes)
	}
	cut := end - 1
	for cut > shortestStem && unicode.IsDigit(runes[cut-1]) && smaller(cut-1, 0) {
		cut--
	}
	return spell(runes[:cut]) + " " + spell(runes[cut:])
}

func spell(word []rune) string {
	// A symbol font's bullet has no meaning in Unicode.
	if len(word) == 1 && strings.ContainsRune("\uf0b7\uf0a7\uf0d8\uf076", word[0]) {
		return "•"
	}
	var text strings.Builder
	for i, r := range word {
		switch {
		case r == lineEndHyphen:
			r = '-'
		case i > 0 && utf16.IsSurrogate(r):
			r = utf16.DecodeRune(word[i-1], r)
		}
		text.WriteRune(r)
	}
	return text.String()
}

func (t *pageText) ok(err error) bool {
	if t.err == nil {
		t.err = err
	}
	return err == nil
}

// size returns a character's size as it is shown, and its direction.
func (t *pageText) size(i int) (size, cos, sin float64) {
	font, err := t.engine.FPDFText_GetFontSize(&requests.FPDFText_GetFontSize{TextPage: t.ref, Index: i})
	if !t.ok(err) {
		return 1, 1, 0
	}
	shown, err := t.engine.FPDFText_GetMatrix(&requests.FPDFText_GetMatrix{TextPage: t.ref, Index: i})
	if err != nil {
		return max(font.FontSize, 1), 1, 0
	}
	m := shown.Matrix
	sin, cos = math.Sincos(math.Atan2(float64(m.B), float64(m.A)))
	return max(math.Round(2*math.Abs(font.FontSize*(float64(m.D)*cos-float64(m.C)*sin)))/2, 1), cos, sin
}

func (t *pageText) font(i int) (bold, fixed bool) {
	const fixedPitch, forceBold = 1, 1 << 18
	info, err := t.engine.FPDFText_GetFontInfo(&requests.FPDFText_GetFontInfo{TextPage: t.ref, Index: i})
	if err != nil {
		return false, false
	}
	return info.Flags&forceBold != 0 || boldFont.MatchString(info.FontName), info.Flags&fixedPitch != 0 || fixedFont.MatchString(info.FontName)
}

// reach returns where a character begins and ends along its line.
func (t *pageText) reach(i int, cos, sin float64) (from, to float64) {
	box, err := t.engine.FPDFText_GetLooseCharBox(&requests.FPDFText_GetLooseCharBox{TextPage: t.ref, Index: i})
	if err != nil {
		return 0, 0
	}
	a := float64(box.Rect.Left)*cos + float64(box.Rect.Bottom)*sin
	b := float64(box.Rect.Right)*cos + float64(box.Rect.Top)*sin
	return min(a, b), max(a, b)
}

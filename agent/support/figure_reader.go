package support

import (
	"slices"
	"strconv"
	"strings"
)

// figureReader finds the figures among the tokens of one sentence.
type figureReader struct {
	*lexicon
	tokens   []token
	language language
}

func (x *lexicon) readFigures(tokens []token, l language) []figure {
	r := figureReader{x, tokens, l}
	if l == otherLanguage {
		r.language = english
	}
	var figures []figure
	previous := 0
	for i := 0; i < len(tokens); {
		f, end := r.figureAt(i)
		if end <= i {
			i++
			continue
		}
		f.Span, f.bound = Span{tokens[i].Start, tokens[end-1].End}, r.boundAround(i, end, previous)
		if n := len(figures); n > 0 && r.joinsRange(previous, i) {
			shareUnit(&figures[n-1], &f, tokens[previous].role&roleAnd == 0)
		}
		for j := i; j < end; j++ {
			tokens[j].figure = !f.soft
		}
		figures, previous, i = append(figures, f), end, end
	}
	return figures
}

func (r figureReader) text(i int) string {
	if i < 0 || i >= len(r.tokens) {
		return ""
	}
	return r.tokens[i].text
}

// is reports whether token i is one of the space-separated words.
func (r figureReader) is(i int, words string) bool { return listed(r.text(i), words) }

func (r figureReader) figureAt(i int) (figure, int) {
	t := r.tokens[i]
	if t.kind == tokenCode {
		return figure{dimension: code, name: codeName(t.text)}, i + 1
	}
	if t.kind == tokenMark && r.measures[t.text].dimension != money {
		return figure{}, 0
	}
	for _, read := range [...]func(int) (figure, int){r.dateAt, r.clockAt, r.amountAt} {
		if f, end := read(i); end > i {
			return f, end
		}
	}
	if t.kind == tokenNumber {
		return figure{dimension: code, name: t.text}, i + 1 // a version or a section
	}
	return figure{}, 0
}

func integer(text string) int {
	if text == "" || !isDigit(rune(text[0])) {
		return 0
	}
	n, _ := strconv.Atoi(text) // 0 for what is no integer
	return n
}

func (r figureReader) amountAt(i int) (figure, int) {
	f, at := figure{factor: 1}, i
	before, prefixed := r.measures[r.text(i)]
	if prefixed = prefixed && before.dimension == money && len(r.text(i)) <= 3 && i+1 < len(r.tokens) && r.tokens[i+1].kind == tokenNumber; prefixed {
		at++
	}
	t, end := r.tokens[at], at+1
	switch {
	case t.kind == tokenNumber && (strings.ContainsAny(t.text, ":/-") || strings.Count(t.text, ".") > 1 && len(t.text)-strings.LastIndex(t.text, ".") < 4 && !strings.Contains(t.text, ",")):
		return f, 0
	case t.kind == tokenNumber:
		f.written = numberValues(t.text, r.language)
		if scale := r.numbers[r.language][r.text(end)]; scale >= 1000 {
			f.written, end = []float64{f.written[0] * scale}, end+1
		}
		if r.is(end, "st nd rd th") {
			end++
		}
	case t.kind != tokenWord:
		return f, 0
	case r.ordinals[r.language][t.text] > 0:
		f.written, f.soft = []float64{r.ordinals[r.language][t.text]}, true
		return f, end
	case r.is(at, "fortnight quincena"):
		return figure{dimension: duration, written: []float64{14, 15}, factor: r.measures["day"].factor}, end
	default:
		v, n := r.numberWords(r.tokens[at:], r.language)
		if n == 0 {
			return r.wordAmountAt(at)
		}
		f.written, end = []float64{v}, at+n
		f.soft = v <= 1 || r.is(at, "twice both beide ambos ambas doble double")
		if v == 0.5 && r.is(end, "a an") {
			end++
		}
	}
	if r.is(end, "and") && r.is(end+1, "a") && r.is(end+2, "half") {
		f.written, f.soft, end = []float64{f.written[0] + 0.5}, false, end+3
	}
	m, after := r.measureAt(end)
	if prefixed {
		m, after = before, end
	}
	if after == 0 {
		if t.kind == tokenNumber {
			f.name = digitsOf(t.text)
		}
		return f, end
	}
	if r.is(after, "y") && r.is(after+1, "medio media") {
		f.written, f.soft, after = []float64{f.written[0] + 0.5}, false, after+2
	}
	f.dimension, f.name, f.factor = m.dimension, m.name, m.factor
	f.soft = f.soft && t.text != "one"
	return f, after
}

// wordAmountAt reads "a year" and "zweiwöchig".
func (r figureReader) wordAmountAt(i int) (figure, int) {
	if r.language == english && r.is(i, "a an") {
		if m, end := r.measureAt(i + 1); end > 0 && integer(r.text(end)) == 0 { // not "a £150 fee"
			return figure{dimension: m.dimension, name: m.name, factor: m.factor, written: []float64{1}, soft: true}, end
		}
	}
	if r.language == german {
		if v, m := r.joinedAmount(r.text(i)); v > 0 {
			return figure{dimension: m.dimension, name: m.name, factor: m.factor, written: []float64{v}, soft: v <= 1}, i + 1
		}
	}
	return figure{}, 0
}

// measureAt reads a unit, after words such as "more" or "full"; end is 0 if there is none.
func (r figureReader) measureAt(i int) (m measure, end int) {
	for n := 0; n < 2 && r.is(i, "- de more further free full whole extra additional consecutive paid vacation holiday leave sick weitere weiteren weiteres volle vollen ganze zusatzliche bezahlte halbes halbe"); n++ {
		i++
	}
	if m, ok := r.measures[r.text(i)+" "+r.text(i+1)]; ok {
		return m, i + 2
	}
	if m, ok := r.measures[r.text(i)]; ok {
		return m, i + 1
	}
	// "Fehltage" are days.
	for _, unit := range [...]string{"tage", "tagen", "stunden", "wochen", "monate", "monaten", "jahre", "jahren"} {
		if r.language == german && strings.HasSuffix(r.text(i), unit) {
			return r.measures[unit], i + 1
		}
	}
	return m, 0
}

// boundAround looks for "at least" before a figure, back to token floor, or "or more" after it.
func (r figureReader) boundAround(start, end, floor int) int {
	var found role
	if end < len(r.tokens) && r.tokens[end].role&roleAnd != 0 {
		found = r.tokens[end].role & (roleUpper | roleLower)
	}
	for i, words := start-1, 0; i >= floor && start-i <= 5 && words < 2 && found == 0 && r.tokens[i].kind != tokenMark; i-- {
		if found = r.tokens[i].role & (roleUpper | roleLower); r.tokens[i].role == 0 {
			words++
		}
	}
	if found == 0 && r.is(start-1, "than als") {
		found = roleLower // "faster than"; the comparatives that mean less are in the grammar
	}
	switch found {
	case roleUpper:
		return 1
	case roleLower:
		return -1
	}
	return 0
}

func (r figureReader) joinsRange(from, to int) bool {
	return to > from && to-from <= 2 && (r.tokens[from].role&roleRange != 0 || r.is(from, "- – —")) && (to-from == 1 || r.is(from+1, "las zum"))
}

// shareUnit gives the first figure of "10 to 15 days" the unit of the second.
func shareUnit(first, second *figure, isRange bool) {
	if isRange {
		first.bound, second.bound = 0, 0
	}
	switch {
	case first.dimension == money && second.dimension == plainNumber && isRange:
		second.dimension, second.name = money, first.name
	case first.dimension != plainNumber || second.dimension == code || second.dimension == plainNumber:
	case second.dimension == date:
		if first.written[0] <= 31 && second.date[0] > 0 {
			first.dimension, first.date = date, [3]int{int(first.written[0]), second.date[1], second.date[2]}
		}
	default:
		first.dimension, first.name, first.factor = second.dimension, second.name, second.factor
		if second.dimension == clock {
			first.written = append(slices.Clip(first.written), first.written[0]+12)
		}
	}
}

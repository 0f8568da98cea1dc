package extract

import (
	"cmp"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

var (
	bullet     = regexp.MustCompile(`^([•◦▪▫■□●○‣⁃∙·➢►] ?|[-–*] )`)
	itemNumber = regexp.MustCompile(`^\d{1,2}[.)] `)
	digits     = regexp.MustCompile(`\d+|^[ivxlc]+$`)
)

// measures describe a file's body text.
type measures struct {
	size float64
	// leading is the usual distance between lines, in font sizes.
	leading float64
	bold    bool
	// words counts each word in lower case, hyphens included.
	words map[string]int
}

func commonest(counts map[float64]int, otherwise float64) float64 {
	if len(counts) == 0 {
		return otherwise
	}
	return slices.MaxFunc(slices.Sorted(maps.Keys(counts)), func(a, b float64) int { return cmp.Compare(counts[a], counts[b]) })
}

func measure(pages [][]line) measures {
	sizes, leadings, boldness := map[float64]int{}, map[float64]int{}, 0
	m := measures{words: map[string]int{}}
	for _, lines := range pages {
		for i, l := range lines {
			if !l.fixed {
				sizes[l.size] += len(l.text)
			}
			if boldness -= len(l.text); l.bold {
				boldness += 2 * len(l.text)
			}
			if i > 0 && lines[i-1].size == l.size {
				if leading := math.Round(20*(lines[i-1].y-l.y)/l.size) / 20; leading > 0.8 && leading < 2.5 && !endsSentence(lines[i-1].text) {
					leadings[leading] += len(lines[i-1].text)
				}
			}
			for word := range strings.FieldsFuncSeq(strings.ToLower(l.text), outsideWord) {
				m.words[word]++
			}
		}
	}
	m.size, m.leading, m.bold = commonest(sizes, 12), commonest(leadings, 1.2), boldness > 0
	return m
}

func outsideWord(r rune) bool { return !unicode.IsLetter(r) && r != '-' }

func endsSentence(text string) bool {
	last, _ := utf8.DecodeLastRuneInString(strings.TrimRight(text, `)"'”“»«`))
	return strings.ContainsRune(".!?:。", last)
}

func startsLower(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	return unicode.IsLower(first)
}

// markRunning finds headers and footers: outermost lines, set apart, at a height
// where the same words, apart from numbers, come again on other pages.
func markRunning(pages [][]line, m measures) {
	byHeight := map[float64][]*line{}
	for _, lines := range pages {
		if len(lines) < 2 {
			continue
		}
		order := make([]*line, len(lines))
		for i := range lines {
			order[i] = &lines[i]
		}
		slices.SortStableFunc(order, func(a, b *line) int { return cmp.Compare(a.y, b.y) })
		for range 2 {
			for i, l := range order[:min(len(order)-1, 3)] {
				if l.size > 1.1*m.size {
					break
				}
				if math.Abs(order[i+1].y-l.y) > 1.4*m.leading*m.size {
					for _, outer := range order[:i+1] {
						byHeight[math.Round(outer.y)] = append(byHeight[math.Round(outer.y)], outer)
					}
					break
				}
			}
			slices.Reverse(order)
		}
	}
	for _, lines := range byHeight {
		openings := map[string]int{}
		for _, l := range lines {
			text := digits.ReplaceAllString(l.text, "0")
			openings[text[:min(len(text), 16)]]++
		}
		if len(lines) >= max(3, len(pages)/4) && len(openings) <= len(lines)/2 {
			for _, l := range lines {
				l.running = true
			}
		}
	}
}

// sameBlock reports whether b is the next line of a's block of print.
func (m measures) sameBlock(a, b line) bool {
	gap := a.y - b.y
	return a.running == b.running && math.Abs(a.size-b.size) <= 0.11*a.size && a.bold == b.bold && gap > 0 && gap <= (m.leading+0.22)*max(a.size, b.size)
}

// writePages puts a page's header and footer on one line after its text, where they divide no sentence and are no heading.
func writePages(pages [][]line, outline []bookmark, w *writer) {
	m := measure(pages)
	markRunning(pages, m)
	markByFont(pages, m, markOutline(pages, outline))
	margins := make([][]string, len(pages))
	for i := range pages {
		pages[i] = slices.DeleteFunc(pages[i], func(l line) bool {
			if l.running {
				margins[i] = append(margins[i], l.text)
			}
			return l.running
		})
	}
	for i, lines := range pages {
		if i+1 < len(pages) {
			m.mendAcross(lines, pages[i+1])
		}
		w.turnTo(i + 1)
		for len(lines) > 0 {
			b, used := m.nextBlock(lines)
			w.add(b)
			lines = lines[used:]
		}
		if len(pages[i]) > 0 {
			w.add(paragraph(strings.Join(margins[i], " ")))
		}
	}
}

// mendAcross completes a word that a page break divides, on the page where it begins.
func (m measures) mendAcross(lines, next []line) {
	if len(next) == 0 || next[0].level > 0 || !startsLower(next[0].text) {
		return
	}
	for i := len(lines) - 1; i >= 0; i-- {
		// Smaller print at the foot of the page is a footnote.
		if l := &lines[i]; l.size >= next[0].size {
			if endsInHyphen(l.text) {
				word, rest, _ := strings.Cut(next[0].text, " ")
				l.text, next[0].text, next[0].spans = m.join(l.text, word, " "), rest, nil
			}
			return
		}
	}
}

func (m measures) nextBlock(lines []line) (b block, used int) {
	first := lines[0]
	text := first.text
	if first.level > 0 {
		for used = 1; used < len(lines) && lines[used].continues; used++ {
			text = m.join(text, lines[used].text, " ")
		}
		return block{level: first.level, text: text}, used
	}
	if rows := m.tableRows(lines); rows != nil {
		return pdfTable(rows), len(rows)
	}
	edge := first.right
	for used = 1; used < len(lines) && lines[used].level == 0 && m.tableRows(lines[used:]) == nil; used++ {
		if used+1 < len(lines) && m.sameBlock(lines[used], lines[used+1]) {
			edge = max(edge, lines[used+1].right)
		}
		edge = max(edge, lines[used].right)
		separator := m.separator(lines[used-1], lines[used], edge)
		if separator == "" {
			break
		}
		if lines[used].y > lines[used-1].y {
			edge = lines[used].right
		}
		text = m.join(text, lines[used].text, separator)
	}
	if mark := bullet.FindString(text); mark != "" && !first.fixed {
		return block{text: "- " + oneLine(text[len(mark):]), item: true}, used
	}
	b = paragraph(text)
	b.item = itemNumber.MatchString(text)
	return b, used
}

// separator is a space where a line was wrapped, a line end where it was ended, and "" between paragraphs.
func (m measures) separator(a, b line, edge float64) string {
	runsOn := !endsSentence(a.text) && startsLower(b.text) && (!a.fixed || !b.fixed)
	// A word that would have fitted was put on a new line on purpose.
	short := a.right+b.firstWord+a.size < edge
	nextColumn := b.y > a.y && a.size == b.size && runsOn
	switch {
	case a.hyphenated && math.Abs(a.size-b.size) < 0.2*a.size, nextColumn:
		return " "
	case bullet.MatchString(b.text) && !b.fixed && (!strings.HasPrefix(b.text, "–") || short || endsSentence(a.text)):
		return ""
	case itemNumber.MatchString(b.text) && (short || endsSentence(a.text) || itemNumber.MatchString(a.text)):
		return ""
	}
	if runsOn {
		b.bold = a.bold
	}
	switch {
	case !m.sameBlock(a, b):
		return ""
	case a.fixed && b.fixed, a.entry, a.spans != nil && b.spans != nil:
		return "\n"
	case endsSentence(a.text) && (short || b.left > a.left+0.8*a.size && !bullet.MatchString(a.text) && !itemNumber.MatchString(a.text)):
		return ""
	case short && !runsOn:
		return "\n"
	}
	return " "
}

func endsInHyphen(text string) bool {
	stem, ok := strings.CutSuffix(text, "-")
	last, _ := utf8.DecodeLastRuneInString(stem)
	return ok && (unicode.IsLetter(last) || unicode.IsDigit(last) || strings.ContainsRune(`«»“”")`, last))
}

// conjunctions follow a hyphen that stands for the rest of a compound, as in "Fracht- und Versandkosten".
const conjunctions = " und oder bzw sowie noch and or y o u e et ou "

// join decides on a hyphen at a line's end. How the file spells the word elsewhere counts most.
func (m measures) join(text, next, separator string) string {
	if !endsInHyphen(text) {
		return text + separator + next
	}
	stem := text[:len(text)-1]
	left := strings.ToLower(stem[len(strings.TrimRightFunc(stem, unicode.IsLetter)):])
	right := strings.ToLower(next[:len(next)-len(strings.TrimLeftFunc(next, unicode.IsLetter))])
	whole, compound := m.words[left+right], m.words[left+"-"+right]
	switch {
	case left == "" || right == "":
		return text + next
	case whole > compound:
		return stem + next
	case startsLower(next) && strings.Contains(conjunctions, " "+right+" "):
		return text + " " + next
	case compound > 0, !startsLower(next), utf8.RuneCountInString(left) == 1:
		return text + next
	}
	return stem + next
}

// tableRows returns the first lines, if three or more have the same columns.
func (m measures) tableRows(lines []line) []line {
	first, n := lines[0], 0
	if len(first.spans) < 2 || bullet.MatchString(first.text) || len(first.spans) == 2 && headingNumber.MatchString(first.spans[0].text) {
		return nil
	}
	for ; n < len(lines); n++ {
		l := lines[n]
		if l.level > 0 || l.entry || l.fixed || l.hyphenated || columnsOf(l, first) == nil || n > 0 && (l.y >= lines[n-1].y || lines[n-1].y-l.y > 3*m.leading*l.size) {
			break
		}
	}
	if n < 3 {
		return nil
	}
	return lines[:n]
}

// columnsOf puts a line's parts under the header's, or returns nil if they do not fit.
func columnsOf(l, header line) []string {
	if len(l.spans) < 2 {
		return nil
	}
	values := make([]string, len(header.spans))
	for i, s := range l.spans {
		column := slices.IndexFunc(header.spans, func(h span) bool { return s.left < h.right && h.left < s.right })
		// A short value need not lie under its header, but must keep clear of the next.
		if column < 0 && len(l.spans) == len(header.spans) {
			column = i
		}
		if column < 0 || values[column] != "" || column+1 < len(values) && s.right > header.spans[column+1].left {
			return nil
		}
		values[column] = s.text
	}
	return values
}

func pdfTable(rows []line) block {
	lines := []string{pipeHeader(columnsOf(rows[0], rows[0]))}
	for _, l := range rows[1:] {
		lines = append(lines, pipeRow(columnsOf(l, rows[0])))
	}
	return block{text: strings.Join(lines, "\n")}
}

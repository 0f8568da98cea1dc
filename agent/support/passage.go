package support

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

// longestUnit is where a sentence without an end is cut, in bytes: the work on a unit grows with its square.
const longestUnit = 1000

// A unit is the least that can be quoted: a sentence, a list item or a table's row.
type unit struct {
	*statement
	passage *passage
	index   int
	quote   Span
	lead    *unit  // the table's header or the list's lead-in
	context []term // what it is about without saying so: headings, lead and, for "it", the sentence before
	row     bool
}

type passage struct {
	index    int
	text     string
	folded   string // text, once spells has needed it
	language language
	heading  *statement
	units    []*unit
	terms    []term
	figures  []figure
	items    int     // of its lists and tables
	unknown  float64 // the share of its words that the lexicon lacks
}

var (
	tableRulePattern = regexp.MustCompile(`^[\s|:-]*-[\s|:-]*$`)
	listItemPattern  = regexp.MustCompile(`^\s*(?:[-*+•]|\d{1,2}[.)])\s`)
)

func (r *reader) readPassage(index int, source Passage, fallback language) *passage {
	if source.Locale != "" {
		fallback = languageOf(source.Locale)
	}
	p := &passage{index: index, text: source.Text, language: languageIn(source.Text, fallback)}
	p.heading = r.read(source.Title+" ; "+source.Section, p.language)
	p.terms, p.figures = slices.Clone(p.heading.terms), slices.Clone(p.heading.figures)
	var lead *unit
	for _, b := range blocks(source.Text) {
		line := source.Text[b.Start:b.End]
		isRow, isItem := strings.HasPrefix(line, "|"), listItemPattern.MatchString(line)
		if isRow && (lead == nil || !lead.row) {
			lead = r.addUnit(p, b, nil)
			lead.row = true
			continue
		}
		if isRow || isItem {
			p.items++
		} else {
			lead = nil
		}
		if isRow {
			r.addUnit(p, b, lead).row = true
			continue
		}
		var last *unit
		for _, sentence := range sentences(source.Text, b) {
			last = r.addUnit(p, sentence, lead)
		}
		if !isItem {
			lead = last
		}
	}
	for _, t := range p.terms {
		if !t.known() {
			p.unknown += 1 / float64(len(p.terms))
		}
	}
	return p
}

// blocks cuts Markdown into paragraphs, headings, list items and rows, joining wrapped lines.
func blocks(text string) []Span {
	var out []Span
	at, open := 0, false
	for line := range strings.Lines(text) {
		trimmed := strings.TrimSpace(line)
		start := at + strings.Index(line, trimmed)
		at += len(line)
		alone := strings.HasPrefix(trimmed, "|") || strings.HasPrefix(trimmed, "#")
		switch {
		case trimmed == "" || tableRulePattern.MatchString(trimmed):
			open = false
			continue
		case open && !alone && !listItemPattern.MatchString(trimmed):
			out[len(out)-1].End = start + len(trimmed)
		default:
			out = append(out, Span{start, start + len(trimmed)})
		}
		open = !alone
	}
	return out
}

func sentences(text string, block Span) []Span {
	flat := []byte(text[block.Start:block.End])
	for i, c := range flat {
		if c == '\n' || c == '\r' {
			flat[i] = ' '
		}
	}
	var out []Span
	for rest := string(flat); rest != ""; {
		head := rest[:min(len(rest), longestUnit)]
		end := SentenceEnd(head)
		if end < 0 {
			end = len(head)
			if space := strings.LastIndexByte(head, ' '); len(head) < len(rest) && space > 0 {
				end = space
			}
			for end < len(rest) && !utf8.RuneStart(rest[end]) {
				end++
			}
		}
		start := block.End - len(rest)
		out = append(out, Span{start, start + end})
		rest = strings.TrimLeft(rest[end:], " \t")
	}
	return out
}

func (r *reader) addUnit(p *passage, quote Span, lead *unit) *unit {
	u := &unit{statement: r.read(p.text[quote.Start:quote.End], p.language), passage: p, index: len(p.units), quote: quote, lead: lead, context: p.heading.terms}
	switch {
	case lead != nil && lead.row && p.text[quote.Start] == '|':
		r.nameCells(u, lead)
	case lead != nil:
		u.context = slices.Concat(u.context, lead.terms)
		if last := lead.clauses[len(lead.clauses)-1]; strings.HasSuffix(p.text[:lead.quote.End], ":") {
			u.clauses[0].nots += last.nots
		}
	}
	if u.index > 0 && u.refersBack() {
		u.context = slices.Concat(u.context, p.units[u.index-1].terms)
	}
	if i := slices.IndexFunc(u.written(), func(t term) bool { return r.likeness(t.word, r.wordsOf("year", english)[0]) > 0 }); i >= 0 {
		// "Yearly" and "una vez al año" state 12 months.
		t := u.terms[i]
		u.figures = append(u.figures, figure{Span: t.Span, dimension: duration, written: []float64{1}, factor: r.measures["year"].factor, soft: true, clause: t.clause})
	}
	p.units = append(p.units, u)
	p.terms, p.figures = append(p.terms, u.terms...), append(p.figures, u.figures...)
	return u
}

// refersBack is true of a statement that opens with "it" or "this".
func (s *statement) refersBack() bool {
	return slices.ContainsFunc(s.tokens[:min(3, len(s.tokens))], func(t token) bool { return t.role&roleRefers != 0 })
}

// cellAt counts the bars before an offset.
func (s *statement) cellAt(offset int) int {
	n := 0
	for _, t := range s.tokens {
		if t.Start < offset && t.text == "|" {
			n++
		}
	}
	return n
}

// nameCells gives each cell of a row the words of its column's header, and a bare number its unit.
func (r *reader) nameCells(row, header *unit) {
	clauses := map[int]int{}
	for _, t := range row.written() {
		clauses[row.cellAt(t.Start)] = t.clause
	}
	for i := range row.figures {
		f := &row.figures[i]
		cell := row.cellAt(f.Start)
		clauses[cell] = f.clause
		for _, t := range header.tokens {
			if m, ok := r.measures[t.text]; ok && f.dimension == plainNumber && f.counts == nil && header.cellAt(t.Start) == cell {
				f.dimension, f.name, f.factor = m.dimension, m.name, m.factor
			}
		}
	}
	for _, t := range header.written() {
		cell := header.cellAt(t.Start)
		clause, ok := clauses[cell]
		if !ok {
			clause = min(max(cell-1, 0), len(row.clauses)-1)
		}
		row.terms = append(row.terms, term{word: t.word, token: len(row.tokens), clause: clause, implied: true})
	}
}

// quotes gives the units' text in the passage's order, each under its header or lead-in.
func (p *passage) quotes(units []*unit) []string {
	var spans []Span
	for _, u := range p.units {
		if !slices.ContainsFunc(units, func(v *unit) bool { return v == u || v.lead == u && (u.row || p.text[u.quote.End-1] == ':') }) {
			continue
		}
		if n := len(spans); n > 0 && spans[n-1].End == p.units[u.index-1].quote.End {
			spans[n-1].End = u.quote.End
		} else {
			spans = append(spans, u.quote)
		}
	}
	quotes := make([]string, len(spans))
	for i, s := range spans {
		quotes[i] = p.text[s.Start:s.End]
	}
	return quotes
}

// spells reports whether the text has the letters of a name, even as a function
// word or within a compound. A translation need only begin alike, as Warsaw and Warschau do.
func (p *passage) spells(w *word) bool {
	if p.folded == "" {
		p.folded = " " + strings.Join(strings.FieldsFunc(fold(p.text), func(r rune) bool { return !wordRune(r) }), " ") + " "
	}
	if strings.Contains(p.folded, " "+w.text+" ") || len(w.text) > 4 && strings.Contains(p.folded, w.text) {
		return true
	}
	return w.language != p.language && len(w.skeleton) > 4 && slices.ContainsFunc(p.terms, func(t term) bool {
		return !t.known() && strings.HasPrefix(t.skeleton, w.skeleton[:4])
	})
}

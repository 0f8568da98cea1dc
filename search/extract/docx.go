package extract

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"lotse/store/fault"
)

var (
	contentsStyle  = regexp.MustCompile(`^(toc|verzeichnis|tdc|contents) ?\d$`)
	markdownNumber = regexp.MustCompile(`^\d+[.)]$`)
)

// word reads a document as it stands with all tracked changes accepted.
type word struct {
	styles    styles
	numbering numbering
	// notes are by kind and id, until they are referred to.
	notes     map[string]*element
	noteCount int
	title     string
	// after holds the footnotes and text boxes of the current paragraph or table.
	after []block
	// fields has an entry for each open field: true while its instruction is being read.
	fields []bool
}

func readDOCX(file *io.SectionReader, w *writer) error {
	parts, err := openArchive(file)
	if err != nil {
		return err
	}
	main := parts.related("", "officeDocument", "word/document.xml")
	if parts[main] == nil || strings.HasPrefix(main, "xl/") || strings.HasPrefix(main, "ppt/") {
		return fault.New(fault.Invalid, "The file is an archive or another kind of office file, and holds no Word document. Save it as DOCX, PDF or CSV.")
	}
	var failures error
	load := func(name string) *element {
		root, err := parts.tree(parts.related(main, name, "word/"+name+".xml"))
		failures = errors.Join(failures, err)
		return root
	}
	d := &word{styles: styles{}, notes: map[string]*element{}, numbering: newNumbering(load("numbering"))}
	for _, style := range load("styles").all("style") {
		d.styles[style.attribute("styleId")] = style
	}
	for _, name := range []string{"footnote", "endnote"} {
		for _, note := range load(name + "s").all(name) {
			d.notes[name+"Reference"+note.attribute("id")] = note
		}
	}
	if failures != nil {
		return failures
	}
	err = parts.stream(main, 2, func(e *element) {
		blocks := d.blocks(e)
		if level := boldLevel(e); level > 0 && len(blocks) == 1 && blocks[0].flat != "" && isHeadline(blocks[0].flat) {
			blocks[0] = block{level: level, text: blocks[0].flat}
		}
		w.add(blocks...)
		w.add(d.takeAfter()...)
	})
	// The title on the first page is the safer one: the property is often left from a template.
	if w.doc.Title = d.title; d.title == "" {
		if core, _ := parts.tree("docprops/core.xml"); core.at("title") != nil {
			w.doc.Title = string(core.at("title").text)
		}
	}
	return err
}

// boldLevel is the level of a heading that was made by hand, as a paragraph all
// in bold. It lies below every heading style, and is the deeper the smaller its print.
func boldLevel(p *element) (level int) {
	const usualSize, largestSize = 22, 200 // in half points
	for _, r := range p.all("r") {
		if t := r.at("t"); t == nil || strings.TrimSpace(string(t.text)) == "" {
			continue
		}
		if !r.at("rPr", "b").on() {
			return 0
		}
		level = listLevels + 1 + largestSize - min(r.at("rPr", "sz").number(usualSize), largestSize)
	}
	return level
}

func isHeadline(text string) bool {
	return len(text) <= 100 && !endsSentence(strings.TrimSuffix(text, "?")) && !strings.Contains(text, "\n") && !strings.HasSuffix(text, ",")
}

func (d *word) takeAfter() (blocks []block) {
	blocks, d.after = d.after, nil
	return blocks
}

func (d *word) blocks(e *element) (blocks []block) {
	switch e.name {
	case "p":
		return d.paragraph(e)
	case "tbl":
		return d.table(e)
	case "del", "moveFrom", "Fallback", "sectPr", "tcPr", "sdtPr":
		return nil
	case "sdt":
		if e.at("sdtPr", "showingPlcHdr").on() || e.at("sdtPr", "docPartObj", "docPartGallery").value() == "Table of Contents" {
			return nil
		}
	}
	for _, child := range e.children {
		if blocks = append(blocks, d.blocks(child)...); e.name == "sdtContent" {
			blocks = append(blocks, d.takeAfter()...)
		}
	}
	return blocks
}

func (d *word) paragraph(p *element) []block {
	var written strings.Builder
	d.inline(p, &written)
	text, style := strings.TrimSpace(strings.ReplaceAll(written.String(), "~~~~", "")), d.styles.name(p)
	if text == "" || contentsStyle.MatchString(style) {
		return nil
	}
	if d.title == "" && (style == "title" || style == "titel") {
		d.title = text
	}
	label, listID := "", d.styles.property(p, "numPr", "numId").value()
	depth := min(max(d.styles.property(p, "numPr", "ilvl").number(0), 0), listLevels-1)
	listed := listID != "" && listID != "0"
	if listed {
		label = d.numbering.next(listID, depth)
	}
	if level := d.styles.headingLevel(p); level > 0 {
		return []block{{level: level, text: label + " " + text}}
	}
	if !listed {
		return []block{paragraph(text)}
	}
	if !markdownNumber.MatchString(label) {
		label = strings.TrimSpace("- " + label)
	}
	return []block{{text: strings.Repeat("   ", depth) + label + " " + oneLine(text), item: true}}
}

func (d *word) inline(e *element, text *strings.Builder) {
	switch e.name {
	case "pPr", "rPr", "sdtPr", "del", "moveFrom", "rt":
		return
	case "AlternateContent":
		// Each branch holds the same text box, for another version of Word.
		if len(e.children) > 0 {
			d.inline(e.children[0], text)
		}
		return
	case "sdt":
		if e.at("sdtPr", "showingPlcHdr").on() {
			return
		}
	case "txbxContent":
		box := d.blocks(e)
		d.after = append(d.after, box...)
		return
	case "r":
		if e.at("rPr", "vanish").on() && e.at("fldChar") == nil {
			return
		}
		if t := e.at("t"); t != nil && e.at("rPr", "vertAlign").value() == "superscript" {
			t.text = []byte(superscript(text.String(), string(t.text)))
		} else if t != nil && (e.at("rPr", "strike").on() || e.at("rPr", "dstrike").on()) {
			t.text = []byte(struck(string(t.text)))
		}
	case "fldChar":
		d.field(e.attribute("fldCharType"))
	case "t":
		if !slices.Contains(d.fields, true) {
			text.Write(e.text)
		}
	case "tab", "ptab":
		text.WriteByte(' ')
	case "br", "cr":
		text.WriteByte('\n')
	case "noBreakHyphen":
		text.WriteByte('-')
	case "sym":
		text.WriteString(symbol(e))
	case "footnoteReference", "endnoteReference":
		text.WriteString(d.note(e.name + e.attribute("id")))
	}
	for _, child := range e.children {
		d.inline(child, text)
	}
}

// symbol returns the characters of the symbol fonts that carry meaning: arrows in menu paths, ticks in tables.
func symbol(e *element) string {
	switch e.attribute("font") + " " + strings.ToUpper(e.attribute("char")) {
	case "Wingdings F0E0", "Wingdings F0E8", "Symbol F0AE":
		return "→"
	case "Wingdings F0FC", "Wingdings F0FE":
		return "✓"
	case "Wingdings F0FB", "Wingdings F0FD":
		return "✗"
	}
	return " "
}

func (d *word) field(mark string) {
	switch last := len(d.fields) - 1; {
	case mark == "begin":
		d.fields = append(d.fields, true)
	case mark == "separate" && last >= 0:
		d.fields[last] = false
	case mark == "end" && last >= 0:
		d.fields = d.fields[:last]
	}
}

// note puts a footnote after its paragraph, where a passage will have both, and returns its mark.
func (d *word) note(key string) string {
	note := d.notes[key]
	if note == nil {
		return ""
	}
	delete(d.notes, key)
	d.noteCount++
	mark := fmt.Sprintf("[%d]", d.noteCount)
	text := flatten(d.blocks(note))
	d.after = append(d.after, paragraph(mark+" "+text))
	return " " + mark
}

func (d *word) table(e *element) []block {
	var rows []row
	var above []*cell
	for _, tr := range e.all("tr") {
		if tr.at("trPr", "del") != nil {
			continue
		}
		cells := slices.Repeat([]*cell{nil}, min(max(tr.at("trPr", "gridBefore").number(0), 0), maxColumns))
		for _, tc := range tr.all("tc") {
			c, x := &cell{blocks: d.blocks(tc)}, len(cells)
			continues := func(merge string) bool {
				return tc.at("tcPr", merge) != nil && tc.at("tcPr", merge).value() != "restart" && len(c.blocks) == 0
			}
			if continues("vMerge") && x < len(above) {
				c = above[x]
			} else if continues("hMerge") && x > 0 {
				c = cells[x-1]
			}
			cells = append(cells, slices.Repeat([]*cell{c}, max(min(tc.at("tcPr", "gridSpan").number(1), maxColumns-x), 1))...)
		}
		rows, above = append(rows, row{cells: cells, header: tr.at("trPr", "tblHeader").on()}), cells
	}
	return tableBlocks(rows, false)
}

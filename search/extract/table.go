package extract

import (
	"slices"
	"strings"
	"unicode"
)

const (
	maxColumns = 1000
	// layoutCell is the length past which a cell holds a page's content, and not a value.
	layoutCell = 1500
)

type cell struct {
	blocks []block
}

// row has a place for each column. A merged cell is in every place that it covers, and a gap is nil.
type row struct {
	cells  []*cell
	header bool
}

func (c *cell) text() string {
	if c == nil {
		return ""
	}
	return flatten(c.blocks)
}

// distinct returns each cell that has text, once.
func (r row) distinct() []*cell {
	return slices.DeleteFunc(slices.Compact(slices.Clone(r.cells)), func(c *cell) bool { return c.text() == "" })
}

func (r row) isBanner(width int) bool {
	return len(r.cells) == width && r.cells[0] != nil && r.cells[0] == r.cells[width-1]
}

func (r row) hasDigits() bool {
	return slices.ContainsFunc(r.cells, func(c *cell) bool { return strings.ContainsFunc(c.text(), unicode.IsDigit) })
}

// tableBlocks returns a pipe table, or only the content of a table that serves as layout.
func tableBlocks(rows []row, layout bool) (blocks []block) {
	rows = slices.DeleteFunc(rows, func(r row) bool { return len(r.distinct()) == 0 })
	width, filled := 0, 0
	for _, r := range rows {
		width, filled = max(width, len(r.cells)), max(filled, len(r.distinct()))
	}
	if layout || filled < 2 || len(rows) < 2 || holdsPage(rows) {
		return unwrap(rows)
	}
	// A title across the top is not the header, if the next row is.
	for len(rows) > 2 && rows[0].isBanner(width) && (rows[1].header || !rows[1].hasDigits()) {
		blocks, rows = append(blocks, paragraph(rows[0].cells[0].text())), rows[1:]
	}
	depth := headerDepth(rows)
	header := make([]string, width)
	for column := range header {
		var names []string
		for _, r := range rows[:depth] {
			if column >= len(r.cells) || depth == 1 && column > 0 && r.cells[column] == r.cells[column-1] {
				continue
			}
			if name := r.cells[column].text(); name != "" {
				names = append(names, name)
			}
		}
		header[column] = strings.Join(slices.Compact(names), ": ")
	}
	lines, flat := []string{pipeHeader(header)}, []string{strings.Join(header, ", ")}
	for _, r := range rows[depth:] {
		values := make([]string, width)
		for column, c := range r.cells {
			// A value belongs to each column that it spans. A label or a remark is said once.
			if column == 0 || c != r.cells[column-1] || c != r.cells[0] && len(c.text()) <= 60 {
				values[column] = c.text()
			}
		}
		lines, flat = append(lines, pipeRow(values)), append(flat, strings.Join(values, ", "))
	}
	return append(blocks, block{text: strings.Join(lines, "\n"), flat: strings.Join(flat, "; ")})
}

func holdsPage(rows []row) bool {
	if rows[0].header {
		return false
	}
	for _, r := range rows {
		for _, c := range r.distinct() {
			hasHeading := slices.ContainsFunc(c.blocks, func(b block) bool { return b.level > 0 })
			if len(c.blocks) > 1 && (hasHeading || len(rows) <= 3 && len(c.text()) > layoutCell) {
				return true
			}
		}
	}
	return false
}

func unwrap(rows []row) (blocks []block) {
	seen := map[*cell]bool{}
	for _, r := range rows {
		var own []block
		cells := slices.DeleteFunc(r.distinct(), func(c *cell) bool { return seen[c] })
		for _, c := range cells {
			own, seen[c] = append(own, c.blocks...), true
		}
		// A label and its value, or an icon and its note, stay together.
		if len(own) > 1 && len(own) == len(cells) && !slices.ContainsFunc(own, func(b block) bool { return b.level > 0 || strings.Contains(b.text, "\n") }) {
			own = []block{paragraph(flatten(own))}
		}
		blocks = append(blocks, own...)
	}
	return blocks
}

// headerDepth counts the rows that are marked as header, or that a group of columns in the first row implies.
func headerDepth(rows []row) int {
	depth := 1
	for depth < min(len(rows)-1, 4) && rows[depth].header {
		depth++
	}
	first, second := rows[0].cells, rows[1].cells
	grouped := len(slices.Compact(slices.Clone(first))) < len(first)
	if depth == 1 && len(rows) > 2 && grouped && (first[0] == second[0] || second[0].text() == "") {
		return 2
	}
	return depth
}

func pipeHeader(names []string) string {
	return pipeRow(names) + "\n|" + strings.Repeat("---|", len(names))
}

func pipeRow(values []string) string {
	var line strings.Builder
	for _, value := range values {
		// Normalising can make a bar or a line end, so it comes first.
		line.WriteString("| " + strings.ReplaceAll(oneLine(normalise(value)), "|", `\|`) + " ")
	}
	return line.String() + "|"
}

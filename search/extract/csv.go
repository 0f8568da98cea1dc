package extract

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strings"

	"lotse/store/fault"
)

const sampleRows = 200

// readCSV writes one table, with its header again in each section.
func readCSV(text []byte, w *writer) error {
	text, comma := delimiter(text)
	width, err := widestRow(text, comma)
	if err != nil {
		return err
	}
	titles := titleRows(sample(text, comma))
	var header string
	var rows strings.Builder
	wrote := false
	flush := func() {
		w.add(block{text: header + rows.String()})
		w.flush()
		rows.Reset()
		wrote = true
	}
	for record := range records(text, comma) {
		switch {
		case titles > 0:
			w.add(paragraph(strings.Join(record, " ")))
			titles--
		case header == "":
			header = pipeHeader(append(record, make([]string, max(width-len(record), 0))...))
		default:
			if rows.Len() > sectionBytes {
				flush()
			}
			rows.WriteString("\n" + pipeRow(append(record, make([]string, max(width-len(record), 0))...)))
		}
	}
	if rows.Len() > 0 || !wrote {
		flush()
	}
	return nil
}

func csvReader(text []byte, comma rune, lazy bool) *csv.Reader {
	r := csv.NewReader(bytes.NewReader(text))
	r.Comma, r.FieldsPerRecord, r.LazyQuotes, r.TrimLeadingSpace = comma, -1, lazy, comma != '\t'
	return r
}

// records yields the rows that have text, without their empty last cells.
func records(text []byte, comma rune) func(func([]string) bool) {
	return func(yield func([]string) bool) {
		r := csvReader(text, comma, true)
		for record, err := r.Read(); err == nil; record, err = r.Read() {
			if record = trimRow(record); len(record) > 0 && !yield(record) {
				return
			}
		}
	}
}

func trimRow(record []string) []string {
	for len(record) > 0 && strings.TrimSpace(record[len(record)-1]) == "" {
		record = record[:len(record)-1]
	}
	return record
}

func sample(text []byte, comma rune) (rows [][]string) {
	for record := range records(text[:min(len(text), sectionBytes)], comma) {
		if rows = append(rows, record); len(rows) == sampleRows {
			break
		}
	}
	return rows
}

// widestRow also refuses an open quotation mark, which would put many rows into one cell.
func widestRow(text []byte, comma rune) (width int, err error) {
	strict := csvReader(text, comma, false)
	strict.ReuseRecord = true
	for _, err := strict.Read(); !errors.Is(err, io.EOF); _, err = strict.Read() {
		if bad, ok := errors.AsType[*csv.ParseError](err); ok && errors.Is(err, csv.ErrQuote) {
			return 0, fault.New(fault.Invalid, "A quotation mark in line %d does not close at the end of its cell. Correct it, or save the file again from a spreadsheet.", bad.StartLine)
		}
	}
	for record := range records(text, comma) {
		width = max(width, len(record))
	}
	if width > maxColumns {
		return 0, fault.New(fault.TooLarge, "The table has %d columns, and the limit is %d. Remove some.", width, maxColumns)
	}
	return width, nil
}

// delimiter takes Excel's sep= line, or else the character that cuts most rows
// alike. The comma comes last, because it is also in sentences and decimals.
func delimiter(text []byte) (rest []byte, comma rune) {
	first, rest, _ := bytes.Cut(text, []byte("\n"))
	if line := strings.ToLower(strings.Trim(string(first[:min(len(first), 20)]), `"`)); len(line) > 4 && line[:4] == "sep=" && strings.ContainsAny(line[4:5], ",;\t|:") {
		return rest, rune(line[4])
	}
	comma, best := ',', 0
	for _, candidate := range "\t;|," {
		r, counts := csvReader(text[:min(len(text), sectionBytes)], candidate, false), map[int]int{}
		for range sampleRows {
			record, err := r.Read()
			if errors.Is(err, io.EOF) {
				break
			}
			if err != nil || len(record) < 2 {
				continue
			}
			// Rows of uneven length still speak for their delimiter, by half.
			counts[0]++
			counts[len(record)]++
			if score := counts[0] + counts[len(record)]; score > best {
				comma, best = candidate, score
			}
		}
	}
	return text, comma
}

// titleRows counts the rows above the header: those that fill far fewer cells than most.
func titleRows(rows [][]string) int {
	filled := make([]int, len(rows))
	for i, record := range rows {
		for _, value := range record {
			if strings.TrimSpace(value) != "" {
				filled[i]++
			}
		}
	}
	if len(rows) < 3 {
		return 0
	}
	usual := slices.Sorted(slices.Values(filled))[len(filled)*3/4]
	for i, n := range filled[:min(len(filled)-1, 20)] {
		// The header of a cross table has no name for its first column.
		if n*2 > usual || len(rows[i]) >= usual && n == usual-1 && strings.TrimSpace(rows[i][0]) == "" {
			return i
		}
	}
	return 0
}

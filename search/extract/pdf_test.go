package extract

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
)

// makePDF takes each page's content, and bookmarks of one level.
func makePDF(pages []string, marks ...bookmark) string {
	objects := []string{"<</Type/Catalog/Pages 2 0 R/Outlines 3 0 R>>", "", fmt.Sprintf("<</First %d 0 R>>", 5+2*len(pages)), "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>"}
	var kids, file, table strings.Builder
	for _, content := range pages {
		fmt.Fprintf(&kids, "%d 0 R ", len(objects)+1)
		objects = append(objects, fmt.Sprintf("<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents %d 0 R/Resources<</Font<</F 4 0 R>>>>>>", len(objects)+2),
			fmt.Sprintf("<</Length %d>>\nstream\n%s\nendstream", len(content), content))
	}
	objects[1] = fmt.Sprintf("<</Type/Pages/Kids[%s]/Count %d>>", kids.String(), len(pages))
	for _, mark := range marks {
		objects = append(objects, fmt.Sprintf("<</Title(%s)/Dest[%d 0 R/Fit]/Next %d 0 R>>", mark.title, 5+2*mark.page, len(objects)+2))
	}
	file.WriteString("%PDF-1.4\n")
	for i, object := range objects {
		fmt.Fprintf(&table, "%010d 00000 n \n", file.Len())
		fmt.Fprintf(&file, "%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	return fmt.Sprintf("%sxref\n0 %d\n0000000000 65535 f \n%strailer\n<</Size %[2]d/Root 1 0 R>>\nstartxref\n%[4]d\n%%%%EOF\n", file.String(), len(objects)+1, table.String(), file.Len())
}

func printed(size, x, y int, lines ...string) string {
	return fmt.Sprintf("BT /F %d Tf %d TL %d %d Td (%s) Tj ET\n", size, size*12/10, x, y, strings.Join(lines, ") Tj T* ("))
}

func TestPDFStructure(t *testing.T) {
	header := func(page int) string { return printed(10, 50, 780, fmt.Sprintf("Town manual, page %d", page)) }
	data := makePDF([]string{
		header(1) + printed(20, 50, 740, "Fees") + printed(14, 50, 700, "Passports") +
			printed(10, 50, 680, "A passport is issued by the office in which", "you are registered.", "Bring the birth certificate and the regis-"),
		header(2) + printed(10, 50, 740, "tration form with you.") + printed(10, 50, 710, "\x95 One photo", "\x95 The fee"),
		header(3) + printed(20, 50, 740, "Prices") + printed(10, 50, 700, "Item") + printed(10, 200, 700, "Fee") +
			printed(10, 50, 688, "Pass") + printed(10, 200, 688, "70") + printed(10, 50, 676, "Card") + printed(10, 200, 676, "37"),
		"600 0 0 800 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI",
	})
	var done []int
	doc, err := New(engineCache).Read(t.Context(), "a.pdf", strings.NewReader(data), int64(len(data)), func(n, _ int) { done = append(done, n) })
	want := Document{Pages: 4, Scanned: []int{4}, Sections: []Section{
		{[]string{"Fees", "Passports"}, 1, "A passport is issued by the office in which you are registered.\n\nBring the birth certificate and the registration\n\nTown manual, page 1"},
		{[]string{"Fees", "Passports"}, 2, "form with you.\n\n- One photo\n- The fee\n\nTown manual, page 2"},
		{[]string{"Prices"}, 3, "| Item | Fee |\n|---|---|\n| Pass | 70 |\n| Card | 37 |\n\nTown manual, page 3"},
	}}
	if err != nil || !reflect.DeepEqual(doc, want) || !slices.Equal(done, []int{1, 2, 3, 4}) {
		t.Errorf("got %#v, %v, progress %v", doc, err, done)
	}
}

func TestPDFOutline(t *testing.T) {
	pages := []string{printed(10, 50, 700, "1.1 Fees and", "charges", "Pay at the desk."), printed(10, 50, 700, "Ask us.")}
	expect(t, "named.pdf", makePDF(pages, bookmark{title: "Fees and charges"}, bookmark{title: "Help", page: 1}), "# 1.1 Fees and charges\n\nPay at the desk.\n\n# Help\n\nAsk us.")
	if doc := mustExtract(t, "numbered.pdf", makePDF(pages, bookmark{title: "Page 1"}, bookmark{title: "Page 2", page: 1})); doc.Sections[0].Headings != nil {
		t.Errorf("bookmarks of pages became headings: %v", doc.Sections)
	}
}

func TestHyphens(t *testing.T) {
	m := measures{words: map[string]int{"color": 1, "read-only": 2}}
	for _, row := range [][3]string{
		{"la configu-", "ración", "la configuración"}, {"Debian-", "Paket", "Debian-Paket"}, {"Ein-", "bzw. Ausfuhr", "Ein- bzw. Ausfuhr"},
		{"col-", "or", "color"}, {"pre-", "or post", "pre- or post"}, {"read-", "only", "read-only"}, {"32-", "bit", "32-bit"}, {"a -", "b", "a - b"},
	} {
		if got := m.join(row[0], row[1], " "); got != row[2] {
			t.Errorf("got %q, want %q", got, row[2])
		}
	}
}

package extract

import (
	"archive/zip"
	"io"
	"slices"
	"strings"
	"testing"
)

// makeZip takes names and contents in turn.
func makeZip(t *testing.T, parts ...string) string {
	t.Helper()
	var file strings.Builder
	w := zip.NewWriter(&file)
	for part := range slices.Chunk(parts, 2) {
		entry, err := w.Create(part[0])
		if err == nil {
			_, err = io.WriteString(entry, part[1])
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

func TestDOCX(t *testing.T) {
	run := func(text string) string { return "<r><t>" + text + "</t></r>" }
	p := func(properties, text string) string { return "<p><pPr>" + properties + "</pPr>" + run(text) + "</p>" }
	item := func(list, depth, text string) string {
		return p(`<numPr><ilvl val="`+depth+`"/><numId val="`+list+`"/></numPr>`, text)
	}
	tr := func(a, b string) string { return "<tr><tc>" + a + "</tc><tc>" + b + "</tc></tr>" }
	box := "<txbxContent>" + p("", "Boxed") + "</txbxContent>"
	for name, row := range map[string][2]string{
		"styles": {
			p(`<pStyle val="Verzeichnis1"/>`, "Eins 3") + p(`<pStyle val="berschrift1"/>`, "Eins") + p(`<pStyle val="Firma"/>`, "Zwei") + p(`<pStyle val="Ttulo3"/>`, "Tres") + p("", "Text"),
			"# Eins\n\n## Zwei\n\n### Tres\n\nText",
		},
		"changes": {
			"<p>" + run("Pay ") + "<del><r><delText>5</delText></r></del><ins>" + run("6") + "</ins><moveFrom>" + run("moved") + "</moveFrom><r><rPr><vanish/></rPr><t>hidden</t></r></p>",
			"Pay 6",
		},
		"by hand": {
			`<p><r><rPr><b/><sz val="32"/></rPr><t>Fees</t></r></p><p><r><rPr><b/></rPr><t>Pass</t></r></p><p><r><rPr><b/></rPr><t>Pay first.</t></r></p>` +
				`<p><r><rPr><strike/></rPr><t>60 </t></r>` + run("70") + "</p>",
			"# Fees\n\n## Pass\n\nPay first.\n\n~~60~~ 70",
		},
		"field": {
			`<p><r><fldChar fldCharType="begin"/></r><r><instrText>REF x</instrText></r><r><fldChar fldCharType="separate"/></r>` + run("Table 1") + `<r><fldChar fldCharType="end"/></r></p>`,
			"Table 1",
		},
		"box":  {"<p>" + run("Text") + "<r><AlternateContent><Choice>" + box + "</Choice><Fallback>" + box + "</Fallback></AlternateContent></r></p>", "Text\n\nBoxed"},
		"note": {"<p>" + run("70 Euro") + `<r><footnoteReference id="2"/></r></p>` + p("", "Next"), "70 Euro [1]\n\n[1] In cash.\n\nNext"},
		"lists": {
			item("1", "0", "One") + item("1", "1", "Inner") + item("1", "0", "Two") + p("", "Again") + item("2", "0", "One"),
			"1. One\n   - a) Inner\n2. Two\n\nAgain\n\n1. One",
		},
		"nested": {
			"<tbl>" + tr(p("", "Item"), p("", "Fee")) + "<sdt><sdtContent>" +
				tr(p("", "Pass"), "<tbl>"+tr(p("", "Adult"), p("", "70"))+tr(p("", "Child"), p("", "37"))+"</tbl><p/>") + "</sdtContent></sdt></tbl>",
			"| Item | Fee |\n|---|---|\n| Pass | Adult, 70; Child, 37 |",
		},
	} {
		expect(t, name+".docx", makeZip(t,
			"_rels/.rels", `<Relationships><Relationship Type="r/officeDocument" Target="/word/document2.xml"/></Relationships>`,
			"word/document2.xml", "<document><body>"+row[0]+"</body></document>",
			"word/styles.xml", `<styles><style styleId="berschrift1"><name val="heading 1"/></style><style styleId="Verzeichnis1"><name val="toc 1"/></style>
				<style styleId="Basis"><pPr><outlineLvl val="1"/></pPr></style><style styleId="Firma"><basedOn val="Basis"/></style></styles>`,
			"word/footnotes.xml", `<footnotes><footnote id="2">`+p("", "In cash.")+`</footnote></footnotes>`,
			"word/numbering.xml", `<numbering><abstractNum abstractNumId="0"><lvl ilvl="0"><lvlText val="%1."/></lvl>
				<lvl ilvl="1"><numFmt val="lowerLetter"/><lvlText val="%2)"/></lvl></abstractNum><num numId="1"><abstractNumId val="0"/></num>
				<num numId="2"><abstractNumId val="0"/><lvlOverride ilvl="0"><startOverride val="1"/></lvlOverride></num></numbering>`,
		), row[1])
	}
}

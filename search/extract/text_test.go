package extract

import (
	"encoding/csv"
	"fmt"
	"strings"
	"testing"
	"unicode"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	utf "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/unicode/norm"
	"pgregory.net/rapid"
)

func TestEncodings(t *testing.T) {
	const text = "Gebühr für die Straße\n¿Dónde está la señal?"
	for _, to := range []encoding.Encoding{
		utf.UTF8BOM, utf.UTF16(utf.LittleEndian, utf.UseBOM), utf.UTF16(utf.BigEndian, utf.UseBOM), utf.UTF16(utf.LittleEndian, utf.IgnoreBOM),
		charmap.Windows1252, charmap.CodePage850, charmap.Macintosh,
	} {
		for _, end := range []string{"\r\n", "\r"} {
			raw, _ := to.NewEncoder().Bytes([]byte(strings.ReplaceAll(text, "\n", end)))
			if got, err := decode(raw, false); string(got) != text {
				t.Errorf("%v: %q, %v", to, got, err)
			}
		}
	}
	for text, page := range map[string]*charmap.Charmap{
		"Opłata za wydanie zaświadczenia wynosi pięć złotych": charmap.Windows1250,
		"Žádost o vydání občanského průkazu vyřídí úřad":      charmap.Windows1250,
		"La pièce d’identité peut être retirée à côté":        charmap.Windows1252,
	} {
		raw, _ := page.NewEncoder().Bytes([]byte(text))
		if got, err := decode(raw, false); string(got) != text {
			t.Errorf("%v: %q, %v", page, got, err)
		}
	}
	expect(t, "mixed.txt", "Gebühr für Stra\xdfe", "Gebühr für Straße")
	expect(t, "marks.txt", "Ge\u00adbu\u0308hr\u200b ﬁx 10² 1½", "Gebühr fix 10^2 1 1⁄2")
	expect(t, "declared.html", "<meta charset=windows-1251><p>\xcc\xe8\xf0", "Мир")
}

func TestNormalisedTextIsClean(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		got := normalise(rapid.String().Draw(t, "text"))
		if !norm.NFKC.IsNormalString(got) || strings.ContainsFunc(got, func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' || r == '\u00ad' }) {
			t.Fatalf("%q", got)
		}
	})
}

func TestTextAndMarkdown(t *testing.T) {
	expect(t, "a.txt", "Fees\n====\n\n# not a heading\nsecond line\n", "# Fees\n\n\\# not a heading\nsecond line")
	const source = "---\ntitle: Guide\n---\nOne\n===\n<!-- private -->\n\n```\n# code\n```\n## **Two** [b](x) {#two}\n![p](data:image/png;base64,AAAA)\n## Bare\n# Three\n- a\n- b\n"
	expect(t, "a.md", source, "# One\n\n```\n# code\n```\n\n## Two b\n\n![p]()\n\nBare\n\n# Three\n\n- a\n- b")
	if doc := mustExtract(t, "a.md", source); doc.Title != "Guide" {
		t.Errorf("title %q", doc.Title)
	}
}

func TestLongMarkdown(t *testing.T) {
	var source strings.Builder
	for i := range 5 {
		fmt.Fprintf(&source, "# Part %d\n\n```\n%s```\n\n", i, strings.Repeat("# a comment in code\n\n", 15_000*i+1))
	}
	if got := mustExtract(t, "long.md", source.String()); len(got.Sections) != 5 || got.Markdown()+"\n" != source.String() {
		t.Errorf("the text changed, in %d sections", len(got.Sections))
	}
}

func TestCSV(t *testing.T) {
	const table = "| Name | Fee |\n|---|---|\n| Pass, new | 1,50 |\n| Card | 2,00 |"
	for name, data := range map[string]string{
		"semicolon.csv": "Name;Fee\nPass, new;1,50\nCard;2,00",
		"comma.csv":     "Name, Fee\n\"Pass,\nnew\", \"1,50\"\n\nCard,\"2,00\"\n",
		"declared.csv":  "sep=;\nName;Fee;;\nPass, new;1,50;;\n;;;\nCard;2,00;;\n",
		"tabs.tsv":      "Name\tFee\nPass, new\t1,50\nCard\t2,00\n",
	} {
		expect(t, name, data, table)
	}
	expect(t, "title.csv", "Fees 2030;\n;\nName;Fee\nPass, new;1,50\nCard;2,00", "Fees 2030\n\n"+table)
	expect(t, "odd.csv", "a,b\n5\" disk,x|y,z\n", "| a | b |  |\n|---|---|---|\n| 5\" disk | x\\|y | z |")

	doc := mustExtract(t, "long.csv", "Name,Fee\n"+strings.Repeat("A passport for a child,70\n", 50_000))
	rows := 0
	for _, s := range doc.Sections {
		if rows += strings.Count(s.Markdown, "| 70 |"); !strings.HasPrefix(s.Markdown, "| Name | Fee |\n|---|") {
			t.Errorf("a section begins with %.40q", s.Markdown)
		}
	}
	if len(doc.Sections) < 2 || rows != 50_000 {
		t.Errorf("%d rows in %d sections", rows, len(doc.Sections))
	}
}

func TestDelimiterIsFound(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var file strings.Builder
		w := csv.NewWriter(&file)
		w.Comma = rapid.SampledFrom([]rune(",;\t")).Draw(t, "delimiter")
		rows := rapid.SliceOfN(rapid.SliceOfN(rapid.StringMatching(`[a-c][a-c ,"\n]{0,6}`), 3, 3), 1, 8).Draw(t, "rows")
		if err := w.WriteAll(append([][]string{{"a", "b", "c"}}, rows...)); err != nil {
			t.Fatal(err)
		}
		if _, got := delimiter([]byte(file.String())); got != w.Comma {
			t.Fatalf("%q in %q", got, file.String())
		}
	})
}

func TestHTML(t *testing.T) {
	for name, row := range map[string][2]string{
		"furniture": {
			`<header>Town hall<nav>Home</nav></header><div class="cookie-banner">Cookies</div><h1>Fees<a class=headerlink>#</a></h1>
			<p>Pay <b>to</b>day.<span hidden>No</span><script>x()</script><div role=tabpanel hidden>Second tab</div><footer>Imprint</footer>`,
			"# Fees\n\nPay today.\n\nSecond tab",
		},
		"main":  {`<div>Menu</div><main><article><header><h2>Fees</h2></header>Pay.<aside>In cash.</aside></article></main>`, "# Fees\n\nPay.\n\nIn cash."},
		"form":  {`<form><div class=sidebar><h1>Fees</h1>Pay <del>5</del> 6.</div></form>`, "# Fees\n\nPay 6."},
		"xhtml": {`<head><script src="a.js"/></head><body><pre>a  b</pre></body>`, "```\na  b\n```"},
		"lists": {`<ol start=3><li>One<ul><li>Inner</ul><li>Two</ol>`, "3. One\n   - Inner\n4. Two"},
		"merged": {
			`<table><tr><th rowspan=2>Item<th colspan=2>Fee<tr><th>Adult<th>Child<tr><td rowspan=2>Pass<td>70<td>37<tr><td colspan=2>free</table>`,
			"| Item | Fee: Adult | Fee: Child |\n|---|---|---|\n| Pass | 70 | 37 |\n| Pass | free | free |",
		},
		"nested": {
			`<table><tr><th>Item<th>Fee<tr><td>Pass<td><table><tr><td>Adult<td>70<tr><td>Child<td>37</table></table>`,
			"| Item | Fee |\n|---|---|\n| Pass | Adult, 70; Child, 37 |",
		},
		"layout": {`<table><tr><td>Left<td><h1>Fees</h1><p>Pay.<tr><td>a<td>b</table>`, "Left\n\n# Fees\n\nPay.\n\na b"},
	} {
		expect(t, name+".html", row[0], row[1])
	}
}

package extract

import (
	"bytes"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
)

var (
	// selfClosed is XHTML's empty element, which HTML would leave open over the rest of the page.
	selfClosed  = regexp.MustCompile(`(?i)<(script|title|style|textarea|iframe)\b[^<>]*/>`)
	hiddenStyle = regexp.MustCompile(`(?i)display\s*:\s*none|visibility\s*:\s*hidden|mso-hide\s*:\s*all`)
	furniture   = regexp.MustCompile(`(?i)^((site|page|main|top|global)[-_]?(header|footer|nav|navigation|menu)|nav|navbar|navigation|navheader|navfooter|footer|sidebar|sphinxsidebar|` +
		`breadcrumbs?([-_]section)?|skip[-_]?link|headerlink|mw-editsection|pagination|toc|(cookie|consent)[-_]?(banner|bar|notice|consent|dialog|popup))$`)
	whiteSpace = regexp.MustCompile(`[ \t\n\f]+`)
)

func readHTML(text []byte, w *writer) error {
	root, err := html.Parse(bytes.NewReader(selfClosed.ReplaceAll(text, nil)))
	if err != nil {
		return damaged("its elements are nested too deeply")
	}
	var mains []*html.Node
	for n := range root.Descendants() {
		switch {
		case is(n, "title") && n.Namespace == "" && w.doc.Title == "":
			w.doc.Title = textOf(n)
		case (is(n, "main") || attribute(n, "role") == "main") && !isHidden(n):
			mains = append(mains, n)
		}
	}
	var blocks []block
	if len(mains) == 1 {
		blocks = htmlBlocks(mains[0])
	}
	if len(blocks) == 0 {
		blocks = htmlBlocks(root)
	}
	w.add(blocks...)
	return nil
}

func is(n *html.Node, names ...string) bool {
	return n.Type == html.ElementNode && slices.Contains(names, n.Data)
}

func attribute(n *html.Node, name string) string {
	for _, a := range n.Attr {
		if a.Key == name {
			return a.Val
		}
	}
	return ""
}

func textOf(n *html.Node) string {
	var text strings.Builder
	for d := range n.Descendants() {
		if d.Type == html.TextNode {
			text.WriteString(d.Data)
		} else if is(d, "br") {
			text.WriteByte('\n')
		}
	}
	return text.String()
}

// isHidden spares tabs and accordions, which a reader can open.
func isHidden(n *html.Node) bool {
	hidden := slices.ContainsFunc(n.Attr, func(a html.Attribute) bool { return a.Key == "hidden" && a.Val != "until-found" }) ||
		attribute(n, "aria-hidden") == "true" || hiddenStyle.MatchString(attribute(n, "style"))
	if !hidden {
		return false
	}
	marks := strings.ToLower(attribute(n, "role") + " " + attribute(n, "class"))
	return !slices.ContainsFunc([]string{"tabpanel", "tab-", "region", "accordion", "collaps"}, func(mark string) bool { return strings.Contains(marks, mark) })
}

// isFurniture tells what surrounds a page's content from the content.
func isFurniture(n *html.Node) bool {
	if is(n, "head", "script", "style", "template", "noscript", "svg", "iframe", "object", "canvas", "audio", "video", "select", "dialog", "nav", "xml", "annotation") || isHidden(n) {
		return true
	}
	role := attribute(n, "role")
	named := !is(n, "html", "body", "section", "h1", "h2", "h3", "h4", "h5", "h6") &&
		slices.ContainsFunc(strings.Fields(attribute(n, "class")+" "+attribute(n, "id")), furniture.MatchString)
	switch {
	case slices.Contains([]string{"navigation", "banner", "contentinfo", "search", "dialog", "alertdialog"}, role), named:
	case is(n, "header", "footer", "aside") && role != "note" && !strings.HasPrefix(role, "doc-"):
		for outer := range n.Ancestors() {
			if is(outer, "main", "article", "section", "blockquote") || attribute(outer, "role") == "main" {
				return false
			}
		}
	default:
		return false
	}
	// A name can mislead: what holds the page's title is content.
	for d := range n.Descendants() {
		if is(d, "h1", "main", "article") {
			return false
		}
	}
	return true
}

// flow turns the children of one element into blocks.
type flow struct {
	blocks []block
	inline strings.Builder
}

func htmlBlocks(n *html.Node) []block {
	var f flow
	f.children(n)
	f.flush()
	return f.blocks
}

func (f *flow) flush() {
	if b := paragraph(f.inline.String()); b.text != "" {
		f.blocks = append(f.blocks, b)
	}
	f.inline.Reset()
}

func (f *flow) add(blocks ...block) {
	f.flush()
	f.blocks = append(f.blocks, blocks...)
}

func (f *flow) children(n *html.Node) {
	for child := range n.ChildNodes() {
		switch {
		case child.Type == html.TextNode:
			f.inline.WriteString(whiteSpace.ReplaceAllString(child.Data, " "))
		case child.Type == html.ElementNode && !isFurniture(child):
			f.element(child)
		}
	}
}

func (f *flow) element(n *html.Node) {
	if level, err := strconv.Atoi(attribute(n, "aria-level")); err == nil && attribute(n, "role") == "heading" {
		f.add(block{level: max(level, 1), text: flatten(htmlBlocks(n))})
		return
	}
	switch n.Data {
	case "h1", "h2", "h3", "h4", "h5", "h6":
		f.add(block{level: int(n.Data[1] - '0'), text: strings.TrimRight(flatten(htmlBlocks(n)), " ¶")})
	case "br":
		if strings.HasSuffix(strings.TrimRight(f.inline.String(), " "), "\n") {
			f.flush()
		}
		f.inline.WriteByte('\n')
	case "img":
		if alt := attribute(n, "alt"); alt != "" {
			f.inline.WriteString(" " + alt + " ")
		}
	case "del":
	case "s", "strike":
		f.inline.WriteString(struck(textOf(n)))
	case "sup":
		f.inline.WriteString(superscript(f.inline.String(), textOf(n)))
	case "button", "label":
		f.children(n)
		f.inline.WriteByte(' ')
	case "pre":
		f.add(code(textOf(n)))
	case "ul", "ol":
		f.add(htmlList(n)...)
	case "table":
		f.add(htmlTable(n)...)
	case "p", "div", "section", "article", "main", "header", "footer", "aside", "blockquote", "figure", "figcaption", "address",
		"details", "summary", "form", "fieldset", "legend", "center", "hr", "li", "dl", "dt", "dd":
		f.flush()
		f.children(n)
		f.flush()
	default:
		f.children(n)
	}
}

// struck marks text that is shown and no longer holds.
func struck(text string) string {
	if inner := strings.TrimSpace(text); inner != "" {
		return strings.Replace(text, inner, "~~"+inner+"~~", 1)
	}
	return text
}

// superscript keeps a raised number from becoming part of the number before it.
func superscript(before, raised string) string {
	isDigit := func(b byte) bool { return b >= '0' && b <= '9' }
	if before != "" && raised != "" && isDigit(before[len(before)-1]) && (isDigit(raised[0]) || raised[0] == '-') {
		return "^" + raised
	}
	return raised
}

func htmlList(n *html.Node) (blocks []block) {
	number, err := strconv.Atoi(attribute(n, "start"))
	if err != nil {
		number = 1
	}
	for child := range n.ChildNodes() {
		if child.Type == html.ElementNode && isFurniture(child) {
			continue
		}
		var f flow
		if child.Type == html.TextNode {
			f.inline.WriteString(child.Data)
		}
		if child.Type == html.ElementNode {
			f.element(child)
		}
		f.flush()
		// An item with a heading is a card, and what is no item is a list that was nested carelessly.
		if !is(child, "li") || len(f.blocks) == 0 || slices.ContainsFunc(f.blocks, func(b block) bool { return b.level > 0 }) {
			blocks = append(blocks, f.blocks...)
			continue
		}
		marker := "- "
		if is(n, "ol") {
			if value, err := strconv.Atoi(attribute(child, "value")); err == nil {
				number = value
			}
			marker = strconv.Itoa(number) + ". "
			number++
		}
		text := f.blocks[0].text
		for _, b := range f.blocks[1:] {
			if !b.item {
				text += "\n"
			}
			text += "\n" + b.text
		}
		text = marker + strings.ReplaceAll(text, "\n", "\n"+strings.Repeat(" ", len(marker)))
		blocks = append(blocks, block{text: text, item: true, flat: marker + flatten(f.blocks)})
	}
	return blocks
}

func htmlTable(n *html.Node) (blocks []block) {
	var rows, foot []row
	for group := range n.ChildNodes() {
		switch {
		case is(group, "caption"):
			blocks = append(blocks, htmlBlocks(group)...)
		case is(group, "tfoot"):
			foot = append(foot, htmlRows(group)...)
		case is(group, "thead", "tbody"):
			rows = append(rows, htmlRows(group)...)
		}
	}
	role := attribute(n, "role")
	return append(blocks, tableBlocks(append(rows, foot...), role == "presentation" || role == "none")...)
}

func htmlRows(group *html.Node) []row {
	trs := slices.DeleteFunc(slices.Collect(group.ChildNodes()), func(n *html.Node) bool { return !is(n, "tr") || isHidden(n) })
	rows := make([]row, len(trs))
	for y, tr := range trs {
		x, hasData := 0, false
		for td := range tr.ChildNodes() {
			if !is(td, "td", "th") {
				continue
			}
			c := &cell{}
			if !isFurniture(td) {
				c.blocks = htmlBlocks(td)
			}
			hasData = hasData || is(td, "td") && len(c.blocks) > 0
			for x < len(rows[y].cells) && rows[y].cells[x] != nil {
				x++
			}
			across, _ := strconv.Atoi(attribute(td, "colspan"))
			down, _ := strconv.Atoi(attribute(td, "rowspan"))
			end := x + max(min(across, maxColumns-x), 1)
			for i := range min(max(down, 1), len(rows)-y) {
				r := &rows[y+i]
				r.cells = append(r.cells, make([]*cell, max(end-len(r.cells), 0))...)
				copy(r.cells[x:], slices.Repeat([]*cell{c}, end-x))
			}
			x = end
		}
		rows[y].header = is(group, "thead") || !hasData
	}
	return rows
}

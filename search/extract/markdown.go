package extract

import (
	"bytes"
	"regexp"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"go.yaml.in/yaml/v3"
	"golang.org/x/net/html"
)

var (
	frontMatter   = regexp.MustCompile(`(?s)\A\s*---[ \t]*\n(.*?)\n(?:---|\.\.\.)[ \t]*(?:\n|\z)`)
	embeddedImage = regexp.MustCompile(`data:[\w/+.-]+;base64,[\w+/=]+`)
	headingAnchor = regexp.MustCompile(`\s*\{#[^}]*\}\s*$`)
)

// readMarkdown cuts at the headings, and leaves what is between them as it was written.
func readMarkdown(source []byte, w *writer) {
	if m := frontMatter.FindSubmatch(source[:min(len(source), blockSize)]); m != nil {
		var fields map[string]any
		if yaml.Unmarshal(m[1], &fields) == nil && len(fields) > 0 {
			w.doc.Title, _ = fields["title"].(string)
			source = source[len(m[0]):]
		}
	}
	for window := sectionBytes; len(source) > 0; {
		used := markdownBlocks(source[:min(window, len(source))], window < len(source), w)
		if source = source[used:]; used == 0 {
			window *= 4
		} else {
			window = sectionBytes
		}
	}
}

// markdownBlocks writes a window of a file, whose whole tree would take too much memory,
// and returns the bytes that it used. If the window is cut, its last block is left for the next.
func markdownBlocks(source []byte, cut bool, w *writer) int {
	if cut {
		source = source[:bytes.LastIndexByte(source, '\n')+1]
	}
	blocksOnly := parser.NewParser(parser.WithBlockParsers(parser.DefaultBlockParsers()...))
	start := 0
	for n := blocksOnly.Parse(text.NewReader(source)).FirstChild(); n != nil; n = n.NextSibling() {
		end := len(source)
		if next := n.NextSibling(); next != nil {
			end = max(start, bytes.LastIndexByte(source[:max(next.Pos(), 0)], '\n')+1)
		} else if cut {
			return start
		}
		written := strings.TrimLeft(strings.TrimRight(string(source[start:end]), " \t\n"), "\n")
		start = end
		switch n := n.(type) {
		case *ast.ThematicBreak:
		case *ast.Heading:
			// A rule right under several lines was not meant to make them a heading.
			if name := n.Lines().Value(source); n.Lines().Len() > 1 {
				w.add(block{text: strings.TrimSpace(string(name))})
			} else {
				w.add(block{level: n.Level, text: plainHeading(name)})
			}
		case *ast.HTMLBlock:
			if root, err := html.Parse(strings.NewReader(written)); err == nil {
				w.add(htmlBlocks(root)...)
			} else {
				w.add(paragraph(written))
			}
		default:
			w.add(block{text: embeddedImage.ReplaceAllString(written, "")})
		}
	}
	return len(source)
}

func plainHeading(name []byte) string {
	name = headingAnchor.ReplaceAll(name, nil)
	var rendered bytes.Buffer
	if !bytes.ContainsAny(name, "*_`[<&\\") || goldmark.Convert(append([]byte("# "), name...), &rendered) != nil {
		return string(name)
	}
	root, err := html.Parse(&rendered)
	if err != nil {
		return string(name)
	}
	return textOf(root)
}

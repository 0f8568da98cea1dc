package search

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"

	"lotse/store/catalog"
)

var (
	tableRule   = regexp.MustCompile(`(?m)^ {0,3}(\|[ :|-]*-[ :|-]*|:?-+:? *\|[ :|-]*)$`)
	listItem    = regexp.MustCompile(`\n([-*+]|\d+[.)])[ \t]`)
	sentenceEnd = regexp.MustCompile(`[\pL\pN)\]"”»%}*]{3}[.!?]["”“»)*]*\s+[\p{Lu}¿¡"„“«*{\[]|[。！？].`)
)

// countWords counts a long run without spaces as several words, which bounds a
// passage in scripts that use none.
func countWords(s string) (n int) {
	for word := range strings.FieldsSeq(s) {
		if strings.Trim(word, "|-:") != "" {
			n += 1 + len(word)/32
		}
	}
	return n
}

// splitBlock cuts a block that is too long into parts that are each valid Markdown.
func splitBlock(kind ast.NodeKind, block string) []string {
	if countWords(block) <= maxWords {
		return []string{block}
	}
	switch rule := tableRule.FindStringIndex(block); {
	case kind == ast.KindFencedCodeBlock:
		opening, code, _ := strings.Cut(block, "\n")
		mark := strings.TrimSpace(opening)
		fence := mark[:len(mark)-len(strings.TrimLeft(mark, "`~"))]
		return pack(strings.SplitAfter(strings.TrimSuffix(code, fence), "\n"), opening+"\n", "\n"+fence)
	case kind == ast.KindParagraph && rule != nil && rule[1] < len(block) && countWords(block[:rule[1]]) <= maxWords:
		return pack(strings.SplitAfter(block[rule[1]+1:], "\n"), block[:rule[1]+1], "")
	case kind == ast.KindList:
		return pack(cutAt(block, listItem, func(m []int) int { return m[0] + 1 }), "", "")
	case kind == ast.KindParagraph || kind == ast.KindHeading:
		return pack(sentences(block), "", "")
	}
	return pack(strings.SplitAfter(block, "\n"), "", "")
}

func sentences(s string) []string {
	return cutAt(s, sentenceEnd, func(m []int) int {
		_, size := utf8.DecodeLastRuneInString(s[:m[1]])
		return m[1] - size
	})
}

func cutAt(s string, pattern *regexp.Regexp, place func(match []int) int) (units []string) {
	start := 0
	for _, m := range pattern.FindAllStringIndex(s, -1) {
		units, start = append(units, s[start:place(m)]), place(m)
	}
	return append(units, s[start:])
}

// pack joins units into parts of about equal length, each between head and tail.
func pack(units []string, head, tail string) (parts []string) {
	var small []string
	for _, unit := range units {
		if countWords(unit) <= maxWords {
			small = append(small, unit)
			continue
		}
		for _, sentence := range sentences(unit) {
			small = append(small, cutByLength(sentence)...)
		}
	}
	left := 0
	for _, unit := range small {
		left += countWords(unit)
	}
	for len(small) > 0 {
		goal := left / max(1, (left+maxWords-1)/maxWords)
		taken, words := 1, countWords(small[0])
		for ; taken < len(small); taken++ {
			n := countWords(small[taken])
			if words+n/2 > goal && left-words >= minWords/2 {
				break
			}
			words += n
		}
		if part := strings.TrimRight(strings.Join(small[:taken], ""), " \t\n"); part != "" {
			parts = append(parts, head+part+tail)
		}
		small, left = small[taken:], left-words
	}
	return parts
}

// cutByLength is the last resort. It cuts at a space if there is one, and never inside a token.
func cutByLength(s string) (units []string) {
	const enough, most = 320, 640
	if countWords(s) <= maxWords {
		return []string{s}
	}
	tokens, start, words, afterSpace := catalog.Tokens(s), 0, 0, false
	for i, r := range s {
		for len(tokens) > 0 && tokens[0].End <= i {
			tokens = tokens[1:]
		}
		begins := afterSpace && !unicode.IsSpace(r)
		if afterSpace = unicode.IsSpace(r); begins {
			words++
		}
		due := (begins && (words >= minWords || i-start >= enough)) || i-start >= most
		if due && (len(tokens) == 0 || i <= tokens[0].Start) {
			units, start, words = append(units, s[start:i]), i, 0
		}
	}
	return append(units, s[start:])
}

package task

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"lotse/agent/support"
)

var (
	listMark = regexp.MustCompile(`^(?:[-*+]|(\d{1,2})[.)])\s+`)
	purpose  = regexp.MustCompile(`(?i)^(?:(?:in order )?to|um|zum|para)\s([^,:{]+)[,:]`)
	choice   = regexp.MustCompile(`(?i)(?:^|[^\pL-])(?:not|never|don't|or|if|unless|instead|optionally|nicht|nie|niemals|oder|wenn|falls|statt|no|nunca|o|si|en (?:vez|lugar) de)(?:$|[^\pL-])`)
	token    = regexp.MustCompile(`\{\{[^{}]*\}\}`)
)

// Way is the part of a text that tells how one thing is done.
type Way struct {
	Purpose   string
	Sentences []string
}

// Ways finds them in Markdown. One runs from a sentence such as "To renew a loan, …" to the end of its paragraph or
// list. A numbered list with no such opening is a way too, to what its heading or the title says. All else is a rule or a remark.
func Ways(title, markdown string) (ways []Way) {
	heading, open := "", false
	for _, b := range blocksOf(markdown) {
		mark := listMark.FindStringSubmatch(b)
		switch {
		case strings.HasPrefix(b, "#"):
			heading, open = strings.TrimLeft(b, "# "), false
			continue
		case mark == nil:
			open = false
		case mark[1] != "" && !open:
			ways, open = append(ways, Way{Purpose: cmp.Or(heading, title)}), true
		}
		for _, sentence := range sentencesOf(listMark.ReplaceAllString(b, "")) {
			if m := purpose.FindStringSubmatch(sentence); m != nil && (mark == nil || mark[1] == "") {
				ways, open = append(ways, Way{Purpose: m[1]}), true
			}
			if open {
				way := &ways[len(ways)-1]
				way.Sentences = append(way.Sentences, sentence)
			}
		}
	}
	return ways
}

// blocksOf gives headings, paragraphs and list items, each on one line.
func blocksOf(markdown string) (blocks []string) {
	wraps := false
	for line := range strings.Lines(markdown) {
		line = strings.TrimSpace(line)
		heading := strings.HasPrefix(line, "#")
		switch {
		case line == "":
		case wraps && !heading && !listMark.MatchString(line):
			blocks[len(blocks)-1] += " " + line
		default:
			blocks = append(blocks, line)
		}
		wraps = line != "" && !heading
	}
	return blocks
}

func sentencesOf(text string) (sentences []string) {
	for text != "" {
		end := support.SentenceEnd(text)
		if end <= 0 {
			end = len(text)
		}
		sentences, text = append(sentences, text[:end]), strings.TrimSpace(text[end:])
	}
	return sentences
}

// Text is all that the way says.
func (w Way) Text() string { return strings.Join(w.Sentences, " ") }

// LeavesChoice is true where a sentence warns of what its token names, or offers it as one of several.
func (w Way) LeavesChoice() bool {
	return slices.ContainsFunc(w.Sentences, func(sentence string) bool {
		return token.MatchString(sentence) && choice.MatchString(token.ReplaceAllString(sentence, " "))
	})
}

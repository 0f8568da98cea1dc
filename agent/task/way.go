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
	choice   = regexp.MustCompile(`(?i)(?:^|[^\pL-])(?:not|never|don['’]t|or|either|one of|if|unless|instead|optionally|after|before|` +
		`nicht|nie|niemals|oder|wenn|falls|statt|nachdem|bevor|no|nunca|o|si|(?:en vez|en lugar|después|antes) de)(?:$|[^\pL-])`)
	bids = regexp.MustCompile(`(?i)(?:^|\s)(?:click|press|select|choose|open|use|fill (?:in|out)|complete|go to|(?:klicken|wählen|öffnen|füllen|drücken|nutzen) Sie|pulse|haga clic|elija|abra|rellene|seleccione)` +
		`(?: (?:on|the|dann|auf|das|den|die|en|el|la))*[\s*_"“„«]*$`)
	token = regexp.MustCompile(`\{\{[^{}]*\}\}`)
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

// IsPlain is true where each token is something that the reader is told to use, once and in the order written.
// A warning, a choice or a mere mention is for a model to put into words.
func (w Way) IsPlain() bool {
	var seen []string
	for _, sentence := range w.Sentences {
		found := token.FindAllStringIndex(sentence, -1)
		if (found != nil || strings.HasSuffix(sentence, ":")) && choice.MatchString(token.ReplaceAllString(sentence, " ")) {
			return false
		}
		for _, at := range found {
			name := strings.ReplaceAll(sentence[at[0]:at[1]], " ", "")
			if !bids.MatchString(sentence[:at[0]]) || slices.Contains(seen, name) {
				return false
			}
			seen = append(seen, name)
		}
	}
	return true
}

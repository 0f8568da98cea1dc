package agent

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"lotse/agent/page"
	"lotse/agent/support"
	"lotse/agent/task"
)

// The outline has a page's controls and little of its text, and a small model does not ask for more.
// So code reads the text for a question that no passage settles, and keeps the lines that bear on it.

const (
	maxTextPages  = 4
	maxFoundLines = 3
	maxLine       = 300
	// settledScore is what a passage needs for the page to stay unread.
	settledScore = 1
	// captionWords is the most words of a line that only names the next one.
	captionWords = 3
)

var (
	morePages = regexp.MustCompile(`\nPage \d+ of \d+\.( For more, give page \d+\.)?`)
	hasFields = regexp.MustCompile(`\b(?:fields?|dropdowns?|checkbox(?:es)?) "`)
)

// findLines ranks the page's lines by how much of the question they cover.
func (t *turn) findLines(ctx context.Context) []scored[string] {
	asked := task.Subject(t.asked)
	particular := slices.ContainsFunc(asked, func(w task.Word) bool { return w.Name || w.Here })
	settled := len(t.lookup.passages) > 0 && t.lookup.passages[0].score >= settledScore
	informs := t.kind == task.Question || t.kind == task.Statement || t.kind == task.Order && asksToRead.MatchString(t.asked)
	if t.prompt.Outline == "" || !informs || t.req.Continues != "" || asksWhere.MatchString(t.asked) || settled && !particular {
		return nil
	}
	// What the whole page is about need not stand in each line.
	place := support.Words(t.pageTitle() + " " + strings.ReplaceAll(t.prompt.ViewPath, "/", " "))
	// A question that names no record is more likely on a rule, whose words any row may have.
	least := certainScore
	if particular {
		least = offerScore
	}
	var lines []scored[string]
	for _, line := range append(t.pageLines(ctx), t.fieldLines(ctx)...) {
		if score := covered(asked, support.Words(line), place); score >= least {
			lines = append(lines, scored[string]{shorten(line, maxLine), score})
		}
	}
	lines = slices.DeleteFunc(bestFirst(slices.Clone(lines)), func(l scored[string]) bool {
		return slices.ContainsFunc(lines, func(other scored[string]) bool { return other.score > l.score+closeMatch })
	})
	return lines[:min(len(lines), maxFoundLines)]
}

// pageTitle is the outline's first line.
func (t *turn) pageTitle() string {
	title, _, _ := strings.Cut(t.prompt.Outline, "\n")
	return title
}

// covered is the share of a question's words that a line has. It is 0 if the line is about somebody else.
func covered(asked []task.Word, line, place []support.Word) float64 {
	var held, total float64
	for _, w := range asked {
		likeness, weight := max(w.In(line), 0), 1.0
		switch {
		case likeness == 0 && (w.Here || w.In(place) > 0):
			continue
		case likeness == 0 && w.Name:
			return 0
		case w.Name:
			weight = 2
		case w.Aside || w.Here:
			weight = 0.3
		}
		held, total = held+weight*likeness, total+weight
	}
	return held / max(total, 1)
}

// pageLines are the page's text, in which each line can be read alone: a row has its columns' names, and a value its caption.
func (t *turn) pageLines(ctx context.Context) []string {
	var lines, header []string
	for n := 1; n <= maxTextPages; n++ {
		args := arguments{"page": n}
		if n == 1 {
			args = nil // as a model would ask, so that a case needs one record for both
		}
		reading, err := t.fetchReading(ctx, page.GetVisibleText, args)
		if err != nil || reading.Miss {
			break
		}
		for line := range strings.SplitSeq(morePages.ReplaceAllString(reading.Text, ""), "\n") {
			switch cells := strings.Split(line, " | "); {
			case len(cells) == 1 || strings.HasPrefix(line, "- "):
				lines, header = append(lines, strings.TrimLeft(line, "#- ")), nil
			case len(cells) != len(header):
				header = cells
			case !slices.Equal(cells, header):
				lines = append(lines, rowInWords(header, cells))
			}
		}
		if !strings.Contains(morePages.FindString(reading.Text), "For more") {
			break
		}
	}
	for i := 0; i+1 < len(lines); i++ {
		if len(strings.Fields(lines[i])) <= captionWords && !strings.ContainsAny(lines[i], "0123456789") {
			lines[i] = strings.TrimSuffix(lines[i], ":") + ": " + shorten(lines[i+1], maxDetail)
		}
	}
	return lines
}

// fieldLines are what the page's fields hold, which is no part of its text.
func (t *turn) fieldLines(ctx context.Context) []string {
	if !hasFields.MatchString(t.prompt.Outline) {
		return nil
	}
	var lines []string
	for _, e := range t.listControls(ctx).Elements {
		switch d := e.Detail; {
		case d.Value != "":
			lines = append(lines, e.Label+": "+d.Value)
		case e.Role == "checkbox" && d.Row == "":
			lines = append(lines, e.Label+": "+map[bool]string{true: "yes", false: "no"}[d.Checked])
		}
	}
	return lines
}

func rowInWords(header, cells []string) string {
	var parts []string
	for i, cell := range cells {
		if name, cell := strings.Trim(header[i], " |"), strings.Trim(cell, " |"); cell != "" && cell != "-" {
			parts = append(parts, strings.TrimPrefix(name+": "+cell, ": "))
		}
	}
	return strings.Join(parts, "; ")
}

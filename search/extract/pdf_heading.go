package extract

import (
	"cmp"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

const maxHeadingLines = 4

var (
	// headingNumber is what a page prints before a title that the outline has without it.
	headingNumber = regexp.MustCompile(`^(\pL+ )?([\d.]+|[IVXLC]+\.?|[A-Z][\d.]*)[:.]?$`)
	sectionNumber = regexp.MustCompile(`^\d+(\.\d+)*\.? `)
)

// fold keeps only letters and digits, in which an outline and a page agree.
func fold(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}

// markOutline finds each bookmark's lines. It reports whether the outline names headings at all, and not pages or files.
func markOutline(pages [][]line, outline []bookmark) bool {
	var missing []bookmark
	found := 0
	for _, mark := range outline {
		switch {
		case mark.page < 0 || mark.page >= len(pages):
		case markTitle(pages[mark.page], mark), mark.page+1 < len(pages) && markTitle(pages[mark.page+1][:min(len(pages[mark.page+1]), 5)], mark):
			found++
		default:
			missing = append(missing, mark)
		}
	}
	if found < len(missing) {
		return found > 0 && found*3 > len(missing)
	}
	for _, mark := range missing {
		lines := pages[mark.page]
		at := slices.IndexFunc(lines, func(l line) bool { return !l.running && !l.continues && (mark.y == 0 || l.y <= mark.y) })
		if at >= 0 {
			pages[mark.page] = slices.Insert(lines, at, line{text: mark.title, level: mark.level, y: lines[at].y})
		}
	}
	return found > 0
}

// markTitle prefers the largest print, and then the place nearest to where the bookmark points.
func markTitle(lines []line, mark bookmark) bool {
	title, from, to := fold(mark.title), -1, -1
	for i, first := range lines {
		printed := ""
		for j := i; j < min(len(lines), i+maxHeadingLines) && lines[j].level == 0 && !lines[j].entry; j++ {
			printed += " " + lines[j].text
			if !sameTitle(printed[1:], title) {
				continue
			}
			nearer := from >= 0 && mark.y != 0 && math.Abs(first.y-mark.y) < math.Abs(lines[from].y-mark.y)
			if from < 0 || lines[j].size > lines[to].size || lines[j].size == lines[to].size && j != to && (nearer || lines[to].running) {
				from, to = i, j
			}
			break
		}
	}
	for i := from; i >= 0 && i <= to; i++ {
		lines[i].level, lines[i].continues, lines[i].running = mark.level, i > from, false
	}
	return from >= 0
}

func sameTitle(printed, title string) bool {
	if title == "" || len(printed) < len(title)/2 {
		return false
	}
	extra, ok := strings.CutSuffix(fold(printed), title)
	if !ok || extra == "" {
		return ok
	}
	words := strings.Fields(printed)
	for n := 1; n <= min(2, len(words)); n++ {
		if number := strings.Join(words[:n], " "); fold(number) == extra {
			return headingNumber.MatchString(number)
		}
	}
	return false
}

// markByFont takes for a heading what stands alone in larger or bolder print
// than the body. Below an outline, it only adds levels that the outline lacks.
func markByFont(pages [][]line, m measures, outlined bool) {
	deepest, smallest := 0, math.Inf(1)
	for _, lines := range pages {
		for _, l := range lines {
			if outlined && l.level > 0 && l.size > 0 {
				deepest, smallest = max(deepest, l.level), min(smallest, l.size)
			}
		}
	}
	type look struct {
		size  float64
		depth int
	}
	byLook := map[look][][]line{}
	for _, lines := range pages {
		for end := 0; end < len(lines); {
			start := end
			for end++; end < len(lines) && m.sameBlock(lines[end-1], lines[end]) && !sectionNumber.MatchString(lines[end].text); {
				end++
			}
			if group := lines[start:end]; group[0].size < smallest && m.looksLikeHeading(group) {
				// Where one size serves several levels, the numbers tell them apart.
				depth := strings.Count(strings.TrimRight(sectionNumber.FindString(group[0].text), ". "), ".")
				byLook[look{group[0].size, depth}] = append(byLook[look{group[0].size, depth}], group)
			}
		}
	}
	looks := slices.SortedFunc(maps.Keys(byLook), func(a, b look) int { return cmp.Or(cmp.Compare(b.size, a.size), a.depth-b.depth) })
	for rank, l := range looks {
		for _, group := range byLook[l] {
			for i := range group {
				group[i].level, group[i].continues = deepest+rank+1, i > 0
			}
		}
	}
}

func (m measures) looksLikeHeading(group []line) bool {
	text := ""
	for _, l := range group {
		if l.level > 0 || l.running || l.entry || l.fixed && l.size < 1.3*m.size || len(l.spans) > 2 || len(l.spans) == 2 && !headingNumber.MatchString(l.spans[0].text) {
			return false
		}
		text += l.text
	}
	numbered := sectionNumber.MatchString(text)
	if len(group) > maxHeadingLines || len(text) > 160 && !numbered || len(fold(text)) < 3 || !strings.ContainsFunc(text, unicode.IsLetter) || bullet.MatchString(text) {
		return false
	}
	last := text[len(text)-1:]
	if group[0].size >= 1.14*m.size {
		return !strings.ContainsAny(last, ",;")
	}
	return group[0].bold && !m.bold && group[0].size >= m.size && !startsLower(text) &&
		(numbered && group[0].size > m.size || len(group) <= 2 && !strings.ContainsAny(last, ".,;:"))
}

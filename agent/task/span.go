package task

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"lotse/agent/support"
)

// maxSpans bounds the values taken from one request.
const maxSpans = 12

// Span is a stretch of a request that may be a value.
type Span struct {
	Text string
	// Lead are the words between the span before and this one, which may name its field.
	Lead string
	// Marked is true where the user set it apart, by quotation marks or by "called".
	Marked bool
}

var (
	cue    = regexp.MustCompile(nameCue.String() + `|` + textCue.String() + `|:\s+`)
	cueEnd = regexp.MustCompile(`(?i)[,;]\s|\s(?:with the|and (?:the|then|label|assign|set)|due|mit de[mr]|con el)\s|[.!?]?\s*$`)
	field  = regexp.MustCompile(`\S+`)
)

// Spans cuts the likely values out of a request. about is what the task itself is
// called, with its fields' labels: those words are no values.
func Spans(request, about string) []Span {
	unmatched := support.Unmatched(request, about+" new use create add make open set change enter go")
	own := support.Words(about)
	var spans []Span
	from := 0 // where the last span ended
	add := func(start, end int, marked bool) {
		if text := strings.TrimSpace(request[start:end]); text != "" {
			spans, from = append(spans, Span{Text: text, Lead: request[from:start], Marked: marked}), end
		}
	}
	for at := 0; at < len(request); {
		start, end, next := nextMarked(request, at)
		for _, run := range runsOf(request, at, start[0], unmatched, own) {
			add(run.Start, run.End, false)
		}
		add(start[1], end, true)
		at = next
	}
	return spans[:min(len(spans), maxSpans)]
}

// runsOf finds the rows of words between from and to that look like values or are unmatched. A name keeps all its
// capitals, and a phrase its last word.
func runsOf(request string, from, to int, unmatched []support.Span, own []support.Word) []support.Span {
	type word struct {
		support.Span
		value, proper, foreign bool
	}
	var words []word
	said, capitals := support.Words(request), languageOf(request) != "de"
	for _, w := range field.FindAllStringIndex(request[from:to], -1) {
		first := from + w[0]
		text := strings.TrimRight(request[first:from+w[1]], ",;.!?:")
		span := support.Span{Start: first, End: first + len(text)}
		value := looksLikeValue(text) || slices.ContainsFunc(unmatched, func(s support.Span) bool { return span.Start <= s.Start && s.End <= span.End })
		initial, _ := utf8.DecodeRuneInString(text)
		foreign := slices.ContainsFunc(said, func(w support.Word) bool {
			return w.Start == span.Start && !w.Light && !w.Among(own) && !unicode.IsUpper(initial)
		})
		opens := strings.Trim(request[:first], " ?") == ""
		words = append(words, word{span, first > 0 && value, !opens && (capitals && unicode.IsUpper(initial) && text != "I" || unicode.IsDigit(initial) || text == "&"), foreign})
	}
	spread := func(i, j int) {
		if a, b := words[min(i, j)], words[max(i, j)]; a.End+1 == b.Start && words[i].value && (a.proper && b.proper || j > i && !a.proper && a.foreign && b.foreign) {
			words[j].value = true
		}
	}
	for i := 1; i < len(words); i++ {
		spread(i-1, i)
		spread(len(words)-i, len(words)-i-1)
	}
	var runs []support.Span
	for _, w := range words {
		if n := len(runs); w.value && n > 0 && runs[n-1].End+1 == w.Start {
			runs[n-1].End = w.End
		} else if w.value {
			runs = append(runs, w.Span)
		}
	}
	return runs
}

// nextMarked finds the next value in quotation marks or after a cue. start is where
// the mark begins and where the value does. With none, all are the request's end.
func nextMarked(request string, at int) (start [2]int, end, next int) {
	rest := request[at:]
	quoted, cued := quotation.FindStringSubmatchIndex(rest), cue.FindStringIndex(rest)
	if cued != nil && (quoted == nil || cued[1] < quoted[0]) {
		end = at + cued[1] + cueEnd.FindStringIndex(rest[cued[1]:])[0]
		return [2]int{at + cued[0], at + cued[1]}, end, end
	}
	if quoted == nil {
		return [2]int{len(request), len(request)}, len(request), len(request)
	}
	mark := quoted[0]
	if cued != nil {
		mark = min(mark, cued[0])
	}
	group := slices.IndexFunc(quoted[2:], func(i int) bool { return i >= 0 }) + 2
	return [2]int{at + mark, at + quoted[group]}, at + quoted[group+1], at + quoted[1]
}

// looksLikeValue is true of an address, a path, or anything with a digit.
func looksLikeValue(word string) bool {
	return strings.ContainsFunc(word, func(r rune) bool { return unicode.IsDigit(r) || strings.ContainsRune("@/_", r) })
}

var creates = regexp.MustCompile(`(?i)\b(?:(?:create|add|make|start) )?(?:(?:an?|the) )?(?:new|neue[rsn]?|nuev[oa])\b|\b(?:add|set up|hinzufügen|anlegen|añadir)\b`)

// Core is a request or a label without the values that are set apart in it, and
// with one word for the many by which something is created.
func Core(text string) string {
	var kept strings.Builder
	for at := 0; at < len(text); {
		start, _, next := nextMarked(text, at)
		kept.WriteString(text[at:start[0]] + " ")
		at = next
	}
	return creates.ReplaceAllString(kept.String(), "create")
}

var clauseEnd = regexp.MustCompile(`(?i)[,;]\s|\s(?:with|mit|con)\s`)

// Readings are the parts of a request that may name its task: all but its values,
// and the first clause of that, since the rest often only lists fields.
func Readings(request string) []string {
	whole := strings.Join(slices.DeleteFunc(strings.Fields(Core(request)), looksLikeValue), " ")
	if head := clauseEnd.Split(whole, 2)[0]; head != whole && KindOf(head) == Order {
		return []string{whole, head}
	}
	return []string{whole}
}

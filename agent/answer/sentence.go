package answer

import (
	"regexp"
	"slices"
	"strings"

	"lotse/agent/support"
)

// repeatLength is the least bytes of a sentence whose return means a loop. Shorter ones recur in lists.
const repeatLength = 24

// takesUp is the share of a question from which a sentence counts as an answer to it.
const takesUp = 0.5

var emphasised = regexp.MustCompile(`"([^"\n]+)"|[“„«]([^”“»\n]+)[”“»]|\*\*([^*\n]+)\*\*|\B'([^'\n]+)'\B|` + "`([^`\n]+)`")

// judge shows one sentence with its pills, or drops it.
func (w *Writer) judge(s prose) {
	w.noteMarks(s.marks)
	key := words(s.text)
	if w.seen[key] && len(key) >= repeatLength {
		w.repeats++
		return
	}
	w.seen[key] = true
	if w.sources.Filter.quotesHint(s.text) {
		return
	}

	var marked []int
	for _, m := range s.marks {
		if n := w.sources.note(m.id); n >= 0 {
			marked = append(marked, n)
		}
	}
	verdict := w.checker.Check(s.text, marked)
	reported := w.sources.reports(s.text)
	if reported {
		verdict.Contradicted = false
	}
	s.findPointers(w.sources)
	flagged := s.flag(verdict.Unsourced)
	if w.sources.Withhold && (flagged || !reported && w.groundless(s, verdict)) {
		w.draft.Withheld = append(w.draft.Withheld, s.text)
		w.checker.Withdraw(verdict)
		return
	}
	if flagged {
		verdict.Supports = nil
	}

	if w.draft.weigh(verdict); reported && !verdict.Declines {
		w.draft.Reports++
	}
	w.draft.append(w.gap, s)
	w.gap = ""
	for _, by := range verdict.Supports {
		w.draft.Cite(w.sources.Notes[by.Passage], by.Quotes)
	}
}

// groundless reports whether a claim with no support is more than a remark of the
// model's own: the sources say otherwise, or it only sounds as if it came from them.
func (w *Writer) groundless(s prose, v support.Verdict) bool {
	if v.Declines || slices.ContainsFunc(s.marks, func(m mark) bool { return m.target != nil }) {
		return false
	}
	// What follows a withheld opening only elaborates on it, unless it is a passage's own answer.
	opens := w.draft.Claims == 0
	elaborates := opens && len(w.draft.Withheld) > 0
	if len(v.Supports) > 0 {
		said := strings.Join(v.Supports[0].Quotes, " ")
		return elaborates && support.Match(w.sources.Question, said) < takesUp
	}
	return v.Contradicted || v.Claim && (elaborates || opens && (v.Beside || w.sources.invents(s.text)) || w.checker.Recycles(s.text) || w.checker.Strays(s.text))
}

// evaded is true where the sentence that really answers was withheld, and those that are left only lead up to it.
func (w *Writer) evaded() bool {
	question, uncovered := w.sources.Question, strings.Join(w.checker.Uncovered(), " ")
	return uncovered != "" && len(w.draft.Citations) > 0 && len(w.draft.Pointers) == 0 && w.draft.Plan == nil && slices.ContainsFunc(w.draft.Withheld, func(sentence string) bool {
		return support.Match(uncovered, sentence) > support.Match(uncovered, w.draft.Text) && support.Match(question, sentence) > support.Match(question, w.draft.Text)+0.1
	})
}

// noteMarks takes the markers that speak of the whole answer.
func (w *Writer) noteMarks(marks []mark) {
	for _, m := range marks {
		w.draft.NoAnswer = w.draft.NoAnswer || m.noAnswer
		if i := slices.IndexFunc(w.sources.Plans, func(p Plan) bool { return p.ID == m.id }); i >= 0 && w.draft.Plan == nil {
			w.draft.Plan = w.sources.Plans[i].Plan
		}
	}
}

// findPointers points where the model named a target and left out the marker:
// in quotes or bold, or in any form when the question asked where it is.
func (p *prose) findPointers(s *Sources) {
	for _, at := range emphasised.FindAllStringIndex(p.text, -1) {
		if t := s.target(p.text[at[0]:at[1]]); t != nil && t.OnPage && !p.overlaps(at[0], at[1]) {
			p.marks = append(p.marks, mark{start: at[0], end: at[1], target: t})
		}
	}
	for i := range s.Targets {
		t := &s.Targets[i]
		if !t.Sought || slices.ContainsFunc(p.marks, func(m mark) bool { return m.target == t }) {
			continue
		}
		mention, err := regexp.Compile(`(?i)(?:^|[^\pL\pN])(` + regexp.QuoteMeta(t.Label) + `)(?:$|[^\pL\pN])`)
		if err != nil {
			continue
		}
		if at := mention.FindStringSubmatchIndex(p.text); at != nil && !p.overlaps(at[2], at[3]) {
			p.marks = append(p.marks, mark{start: at[2], end: at[3], target: t})
		}
	}
}

// flag marks the spans that are not the label of something resolved, and reports whether there was one.
func (p *prose) flag(spans []support.Span) bool {
	flagged := false
	for _, span := range spans {
		if !p.overlaps(span.Start, span.End) && strings.TrimSpace(p.text[span.Start:span.End]) != "" {
			p.marks = append(p.marks, mark{start: span.Start, end: span.End, unsourced: true})
			flagged = true
		}
	}
	return flagged
}

package task

import (
	"regexp"
	"slices"
	"strings"

	"lotse/agent/support"
)

// A piece is a stretch of a request with at most one value. The rest of it may name the value's field.
type piece struct {
	support.Span
	// cue is the word that announces the value, such as "called". Either may be empty.
	cue, value support.Span
	// free marks a value whose end only shows by what follows.
	free bool
}

// hidden stands for each byte of a literal while a request is cut.
const hidden = "\x01"

var (
	// shaped are the values that show by how they are written: an email address, a link, a path, a date, a colour.
	shaped = regexp.MustCompile(`(?i)(?:^|[\s(])([^\s@"]+@[^\s@",;]+[\pL\d]|(?:https?://|www\.|/\pL)[^\s,;"]*[\pL\d/]|\d{4}-\d\d-\d\d|\d{1,2}[./]\d{1,2}[./]\d{2,4}|` +
		`\d{1,2}(?:st|nd|rd|th|\.| de)? \pL{3,10}(?: de)? 20\d\d|\pL{3,9} \d{1,2}(?:st|nd|rd|th)?, 20\d\d|#[\da-f]{6}\b)`)

	nameCue = regexp.MustCompile(`(?i)\b(?:(?:call|name|title) (?:it|this \pL+)|called|named|(?:en)?titled|with (?:the )?(?:title|name|subject)|namens|mit de[mr] (?:Titel|Namen|Betreff)|llamad[oa]|titulad[oa]|que se llame|con el (?:título|nombre))\b:?\s+`)
	textCue = regexp.MustCompile(`(?i)\b(?:saying(?: that)?|that says|reading|because|with (?:the )?(?:text|description|reason|comment|message|note)|weil|mit de[mr] (?:Text|Beschreibung|Begründung)|` +
		`porque|que diga|con (?:el|la) (?:texto|descripción|motivo))\b:?\s+`)
	reports = regexp.MustCompile(`(?i)\b(?:comment|reply|answer|note|report|say|write)\b[^\x01]*?\b(that\s+)`)

	joint       = regexp.MustCompile(`(?i)[,;]\s+|[.!?]\s+|\n+|\s+(?:(?:and|with|then|due|und|mit|fällig|y|con)\s)`)
	becomes     = map[string]*regexp.Regexp{"de": regexp.MustCompile(`\s(?:auf|zu|in)\s+`), "es": regexp.MustCompile(`\s(?:a|por|como)\s+`)}
	becomesIn   = regexp.MustCompile(`\s(?:to|into)\s+(?:(?:be|say|read)\s+)?`)
	connector   = regexp.MustCompile(`(?i)^(?:\s*(?:(?:field|box|is|are|now|that|should|must|will|be|to|as|of|(?-i:it)|this \pL+|ist|soll|lautet|auf|es|será)\s|[=:]))*\s*`)
	trailer     = regexp.MustCompile(`(?i)(?:,?\s+(?:please|instead|in my (?:profile|settings|account)|for me|thanks|thank you|(?:that|which) is|(?:in|to|for|on) this \pL+|an|um|ein|hinzu|bitte|anlegen|erstellen|ändern|setzen|por favor))*[\s.!?]*$`)
	namesNext   = regexp.MustCompile(`(?i)^\s*(?:as|in|into|for|to|als|como)\s`)
	regarding   = regexp.MustCompile(`\s(?:for|on|in|to) (?:the )?`)
	capitalNext = regexp.MustCompile(`^ (?:of )?\p{Lu}`)
	// entersAs has the value before its field's name.
	entersAs = regexp.MustCompile(`(?i)\b(?:enter|use|type|put|write|set)\s+(\S.*?)\s+(?:as|in|into)\s+(?:the|its|my)\s+`)
	relates  = regexp.MustCompile(`(?i)^(?:on|for|in|at|by|from|für|von|de|para|en)\s`)
	// closing goes on with the order, where other words would go on with a value.
	closing = regexp.MustCompile(`(?i)^\W*(?:(?:and|then|und|dann|y|luego)\s+)*(?:please|thanks|bitte|por favor|(?:save|submit|confirm|speicher|guard|guárd)\pL*\b.*|(?:` + englishVerbs + `) (?:it|them|this|the|that|its)\b.*)?\W*$`)
)

// literal is a value whose ends are plain. whole takes in its quotation marks.
type literal struct{ whole, text support.Span }

func literalsOf(request string) []literal {
	var all []literal
	bare := request
	for _, m := range quotation.FindAllStringSubmatchIndex(request, -1) {
		group := slices.IndexFunc(m[2:], func(i int) bool { return i >= 0 }) + 2
		whole := request[m[0]:m[1]]
		start := m[0] + len(whole) - len(strings.TrimLeft(whole, " \t\n"))
		l := literal{support.Span{Start: start, End: m[0] + len(strings.TrimRight(whole, " \t\n.,;!?"))}, support.Span{Start: m[group], End: m[group+1]}}
		all, bare = append(all, l), blank(bare, l.whole)
	}
	for _, m := range shaped.FindAllStringSubmatchIndex(bare, -1) {
		all = append(all, literal{support.Span{Start: m[2], End: m[3]}, support.Span{Start: m[2], End: m[3]}})
	}
	slices.SortFunc(all, func(a, b literal) int { return a.whole.Start - b.whole.Start })
	return all
}

// cutter cuts one request. Its text has the literals hidden.
type cutter struct {
	request, text string
	aim           Aim
	fields        []Field
	// own are the task's own words, which name no field by a synonym.
	own      []support.Word
	literals []literal
}

// cut finds the values of a request. With fields it also finds those that only a field's name announces.
func cut(request string, aim Aim, fields []Field, own []support.Word) []piece {
	c := cutter{request, masked(request), aim, fields, own, literalsOf(request)}
	var pieces []piece
	for _, s := range c.stretches() {
		p := c.read(s)
		if n := len(pieces); n > 0 && c.goesOn(pieces[n-1], p) {
			pieces[n-1].End, pieces[n-1].value.End = p.End, p.End
		} else {
			pieces = append(pieces, p)
		}
	}
	for i := range pieces {
		if v := &pieces[i].value; pieces[i].free {
			if v.End = v.Start + trailer.FindStringIndex(request[v.Start:v.End])[0]; v.End == v.Start {
				*v = support.Span{}
			}
		}
	}
	return pieces
}

func masked(request string) string {
	for _, l := range literalsOf(request) {
		request = request[:l.whole.Start] + strings.Repeat(hidden, l.whole.End-l.whole.Start) + request[l.whole.End:]
	}
	return request
}

// stretches begin at each joint and cue, and after each literal that no field's name follows.
func (c cutter) stretches() []support.Span {
	starts := []int{0, len(c.text)}
	for _, pattern := range []*regexp.Regexp{joint, nameCue, textCue} {
		for _, m := range pattern.FindAllStringIndex(c.text, -1) {
			starts = append(starts, m[0])
		}
	}
	// A colon may open a list of fields.
	if at := strings.Index(c.text, ": "); at >= 0 && strings.Contains(c.text[at:], ",") && c.mention(at+1, len(c.text)) > 0 {
		starts = append(starts, at)
	}
	// Another field may follow a name with no joint: "called Help for the site Intranet".
	for _, m := range regarding.FindAllStringIndex(c.text, -1) {
		end := c.mention(m[1], len(c.text))
		if end > 0 && (c.aim == Create && capitalNext.MatchString(c.text[end:]) || slices.ContainsFunc(c.fields, func(f Field) bool { return !f.Tick && f.takesAll(c.text[m[0]:]) })) {
			starts = append(starts, m[0])
		}
	}
	for i, l := range c.literals {
		next := len(c.text)
		if m := joint.FindStringIndex(c.text[l.whole.End:]); m != nil {
			next = l.whole.End + m[0]
		}
		if i+1 < len(c.literals) && c.literals[i+1].whole.Start < next || !namesNext.MatchString(c.text[l.whole.End:]) {
			starts = append(starts, l.whole.End)
		}
	}
	slices.Sort(starts)
	var all []support.Span
	for i, from := 1, 0; i < len(starts); i++ {
		if len(strings.Trim(c.text[from:starts[i]], " ,;:.!?\n")) > 0 && !slices.Contains([]string{"and", "und", "y"}, strings.Trim(c.text[from:starts[i]], " ,")) {
			all, from = append(all, support.Span{Start: from, End: starts[i]}), starts[i]
		}
	}
	return all
}

// read finds the value of one stretch.
func (c cutter) read(s support.Span) piece {
	p, text := piece{Span: s}, c.text[s.Start:s.End]
	at := slices.IndexFunc(c.literals, func(l literal) bool { return l.whole.Start >= s.Start && l.whole.End <= s.End })
	opening := len(text) - len(strings.TrimLeft(text, " ,;:.!?\n"))
	cue := nameCue.FindStringIndex(text)
	if cue == nil {
		cue = textCue.FindStringIndex(text)
	}
	if colon := strings.Index(text[opening:], ": "); cue == nil && colon >= 0 {
		cue = []int{opening + colon, opening + colon + 2}
	}
	if m := reports.FindStringSubmatchIndex(text); cue == nil && m != nil {
		cue = m[2:]
	}
	if cue == nil && c.aim == Change && at < 0 {
		pattern, known := becomes[languageOf(c.request)]
		if !known {
			pattern = becomesIn
		}
		cue = pattern.FindStringIndex(text)
	}
	if m := entersAs.FindStringSubmatchIndex(text); m != nil && at < 0 && c.mention(s.Start+m[1], s.End) > 0 {
		p.value = support.Span{Start: s.Start + m[2], End: s.Start + m[3]}
		return p
	}
	start := 0
	if cue != nil {
		p.cue, start = support.Span{Start: s.Start + cue[0], End: s.Start + cue[1]}, s.Start+cue[1]
	} else if at < 0 {
		start = c.afterMention(s)
	}
	switch {
	case at >= 0 && (start == 0 || c.literals[at].whole.Start <= start+1):
		p.value = c.literals[at].text
	case start > 0 && start < s.End:
		p.value, p.free = support.Span{Start: start, End: s.End}, true
	}
	return p
}

// takesValue are the verbs after which a field's name and its value may stand side by side.
var takesValue = regexp.MustCompile(`(?i)^(?:set|enter|use|give|choose|select|put|comment|note|label|tag)\b`)

var setting = regexp.MustCompile(`(?i)^[\s,;:.!?]*(?:(?:and|with|then|und|mit|y|con|set|enter|use|give it|choose|select|pick|put|(?:(?:in|for|on) )?the|its|their|his|her|my|an?|de[mrn]|die|das|el|la)\s+)*`)

// afterMention is where a value begins that follows its field's name, or 0.
func (c cutter) afterMention(s support.Span) int {
	from, to := mainClause(c.request)
	start := s.Start + len(setting.FindString(c.text[s.Start:s.End]))
	if s.Start <= from && from < s.End {
		if c.aim != Act && c.aim != Change || !takesValue.MatchString(c.text[from:]) && imperative.MatchString(c.text[from:]) {
			return 0 // its nouns say what is made or sought
		}
		start, s.End = from+len(setting.FindString(c.text[from:s.End])), min(s.End, to)
	}
	end := c.mention(start, s.End)
	if end == 0 {
		return 0
	}
	end += len(connector.FindString(c.text[end:s.End]))
	if relates.MatchString(c.text[end:s.End]) || !slices.ContainsFunc(support.Words(c.text[end:s.End]), func(w support.Word) bool { return !w.Light }) {
		return 0
	}
	return end
}

// mention is the end of the name of a field that takes text, if the text at start begins with one, or else 0.
func (c cutter) mention(start, end int) int {
	words, most := support.Words(c.text[start:max(start, end)]), 0
	if len(words) == 0 || strings.TrimSpace(c.text[start:start+words[0].Start]) != "" {
		return 0
	}
	for _, f := range c.fields {
		if f.isLong() && words[0].Among(textWords) || f.Main && words[0].Among(titleWords) {
			most = max(most, start+words[0].End)
		}
		n := slices.IndexFunc(words, func(w support.Word) bool { return w.In(f.names()) < alike })
		if n < 0 {
			n = len(words)
		}
		// A synonym may be of another sense, so it has to account for all of the label.
		if share := f.share(words[:n]); n > 0 && !f.Tick && (share >= alike && words[0].In(f.names()) > 0.9 && !words[0].Among(c.own) || share >= named && words[0].Among(f.names())) {
			most = max(most, start+words[n-1].End)
		}
	}
	return most
}

// goesOn reports whether p is more of the value before it: "called Sales and Marketing".
func (c cutter) goesOn(before, p piece) bool {
	text := c.text[p.Start:p.End]
	if !before.free || p.value.End > 0 || closing.MatchString(text) || slices.ContainsFunc(c.fields, func(f Field) bool { return f.takesAll(text) }) {
		return false
	}
	cue := c.text[before.cue.Start:before.cue.End]
	long := textCue.MatchString(cue) || strings.HasPrefix(cue, ":") || strings.HasPrefix(cue, "that") || mentionsText(c.text[before.Start:before.value.Start])
	return long || !strings.ContainsAny(text[:1], ",;.!?\n")
}

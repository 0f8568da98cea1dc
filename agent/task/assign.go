package task

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"lotse/agent/support"
)

// Asked to copy values, a small model invents some and misses others. So code cuts them out of the
// request, places those whose field is plain, and has the model only pick a field for each of the rest.

// leadWords is how many words before a value may name its field.
const leadWords = 6

// Picker names a label for each value, or leaves the value out.
type Picker func(values, labels []string) map[string]string

// Filling is what a request has for some fields.
type Filling struct {
	// Steps set the fields, by label.
	Steps []Step
	// Named counts those whose field the request tells, by its name, an option or a verb such as "rename".
	Named int
	// Rest is the request without the values that were placed, and without the words that named their fields.
	Rest string
	// Loose are the values that are set apart in the request, and found no field.
	Loose []string
}

type filler struct {
	Filling
	wish Wish
	open []Field
}

// Assign gives fields their values. about is what the task is called: its words are no values. pick may be nil.
func Assign(w Wish, about string, fields []Field, pick Picker) Filling {
	f := filler{Filling{Rest: w.Text}, w, slices.Clone(fields)}
	own := support.Words(about)
	var unplaced []piece
	for _, p := range cut(w.Text, w.Aim, fields, own) {
		if p.value.End > 0 && !f.placeNamed(p, own) {
			unplaced = append(unplaced, p)
			f.Rest = blank(f.Rest, p.cue, p.value)
		}
	}
	unplaced = slices.DeleteFunc(unplaced, f.placeMain)
	f.placeOptions(about)
	f.placeTicks(about)
	var rest []Span
	for _, p := range unplaced {
		rest = append(rest, Span{Text: w.Text[p.value.Start:p.value.End], Marked: true})
	}
	text := f.Rest
	for _, verb := range w.Verb {
		text = blank(text, verb.Span)
	}
	for _, span := range Spans(text, about+". "+strings.Join(labelsOf(fields), "; ")) {
		if !span.Marked && !Stands(span.Text, about) && !f.placeByForm(span, own) {
			rest = append(rest, span)
		}
	}
	for _, span := range f.placeNeeded(rest, len(fields) == 1 && fields[0].Kind == "", pick) {
		if span.Marked {
			f.Loose = append(f.Loose, span.Text)
		}
	}
	return f.Filling
}

func labelsOf(fields []Field) []string {
	labels := make([]string, len(fields))
	for i, field := range fields {
		labels[i] = field.Label
	}
	return labels
}

func (f *filler) place(at int, value string) {
	field := f.open[at]
	step := Step{Verb: Set, Target: field.Label, Value: value}
	if len(field.Options) > 0 {
		option, _ := field.option(value)
		step.Verb, step.Value = Select, cmp.Or(option, value)
	}
	f.Steps, f.open = append(f.Steps, step), slices.Delete(f.open, at, at+1)
}

func (f *filler) take(value string) {
	f.Rest = strings.Replace(f.Rest, value, strings.Repeat(" ", len(value)), 1)
}

// placeAs places a value, and takes the words that named its field out of the rest.
func (f *filler) placeAs(at int, value string, within support.Span) {
	for _, w := range support.Words(f.Rest[within.Start:within.End]) {
		if w.In(f.open[at].names()) != 0 || f.open[at].isLong() && w.Among(textWords) {
			f.Rest = blank(f.Rest, support.Span{Start: within.Start + w.Start, End: within.Start + w.End})
		}
	}
	f.Named++
	f.place(at, value)
}

// best is the one open field that fits a value, or -1. Of two that fit alike, one that is needed wins.
func (f *filler) best(value, lead string) int {
	at, most, second := -1, 0.0, 0.0
	for i, field := range f.open {
		fit := field.fit(value, lead)
		if fit >= named && field.Needed {
			fit += narrow
		}
		// Of "Name" and "Login name", the longest label that is there to the letter is meant.
		if fit >= named && field.share(support.Words(lead)) == 1 {
			fit += narrow * float64(len(field.names()))
		}
		if fit > most {
			at, most, second = i, fit, most
		} else {
			second = max(second, fit)
		}
	}
	if most < named || most-second < narrow-0.01 {
		return -1
	}
	return at
}

func (f *filler) placeNamed(p piece, own []support.Word) bool {
	text := f.wish.Text
	value, lead := text[p.value.Start:p.value.End], strings.TrimRight(text[p.Start:p.value.Start], ` "'“„«‘`)
	// The word for what is created names no field by a synonym: a ticket is a report, but has a Reporter.
	for _, w := range support.Words(lead) {
		if f.wish.Aim == Create && w.Among(own) && !slices.ContainsFunc(f.open, func(field Field) bool { return !field.Tick && w.Among(field.names()) }) {
			lead = blank(lead, w.Span)
		}
	}
	at, naming := f.best(value, lead), support.Span{Start: p.Start, End: p.value.Start}
	if tail := strings.TrimLeft(text[p.value.End:p.End], `"'”“»’`); !p.free && namesNext.MatchString(tail) {
		if next := f.best(value, tail); next >= 0 && (at < 0 || f.open[next].fit(value, tail) > f.open[at].fit(value, lead)) {
			at, naming = next, p.Span
		}
	}
	if at < 0 || nameCue.MatchString(text[p.cue.Start:p.cue.End]) {
		return false
	}
	taken := []support.Span{p.value}
	if _, spans := f.open[at].option(value); len(spans) > 0 {
		taken = nil // what stands beside an option may name a record
		for _, s := range spans {
			taken = append(taken, support.Span{Start: p.value.Start + s.Start, End: p.value.Start + s.End})
		}
	}
	f.Rest = blank(f.Rest, append(taken, p.cue)...)
	f.placeAs(at, value, naming)
	return true
}

var renames = regexp.MustCompile(`(?i)\b(?:rename|retitle|(?:um)?benenn|renombr)`)

// placeMain gives what is "called" or renamed to the form's name or title, and what is said to its text.
func (f *filler) placeMain(p piece) bool {
	text := f.wish.Text
	value, cue := text[p.value.Start:p.value.End], text[p.cue.Start:p.cue.End]
	takes := func(field Field) bool { return len(field.Options) == 0 && field.canHold(value) }
	at := -1
	switch {
	case nameCue.MatchString(cue) && (f.wish.Aim == Create || !strings.Contains(cue, "ed ")), renames.MatchString(text) && p.End >= len(strings.TrimRight(text, " .!")):
		at = slices.IndexFunc(f.open, func(field Field) bool { return takes(field) && (field.Main || mentions(field.names(), titleWords)) })
	case f.wish.Aim == Change:
		at = slices.IndexFunc(f.open, func(field Field) bool {
			return slices.ContainsFunc(field.Options, func(o string) bool { return Same(o, value) })
		})
	case textCue.MatchString(cue), strings.HasPrefix(cue, "that"), mentions(f.wish.Verb, textWords):
		at = slices.IndexFunc(f.open, func(field Field) bool { return takes(field) && field.isLong() && !field.Filled })
		// What a new thing "says" is its title, if it has no other.
		if f.wish.Aim == Create && len(f.wish.Values) == 1 && at > 0 && f.open[0].Needed {
			return false
		}
	}
	if at >= 0 {
		f.place(at, value)
	}
	if at >= 0 && (f.wish.Aim != Create || mentionsText(text[:p.cue.Start])) {
		f.Named++
	}
	return at >= 0
}

// placeOptions needs no field's name, since an option says where it belongs. Of two fields that have it, a named one wins.
func (f *filler) placeOptions(about string) {
	whole := support.Span{End: len(f.Rest)}
	for {
		at, most := -1, 0.0
		var chosen string
		var where []support.Span
		for i, field := range f.open {
			option, spans := field.option(f.Rest)
			share := field.share(support.Words(blank(f.Rest, spans...)))
			score := float64(len(spans)) + share
			if len(spans) > 0 && score > most && (share > 0 || says(f.Rest, option) && !Stands(option, about)) {
				at, most, chosen, where = i, score, option, spans
			}
		}
		if at < 0 {
			return
		}
		f.Rest = blank(f.Rest, where...)
		f.placeAs(at, chosen, whole)
	}
}

// says reports whether text has each word of an option, in any form but as no synonym.
func says(text, option string) bool {
	said := support.Words(text)
	return !slices.ContainsFunc(support.Words(option), func(w support.Word) bool { return !w.Among(said) })
}

// placeTicks goes by a word of the label that is not the task's own: "a private repository".
func (f *filler) placeTicks(about string) {
	own := append(support.Words(about), screenWords...)
	for _, clause := range cut(f.Rest, Act, nil, nil) {
		text := f.Rest[clause.Start:clause.End]
		words := support.Words(text)
		at, most, opposed := -1, 0.0, false
		for i, field := range f.open {
			var held float64
			telling, against := false, false
			for _, w := range words {
				likeness := w.In(field.names())
				held += max(likeness, -likeness)
				// "Disable" says what to do with any box, unless it is all that is said.
				switches := w.In(switchWords) != 0
				if likeness != 0 && !w.Light && !pointing.MatchString(text[:w.Start]) && (!switches && w.In(own) < alike || switches && len(field.names()) == 1) {
					telling, against = true, against || likeness < 0
				}
			}
			if share := held / float64(len(field.names())+1); field.Tick && telling && share > most {
				at, most, opposed = i, share, against
			}
		}
		if at < 0 {
			continue
		}
		value := "yes"
		if opposed || negation.MatchString(text) || removes.MatchString(text) {
			value = "no"
		}
		for _, w := range words {
			if w.In(switchWords) != 0 {
				f.Rest = blank(f.Rest, support.Span{Start: clause.Start + w.Start, End: clause.Start + w.End})
			}
		}
		f.placeAs(at, value, clause.Span)
	}
}

var (
	kindWords   = support.Vocabulary("type kind category", "art typ kategorie", "tipo clase categoría")
	switchWords = support.Words("enable, tick, untick, check, uncheck")
	removes     = regexp.MustCompile(`(?i)\b(?:remove|clear|entfern|entzieh|quit[ae])|\b(?:no|false|nein|aus)\W*$`)
)

// NamesKind is true of the label of a field that says what kind of thing a record is.
func NamesKind(label []support.Word) bool { return mentions(label, kindWords) }

// placeByForm takes an unmarked value that follows its field's name, stands just before it, or shows by its form.
func (f *filler) placeByForm(span Span, own []support.Word) bool {
	lead := strings.Fields(span.Lead)
	at := -1
	start := strings.Index(f.Rest, span.Text)
	if start < 0 {
		return true // it has named the field of the value before
	}
	if after := support.Words(f.Rest[start+len(span.Text):]); len(after) > 0 && after[0].Start == 1 {
		counts := strings.Trim(span.Text, "0123456789.,") == ""
		names := func(w support.Word) bool {
			return strings.TrimSuffix(w.Text, "s") == strings.TrimSuffix(after[0].Text, "s")
		}
		at = slices.IndexFunc(f.open, func(field Field) bool {
			// In "a tree felling application" the value says what kind of thing is made.
			sorts := field.Needed && f.wish.Aim == Create && after[0].Among(own) && NamesKind(field.names())
			named := slices.ContainsFunc(field.names(), names) && !mentions(field.names(), titleWords)
			return (counts && named || field.Kind == "" && !isProper(span) && (named || sorts)) && field.canHold(span.Text)
		})
	}
	if at < 0 {
		at = f.best(span.Text, strings.Join(lead[max(len(lead)-leadWords, 0):], " "))
	}
	// Where the fields are known to take any text, a stray word after a name is no value.
	if at < 0 || f.open[at].Kind != "" && !isProper(span) {
		return false
	}
	f.take(span.Text)
	f.placeAs(at, span.Text, support.Span{Start: max(start-len(span.Lead), 0), End: start})
	return true
}

func isProper(s Span) bool {
	return s.Marked || looksLikeValue(s.Text) || strings.ContainsFunc(s.Text, unicode.IsUpper)
}

// placeNeeded returns the values that are left. A wrong guess in an optional field would
// go unnoticed, where a needed one is asked for anyway.
func (f *filler) placeNeeded(rest []Span, only bool, pick Picker) []Span {
	var needed []Field
	for _, field := range f.open {
		if (field.Needed || only) && slices.ContainsFunc(rest, func(s Span) bool { return field.canHold(s.Text) }) {
			needed = append(needed, field)
		}
	}
	if len(needed) == 0 {
		return rest
	}
	// What is set apart and has no field named is the main thing: the title, the name, the comment.
	likely := rest
	for _, stands := range []func(Span) bool{isProper, func(s Span) bool { return s.Marked }} {
		if some := slices.DeleteFunc(slices.Clone(rest), func(s Span) bool { return !stands(s) }); len(some) == 1 {
			likely = some
		}
	}
	chosen := map[string]string{}
	var values []string
	for _, span := range likely {
		if !slices.Contains(values, span.Text) {
			values = append(values, span.Text)
		}
	}
	if len(likely) == 1 && (likely[0].Marked || len(needed) == 1) {
		chosen[values[0]] = needed[0].Label
	} else if pick != nil {
		chosen = pick(values, labelsOf(needed))
	}
	return slices.DeleteFunc(rest, func(s Span) bool {
		at := slices.IndexFunc(f.open, func(field Field) bool { return field.Label == chosen[s.Text] && field.canHold(s.Text) })
		if at >= 0 {
			f.take(s.Text)
			f.place(at, s.Text)
		}
		return at >= 0
	})
}

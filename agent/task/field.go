package task

import (
	"regexp"
	"slices"
	"strings"

	"lotse/agent/support"
)

const (
	// alike is the least likeness of a synonym or translation.
	alike = 0.75
	// named is the least share of a label by which a request names it.
	named = 0.45
	// narrow is how near a second field may come before the choice is none.
	narrow = 0.15
	// labelWords bounds the words of a label that name it. The rest explains it.
	labelWords = 6
)

// Field is one that a request may have a value for.
type Field struct {
	Label string
	// Kind is an input's type or "textarea", where that is known.
	Kind string
	// Options are all that it takes, if it has any.
	Options []string
	// Needed marks one that is required and has no value yet.
	Needed bool
	// Filled marks one that has a value, which only a request that names the field replaces.
	Filled bool
	// Main marks the one that holds what the record at hand is called.
	Main bool
	// Tick marks a checkbox.
	Tick bool
}

func (f Field) names() []support.Word {
	label, _, _ := strings.Cut(f.Label, " (")
	words := support.Words(label)
	return words[:min(len(words), labelWords)]
}

// share is how much of the label the words have.
func (f Field) share(words []support.Word) float64 {
	var held, total float64
	for _, w := range f.names() {
		weight := 1.0
		if w.Light {
			weight = 0.3
		}
		held, total = held+weight*max(w.In(words), 0), total+weight
	}
	return held / max(total, 0.01)
}

// sweeping are options whose meaning is in a word that counts for nothing elsewhere.
var sweeping = regexp.MustCompile(`(?i)\b(?:all|no|none|not|nobody|any|anybody|alle|keine?|nicht|tod[oa]s|ningun[oa]?|sin)\b`)

// option is the longest option that stands in text, in any form of its words, and where.
func (f Field) option(text string) (option string, where []support.Span) {
	said := support.Words(text)
	for _, o := range f.Options {
		var spans []support.Span
		own := support.Words(o)
		for _, w := range own {
			if at := slices.IndexFunc(said, func(s support.Word) bool { return s.Text == w.Text || !w.IsReference() && s.Like(w) >= 0.95 }); at >= 0 {
				spans = append(spans, said[at].Span)
			}
		}
		if len(spans) == len(own) && len(spans) > 0 && (!sweeping.MatchString(o) || Stands(o, text)) && (len(spans) > len(where) || len(spans) == len(where) && Stands(o, text) && !Stands(option, text)) {
			option, where = o, spans
		}
	}
	return option, where
}

// takesAll reports whether text says no more than an option of f, or that f is to be ticked.
func (f Field) takesAll(text string) bool {
	option, _ := f.option(text)
	own, said := append(f.names(), support.Words(option)...), support.Words(text)
	return (option != "" || f.Tick && len(said) > 0) && !slices.ContainsFunc(said, func(w support.Word) bool { return !w.Light && w.In(own) == 0 })
}

// A valueForm is a kind of value that shows in how it is written, with the input type and the words for its fields.
type valueForm struct {
	pattern      *regexp.Regexp
	kind, fields string
	// exclusive is true where such a field takes nothing else.
	exclusive bool
}

var valueForms = []valueForm{
	{regexp.MustCompile(`^\S+@\S+$`), "email", "email", true},
	{regexp.MustCompile(`^\d{1,4}[./-]\d{1,2}[./-]\d{2,4}$|^\d.* \pL+.* 20\d\d$|^\pL+ \d.*, 20\d\d$`), "date", "date", false},
	{regexp.MustCompile(`^(?:https?://|www\.|/)`), "url", "URL", false},
	{regexp.MustCompile(`(?i)^#[\da-f]{6}$`), "color", "colour color", false},
	{regexp.MustCompile(`^\d{1,4}\pL? \p{Lu}\pL+ \p{Lu}|^\p{Lu}.*(?:[sS]tra(?:ß|ss)e|[wW]eg|[pP]latz) \d|^(?:[cC]alle|[aA]venida|[pP]laza) `), "", "address", false},
	{regexp.MustCompile(`^\p{Lu}\pL+(?: (?:& )?\p{Lu}\pL+){1,3}$`), "", "name", false},
	{regexp.MustCompile(`\d`), "number", "number amount cost", true},
}

func (v valueForm) names(f Field) bool {
	return v.kind != "" && v.kind == f.Kind || slices.ContainsFunc(support.Words(v.fields), func(w support.Word) bool { return w.In(f.names()) >= alike })
}

func (f Field) canHold(value string) bool {
	if len(f.Options) > 0 {
		option, _ := f.option(value)
		return option != "" || slices.ContainsFunc(f.Options, func(o string) bool { return Stands(value, o) })
	}
	if f.Kind == "date" && !strings.ContainsAny(value, "0123456789") && len(strings.Fields(value)) > 2 {
		return false
	}
	return f.Main || !f.Tick && !slices.ContainsFunc(valueForms, func(v valueForm) bool { return v.exclusive && v.names(f) && !v.pattern.MatchString(value) })
}

var (
	titleWords = support.Vocabulary("name title subject username", "name titel betreff benutzername bezeichnung", "nombre título asunto")
	textWords  = support.Vocabulary("description text body details content comment message note reason reply",
		"beschreibung text inhalt kommentar nachricht notiz grund begründung", "descripción texto contenido comentario mensaje nota motivo")
)

func mentions(words, kind []support.Word) bool {
	return slices.ContainsFunc(words, func(w support.Word) bool { return w.Among(kind) })
}

func mentionsText(lead string) bool { return mentions(support.Words(lead), textWords) }

func (f Field) isLong() bool { return f.Kind == "textarea" || mentions(f.names(), textWords) }

// fit is how surely a value goes into f, by the words around it and by its form.
func (f Field) fit(value, lead string) float64 {
	if !f.canHold(value) {
		return 0
	}
	words := support.Words(lead)
	score := f.share(words)
	if score > 0 && words[len(words)-1].In(f.names()) > 0 {
		score += 0.2
	}
	if form := slices.IndexFunc(valueForms[:len(valueForms)-1], func(v valueForm) bool { return v.pattern.MatchString(value) }); form >= 0 && valueForms[form].names(f) {
		// Two words with capitals are often a title.
		if score += named; valueForms[form].fields != "name" {
			score += named
		}
	}
	// "From" and "to" are no content words, and yet tell two fields apart.
	if label, said := strings.Fields(f.Label), strings.Fields(lead); len(said) > 0 && len(label) > 1 && Same(label[len(label)-1], said[len(said)-1]) {
		score += named
	}
	if f.isLong() && (score > 0 || !f.Filled) && (textCue.MatchString(lead+" ") || mentions(words, textWords)) || f.Main && mentions(words, titleWords) || len(f.Options) > 0 && score > 0 {
		score += named
	}
	return score
}

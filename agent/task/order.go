package task

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"lotse/agent/support"
)

// Aim is the kind of thing that an order wants.
type Aim int

// The aims.
const (
	// Act is any deed that its own verb names: close, delete, grant.
	Act Aim = iota
	Go
	Create
	Change
	Find
)

// aims are tried in this order. The first group of each is the verb.
var aims = []struct {
	aim     Aim
	pattern *regexp.Regexp
}{
	{Go, regexp.MustCompile(`(?i)^((?:go|navigate|head|jump|switch|get|take me|bring me|return)(?: over| back)? to|back to|(?:geh|wechs(?:el|l))\pL* (?:Sie )?(?:zu[mr]?|in|auf)|(?:ve|vaya|ir|llévame) al?)\s`)},
	{Create, regexp.MustCompile(`(?i)^(create|add|set up|(?:open|file|report|record|register|log|raise|start|make|enter|submit|put in|draft|write)(?: up)?\s(?:an?|another|new)|report that|(?:(?:i|we) (?:need|want) )?(?:an? |another )?new|(?:i|we) need (?:an?|another))\s`)},
	{Create, regexp.MustCompile(`(?i)(?:^|\s)((?:erstell|erfass|anleg|hinzufüg)\pL*|(?:crea|añad|agreg|registra)\pL{0,2})(?:$|[\s.,:])|^(leg|füg)\pL* .*\b(?:an|hinzu)\b|^(neue[rsn]?|nuev[oa])\s`)},
	{Go, regexp.MustCompile(`(?i)^(open(?: up)?|(?:show|give|get|let)(?: me| us)(?: see)?|show|see|view|display|list|browse|visit|look at|(?:bring|pull|call) up|filter(?: for| by)?|narrow(?: down)?|(?:öffne|zeig|filter)\pL*|abr[aei]r?|mu[eé]str\pL+|mostrar|filtra\pL?|ver)\s|\s(öffnen|anzeigen|sehen)\W*$`)},
	{Find, regexp.MustCompile(`(?i)^(search|find|look (?:for|up)|(?:such|find)\pL*|bus[cq]\pL+)\s|\s(suchen)\W*$`)},
	{Change, regexp.MustCompile(`(?i)^(change|set|update|edit|rename|correct|fix|replace|make|switch|cambi\pL+|edit[ae]r?|pon\pL*|actuali[zc]\pL+|renombr\pL+)\s|(?:^|\s)((?:änder|setz|benenn|umbenenn|bearbeit|stell)\pL*)(?:$|[\s.,])`)},
	{Act, regexp.MustCompile(`(?i)^(?:click|press|hit|tap|klick\pL*|pulsa)(?: on| auf)?()\s|^(turn) .*\bdown\b|^(get rid of|carry on)\s|^(?:stop|no longer|mark|turn|put|give|take|deja de)()\s|^(\pL+)`)},
}

var (
	// negation turns a deed or a tick into its opposite.
	negation = regexp.MustCompile(`(?i)\b(?:stop|no longer|not|don't|do not|never|without|off|disable|deactivate|un(?:tick|check)|revoke|take away|out of|nicht|kein\pL*|ohne|deaktivier\pL*|ausschalten|` +
		`sin|ya no|dejar? de|desactiv\pL+)\b`)
	// screenWords say how a thing is shown, and no label need have them.
	screenWords = support.Vocabulary(
		"page tab screen section area list overview button link menu form field box entry record option number status now current right back down thanks save check",
		"seite reiter bereich liste übersicht schaltfläche link menü formular feld eintrag nummer status jetzt aktuell danke speichern",
		"página pestaña pantalla sección lista listado botón enlace menú formulario campo entrada número estado ahora actual gracias guardar guárdalo")
	pointing = regexp.MustCompile(`(?i)\b(?:this|these|diese[nmrs]?|est[ae])\s+$`)
)

// Word is a word of an order.
type Word struct {
	support.Word
	// Name marks what picks out one record, so that nothing may be done without it.
	Name bool
	// Here marks what the user says is before them: "this invoice".
	Here bool
	// Aside marks what the order can do without.
	Aside bool
}

// Wish is an order, read with no page in sight.
type Wish struct {
	Text string
	// Bare is the order's own clause, without its values.
	Bare string
	Aim  Aim
	// Verb is as the user wrote it. It is empty where only the rest says what to do: "Click Save".
	Verb    []support.Word
	Negated bool
	// Words are all others, but for those of Values.
	Words []Word
	// Values are what is set apart as something to enter, or as a record's name.
	Values []string
}

// Read takes an order apart.
func Read(request string) Wish {
	w := Wish{Text: request}
	bare := request
	var values []piece
	from, to := mainClause(request)
	aim, verb, telling := aimOf(masked(request), from, to)
	w.Aim = aim
	for _, p := range cut(request, w.Aim, nil, nil) {
		if p.value.End > 0 {
			values, bare = append(values, p), blank(bare, p.value, p.cue)
			w.Values = append(w.Values, request[p.value.Start:p.value.End])
		}
	}
	if m := parted.FindStringSubmatchIndex(bare); m != nil {
		bare = blank(bare, support.Span{Start: m[2], End: m[3]})
	}
	w.Bare = strings.Join(strings.Fields(bare[from:to]), " ")
	w.Negated = negation.MatchString(bare[from:to])
	// In German every noun has a capital.
	capitals := languageOf(bare) != "de"
	// "Add this to that" makes nothing new, and may name records on either side.
	into := addsTo.FindStringIndex(masked(request)[from:to])
	if into != nil {
		to = from + into[1]
	}
	if w.Aim == Create {
		// What follows the thing's first value is about its fields.
		if m := joint.FindStringIndex(bare[from:to]); m != nil {
			to = from + m[0]
		}
		if len(values) > 0 {
			to = min(to, values[0].value.Start)
		}
	}
	for _, word := range support.Words(bare) {
		switch {
		case word.Start >= verb.Start && word.End <= verb.End:
			if telling {
				w.Verb = append(w.Verb, word)
			}
		case word.Start < from && word.End > from-len(courtesyBefore(bare, from)):
		default:
			read := wordOf(bare, word, capitals)
			read.Aside = read.Aside || word.Start < from || word.Start >= to
			read.Here = read.Here && !makesIt.MatchString(bare[from:to])
			// What is to be created is not there to be picked out.
			read.Name = read.Name && (w.Aim != Create || into != nil)
			w.Words = append(w.Words, read)
		}
	}
	if !slices.ContainsFunc(w.Words, func(word Word) bool { return !word.Aside || word.Name }) && w.Aim == Go {
		weighty := slices.ContainsFunc(w.Words, func(word Word) bool { return !word.Light })
		for i := range w.Words {
			w.Words[i].Aside = w.Words[i].Light && weighty // "the list" or "my details" is all that is said
		}
	}
	return w
}

var (
	soundsGerman  = regexp.MustCompile(`(?i)\b(?:der|die|das|den|dem|eine[nm]?|bitte|mir|meine?n?|und)\b`)
	soundsSpanish = regexp.MustCompile(`(?i)\b(?:el|la|los|las|una|mis?|por favor)\b`)
	addsTo        = regexp.MustCompile(`(?i)^add [^,]*? to [^\x01]`)
	// makesIt has no noun after its "this": "Make this urgent".
	makesIt = regexp.MustCompile(`(?i)^(?:make|mark) this \pL+\W*$`)
	// parted is a verb with a pronoun before its particle.
	parted = regexp.MustCompile(`(?i)\b(?:log|sign|turn)( (?:me|it|us|this(?: \pL+)?))( (?:out|off|on|down))\b`)
)

// languageOf goes by articles where an order is too short to tell.
func languageOf(request string) string {
	switch known := support.Language(request, ""); {
	case known != "":
		return known
	case soundsGerman.MatchString(request):
		return "de"
	case soundsSpanish.MatchString(request):
		return "es"
	}
	return "en"
}

var sentenceOpens = regexp.MustCompile(`(?:^[\s¿¡]*|[.!?;:]\s+)$`)

func courtesyBefore(text string, at int) string {
	start := 0
	if ends := sentenceEnd.FindAllStringIndex(text[:at], -1); len(ends) > 0 {
		start = ends[len(ends)-1][1]
	}
	return text[start:at]
}

var asksHow = regexp.MustCompile(`(?i)^(?:how (?:do|can|should|would) (?:i|we|you)|how to|(?:walk|guide) me through|wie kann (?:ich|man)|ich (?:möchte|will|muss)|kannst du|können sie|c[oó]mo(?: puedo)?)\s+`)

// mainClause finds the order among the sentences around it, and leaves out its courtesies.
func mainClause(request string) (from, to int) {
	bare := masked(request)
	start := 0
	from, to = -1, len(request)
	for _, end := range append(sentenceEnd.FindAllStringIndex(bare, -1), []int{len(bare), len(bare)}) {
		at := start + len(courtesy.FindString(bare[start:end[0]]))
		at += len(asksHow.FindString(bare[at:end[0]]))
		if imperative.MatchString(bare[at:end[0]]) {
			return at, end[0]
		}
		if from < 0 && at < end[0] {
			from, to = at, end[0]
		}
		start = end[1]
	}
	return max(from, 0), to
}

// aimOf also finds the verb. One such as "click" does not tell what is done.
func aimOf(bare string, from, to int) (aim Aim, verb support.Span, telling bool) {
	for _, a := range aims {
		if m := a.pattern.FindStringSubmatchIndex(bare[from:to] + " "); m != nil {
			group := slices.IndexFunc(m[2:], func(i int) bool { return i >= 0 }) + 2
			if m[group] == m[group+1] {
				return a.aim, support.Span{Start: from, End: from + m[group]}, false
			}
			return a.aim, support.Span{Start: from + m[group], End: from + m[group+1]}, true
		}
	}
	return Act, verb, false
}

var (
	seeks    = regexp.MustCompile(`(?i)\s(?:for|about|containing|matching|with|nach|por|con)\s+`)
	switches = regexp.MustCompile(`(?i)\b(?:(?:turn|switch)\b.*\b(?:on|off)\b|enable|disable|(?:de)?activate|(?:de)?aktivier|(?:ein|aus)schalt|(?:des)?activ)`)
	replies  = regexp.MustCompile(`(?i)\b(?:reply|answer|respond|antwort|[ck]omm?ent)`)
)

// Gist is an order to create something in the plainest words. For any other it is Bare.
func (w Wish) Gist() string {
	if w.Aim != Create {
		return w.Bare
	}
	gist := "create"
	for _, word := range w.Words {
		if !word.Aside && !word.IsReference() {
			gist += " " + w.Text[word.Start:word.End]
		}
	}
	return gist
}

// Subject are the words of a question.
func Subject(question string) []Word {
	var words []Word
	capitals := languageOf(question) != "de"
	for _, w := range support.Words(question) {
		words = append(words, wordOf(question, w, capitals))
	}
	return words
}

func wordOf(text string, w support.Word, capitals bool) Word {
	first, _ := utf8.DecodeRuneInString(text[w.Start:])
	name := w.IsReference() || capitals && unicode.IsUpper(first) && !sentenceOpens.MatchString(text[:w.Start])
	return Word{w, name, pointing.MatchString(text[:w.Start]), w.Light || w.Among(screenWords)}
}

// Sought is what an order to search is for. own tells the words that only name the list.
func Sought(w Wish, own func(Word) bool) string {
	if len(w.Values) > 0 {
		return w.Values[0]
	}
	from, to := mainClause(w.Text)
	start := to
	if at := slices.IndexFunc(w.Words, func(word Word) bool { return word.Start >= from && (word.Name || !own(word) && !word.Aside) }); at >= 0 {
		start = min(w.Words[at].Start, to)
	}
	if m := seeks.FindAllStringIndex(w.Text[from:to], -1); m != nil {
		start = from + m[len(m)-1][1]
	}
	sought := w.Text[start:to]
	return sought[:trailer.FindStringIndex(sought)[0]]
}

// Switches reports whether something is to be turned on or off.
func Switches(request string) bool { return switches.MatchString(Unquoted(request)) }

// Replies reports whether the request's value is something to say.
func Replies(request string) bool { return replies.MatchString(Unquoted(request)) }

// BeginsWithVerb is true of a label that says what it does.
func BeginsWithVerb(label string) bool { return imperative.MatchString(label) }

// blank puts spaces in the place of spans, so that all else keeps its place.
func blank(text string, spans ...support.Span) string {
	b := []byte(text)
	for _, s := range spans {
		for i := s.Start; i < s.End; i++ {
			b[i] = ' '
		}
	}
	return string(b)
}

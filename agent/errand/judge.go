package errand

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"lotse/agent/page"
	"lotse/agent/support"
	"lotse/agent/task"
)

// What a control gains by accounting for a part of the request. A plain word gains 1.
const (
	gainName  = 2.5
	gainValue = 3
	// gainHint is for a word that matters little, and for a place where such things are usually done.
	gainHint = 0.3
	// recordPrecision is that of a control which the request names only by its row.
	recordPrecision = 0.6
)

var (
	yesOrNo = regexp.MustCompile(`(?i)^(?:(yes|ja|sí)|no|nein)$`)
	// ordinal leaves out "first name".
	ordinal = regexp.MustCompile(`(?i)\b(?:first|top|topmost|erste[nrs]?|oberste[nrs]?|primer[oa]?) (?:[^n]|n[^a])`)
	// possessive begins the name of what is the user's own, and paging that of a way to the records beside this one.
	possessive = regexp.MustCompile(`(?i)^(?:my|your|meine?|ihre?|deine?|mis?|[st]us?)\s`)
	paging     = regexp.MustCompile(`(?i)^(?:next|previous|nächste|vorherige|siguiente|anterior)`)

	showWords     = support.Vocabulary("show view browse list", "zeige", "ver mostrar")
	sortWords     = support.Words("sort")
	settingsWords = support.Words("settings")
	selfWords     = support.Words("profile, account, user, details")
)

// candidate is a control, judged.
type candidate struct {
	page.Element
	// gain is how much of the request it accounts for, and precision how much of its own name the request has.
	gain, precision, score float64
	// verb is true where it does what the request says, and foreign where it says that it does something else.
	verb, foreign bool
	// blocked is true where it would act on a record that is not the one asked for.
	blocked bool
	// rest and values are what it leaves of the request.
	rest   rest
	values int
}

// judging weighs one control against the request.
type judging struct {
	*scene
	c candidate
	// own are the words of its name, around those of its row and menu, and target those of its path.
	own, around, target []support.Word
	// inverse is true where it is wanted for the opposite of its words, and opposes where one of those is a request's antonym.
	inverse, opposes bool
	// record is true of the link by which a row is opened.
	record bool
	// shows is true of a link whose name begins with what any link does: "View tickets".
	shows bool
	// saysMore is true where its name has words that neither the request nor the page's title has.
	saysMore bool
}

func (s *scene) judge(e page.Element) candidate {
	j := judging{scene: s, c: candidate{Element: e, values: len(s.values)}}
	j.read()
	j.weighName()
	j.weighWords()
	j.weighWay()
	j.weighVerb()
	j.c.score = j.c.gain * (0.4 + 0.6*j.c.precision) * (1 + s.standing(e))
	return j.c
}

// read finds how the control is called, and whether it does what the request says.
func (j *judging) read() {
	e, d := j.c.Element, j.c.Detail
	context := strings.TrimPrefix(e.Label, name(e))
	j.own, j.target = wordsOf(e), pathWords(d.Path)
	if j.shows = d.Path != "" && len(j.own) > 1 && j.own[0].Start == 0 && j.own[0].Among(showWords); j.shows {
		j.own = j.own[1:]
	}
	j.around = support.Words(strings.Join([]string{d.Via, d.Row, strings.TrimPrefix(context, " in row")}, ". "))
	answer := yesOrNo.FindStringSubmatch(name(e))
	if answer != nil { // it stands for the heading above it
		heading, _, _ := strings.Cut(cmp.Or(d.Row, d.Under, context), "|")
		j.own, j.around, j.inverse = support.Words(heading), nil, answer[1] == ""
	}
	first := slices.IndexFunc(j.Elements, func(o page.Element) bool { return o.Detail.Row == d.Row && o.Role == "link" })
	j.record = d.Row != "" && d.Path != "" && first >= 0 && j.Elements[first].Label == e.Label

	// "Stop watching" and "remove the star" ask for the opposite of their word.
	j.opposes = (d.Path == "" || j.inverse) && slices.ContainsFunc(j.own, func(w support.Word) bool { return w.In(j.asked) < 0 })
	if (j.wish.Negated || j.opposes && some(j.verb, removeWords)) && (j.opposes || answer != nil || j.wish.Aim == task.Act && len(j.verb) == 0) {
		j.inverse = !j.inverse
	}
	says := !j.inverse && j.hasVerb(j.own) && (d.Path == "" || task.BeginsWithVerb(name(e)) || j.wish.Aim != task.Act)
	sorts := d.Area == "table" && d.Row == "" // a column's header
	j.c.verb = says || j.inverse && j.opposes || j.hasVerb(support.Words(d.Via)) || sorts && some(j.verb, sortWords)
	turns := strings.ToLower(paging.FindString(name(e)))
	j.c.foreign = sorts && !j.c.verb && len(j.verb) > 0 || d.Path != "" && !strings.Contains(strings.ToLower(j.wish.Text), turns)
}

// likeness counts an antonym where the control is wanted for its opposite.
func (j *judging) likeness(w support.Word, among []support.Word) float64 {
	likeness := w.In(among)
	if j.inverse && (likeness < 0 || !j.opposes) {
		likeness = -likeness
	}
	return max(likeness, 0)
}

// weighName finds how much of the control's name the request has.
func (j *judging) weighName() {
	c, hints := &j.c, j.hints(j.c.Element)
	does := task.BeginsWithVerb(name(c.Element))
	var matched, fresh float64
	literal := false
	for _, w := range j.own {
		own := max(j.likeness(w, j.asked), w.In(hints))
		// A button that does something is no way to a place that only means the same: "Edit" for "versions".
		acts := j.wish.Aim == task.Go && does && w.Start == 0 && c.Detail.Path == "" && c.Role == "button" && !w.Among(j.asked)
		if acts || j.misleads(w, does && w.Start == 0 && len(j.own) > 1) {
			own = 0
		}
		if own < alike && w.Start == 0 && (does || w.Among(createWords)) && c.Detail.Row != name(c.Element) && !j.record {
			c.foreign = true
		}
		if own < alike && !w.Light && !w.Among(j.place) {
			fresh++
		}
		matched, literal = matched+own, literal || own == 1 && w.In(createWords) < alike
	}
	// A synonym may be of another sense, so it has to account for all of the name.
	if j.saysMore = fresh > 0; matched > 0 && (literal || !j.saysMore) {
		c.precision = matched / (matched + fresh + 0.05*when(j.shows))
	}
	if some(j.own, hints) {
		c.gain += gainHint*(1+when(j.mine && (some(j.target, selfWords) || possessive.MatchString(name(c.Element))))) + when(j.switches)
	}
}

// misleads is true of a word that only sounds like the request: a deed is not the state that it
// leads to, so "Close" does not show what is closed. isVerb marks the word that says what the control does.
func (j *judging) misleads(w support.Word, isVerb bool) bool {
	if j.wish.Aim == task.Go {
		return (isVerb || j.c.Detail.Path == "") && !isParticiple(w) && slices.ContainsFunc(j.asked, func(a support.Word) bool { return isParticiple(a) && a.Like(w) > 0 })
	}
	return isVerb && len(j.verb) > 0 && !j.c.verb && !w.Among(j.asked) || j.wish.Aim == task.Act && isParticiple(w) && w.In(j.verb) > 0
}

func (j *judging) takes(w task.Word) float64 {
	return max(j.likeness(w.Word, j.own), 0.9*w.In(j.around), 0.8*w.In(j.target)*when(!w.IsReference()))
}

// weighWords finds how much of the request the control accounts for.
func (j *judging) weighWords() {
	c := &j.c
	c.rest = j.unknown(func(w task.Word) bool { return j.takes(w) >= 0.7 })
	// What the page has already counts only where the way may lead through it again.
	again := j.lost() || len(j.done) == 0 && len(j.verb) == 0 || j.wish.Aim == task.Create || c.verb
	for _, w := range j.wish.Words {
		weight := 1.0
		switch {
		case w.Here:
			weight = gainHint / 6
		case j.known[w]:
			weight = gainHint * when(again)
		case w.Name:
			weight = gainName
		case w.Aside:
			weight = gainHint / 2
		}
		c.gain += weight * j.takes(w)
		if j.record && !j.known[w] && (w.Name && w.In(j.around) >= alike || !w.Aside && w.Among(j.around) && j.rowsWith(w) == 1) {
			c.precision = max(c.precision, recordPrecision)
		}
	}
	for _, value := range j.values {
		words := support.Words(value)
		whole := task.Same(value, name(c.Element)) || len(j.own) == 1 && len(words) == 1 && some(j.own, words)
		if j.wish.Aim != task.Create && (whole || task.Stands(value, c.Detail.Row+" "+c.Label) && (j.record || c.verb)) {
			c.gain, c.precision, c.values = c.gain+gainValue, max(c.precision, recordPrecision), c.values-1
		}
	}
	if (j.record || c.verb) && c.Detail.Row != "" && ordinal.MatchString(j.wish.Text) && c.Detail.Row == j.firstRow() {
		c.gain, c.precision, c.rest.words = c.gain+1, max(c.precision, recordPrecision), nil
	}
}

// weighWay credits a list in which a record that is not here is likely to be: the Users for "user5", or the one that this page belongs to.
func (j *judging) weighWay() {
	if len(j.own) != 1 {
		return
	}
	for _, w := range j.wish.Words {
		if w.IsReference() && !j.known[w] && some(support.Words(strings.TrimRight(w.Text, "0123456789-_")), j.own) {
			j.c.gain, j.c.precision = j.c.gain+2*gainHint, 1
		}
	}
	if j.lost() && j.c.Detail.Path != "" && j.own[0].Among(pathWords(j.path)) {
		j.c.gain, j.c.precision = j.c.gain+gainHint, 1
	}
}

// weighVerb takes a control for the deed only if it is on the thing that is asked for.
func (j *judging) weighVerb() {
	c, submits := &j.c, j.c.Detail.Submits
	switch object := j.object(); {
	case !c.verb:
		// Whatever else sends a form does what was not asked for. And what is to be done to "this" is not done elsewhere.
		elsewhere := len(j.verb) > 0 && j.leaves(c.Element) && slices.ContainsFunc(j.wish.Words, func(w task.Word) bool { return w.Here })
		c.blocked = elsewhere || submits && (len(j.verb) > 0 || c.rest.size() > 0 || c.values > 0)
	case j.wish.Aim == task.Create:
		names := some(object, slices.Concat(j.own, j.around, j.target)) && (!j.saysMore || j.hasVerb(j.own[:1]))
		if names || !j.saysMore && len(j.around) == 0 && some(object, j.place) {
			c.gain++
		} else {
			c.foreign = true
		}
		c.blocked = j.opensMenu(c.Element) || len(c.rest.names) > 0 || submits && (j.saysMore || c.values > 0 || j.hasFields(c.Detail.Form))
	case j.wish.Aim == task.Change && len(j.values) > 0 && c.Detail.Area == "navigation":
		c.foreign = true // what it edits is not the record at hand
	case j.saysMore && (len(c.rest.words) > 0 || j.wish.Aim == task.Change && c.values > 0):
		c.foreign = true
	case j.wish.Aim == task.Change && len(j.values) > 0:
		c.gain, c.blocked = c.gain+1.5*gainHint, len(c.rest.names) > 0 || submits
	default:
		c.gain++
		c.blocked = len(c.rest.names) > 0 || c.values > 0 && (submits || some(j.verb, removeWords))
	}
}

// hints are the names of places where such a change is usually made.
func (s *scene) hints(e page.Element) []support.Word {
	sets := s.wish.Aim == task.Change || s.switches && s.wish.Aim != task.Go && s.wish.Aim != task.Create
	switch {
	case s.wish.Aim == task.Create && s.lost() && len(s.values) > 0 && e.Detail.Row != "":
		return changeWords // "Add this note to R-17"
	case !sets || e.Detail.Current || some(settingsWords, s.passed) || !s.mine && s.lost():
		return nil
	case s.mine:
		return slices.Concat(settingsWords, selfWords[1:])
	}
	return settingsWords
}

// standing prefers what is in sight and near: the part of the application where the user is.
func (s *scene) standing(e page.Element) float64 {
	d := e.Detail
	standing := 0.05*when(d.Area == "main") - 0.1*when(d.Via != "") - 0.3*when(d.Area == "contentinfo") - 0.1*when(d.Current)
	if s.opensMenu(e) {
		standing -= 0.4
	}
	if possessive.MatchString(name(e)) && d.Row == "" {
		standing += 0.6*when(s.mine) - 0.3
	}
	if yesOrNo.MatchString(name(e)) && s.wish.Aim == task.Go {
		standing += 0.3
	}
	if d.Path != "" && !strings.HasPrefix(d.Path, "/") {
		return standing - 0.4
	}
	if d.Path == "" || s.leaves(e) == s.mine {
		standing += 0.2
	}
	// Of two links of one name, one may lead to a mere index of the other.
	if slices.ContainsFunc(s.Elements, func(o page.Element) bool {
		return len(d.Path) > 1 && len(o.Detail.Path) > len(d.Path) && strings.HasPrefix(o.Detail.Path, d.Path) && task.Same(name(o), name(e))
	}) {
		standing -= 0.1
	}
	return standing
}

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

// nearButtons is how far after a field that is in no form its button may stand.
const nearButtons = 3

var (
	fieldRoles = []string{"textbox", "searchbox", "spinbutton", "combobox", "listbox", "checkbox", "switch"}
	tickRoles  = []string{"checkbox", "switch", "radio"}

	savingWords  = support.Words("save, submit, create, update, add, comment, confirm, send, apply, search")
	settingWords = support.Words("set, put, give, assign, select, choose, pick, enter, type, fill, move, leave, post, write, say, name, call, note, tag, label, save, submit")
	affirms      = regexp.MustCompile(`(?i)^(?:yes|ok|okay|confirm|continue|proceed|ja|bestätigen|weiter|sí|aceptar|confirmar|continuar)(?:$|[^\pL])`)
	backsOut     = regexp.MustCompile(`(?i)^(?:cancel|no|back|close|dismiss|abbrechen|nein|zurück|schließen|cancelar|volver|cerrar|×)(?:$|,)`)
)

// form is the fields that are sent together, with what the request has for them.
type form struct {
	fields, buttons []page.Element
	filling         task.Filling
	rest            rest
	// sought is the value of a search.
	sought string
}

// forms takes a dialog for one form, and a field that is in none for a form of its own.
func (s *scene) forms() []*form {
	var all []*form
	numbered := map[int]*form{}
	var loose *form
	since := 0
	for _, e := range s.Elements {
		d := e.Detail
		number := d.Form
		if s.inDialog() {
			number = -1
		}
		isField := (slices.Contains(fieldRoles, e.Role) || e.Role == "radio" && number != 0 && !d.Checked) && !d.Disabled && d.Row == "" && d.Kind != "file" && d.Area != "navigation"
		f := numbered[number]
		switch since++; {
		case number == 0 && isField:
			f = &form{}
			all, loose, since = append(all, f), f, 0
		case number == 0:
			if loose != nil && since <= nearButtons && e.Role == "button" && some(wordsOf(e), savingWords) {
				loose.buttons = append(loose.buttons, e)
			}
			continue
		case f == nil:
			f = &form{}
			all, numbered[number] = append(all, f), f
		}
		if isField {
			f.fields = append(f.fields, e)
		} else if s.sends(e) {
			f.buttons = append(f.buttons, e)
		}
	}
	return all
}

// sends is true of what may send a form. In a dialog that is often a link.
func (s *scene) sends(e page.Element) bool {
	if e.Role == "link" {
		return s.inDialog() && (affirms.MatchString(name(e)) || s.hasVerb(wordsOf(e)))
	}
	return e.Role == "button" && e.Detail.Area != "toolbar" && (e.Detail.Submits || s.inDialog() || some(wordsOf(e), savingWords[:2]))
}

func (s *scene) hasFields(form int) bool {
	return slices.ContainsFunc(s.Elements, func(e page.Element) bool { return e.Detail.Form == form && slices.Contains(fieldRoles, e.Role) })
}

func isSearch(e page.Element) bool {
	return e.Role == "searchbox" || e.Role == "textbox" && (e.Detail.Area == "search" || some(wordsOf(e), searchWords))
}

func needs(e page.Element) bool {
	return e.Detail.Required && e.Detail.Value == "" && !slices.Contains(tickRoles, e.Role)
}

// fieldsOf leaves out the boxes that only narrow a list, and credentials, which are the user's to type.
func (s *scene) fieldsOf(f *form) []task.Field {
	var fields []task.Field
	for _, e := range f.fields {
		d := e.Detail
		if !isSearch(e) && !d.Secret && (e.Role != "listbox" || len(d.Options) > 0) {
			fields = append(fields, task.Field{
				Label: e.Label, Kind: cmp.Or(d.Kind, "text"), Options: d.Options, Needed: needs(e), Filled: d.Value != "",
				Main: e.Role == "textbox" && d.Value != "" && task.Stands(d.Value, s.Title), Tick: slices.Contains(tickRoles, e.Role),
			})
		}
	}
	return fields
}

// submit is the button that says what the request does, or else the first that saves.
func (s *scene) submit(f *form) (best page.Element, found bool) {
	most := 0.0
	for _, e := range f.buttons {
		words := wordsOf(e)
		score := 2*when(s.wish.Aim == task.Act && s.hasVerb(words)) + when(some(words[:min(len(words), 1)], savingWords) || affirms.MatchString(name(e))) + 0.5*when(e.Detail.Submits)
		if some(words, removeWords) && !some(s.verb, removeWords) && !some(s.passed, removeWords) || backsOut.MatchString(name(e)) && !e.Detail.Submits {
			continue
		}
		if score > most {
			best, most, found = e, score, true
		}
	}
	return best, found
}

// about is what the page and the request call the task. Those words are no values.
func (s *scene) about(f *form) string {
	about := []string{s.Title, pathMarks.ReplaceAllString(pathOnly(s.path), " ")}
	for _, w := range s.wish.Words {
		if w.Here || w.Name && s.known[w] {
			about = append(about, s.wish.Text[w.Start:w.End])
		}
	}
	for _, step := range s.done {
		about = append(about, name(step.Element))
	}
	if submit, ok := s.submit(f); ok {
		about = append(about, name(submit))
	}
	return strings.Join(about, ". ")
}

func (s *scene) assign(f *form, pick task.Picker) {
	f.filling = task.Assign(s.wish, s.about(f), s.fieldsOf(f), pick)
	submit, sends := s.submit(f)
	f.rest = s.unknown(func(w task.Word) bool { return f.used(w.Word) || w.In(wordsOf(submit)) >= alike })
	// "Assign this to me" names a dropdown of the record at hand, but none of its options. The user is asked which.
	if s.wish.Aim == task.Act && !sends && len(f.filling.Steps)+len(s.values)+f.rest.size() == 0 && s.firstRow() == "" && !task.MeansOthers(s.wish.Text) {
		if at := slices.IndexFunc(f.fields, func(e page.Element) bool {
			return e.Role == "combobox" && len(wordsOf(e)) == 1 && s.hasVerb(wordsOf(e))
		}); at >= 0 {
			f.filling.Steps, f.filling.Named = []task.Step{{Verb: task.Select, Target: f.fields[at].Label}}, 1
		}
	}
}

func (f *form) used(w support.Word) bool {
	return strings.TrimSpace(f.filling.Rest[w.Start:w.End]) == ""
}

// bestForm is the form that the request is for, if it is on this page.
func (s *scene) bestForm() *form {
	if s.wish.Aim == task.Find {
		return s.searchForm()
	}
	var best *form
	for _, f := range s.forms() {
		if len(f.fields) == 0 {
			continue
		}
		// Many forms do not say what they require. What is new needs at least a name, which comes first.
		if s.creates(f) && !slices.ContainsFunc(f.fields, needs) {
			f.fields[f.firstText()].Detail.Required = true
		}
		if s.assign(f, nil); s.fits(f) && (best == nil || f.merit() > best.merit()) {
			best = f
		}
	}
	return best
}

func (f *form) merit() int {
	return 2*(len(f.filling.Steps)+f.filling.Named-f.rest.size()) + min(len(f.buttons), 1)
}

func (f *form) firstText() int {
	return slices.IndexFunc(f.fields, func(e page.Element) bool { return e.Role == "textbox" && !isSearch(e) })
}

// creates reports whether a form makes the new thing that is asked for. One that shows a record would change that record.
func (s *scene) creates(f *form) bool {
	if s.wish.Aim != task.Create {
		return false
	}
	submit, sends := s.submit(f)
	own, first := slices.Concat(s.place, wordsOf(submit)), f.firstText()
	// The thing may be called by its kind: "a bug", where the form makes tickets.
	kind := func(e page.Element) bool {
		return some(s.object(), support.Words(strings.Join(e.Detail.Options, ". "))) && task.NamesKind(wordsOf(e))
	}
	return sends && first >= 0 && f.fields[first].Detail.Value == "" &&
		some(createWords, own) && (some(s.object(), own) || len(s.object()) == 0 || slices.ContainsFunc(f.fields, kind))
}

func (s *scene) fits(f *form) bool {
	steps := f.filling.Steps
	submit, sends := s.submit(f)
	// "This invoice" is no longer at hand on a page that does not speak of one.
	if len(s.done) > 0 && s.wish.Aim != task.Create && slices.ContainsFunc(s.wish.Words, func(w task.Word) bool { return w.Here && w.In(s.place) < alike }) {
		return false
	}
	switch s.wish.Aim {
	case task.Go:
		filters := !slices.ContainsFunc(steps, func(step task.Step) bool { return step.Verb != task.Select })
		return len(steps) > 0 && filters && len(f.rest.names) == 0 && s.firstRow() != "" && (!sends || some(wordsOf(submit), searchWords))
	case task.Create:
		if s.creates(f) && len(f.rest.names) == 0 {
			return true
		}
		// What is added may be a part of the record at hand: a comment, a label.
		return f.filling.Named > 0 && len(f.filling.Loose) == 0 && f.rest.size() == 0
	case task.Act:
		ticks := slices.ContainsFunc(steps, func(step task.Step) bool { return task.IsYesOrNo(step.Value) })
		says := slices.ContainsFunc(steps, func(step task.Step) bool { return step.Verb == task.Set })
		if len(s.verb) > 0 && !ticks && !some(s.verb, settingWords) && !f.used(s.verb[0]) && !s.hasVerb(wordsOf(submit)) && (!says || !task.Replies(s.wish.Text)) {
			return false
		}
	}
	unplaced := slices.ContainsFunc(f.filling.Loose, func(value string) bool { return slices.Contains(s.values, value) })
	return len(steps) > 0 && (f.filling.Named > 0 || s.wish.Aim == task.Act && len(f.rest.words) == 0 && len(s.values) > 0) && len(f.rest.names) == 0 && !unplaced
}

// beats reports whether a click accounts for what a form leaves out, or for as much without a form's risk.
func (c candidate) beats(f *form) bool {
	if len(f.filling.Steps) == 0 && f.sought == "" && len(f.rest.words) == 0 {
		return false
	}
	whole := c.rest.size() == 0 && c.values == 0
	typed := f.sought != "" || slices.ContainsFunc(f.filling.Steps, func(step task.Step) bool { return step.Verb == task.Set && !task.IsYesOrNo(step.Value) })
	leads := slices.ContainsFunc(f.rest.words, func(w task.Word) bool { return w.Among(wordsOf(c.Element)) })
	return whole && !typed && (f.rest.size() > 0 || c.verb && c.precision == 1) || c.Detail.Path != "" && c.precision == 1 && leads
}

// searchForm is the page's search, with what is sought as its value.
func (s *scene) searchForm() *form {
	for _, f := range s.forms() {
		if at := slices.IndexFunc(f.fields, func(e page.Element) bool { return isSearch(e) && e.Detail.Via == "" }); at >= 0 {
			sought := task.Sought(s.wish, func(w task.Word) bool { return w.In(s.here) >= alike })
			f.fields, f.sought = f.fields[at:at+1], sought
			f.rest = s.unknown(func(w task.Word) bool { return task.Stands(w.Text, sought) })
			if sought != "" || s.wish.Aim != task.Find {
				return f
			}
		}
	}
	return nil
}

func (f *form) search(value string) []Step {
	steps := []Step{{task.Set, f.fields[0], value}}
	if len(f.buttons) > 0 {
		steps = append(steps, Step{Verb: task.Click, Element: f.buttons[0]})
	}
	return steps
}

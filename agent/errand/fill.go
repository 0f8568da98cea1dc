package errand

import (
	"slices"

	"lotse/agent/page"
	"lotse/agent/task"
)

// given is the step that sets a field. A radio button that shares its name with another field enables that one.
func (f *form) given(e page.Element) (step task.Step, ok bool) {
	at := slices.IndexFunc(f.filling.Steps, func(step task.Step) bool { return step.Target == e.Label })
	if at < 0 {
		return step, false
	}
	if step = f.filling.Steps[at]; e.Role == "radio" {
		return task.Step{Verb: task.Set, Value: "yes"}, step.Value != "no"
	}
	return step, !task.IsYesOrNo(step.Value) || !slices.ContainsFunc(f.fields, func(o page.Element) bool { return o.Role == "radio" && o.Label == e.Label })
}

// fill sets the fields in the page's order, asks for the required ones that the request leaves out, and sends the form.
func (s *scene) fill(f *form) Chunk {
	if f.sought != "" {
		return Chunk{Steps: f.search(f.sought), Whole: true}
	}
	if s.help.Fields != nil && slices.ContainsFunc(f.fields, func(e page.Element) bool { _, ok := f.given(e); return needs(e) && !ok }) {
		s.assign(f, s.help.Fields)
	}
	submit, sends := s.submit(f)
	chunk := Chunk{Whole: f.rest.size() == 0 && len(f.filling.Loose) == 0, Creates: s.creates(f)}
	chunk.Unplaced = slices.DeleteFunc(f.filling.Loose, func(value string) bool { return !slices.Contains(s.values, value) })
	via := ""
	for _, e := range f.fields {
		step := Step{Verb: task.Set, Element: e}
		if given, ok := f.given(e); ok {
			step.Verb, step.Value = given.Verb, given.Value
		} else if secret := e.Detail.Secret && s.wish.Aim == task.Create; !needs(e) && !secret || !sends || s.wish.Aim == task.Go {
			continue
		} else if len(e.Detail.Options) == 1 {
			step.Verb, step.Value = task.Select, e.Detail.Options[0] // there is no other
		}
		if e.Detail.Via != via {
			chunk.Steps, via = append(chunk.Steps, s.reveal(e)...), e.Detail.Via
		}
		chunk.Steps = append(chunk.Steps, step)
	}
	if sends {
		chunk.Steps = append(chunk.Steps, Step{Verb: task.Click, Element: submit})
	}
	return chunk
}

// dialog goes through the one that the last step opened.
func (s *scene) dialog() Chunk {
	forms := s.forms()
	if len(forms) == 0 {
		return Chunk{}
	}
	f := forms[0]
	s.assign(f, nil)
	free := slices.IndexFunc(f.fields, func(e page.Element) bool { return e.Role == "textbox" && e.Detail.Value == "" && !e.Detail.Secret })
	if len(f.filling.Steps) == 0 && len(s.values) == 1 && free >= 0 {
		f.filling.Steps, f.filling.Loose = []task.Step{{Verb: task.Set, Target: f.fields[free].Label, Value: s.values[0]}}, nil
	}
	return s.fill(f)
}

// confirmation is the button of a page that asks once more, if this is one.
func (s *scene) confirmation() Chunk {
	for _, e := range s.Elements {
		if e.Detail.Submits && e.Detail.Row == "" && (affirms.MatchString(name(e)) || s.hasVerb(wordsOf(e)) && some(s.verb, s.place)) {
			return Chunk{Steps: s.click(e), Whole: true}
		}
	}
	return Chunk{Finished: true}
}

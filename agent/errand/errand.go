// Package errand works out the next steps of a task that nobody has authored, from the request
// and the page's controls. It asks which control accounts for most of the request's words. Where
// none plainly does, a model picks among the nearest, and where several records do, the user.
package errand

import (
	"slices"

	"lotse/agent/page"
	"lotse/agent/task"
)

// maxWords bounds the words of a request, beside its values. A longer one is no single task, and would be slow to weigh.
const maxWords = 60

// Page is the reading of list_controls, and its address.
type Page struct {
	URL, Title string
	Elements   []page.Element
}

// Step is a verb of package task on an element. A field with no Value is asked of the user.
type Step struct {
	Verb    string
	Element page.Element
	Value   string
}

// Chunk is what to do on this page. It may be empty.
type Chunk struct {
	Steps []Step
	// GoesOn says that the page is to be read again afterwards.
	GoesOn bool
	// Whole is true where the steps account for all of the request.
	Whole bool
	// Creates is true where the steps fill and send a form that makes something new.
	Creates bool
	// Unplaced are the request's values for which the form has no field.
	Unplaced []string
	// Choices are for the user, where the request fits several records alike.
	Choices []page.Element
	// Finished is true where the earlier steps have left nothing to do.
	Finished bool
}

// Help is what code can turn to. Any part may be nil.
type Help struct {
	// Closeness ranks labels by meaning, from 0 to 1. It gives nil if it cannot.
	Closeness func(request string, labels []string) []float64
	// Click picks one of the labels, or none.
	Click  func(labels []string) string
	Fields task.Picker
}

// Next gives the chunk that follows the steps that are done.
func Next(request string, done []Step, p Page, help Help) Chunk {
	wish := task.Read(request)
	if len(wish.Words) > maxWords {
		return Chunk{}
	}
	s := newScene(wish, done, p, help)
	switch {
	case len(done) > 0 && s.inDialog():
		return s.dialog()
	case s.acted():
		return s.confirmation()
	}
	clicks := s.clicks()
	if f := s.bestForm(); f != nil && (len(clicks) == 0 || !clicks[0].beats(f)) {
		return s.fill(f)
	}
	if len(clicks) == 0 || !clicks[0].verb {
		if chunk := s.tickRow(); chunk.Steps != nil {
			return chunk
		}
	}
	if len(clicks) > 0 {
		return s.take(clicks)
	}
	if s.arrived() {
		return Chunk{Finished: true}
	}
	if chunk := s.searchForRecord(); chunk.Steps != nil {
		return chunk
	}
	return s.explore()
}

// acted reports whether the deed itself has been clicked, with nothing left to enter.
func (s *scene) acted() bool {
	if len(s.done) == 0 || s.wish.Aim != task.Act || len(s.values) > 0 && !some(s.verb, removeWords) {
		return false
	}
	last := s.done[len(s.done)-1].Element
	return s.hasVerb(wordsOf(last)) || last.Role == "button" && !s.searched()
}

// searched reports whether the last chunk entered a value, which only a search does and then goes on.
func (s *scene) searched() bool {
	return slices.ContainsFunc(s.done[max(len(s.done)-2, 0):], func(step Step) bool { return step.Value != "" })
}

// arrived reports whether a way that was asked for has been gone.
func (s *scene) arrived() bool {
	return len(s.done) > 0 && s.wish.Aim == task.Go && !s.lost()
}

// click is the step on an element, after the one that reveals it.
func (s *scene) click(e page.Element) []Step {
	return append(s.reveal(e), Step{Verb: task.Click, Element: e})
}

func (s *scene) reveal(e page.Element) []Step {
	at := slices.IndexFunc(s.Elements, func(o page.Element) bool { return o.Handle != "" && o.Label == e.Detail.Via })
	if at < 0 {
		return nil
	}
	return []Step{{Verb: task.Click, Element: s.Elements[at]}}
}

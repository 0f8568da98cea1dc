package agent

import (
	"slices"
	"strings"

	"lotse/agent/support"
	"lotse/store/catalog"
	"lotse/store/fault"
)

// A model knows a Control or Form only by its name, and authors register two of one name to tell them apart.
// The one that is meant is that which a fitting passage names, or else is on the page, or else in the View,
// or else has the request's words in its description. Each of these outweighs all that follow it.
const (
	fitNamed  = 8
	fitOnPage = 4
	fitInView = 2
)

func (t *turn) pickControl(among []*catalog.Control, wanted string) (*catalog.Control, error) {
	fit := t.fitOf(catalog.KindControl)
	return pickFitting(among, wanted, controlNames, func(c *catalog.Control) float64 {
		return fit(c.ID, c.Description, c.Views, t.controlTarget(c).OnPage)
	})
}

func (t *turn) pickForm(wanted string) (*catalog.Form, error) {
	fit := t.fitOf(catalog.KindForm)
	return pickFitting(t.forms(), wanted, formNames, func(f *catalog.Form) float64 { return fit(f.ID, f.Description, f.Views, false) })
}

func (t *turn) fitOf(kind string) func(id, description string, views []string, onPage bool) float64 {
	var named []string
	if passage, ok := certain(t.lookup.passages); ok {
		named = t.namedIn(passage, kind)
	}
	return func(id, description string, views []string, onPage bool) float64 {
		fit := support.Match(t.asked, description)
		if slices.Contains(named, id) {
			fit += fitNamed
		}
		if onPage {
			fit += fitOnPage
		}
		if t.inView(views) {
			fit += fitInView
		}
		return fit
	}
}

// findMeant maps each label that several of the View's Controls share, in lower case, to the one that is meant, if one is.
func (t *turn) findMeant() map[string]*catalog.Control {
	byLabel, meant := map[string][]*catalog.Control{}, map[string]*catalog.Control{}
	for _, c := range t.controls() {
		label := strings.ToLower(c.Label)
		byLabel[label] = append(byLabel[label], c)
	}
	for label, namesakes := range byLabel {
		if len(namesakes) > 1 {
			meant[label], _ = t.pickControl(namesakes, label)
		}
	}
	return meant
}

// outranked is true of a Control whose label means another one in this turn.
func (t *turn) outranked(c *catalog.Control) bool {
	meant := t.lookup.meant[strings.ToLower(c.Label)]
	return meant != nil && meant != c
}

// pickFitting is pick, where of namesakes the one that fits best wins. A tie is an error.
func pickFitting[T any](list []*T, wanted string, names func(*T) (label, id string), fit func(*T) float64) (*T, error) {
	var namesakes []scored[*T]
	for _, item := range list {
		if label, _ := names(item); strings.EqualFold(label, wanted) {
			namesakes = append(namesakes, scored[*T]{item: item})
		}
	}
	if len(namesakes) < 2 {
		return pick(list, wanted, names)
	}
	for i := range namesakes {
		namesakes[i].score = fit(namesakes[i].item)
	}
	if bestFirst(namesakes); namesakes[0].score == namesakes[1].score {
		return nil, fault.New(fault.Invalid, "Several are called %q, and the request does not tell which is meant.", wanted)
	}
	return namesakes[0].item, nil
}

package agent

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"lotse/agent/answer"
	"lotse/agent/errand"
	"lotse/agent/page"
	"lotse/agent/support"
	"lotse/store/catalog"
	"lotse/store/history"
)

const maxTargets = 3

// place is a target, with what the model is told of it.
type place struct {
	answer.Target
	about string
	// control is set where the target is a registered one.
	control *catalog.Control
}

// findPlaces ranks registered Controls, Zones and the page's own elements together.
// At equal scores what an author registered comes first.
func (t *turn) findPlaces(ctx context.Context) []scored[place] {
	if t.prompt.Outline == "" {
		return nil
	}
	question := t.asked
	var all []scored[place]
	authored := func(target answer.Target, description string, control *catalog.Control) {
		// A description widens what is found, but says less than the label does.
		score := max(support.Match(question, target.Label), certainScore*support.Match(question, target.Label+". "+description))
		if target.OnPage {
			all = append(all, scored[place]{place{target, describeVia(target.Via) + description, control}, score})
		}
	}
	for _, c := range t.controls() {
		if target := t.controlTarget(c); !t.outranked(c) {
			t.shelf.addTarget(target) // in place of a namesake that was read before the question
			authored(target, c.Description, c)
		}
	}
	for _, z := range t.zones() {
		authored(answer.Target{Pointer: zonePointer(z), OnPage: t.finder(z.Locator, z.Fallbacks) != ""}, z.Description, nil)
	}
	// A failure here costs only candidates: the outline has just been read.
	reading, _ := t.readPage(ctx, page.FindElements, map[string]any{"query": question})
	for _, e := range reading.Elements {
		about := fmt.Sprintf("is a %s, %s.", e.Role, e.Where)
		if at := slices.IndexFunc(all, func(p scored[place]) bool { return p.item.Label == e.Label }); at >= 0 {
			all[at].item.about, all[at].score = about+" "+all[at].item.about, max(all[at].score, e.Score)
			continue
		}
		all = append(all, scored[place]{place{Target: elementTarget(e), about: about}, e.Score})
	}

	all = t.withLocated(ctx, bestFirst(all))
	all = slices.DeleteFunc(all, func(p scored[place]) bool { return p.score < offerScore })
	all = all[:min(len(all), maxTargets)]
	for i := range all {
		all[i].item.Sought = asksWhere.MatchString(question)
		all[i].item.Target = t.shelf.addTarget(all[i].item.Target)
	}
	return all
}

// withLocated puts first the control that does what the question seeks the place of, unless an author has named one.
func (t *turn) withLocated(ctx context.Context, places []scored[place]) []scored[place] {
	if best, ok := certain(places); !asksWhere.MatchString(t.asked) || ok && best.Locator != "" {
		return places
	}
	way := errand.Locate(t.asked, t.listControls(ctx))
	if len(way) == 0 {
		return places
	}
	e := way[len(way)-1]
	found := place{Target: elementTarget(e)}
	for _, opener := range way[:len(way)-1] {
		found.Via = append(found.Via, elementTarget(opener).Pointer)
	}
	found.about = cmp.Or(describeVia(found.Via), fmt.Sprintf("is the %s for this.", e.Role))
	if at := slices.IndexFunc(places, func(p scored[place]) bool {
		return p.item.Label == e.Label || p.item.Locator != "" && p.item.Label == e.Detail.Name
	}); at >= 0 {
		found = places[at].item
		places = slices.Delete(places, at, at+1)
	}
	return slices.Insert(places, 0, scored[place]{found, locatedScore})
}

func describeVia(via []history.Pointer) string {
	if len(via) == 0 {
		return ""
	}
	labels := make([]string, len(via))
	for i, p := range via {
		labels[i] = "[[" + p.Label + "]]"
	}
	return "is under " + strings.Join(labels, ", then ") + ". "
}

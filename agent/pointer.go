package agent

import (
	"slices"

	"lotse/agent/answer"
	"lotse/agent/page"
	"lotse/store/catalog"
	"lotse/store/history"
)

// maxVia bounds the chain of prerequisites that a pointer carries.
const maxVia = 8

func elementTarget(e page.Element) answer.Target {
	return answer.Target{Pointer: history.Pointer{Label: e.Label, Role: e.Role, Zone: e.Zone, Handle: e.Handle}, OnPage: true}
}

func zonePointer(z *catalog.Zone) history.Pointer {
	return history.Pointer{Label: z.Name, Zone: true, Locator: z.Locator, Fallbacks: z.Fallbacks}
}

// controlPointer carries the Control's prerequisites, outermost first.
func controlPointer(c *catalog.Catalog, control *catalog.Control) history.Pointer {
	pointer := history.Pointer{Label: control.Label, Locator: control.Locator, Fallbacks: control.Fallbacks}
	var add func(*catalog.Control, int)
	add = func(of *catalog.Control, depth int) {
		for _, p := range of.Prerequisites {
			if before := c.Control(p.Control); before != nil && depth < maxVia && len(pointer.Via) < maxVia {
				add(before, depth+1)
				pointer.Via = append(pointer.Via, history.Pointer{Label: before.Label, Locator: before.Locator, Fallbacks: before.Fallbacks})
			}
		}
	}
	add(control, 0)
	return pointer
}

func (t *turn) controlTarget(control *catalog.Control) answer.Target {
	pointer := controlPointer(t.catalog, control)
	seen := func(p history.Pointer) bool {
		if p.Locator != "" {
			return t.finder(p.Locator, p.Fallbacks) != ""
		}
		return slices.ContainsFunc(t.shelf.targets, func(o answer.Target) bool { return o.OnPage && o.Label == p.Label })
	}
	return answer.Target{Pointer: pointer, OnPage: seen(pointer) || slices.ContainsFunc(pointer.Via, seen)}
}

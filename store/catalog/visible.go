package catalog

import (
	"slices"
	"time"

	"lotse/store/account"
)

// For returns what a user may be told: no drafts, no expired Knowledge, nothing
// limited to groups they are not in, no plan if they may play none, and every text
// in their locale. An operator or author counts as a member of every group.
//
// A Control, Form or plan that needs something hidden is hidden too, so every
// reference in the result resolves, apart from lists of views and tokens in prose.
// The result shares memory with c and is read-only.
func (c *Catalog) For(p account.Principal, locale string, now time.Time) *Catalog {
	c = c.WithDefaults()
	c.Views = visibleTo(p, c.Views)
	c.Zones = visibleTo(p, c.Zones)
	c.Controls = visibleTo(p, c.Controls)
	c.Forms = visibleTo(p, c.Forms)
	c.Tools = visibleTo(p, c.Tools)
	c.Plans = visibleTo(p, c.Plans)
	if c.Domain.AccessOf(p).Below(AccessTeachOnly) {
		c.Plans = nil
	}
	c.Knowledge = slices.DeleteFunc(visibleTo(p, c.Knowledge), func(k Knowledge) bool { return k.Expired(now) })
	c.Files = c.filesFor(p, now)
	c.dropIncomplete()
	c.localize(c.Domain.Locale(locale))
	return c
}

func visibleTo[T any, P Entity[T]](p account.Principal, list []T) []T {
	member := func(group string) bool {
		return p.Kind == account.Operator || p.Kind == account.Staff || slices.Contains(p.Groups, group)
	}
	kept := list[:0]
	for i := range list {
		draft, groups := P(&list[i]).audience()
		if !draft && (len(groups) == 0 || slices.ContainsFunc(groups, member)) {
			kept = append(kept, list[i])
		}
	}
	return kept
}

func (c *Catalog) dropIncomplete() {
	controls := map[string]bool{}
	for _, id := range keys(c.Controls) {
		controls[id] = true
	}
	lacks := func(id string) bool { return id != "" && !controls[id] }
	for before := -1; before != len(c.Controls); {
		before = len(c.Controls)
		c.Controls = slices.DeleteFunc(c.Controls, func(e Control) bool {
			if slices.ContainsFunc(e.Prerequisites, func(p Prerequisite) bool { return lacks(p.Control) }) {
				delete(controls, e.ID)
			}
			return !controls[e.ID]
		})
	}
	c.Forms = slices.DeleteFunc(c.Forms, func(f Form) bool { return lacks(f.EntryControlID) || lacks(f.SubmitControlID) })
	c.Plans = slices.DeleteFunc(c.Plans, func(p ActionPlan) bool {
		return slices.ContainsFunc(p.Sections, func(s Section) bool {
			return (s.View != "" && c.View(s.View) == nil) || (s.Enter != nil && lacks(s.Enter.Control)) ||
				slices.ContainsFunc(s.Steps, func(step Step) bool {
					t, ok := step.Target()
					return ok && c.name(t) == ""
				})
		})
	})
}

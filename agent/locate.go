package agent

import (
	"context"
	"net/url"
	"slices"

	"lotse/agent/page"
	"lotse/store/catalog"
)

const maxURL = 300

// locate finds the View, and which Zones and Controls are on the page.
func (t *turn) locate(ctx context.Context) error {
	var selectors []string
	for _, v := range t.catalog.Views {
		selectors = append(selectors, v.Detect)
	}
	for _, z := range t.catalog.Zones {
		selectors = append(selectors, z.Locator)
	}
	for _, c := range t.catalog.Controls {
		selectors = append(selectors, c.Locator)
	}
	at, err := t.probe(ctx, selectors, false)
	if err != nil {
		return err
	}
	t.matched, t.address = at.Matched, at.URL
	t.record.URL = shorten(at.URL, maxURL)
	t.prompt.URL = t.record.URL
	if u, err := url.Parse(t.record.URL); err == nil {
		t.prompt.ViewPath = u.Path
	}
	if t.view = t.catalog.MatchView(at.URL, at.Matched); t.view != nil {
		t.record.View, t.prompt.ViewName = t.view.ID, t.view.Name
	}
	t.tryFallbacks(ctx)
	t.recordPlace()
	return nil
}

// tryFallbacks asks again for those of the View's Zones and Controls whose locator found nothing.
func (t *turn) tryFallbacks(ctx context.Context) {
	var fallbacks []string
	for _, z := range t.zones() {
		if !slices.Contains(t.matched, z.Locator) {
			fallbacks = append(fallbacks, z.Fallbacks...)
		}
	}
	for _, c := range t.controls() {
		if !slices.Contains(t.matched, c.Locator) {
			fallbacks = append(fallbacks, c.Fallbacks...)
		}
	}
	if len(fallbacks) > 0 {
		at, _ := t.probe(ctx, fallbacks, true) // the page has just answered, and a failure costs only these
		t.matched = append(t.matched, at.Matched...)
	}
}

func (t *turn) probe(ctx context.Context, selectors []string, sole bool) (page.Location, error) {
	selectors = slices.DeleteFunc(selectors, func(s string) bool { return s == "" })
	slices.Sort(selectors)
	d := &t.catalog.Domain
	return t.req.Page.Probe(ctx, page.Probe{Selectors: slices.Compact(selectors), Sole: sole, Private: d.PrivateSelectors, Hints: d.Hints})
}

// finder is the first of an element's selectors that the page confirmed, or empty.
func (t *turn) finder(locator string, fallbacks []string) string {
	for _, selector := range append([]string{locator}, fallbacks...) {
		if slices.Contains(t.matched, selector) {
			return selector
		}
	}
	return ""
}

// inView reports whether an entity limited to views, or to none, belongs to the current one.
func (t *turn) inView(views []string) bool {
	return len(views) == 0 || t.view != nil && slices.Contains(views, t.view.ID)
}

func (t *turn) zones() []*catalog.Zone {
	var zones []*catalog.Zone
	for i := range t.catalog.Zones {
		if z := &t.catalog.Zones[i]; t.inView(z.Views) && z.Locator != "" {
			zones = append(zones, z)
		}
	}
	return zones
}

// controls lists those of the current View, or all when there is no page.
func (t *turn) controls() []*catalog.Control {
	var controls []*catalog.Control
	for i := range t.catalog.Controls {
		if c := &t.catalog.Controls[i]; t.req.Page == nil || t.inView(c.Views) {
			controls = append(controls, c)
		}
	}
	return controls
}

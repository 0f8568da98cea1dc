package agent

import (
	"context"
	"slices"

	"lotse/agent/answer"
	"lotse/agent/llm"
	"lotse/agent/page"
	"lotse/agent/prompt"
	"lotse/search"
	"lotse/store/history"
)

const (
	// windowWithoutModel sizes the budget when there is no model to ask.
	windowWithoutModel = 16384
	// namedLeftOut bounds the titles listed of what did not fit.
	namedLeftOut = 12
)

// bootstrap gathers all that does not depend on the question.
func (t *turn) bootstrap(ctx context.Context, model llm.Model) {
	t.model = model
	t.budget = budgetOf(model, t.catalog)
	t.prompt = prompt.Prompt{Native: model.Tools}
	t.prompt.AppName, t.prompt.UserPreferences = t.catalog.App.Name, string(t.mine.Preferences.Style)
	t.shelf.other = append(t.shelf.other, noteTexts(&t.mine, true)...)
	var ofPage []page.Skill
	if t.req.Page != nil {
		done := t.step("read_page", "")
		err := t.observe(ctx)
		if err == nil {
			ofPage = t.discover(ctx)
		}
		done(err == nil)
		if err != nil && ctx.Err() == nil {
			t.agent.log.Warn("the page could not be read", "domain", t.req.Domain, "cause", err)
			t.notice(history.NoticePageUnread)
		}
	}
	t.gather(ofPage)
	t.chooseCatalog()
	t.preload()
}

func (t *turn) observe(ctx context.Context) error {
	if err := t.locate(ctx); err != nil {
		return err
	}
	outline, err := t.readPage(ctx, page.GetPageOutline, nil)
	if err != nil {
		return err
	}
	t.prompt.Outline = clip(outline.Text, t.budget.Window/6)
	t.shelf.other = append(t.shelf.other, t.prompt.Outline)
	for _, z := range t.zones() {
		if t.finder(z.Locator, z.Fallbacks) != "" {
			t.shelf.addTarget(answer.Target{Pointer: zonePointer(z), OnPage: true})
			t.prompt.Zones = append(t.prompt.Zones, prompt.Target{Label: z.Name, About: z.Description})
		}
	}
	for _, c := range t.controls() {
		t.shelf.addTarget(t.controlTarget(c))
	}
	return nil
}

// preload fits Knowledge and history into the budget, and says what did not fit.
func (t *turn) preload() {
	room := t.budget.Knowledge
	t.record.LeftOut, t.prompt.Pinned = nil, noteTexts(&t.mine, true)
	general, byView := byScope(t.catalog)
	t.prompt.General, t.prompt.View = t.preloaded(fit(&room, general)), prompt.Preloaded{}
	if t.view != nil {
		t.prompt.View = t.preloaded(fit(&room, byView[t.view.ID]))
	}
	if len(t.record.LeftOut) > 0 {
		t.notice(history.NoticeKnowledgeLeftOut)
	}
	if t.prompt.History, t.prompt.Shed = t.budget.FitHistory(t.earlier); t.prompt.Shed > 0 {
		t.notice(history.NoticeHistoryShed)
	}
}

func (t *turn) preloaded(entries []PreloadedEntry) prompt.Preloaded {
	var loaded prompt.Preloaded
	leftOut := 0
	for _, e := range entries {
		if e.LeftOut {
			t.record.LeftOut = append(t.record.LeftOut, e.ID)
			if leftOut++; leftOut <= namedLeftOut {
				loaded.LeftOut = append(loaded.LeftOut, e.Title)
			}
			continue
		}
		loaded.Notes = append(loaded.Notes, t.shelf.addPassages(search.Passages(t.catalog, e.entry))...)
	}
	if leftOut > namedLeftOut {
		loaded.LeftOut = append(loaded.LeftOut, "and more")
	}
	return loaded
}

func (t *turn) notice(n history.Notice) {
	if !slices.Contains(t.notices, n) {
		t.notices = append(t.notices, n)
	}
}

package agent

import (
	"cmp"

	"lotse/agent/page"
	"lotse/store/account"
	"lotse/store/catalog"
)

// Setup tells a panel about its domain.
func (a *Agent) Setup(r Request) (page.Setup, error) {
	c, locale, err := a.visible(r)
	if err != nil {
		return page.Setup{}, err
	}
	var plans []page.PlanEntry
	for _, p := range c.Plans {
		plans = append(plans, page.PlanEntry{ID: p.ID, Name: p.Name})
	}
	return page.Setup{
		App: c.App.Name, Locale: locale, Private: c.Domain.PrivateSelectors,
		Greeting: c.Domain.Greeting, Suggestions: c.Domain.Suggestions, Plans: plans,
		Name: c.Domain.AssistantName, Palette: page.PaletteOf(&c.Domain), Notice: c.Domain.PrivacyNotice,
		Privacy: c.Domain.PrivacyURL, Accessibility: c.Domain.AccessibilityURL,
		Hints: c.Domain.Hints, Anonymous: r.Principal.Kind == account.Anonymous && !c.Domain.Users.KeepAnonymous,
		Access: string(c.Domain.AccessOf(r.Principal)), Recording: string(cmp.Or(c.Domain.Recording, catalog.RecordingFull)),
		PromptsLeave: a.engineFor(&c.Domain).offPremises, Skills: skillSetup(&c.Domain),
	}, nil
}

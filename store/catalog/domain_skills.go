package catalog

import "slices"

// SkillRules say which skills a domain takes from its pages, and how they are offered.
type SkillRules struct {
	// Observe is true unless set: the application's own requests become skills.
	Observe *bool `json:"observe,omitempty"`
	// Publish offers the domain's plans and Tools to other agents, through WebMCP.
	Publish bool     `json:"publish,omitempty"`
	Catalog Offering `json:"catalog,omitempty"`
	// CatalogBudget is how many tokens of skills one model call may declare.
	CatalogBudget int         `json:"catalog_budget,omitempty"`
	Discovered    []SkillRule `json:"discovered,omitempty"`
}

// Observes reports whether pages watch the application's requests.
func (r *SkillRules) Observes() bool { return r.Observe == nil || *r.Observe }

// Offering says whether the model sees all tools at once.
type Offering string

// The modes. CatalogAuto, the default, is compact where the skills exceed the budget.
const (
	CatalogAuto    Offering = "auto"
	CatalogFull    Offering = "full"
	CatalogCompact Offering = "compact"
)

// DefaultCatalogBudget is in tokens.
const DefaultCatalogBudget = 1500

// SkillRule is an author's word on a skill that a page offers.
type SkillRule struct {
	// ID is the skill's id, or the method and path of its request.
	ID string `json:"id"`
	// Name, Title and Description promote the skill: it is offered as a Tool would be.
	Name            string   `json:"name,omitempty"`
	Title           string   `json:"title,omitempty"`
	TitleI18n       I18n     `json:"title_i18n,omitempty"`
	Description     string   `json:"description,omitempty"`
	DescriptionI18n I18n     `json:"description_i18n,omitempty"`
	Views           []string `json:"views,omitempty"`
	// Effect replaces the one that the page gives: read, write or unknown.
	Effect Effect `json:"effect,omitempty"`
	Block  bool   `json:"block,omitempty"`
}

func (k *checker) skillRules(at Path, r *SkillRules) {
	oneOf(k, at, "catalog", r.Catalog, CatalogAuto, CatalogFull, CatalogCompact)
	if r.CatalogBudget < 0 {
		k.errorf(at.Key("catalog_budget"), "catalog_budget cannot be negative; give a number of tokens, or leave it out for %d", DefaultCatalogBudget)
	}
	for i, rule := range r.Discovered {
		at, earlier := at.Key("discovered").Index(i), r.Discovered[:i]
		k.required(at, "id", rule.ID)
		oneOf(k, at, "effect", rule.Effect, EffectRead, EffectWrite, "unknown")
		k.views(at, rule.Views)
		switch {
		case rule.ID != "" && slices.ContainsFunc(earlier, func(o SkillRule) bool { return o.ID == rule.ID }):
			k.errorf(at.Key("id"), "the skill %.110q has a rule already; merge the two", rule.ID)
		case rule.Name != "" && !toolNamePattern.MatchString(rule.Name):
			k.errorf(at.Key("name"), "%.70q cannot name a skill; use up to 64 lower-case letters, digits and _, beginning with a letter", rule.Name)
		case rule.Name != "" && slices.ContainsFunc(earlier, func(o SkillRule) bool { return o.Name == rule.Name }):
			k.errorf(at.Key("name"), "duplicate name %q; give each skill its own", rule.Name)
		case !rule.Block && rule.Effect == "" && len(rule.Views) == 0 && rule.Name+rule.Title+rule.Description == "":
			k.warnf(at.Key("id"), "this rule changes nothing; add a description, an effect, views or block: true")
		}
	}
}

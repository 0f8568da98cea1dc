// Package skill makes one kind of thing of registered Tools and of all that a page
// offers: a name, a schema and an effect. It calls nothing.
package skill

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"lotse/agent/page"
	"lotse/store/catalog"
)

// EffectUnknown is reviewed as a write is.
const EffectUnknown catalog.Effect = "unknown"

// Skill is something that a model can call in the application.
type Skill struct {
	// Name is the model's. It is safe for any provider, and unique among a turn's tools.
	Name               string
	Source             page.SkillSource
	ID                 string
	Title, Description string
	Method, Path       string
	Effect             catalog.Effect
	// Claimed is the effect that the page gave.
	Claimed catalog.Effect
	Schema  *Schema
	// Tool is the registered Tool that this is, or that it stands in for.
	Tool *catalog.Tool
	// Rule is the author's word on a page's skill.
	Rule *catalog.SkillRule
	// Problem says why the skill cannot be called. Such a skill has no Schema.
	Problem string
}

// Reads reports whether the skill runs without a review.
func (s *Skill) Reads() bool { return s.Effect == catalog.EffectRead }

// Blocked reports whether the author has ruled the skill out.
func (s *Skill) Blocked() bool { return s.Rule != nil && s.Rule.Block }

// Views is empty for a skill that is offered wherever it exists.
func (s *Skill) Views() []string {
	switch {
	case s.Source == page.SourceRegistered:
		return s.Tool.Views
	case s.Rule != nil:
		return s.Rule.Views
	}
	return nil
}

// Described is false where nobody has said what the skill is for, as with a request that was only observed.
func (s *Skill) Described() bool {
	return s.Source != page.SourceObserved || s.Tool != nil || s.Rule != nil && s.Rule.Title+s.Rule.Description != ""
}

// Sources is all that skills are made of.
type Sources struct {
	// Catalog is what the user may see, in their locale.
	Catalog *catalog.Catalog
	// Registered also has the Tools that are hidden from the user, whose effects still bind the page.
	Registered []catalog.Tool
	// SchemaOf gives a Tool's JSON Schema.
	SchemaOf func(*catalog.Tool) json.RawMessage
	// Page has passed Bound.
	Page []page.Skill
	// Reserved are the names of the core tools.
	Reserved []string
}

// Assemble lists the skills, also those that are blocked or broken. The same sources
// give the same names in the same order, in whatever order the page lists its own.
func Assemble(from Sources) []*Skill {
	offered := slices.Clone(from.Page)
	slices.SortFunc(offered, func(a, b page.Skill) int {
		return cmp.Or(slices.Index(pageSources(), a.Source)-slices.Index(pageSources(), b.Source), cmp.Compare(a.ID, b.ID))
	})
	var all, others []*Skill
	standIns := map[string]*Skill{}
	for _, p := range offered {
		if p.Source == page.SourceObserved && !from.Catalog.Domain.Skills.Observes() {
			continue
		}
		s := from.ofPage(p)
		if s.Tool != nil && standIns[s.Name] == nil && s.Problem == "" && !s.Blocked() {
			standIns[s.Name] = s
		} else {
			s.Tool, others = nil, append(others, s)
		}
	}
	taken := map[string]bool{}
	for i := range from.Catalog.Tools {
		switch t := &from.Catalog.Tools[i]; {
		case standIns[t.Name] != nil:
			all = append(all, standIns[t.Name])
		case t.RuntimeSpec != nil:
			all = append(all, from.ofTool(t))
		default:
			taken[t.Name] = true
		}
	}
	// An author's name goes before one that a page happens to have.
	slices.SortStableFunc(others, func(a, b *Skill) int { return named(b) - named(a) })
	all = append(all, others...)
	for _, s := range all {
		s.Name = unique(s.Name, from.Reserved, taken)
	}
	return all
}

func named(s *Skill) int {
	if s.Rule != nil && s.Rule.Name != "" {
		return 1
	}
	return 0
}

func (from *Sources) ofTool(t *catalog.Tool) *Skill {
	s := &Skill{
		Name: t.Name, Source: page.SourceRegistered, ID: t.Name, Tool: t, Effect: EffectOf(string(t.Effect)),
		Title: cmp.Or(t.Title, InWords(t.Name)), Description: from.authored(t.Description),
	}
	s.Claimed = s.Effect
	s.compile(from.SchemaOf(t))
	return s
}

func (from *Sources) ofPage(p page.Skill) *Skill {
	s := &Skill{
		Name: nameOf(p), Source: p.Source, ID: p.ID, Title: p.Title, Description: p.Description,
		Method: p.Method, Path: p.Path, Effect: EffectOf(p.Effect), Claimed: EffectOf(p.Effect),
	}
	s.compile(p.Schema)
	s.Rule = RuleFor(from.Catalog.Domain.Skills.Discovered, p)
	rule := cmp.Or(s.Rule, &catalog.SkillRule{})
	s.Name, s.Effect = cmp.Or(rule.Name, s.Name), cmp.Or(rule.Effect, s.Effect)
	if p.Source == page.SourceWebMCP || p.Source == page.SourceVOIX || rule.Name != "" {
		s.Tool = from.Catalog.Tool(s.Name)
	}
	if s.Tool != nil {
		// The title is what {{tool:…}} expands to, and what heads the card.
		s.Title, s.Description = cmp.Or(s.Tool.Title, InWords(s.Name)), cmp.Or(s.Description, from.authored(s.Tool.Description))
	}
	s.Title = cmp.Or(rule.Title, s.Title)
	s.Description = cmp.Or(from.authored(rule.Description), s.Description)
	switch {
	case s.Title != "":
	case p.Source == page.SourceObserved && rule.Name == "":
		s.Title = p.ID
	default:
		s.Title = InWords(s.Name)
	}
	for i := range from.Registered {
		t := &from.Registered[i]
		if effect := EffectOf(string(t.Effect)); stricter(effect, s.Effect) && (t.Name == s.Name || t.Name == nameOf(p) || sameRequest(t, p)) {
			s.Effect = effect
		}
	}
	return s
}

func (from *Sources) authored(text string) string {
	return Line(from.Catalog.ExpandTokens(text), maxAuthored)
}

func (s *Skill) compile(raw json.RawMessage) {
	var err error
	if s.Schema, err = Compile(raw); err != nil {
		s.Problem = err.Error()
	}
}

// RuleFor finds the rule that names a skill by its id, or else by its request.
func RuleFor(rules []catalog.SkillRule, p page.Skill) *catalog.SkillRule {
	at := slices.IndexFunc(rules, func(r catalog.SkillRule) bool { return r.ID == p.ID })
	if at < 0 && p.Method != "" {
		request := slots(p.Method + " " + p.Path)
		at = slices.IndexFunc(rules, func(r catalog.SkillRule) bool { return slots(r.ID) == request })
	}
	if at < 0 {
		return nil
	}
	return &rules[at]
}

var (
	slot   = regexp.MustCompile(`\{[^{}]*\}`)
	origin = regexp.MustCompile(`^https?://[^/]*`)
)

// slots evens out what a template calls its parameters.
func slots(template string) string { return slot.ReplaceAllString(template, "{}") }

// sameRequest reports whether a page's skill can send what a Tool does. A GraphQL operation shares its address with all others.
func sameRequest(t *catalog.Tool, p page.Skill) bool {
	if t.RuntimeSpec == nil || t.RuntimeSpec.URL == "" || p.Method != cmp.Or(t.RuntimeSpec.Method, "GET") || strings.Contains(p.ID, "#") {
		return false
	}
	path := func(address string) string {
		address, _, _ = strings.Cut(origin.ReplaceAllString(address, ""), "?")
		return strings.TrimSuffix(slots(address), "/")
	}
	return slices.EqualFunc(strings.Split(path(t.RuntimeSpec.URL), "/"), strings.Split(path(p.Path), "/"), func(tool, own string) bool {
		return own == tool || own == "{}"
	})
}

// EffectOf takes anything but read and write for unknown.
func EffectOf(text string) catalog.Effect {
	if e := catalog.Effect(text); e == catalog.EffectRead || e == catalog.EffectWrite {
		return e
	}
	return EffectUnknown
}

func stricter(a, b catalog.Effect) bool {
	order := []catalog.Effect{catalog.EffectRead, EffectUnknown, catalog.EffectWrite}
	return slices.Index(order, a) > slices.Index(order, b)
}

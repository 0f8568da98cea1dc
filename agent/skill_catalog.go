package agent

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"lotse/agent/llm"
	"lotse/agent/prompt"
	"lotse/agent/skill"
	"lotse/agent/support"
	"lotse/agent/task"
	"lotse/store/catalog"
	"lotse/store/history"
)

const (
	findTools = "find_tools"
	// maxConsidered is how many scores of a search are recorded.
	maxConsidered = 10
	// likelyScore is the least match for which a skill is put before the model unasked, and
	// faintScore the least that code takes a closer look at.
	likelyScore = 0.35
	faintScore  = 0.25
)

// compactCore are the tools that a compact catalog always declares.
func compactCore() []string {
	return []string{"search_kb", "find_elements", "get_visible_text", emitPlan}
}

func finder() tool {
	return tool{
		Tool: llm.Tool{Name: findTools, Description: "Find more tools: for the application's data and actions, its forms and the page.", Params: []llm.Param{
			{Name: "query", Type: "string", Description: "What you want to look up or do", Required: true},
		}},
	}
}

// skillBudget is how many tokens of skills one model call may declare.
func (t *turn) skillBudget() int {
	if set := t.catalog.Domain.Skills.CatalogBudget; set > 0 {
		return min(set, t.budget.Window/2)
	}
	return min(catalog.DefaultCatalogBudget, t.budget.Window/6)
}

// cost is the tokens that declaring a skill takes, in this model's way of calling.
func (t *turn) cost(s *skill.Skill) int {
	if t.prompt.Native {
		return prompt.ToolTokens(s.Declaration())
	}
	return catalog.EstimateTokens(s.Signature()) + 1
}

// chooseCatalog depends on nothing of the question, so that a warm-up has the same tools.
func (t *turn) chooseCatalog() {
	mode, room := t.catalog.Domain.Skills.Catalog, t.skillBudget()
	if mode == catalog.CatalogFull {
		room = t.budget.Window / 2 // beyond it there would be no room to answer in
	}
	t.skills.compact = mode == catalog.CatalogCompact || slices.ContainsFunc(t.skills.offered, func(s *skill.Skill) bool {
		room -= t.cost(s)
		return room < 0
	})
	t.declare()
}

// declared gives the tools of the next model call: Lotse's own, and the skills.
func (t *turn) declared() (core []tool, skills []*skill.Skill) {
	if !t.skills.compact {
		return tools(), t.skills.offered
	}
	core = append(slices.DeleteFunc(tools(), func(o tool) bool { return !slices.Contains(compactCore(), o.Name) }), finder())
	for _, name := range slices.Backward(t.skills.selected) {
		if own, ok := findTool(name); ok {
			core = append(core, own)
		} else {
			skills = append(skills, t.skills.find(name))
		}
	}
	return core, skills
}

func (t *turn) declaredNames() []string {
	core, skills := t.declared()
	var names []string
	for _, own := range core {
		names = append(names, own.Name)
	}
	for _, s := range skills {
		names = append(names, s.Name)
	}
	return names
}

// declare puts the tools into the prompt. A model without tool calls reads of skills
// late, with the page or where they are found, so its cached beginning never changes.
func (t *turn) declare() {
	core, skills := t.declared()
	p := &t.prompt
	p.Tools, p.Skills, p.HasSkills, p.Compact = nil, nil, len(t.skills.offered) > 0, t.skills.compact
	for _, own := range core {
		if p.Native || !slices.Contains(t.skills.selected, own.Name) {
			p.Tools = append(p.Tools, own.Tool)
		}
	}
	for _, s := range skills {
		switch {
		case p.Native:
			p.Tools = append(p.Tools, s.Declaration())
		case !t.skills.compact:
			p.Skills = append(p.Skills, s.Signature())
		}
	}
}

// candidate is a tool that a search can find.
type candidate struct {
	name    string
	purpose support.Purpose
}

func (t *turn) skillCandidates() []candidate {
	all := make([]candidate, len(t.skills.offered))
	for i, s := range t.skills.offered {
		all[i] = candidate{s.Name, s.Purpose()}
	}
	return all
}

// rank returns the best candidates for a query. A blank one only has them embedded.
func (t *turn) rank(ctx context.Context, query string, among []candidate) *history.ToolSearch {
	purposes := make([]support.Purpose, len(among))
	for i, c := range among {
		purposes[i] = c.purpose
	}
	scores := skill.Rank(query, purposes, func(question string, texts []string) ([]float64, bool) {
		return t.agent.index.Rank(ctx, question, texts)
	})
	search := &history.ToolSearch{Query: query, Among: len(among)}
	for _, at := range skill.Best(scores, maxConsidered) {
		search.Considered = append(search.Considered, history.ToolScore{Name: among[at].name, Score: math.Round(scores[at]*1000) / 1000})
	}
	return search
}

// matchSkills finds the skills that the question likely needs. In a compact catalog they are
// selected at once, which saves a round. With no likely one the warmed prompt stays as it is.
func (t *turn) matchSkills(ctx context.Context) {
	if len(t.skills.offered) == 0 || t.req.Continues != "" {
		return
	}
	query := t.withSubject(t.asked)
	search := t.rank(ctx, query, t.skillCandidates())
	var names []string
	for _, c := range search.Considered[:min(len(search.Considered), skill.MaxSelected)] {
		if c.Score >= faintScore {
			t.skills.matched = append(t.skills.matched, scored[*skill.Skill]{t.skills.find(c.Name), c.Score})
		}
		if search.Considered[0].Score >= t.likely() {
			names = append(names, c.Name)
		}
	}
	if named := t.namedTools(); len(named) > 0 {
		names = slices.DeleteFunc(names, func(name string) bool { return slices.Contains(named, name) })
		names = slices.Insert(names, min(len(names), skill.MaxSelected-len(named)), named...)
	}
	if t.skills.compact {
		search.Selected, t.record.Preselection = t.selectTools(names), search
	}
	t.suggest()
}

// likely is the least match for a skill, which is higher where the page or a passage seems to have the answer.
func (t *turn) likely() float64 {
	if place, ok := certain(t.lookup.places); ok && place.Sought || t.kind != task.Order && t.documented() {
		return offerScore + closeMatch
	}
	return likelyScore
}

// documented reports whether a passage covers the question.
func (t *turn) documented() bool {
	_, covered := certain(t.lookup.passages)
	return covered || len(t.prompt.Found.Quotes) > 0
}

// namedTools are those that the best passage for the question refers to by {{tool:…}}.
func (t *turn) namedTools() []string {
	if len(t.lookup.passages) == 0 || t.lookup.passages[0].score < offerScore {
		return nil
	}
	const most = 2
	named := t.namedIn(t.lookup.passages[0].item, catalog.KindTool)
	var names []string
	for _, s := range t.skills.offered {
		if s.Tool != nil && len(names) < most && slices.Contains(named, s.Tool.Name) {
			names = append(names, s.Name)
		}
	}
	return names
}

// suggest names the likely skills beside the question.
func (t *turn) suggest() {
	t.prompt.Suggested = nil
	if t.skills.compact {
		t.prompt.Suggested = t.describeTools(t.skills.selected)
		return
	}
	for _, m := range t.skills.matched {
		if m.score >= t.likely() {
			t.prompt.Suggested = append(t.prompt.Suggested, m.item.Name)
		}
	}
}

// describeTools gives a line for each. A declaration makes more than the name needless.
func (t *turn) describeTools(names []string) []string {
	lines := slices.Clone(names)
	for i, name := range names {
		switch own, isOwn := findTool(name); {
		case t.prompt.Native:
		case isOwn:
			lines[i] = prompt.Signature(own.Tool)
		default:
			lines[i] = t.skills.find(name).Signature()
		}
	}
	return lines
}

// selectTools adds the best of names to the catalog, and keeps of earlier ones what the budget still allows.
func (t *turn) selectTools(names []string) (selected []string) {
	names = names[:min(len(names), skill.MaxSelected)]
	room := t.skillBudget()
	var kept []string
	for _, name := range slices.Concat(names, t.skills.selected) {
		var cost int
		if s := t.skills.find(name); s != nil {
			cost = t.cost(s)
		}
		if slices.Contains(kept, name) || len(kept) > 0 && cost > room || len(kept) == 2*skill.MaxSelected {
			continue
		}
		if room, kept = room-cost, append(kept, name); slices.Contains(names, name) {
			selected = append(selected, name)
		}
	}
	t.skills.selected = kept
	t.declare()
	return selected
}

// searchTools runs find_tools, over the skills and those of Lotse's own tools that are not declared anyway.
func (t *turn) searchTools(ctx context.Context, query string) (*history.ToolSearch, string) {
	among := t.skillCandidates()
	for _, own := range tools() {
		if !slices.Contains(compactCore(), own.Name) && t.canGive(own) {
			among = append(among, candidate{own.Name, support.Purpose{Head: skill.Words(own.Name), Body: own.Description}})
		}
	}
	search := t.rank(ctx, query, among)
	var names []string
	for _, c := range search.Considered {
		names = append(names, c.Name)
	}
	search.Selected = t.selectTools(names)
	found := strings.Join(t.describeTools(search.Selected), "\n")
	if found != "" {
		found = "You can now call:\n" + found
	}
	return search, cmp.Or(found, "No tool matches. Try other words once, or answer without one.")
}

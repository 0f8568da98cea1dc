package agent

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"lotse/agent/answer"
	"lotse/agent/prompt"
	"lotse/agent/skill"
	"lotse/search"
	"lotse/store/catalog"
	"lotse/store/history"
)

// shelf holds all that a turn has shown the model. An answer is checked against
// it, and can refer to nothing else.
type shelf struct {
	catalog *catalog.Catalog
	notes   []answer.Note
	// filed are those of the notes that come from a file.
	filed   []search.Passage
	plans   []answer.Plan
	targets []answer.Target
	// other are readings and registry texts, as a user may see them.
	other []string
	// results are what skills returned, in words.
	results []string
	// lines are those of the page's text that code found for the question.
	lines  []string
	skills []*skill.Skill
	hints  []string
	// provenance marks, by handle, the elements that a pattern from Knowledge led to.
	provenance map[string]history.Provenance
	// named are the handles of the last reading.
	named []string
}

// addPassages gives each passage its id. One that is there already keeps the id it has.
func (s *shelf) addPassages(passages []search.Passage) []prompt.Note {
	notes := make([]prompt.Note, len(passages))
	for i, p := range passages {
		notes[i] = promptNote(s.notes[s.addPassage(p)])
	}
	return notes
}

func (s *shelf) addPassage(p search.Passage) int {
	at := slices.IndexFunc(s.notes, func(n answer.Note) bool { return n.Citation.Source == p.Source && n.Citation.Passage == p.Text })
	if at >= 0 {
		return at
	}
	note := answer.Note{ID: fmt.Sprintf("k%d", len(s.notes)+1), Citation: citationOf(p)}
	if p.File {
		s.filed = append(s.filed, p)
	} else if k := s.catalog.Entry(p.Source); k != nil {
		note.URL = k.SourceURL
	}
	s.notes = append(s.notes, note)
	return len(s.notes) - 1
}

func citationOf(p search.Passage) history.Citation {
	return history.Citation{Source: p.Source, Title: p.Title, Section: p.Section, Passage: p.Text, Locale: p.Locale, File: p.File, Page: p.Page}
}

func promptNote(n answer.Note) prompt.Note {
	title := n.Citation.Title
	if section := n.Citation.Section; section != "" && section != title {
		title += ", " + section
	}
	return prompt.Note{ID: n.ID, Title: title, Text: n.Citation.Passage}
}

// addTarget merges targets of one label: the page knows the handle, the catalog the locator.
func (s *shelf) addTarget(t answer.Target) answer.Target {
	t.Label = strings.TrimSpace(answer.StripReferences(t.Label))
	if t.Label == "" {
		return t
	}
	s.named = append(s.named, t.Handle)
	at := slices.IndexFunc(s.targets, func(o answer.Target) bool { return o.Zone == t.Zone && strings.EqualFold(o.Label, t.Label) })
	if at < 0 {
		s.targets = append(s.targets, t)
		return t
	}
	o := &s.targets[at]
	o.Handle, o.Role, o.Locator = cmp.Or(t.Handle, o.Handle), cmp.Or(t.Role, o.Role), cmp.Or(t.Locator, o.Locator)
	o.OnPage, o.Sought = o.OnPage || t.OnPage, o.Sought || t.Sought
	if t.Locator != "" {
		o.Fallbacks = t.Fallbacks
	}
	if len(t.Via) > 0 {
		o.Via = t.Via
	}
	return *o
}

var selectorName = regexp.MustCompile(`[.#\[]([\w-]{3,})`)

// notePattern credits Knowledge with what a selector has just found, if a class, id or attribute of it stands in a note.
func (s *shelf) notePattern(selector string) {
	for _, name := range selectorName.FindAllStringSubmatch(selector, -1) {
		if slices.ContainsFunc(s.notes, func(n answer.Note) bool { return strings.Contains(n.Citation.Passage, name[1]) }) {
			for _, handle := range s.named {
				s.provenance[handle] = history.ProvenancePattern
			}
		}
	}
}

// sources is the shelf as the answer's writer needs it.
func (t *turn) sources() *answer.Sources {
	s := &answer.Sources{
		Question: t.asked, Earlier: t.earlierQuestions(), Locale: t.language(),
		Notes: t.shelf.notes, Plans: t.shelf.plans, Targets: slices.Clone(t.shelf.targets),
		Withhold: t.catalog.Domain.WithholdUnsourced,
		Other:    append([]string{t.catalog.App.Name, t.prompt.ViewName, t.catalog.Domain.HelpContact.Name}, t.shelf.other...),
		Results:  slices.Concat(t.shelf.results, t.shelf.lines),
	}
	s.Other = append(s.Other, s.Results...)
	for _, target := range s.Targets {
		s.Other = append(s.Other, target.Label)
	}
	public := slices.Clone(s.Other)
	for _, n := range s.Notes {
		public = append(public, n.Citation.Passage)
	}
	s.Filter = answer.NewFilter(t.shelf.names(strings.Join(public, "\n")), t.shelf.hints, public)
	// The model may pass on a hint's facts in words of its own.
	s.Other = append(s.Other, t.shelf.hints...)
	return s
}

// names maps internal ids to what users call the thing. An id that stands in
// public text, such as sign-in, is a word as well, and is left alone.
func (s *shelf) names(public string) map[string]string {
	names := map[string]string{}
	add := func(id, name string) {
		if !strings.Contains(public, id) {
			names[id] = name
		}
	}
	c := s.catalog
	for _, k := range c.Knowledge {
		add(k.ID, k.Title)
	}
	for _, v := range c.Views {
		add(v.ID, v.Name)
	}
	for _, z := range c.Zones {
		add(z.ID, z.Name)
	}
	for _, p := range c.Plans {
		add(p.ID, p.Name)
	}
	for _, tool := range c.Tools {
		add(tool.Name, tool.Title)
	}
	for _, one := range s.skills {
		add(one.Name, one.Title)
	}
	for _, f := range c.Forms {
		add(f.ID, f.Name)
		for _, field := range f.Fields {
			add(field.ID, field.Label)
		}
	}
	for _, control := range c.Controls {
		add(control.ID, control.Label)
	}
	for _, n := range s.notes {
		add(n.ID, "“"+n.Citation.Title+"”")
	}
	for _, p := range s.plans {
		add(p.ID, "“"+p.Plan.Name+"”")
	}
	return names
}

package agent

import (
	"bytes"
	"encoding/json"
	"slices"

	"lotse/agent/page"
	"lotse/agent/skill"
	"lotse/store/catalog"
	"lotse/store/history"
)

// A turn keeps what the page told it, so that it can be asked again with no browser.

func (t *turn) recordPlace() {
	var absent []string
	for _, v := range t.catalog.Views {
		absent = append(absent, v.Detect)
	}
	for _, z := range t.zones() {
		absent = append(absent, z.Locator)
	}
	absent = slices.DeleteFunc(absent, func(selector string) bool { return selector == "" || slices.Contains(t.matched, selector) })
	slices.Sort(absent)
	t.record.Page = &catalog.PageRecord{URL: t.record.URL, Matched: t.matched, Absent: slices.Compact(absent)}
}

func (t *turn) recordReading(read page.Read, got page.Reading) {
	if t.record.Page == nil {
		return
	}
	reading := catalog.PageReading{Reader: read.Tool, Text: got.Text, Miss: got.Miss}
	if len(read.Args) > 0 {
		reading.Args = sortedJSON(read.Args)
	}
	if len(got.Elements) > 0 {
		reading.Elements = sortedJSON(got.Elements)
	}
	t.record.Page.Readings = append(t.record.Page.Readings, reading)
}

// recordOffers keeps, of a page's many skills, those that had a part in the turn.
func (t *turn) recordOffers() {
	offers := t.skills.discovered
	offers.HintsProblem, offers.Skills = "", slices.DeleteFunc(slices.Clone(offers.Skills), func(own page.Skill) bool {
		return !slices.ContainsFunc(t.skills.offered, func(s *skill.Skill) bool { return s.Source == own.Source && s.ID == own.ID && t.tookPart(s) })
	})
	if t.record.Page != nil && len(offers.Skills)+len(offers.Context) > 0 {
		t.record.Page.Offers = sortedJSON(offers)
	}
}

func (t *turn) tookPart(s *skill.Skill) bool {
	return slices.ContainsFunc(t.skills.matched, func(m scored[*skill.Skill]) bool { return m.item == s }) ||
		slices.ContainsFunc(t.record.Calls, func(c history.ModelCall) bool {
			return slices.Contains(c.Declared, s.Name) || slices.Contains(c.Requested, s.Name)
		})
}

// sortedJSON has its keys in the order that a content folder gives them. The values are plain data, which always encodes.
func sortedJSON(value any) json.RawMessage {
	data, _ := json.Marshal(value)
	var plain any
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	_ = decoder.Decode(&plain)
	data, _ = json.Marshal(plain)
	return data
}

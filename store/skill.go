package store

import (
	"cmp"
	"encoding/json"
	"slices"
	"time"

	bolt "go.etcd.io/bbolt"

	"lotse/store/account"
)

const actionNoteSkills action = "note_skills"

// Limits on what is kept of a domain's discovered skills. Those seen longest ago go first.
const (
	MaxSeenSkills = 500
	SeenSkillDays = 90
)

// SeenSkill is the shape of a skill that some page offered. Nothing in it says whose page.
type SeenSkill struct {
	Source      string          `json:"source"`
	ID          string          `json:"id"`
	Title       string          `json:"title,omitempty"`
	Description string          `json:"description,omitempty"`
	Effect      string          `json:"effect"`
	Method      string          `json:"method,omitempty"`
	Path        string          `json:"path,omitempty"`
	Schema      json.RawMessage `json:"schema,omitempty"`
	// Problem says why the skill cannot be offered.
	Problem string `json:"problem,omitempty"`
	// LastSeen is a day, such as 2026-12-25.
	LastSeen string `json:"last_seen"`
}

// SeenSkills is kept in bucketSkills, under its domain.
type SeenSkills struct {
	Skills []SeenSkill `json:"skills,omitempty"`
	// HintsProblem is what the last page said of the hints file.
	HintsProblem string `json:"hints_problem,omitempty"`
}

// SeenSkills returns what a domain's pages have offered, by source and id.
func (s *Store) SeenSkills(p account.Principal, domain string) (seen SeenSkills, err error) {
	if _, err := s.Catalog(p, domain); err != nil {
		return seen, err
	}
	err = s.view(func(tx *bolt.Tx) error {
		_, err := get(bucket(tx, bucketSkills), []byte(domain), &seen)
		return err
	})
	seen.prune(time.Now())
	slices.SortFunc(seen.Skills, func(a, b SeenSkill) int { return cmp.Or(cmp.Compare(a.Source, b.Source), cmp.Compare(a.ID, b.ID)) })
	return seen, err
}

// NoteSkills adds what one page offers. It is written in nobody's name.
func (s *Store) NoteSkills(domain string, found SeenSkills) error {
	return s.write(account.Principal{Kind: account.Operator, ID: "discovery"}, actionNoteSkills, func(w writer) error {
		if bucket(w.Tx, bucketDomains).Get([]byte(domain)) == nil {
			return noDomain(domain)
		}
		var seen SeenSkills
		if _, err := get(bucket(w.Tx, bucketSkills), []byte(domain), &seen); err != nil {
			return err
		}
		for _, skill := range found.Skills {
			skill.LastSeen = w.stamp.Time.Format(time.DateOnly)
			if at := slices.IndexFunc(seen.Skills, func(o SeenSkill) bool { return o.Source == skill.Source && o.ID == skill.ID }); at >= 0 {
				seen.Skills[at] = skill
			} else {
				seen.Skills = append(seen.Skills, skill)
			}
		}
		seen.HintsProblem = found.HintsProblem
		seen.prune(w.stamp.Time)
		return put(bucket(w.Tx, bucketSkills), []byte(domain), seen)
	})
}

func (seen *SeenSkills) prune(now time.Time) {
	oldest := now.UTC().AddDate(0, 0, -SeenSkillDays).Format(time.DateOnly)
	seen.Skills = slices.DeleteFunc(seen.Skills, func(s SeenSkill) bool { return s.LastSeen < oldest })
	slices.SortStableFunc(seen.Skills, func(a, b SeenSkill) int { return cmp.Compare(b.LastSeen, a.LastSeen) })
	seen.Skills = seen.Skills[:min(len(seen.Skills), MaxSeenSkills)]
}

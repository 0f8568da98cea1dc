package errand

import (
	"regexp"
	"slices"

	"lotse/agent/page"
	"lotse/agent/task"
)

var onTicked = regexp.MustCompile(`(?i)selected|checked|marked|ausgewählt|markiert|seleccionad|marcad`)

// tickRow does a deed that a list offers only for its ticked rows, if the request names just one and no other is ticked.
func (s *scene) tickRow() Chunk {
	if s.wish.Aim != task.Act {
		return Chunk{}
	}
	deed := slices.IndexFunc(s.Elements, func(e page.Element) bool {
		return slices.Contains(clickRoles, e.Role) && e.Detail.Row == "" && s.hasVerb(wordsOf(e)) && onTicked.MatchString(name(e)+" "+e.Detail.Via)
	})
	if deed < 0 {
		return Chunk{}
	}
	var named []page.Element
	for _, e := range s.Elements {
		if e.Role != "checkbox" || e.Detail.Row == "" {
			continue
		}
		if e.Detail.Checked {
			return Chunk{}
		}
		if s.namesRow(e.Detail.Row) {
			named = append(named, e)
		}
	}
	if len(named) != 1 {
		return Chunk{}
	}
	return Chunk{Steps: append([]Step{{task.Set, named[0], "yes"}}, s.click(s.Elements[deed])...), GoesOn: true, Whole: true}
}

// namesRow reports whether a row has all that the page does not account for, and that is something.
func (s *scene) namesRow(row string) bool {
	sought := s.unknown(func(task.Word) bool { return false }).size() + len(s.values)
	return sought > 0 && s.unknown(func(w task.Word) bool { return task.Stands(w.Text, row) }).size() == 0 &&
		!slices.ContainsFunc(s.values, func(value string) bool { return !task.Stands(value, row) })
}

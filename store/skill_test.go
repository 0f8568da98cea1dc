package store

import (
	"fmt"
	"testing"
	"time"
)

func TestSeenSkillsAreBoundedInNumberAndAge(t *testing.T) {
	now := time.Now()
	daysAgo := func(n int) string { return now.UTC().AddDate(0, 0, -n).Format(time.DateOnly) }
	seen := SeenSkills{Skills: []SeenSkill{{ID: "stale", LastSeen: daysAgo(SeenSkillDays + 1)}, {ID: "old", LastSeen: daysAgo(SeenSkillDays)}}}
	if seen.prune(now); len(seen.Skills) != 1 || seen.Skills[0].ID != "old" {
		t.Fatalf("%+v", seen)
	}
	for i := range MaxSeenSkills {
		seen.Skills = append(seen.Skills, SeenSkill{ID: fmt.Sprint(i), LastSeen: daysAgo(0)})
	}
	if seen.prune(now); len(seen.Skills) != MaxSeenSkills || seen.Skills[MaxSeenSkills-1].LastSeen != daysAgo(0) {
		t.Errorf("%d kept, the last %+v", len(seen.Skills), seen.Skills[len(seen.Skills)-1])
	}
}

package support

import "testing"

func TestAnOrderToRemoveMatchesOnlyARemoval(t *testing.T) {
	plans := []string{"Add a group. Create a group or a team.", "Delete a group."}
	for _, order := range []string{"Remove this group", "Lösche die Gruppe"} {
		if scores := RankOrder(order, plans); scores[0] != 0 || scores[1] < 0.5 {
			t.Errorf("%q: %v", order, scores)
		}
	}
}

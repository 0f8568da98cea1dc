package store

import (
	"testing"

	"lotse/store/account"
	"lotse/store/catalog"
	"lotse/store/history"
)

func TestWithoutIdentityThePageDoesNotNameTheUser(t *testing.T) {
	t.Parallel()
	s, c, anna := opened(t, t.TempDir()), sample("desk"), named("anna")
	c.Domain.Recording = catalog.RecordingWithoutIdentity
	_, err := s.Apply(account.CommandLine(), c, ApplyOptions{})
	check(t, err)
	turn := saved(t, s, anna, history.Turn{
		Question: "Call 555-0134", Masked: map[string]string{"555-0134": "PHONE", "berg@example.org": "EMAIL"},
		Calls: []history.ModelCall{{Tools: []history.ToolUse{{Arguments: []byte(`{"mail":"berg@example.org"}`)}}}},
	})
	run := formatRun()
	run.Outcomes[0].Banner = "Saved by Anna Berg"
	check(t, s.StartRun(anna, &run))
	if onDisk(t, s.dir, "berg@") || onDisk(t, s.dir, "Anna Berg") || !onDisk(t, s.dir, `"555-0134":"PHONE"`) {
		t.Error("the wrong things are on the disk")
	}
	if turns, err := s.Turns(anna, "desk", turn.Conversation); err != nil || len(turns[0].Masked) != 2 || run.Outcomes[0].Banner == "" {
		t.Errorf("the visit has %+v and %+v, %v", turns, run, err)
	}
}

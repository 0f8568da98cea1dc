package store

import (
	"testing"
	"time"

	"lotse/store/account"
	"lotse/store/audit"
)

func TestANotedHeadThatWasTrimmedDoesNotPassUnseen(t *testing.T) {
	t.Parallel()
	s := opened(t, t.TempDir(), "desk")
	first := s.chainNow().head
	check(t, s.Audit(named("anna"), audit.Event{Action: "approve"}))
	last := s.chainNow().head
	_, err := s.Expire(t.Context(), Periods{Audit: time.Hour}, time.Now().Add(2*time.Hour))
	check(t, err)
	for noted, want := range map[audit.Link][2]int{first: {0, 1}, last: {0, 0}, {Seq: last.Seq, MAC: first.MAC}: {1, 0}} {
		if r, err := s.VerifyAudit(t.Context(), account.CommandLine(), noted); err != nil || [2]int{len(r.Findings), len(r.Notes)} != want {
			t.Errorf("%s: %+v, %v", noted, r, err)
		}
	}
}

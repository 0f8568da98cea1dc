package store

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"lotse/store/account"
)

func TestTheLogSaysThatARestoreErasedAgain(t *testing.T) {
	t.Parallel()
	s, cli := opened(t, t.TempDir(), "desk"), account.CommandLine()
	belongings(t, s, named("anna"), "words")
	old := backupOf(t, s, "")
	_, err := s.Erase(t.Context(), cli, "anna", false)
	check(t, err)
	_, err = s.Restore(t.Context(), cli, bytes.NewReader(old), "")
	if log := auditText(t, s); err != nil || strings.Count(log, "erase_again") != 1 || !strings.Contains(log, "conversations: 1") || findings(t, s) != "" {
		t.Errorf("%v, %s\n%s", err, findings(t, s), log)
	}
}

// Each of the two empty logs has a key of its own.
func TestRestoringFormat1OverAnEmptyLogRaisesNoAlarm(t *testing.T) {
	t.Parallel()
	from, s := t.TempDir(), opened(t, t.TempDir())
	check(t, os.WriteFile(filepath.Join(from, fileName), gunzip(t, contentsOf(t, formatFile(1))), 0o600))
	var packed bytes.Buffer
	check(t, PackFolder(from, &packed))
	_, err := s.Restore(t.Context(), account.CommandLine(), &packed, "")
	check(t, err)
	check(t, s.Close())
	if got := findings(t, opened(t, s.dir)); got != "" {
		t.Error(got)
	}
}

func TestARestoreUndoesNeitherAHoldNorItsLifting(t *testing.T) {
	t.Parallel()
	s, cli := opened(t, t.TempDir()), account.CommandLine()
	for _, on := range []bool{true, false} {
		before := backupOf(t, s, "")
		check(t, s.SetHold(cli, on))
		_, err := s.Restore(t.Context(), cli, bytes.NewReader(before), "")
		if hold, _ := s.Hold(); err != nil || hold.Since.IsZero() == on {
			t.Errorf("on is %v: %+v, %v", on, hold, err)
		}
	}
}

//go:build unix

package cli

import (
	"net/http"
	"strings"
	"syscall"
	"testing"
)

func TestStaffCommandsWithAndWithoutAService(t *testing.T) {
	s := newSite(t)
	s.run(1, "user", "list").notes("no data folder")
	s.run(2, "user", "add", "anna", "boss").notes("admin, author, reviewer and auditor")
	s.run(2, "user", "add", "anna", "--password-stdin").notes("no password")
	invitation := s.run(0, "user", "add", "anna", "author:Town hall").notes("No domain has the App").stdout.String()
	s.run(0, "apply", "content")
	token := strings.TrimSpace(s.run(0, "token", "create", "ci", "author:Town hall", "--owner", "anna", "--days", "7").stdout.String())

	p := s.serve("serve", "--model", "none")
	setup := p.await(&p.stderr, `/admin/setup\?key=\w+\n`)
	status := func(want int, path string, header ...string) {
		t.Helper()
		if got := p.get(strings.TrimSpace(path), header...); got.StatusCode != want {
			t.Errorf("%s: got %s, want %d", path, got.Status, want)
		}
	}
	if p.stdout.String() != "Lotse is listening on "+p.url+"\n" {
		t.Errorf("standard output has %q", &p.stdout)
	}
	status(http.StatusOK, setup)
	invitation = invitation[max(strings.Index(invitation, "/admin/"), 0):]
	status(http.StatusOK, invitation)
	status(http.StatusOK, "/api/v1/domains/town", "Authorization", "Bearer "+token)

	s.run(0, "user", "reset", "Anna").prints(p.url + "/admin/password?key=")
	status(http.StatusNotFound, invitation)
	s.run(1, "user", "revoke", "anna", "author").notes("was not granted")
	s.run(0, "user", "revoke", "anna", "author:Town hall").prints("no role")
	status(http.StatusForbidden, "/api/v1/domains/town", "Authorization", "Bearer "+token)
	s.start(strings.NewReader("a long enough password\r\n"), "user", "add", "root", "admin", "--password-stdin").exits(0).prints("root: admin", "!key=")
	status(http.StatusNotFound, setup)
	s.run(0, "user", "grant", "ldap:Bert/B.", "auditor").notes("does not offer the method ldap")
	s.run(0, "user", "sign-out", "root")
	s.run(0, "user", "list").prints("anna", "invited", "ldap:bert/b.", "staff:", "!pbkdf2")
	listed := s.run(0, "token", "list").prints("ci", "anna", "!"+token).stdout.String()
	s.run(0, "token", "revoke", strings.Fields(listed)[6])
	status(http.StatusUnauthorized, "/api/v1/me", "Authorization", "Bearer "+token)
	s.run(0, "user", "remove", "anna")
	p.signal(syscall.SIGTERM).exits(0).notes("!"+token, "!a long enough")

	s.run(0, "user", "list", "--json").prints(`"login":"root"`, "!anna")
	s.serve("serve", "--model", "none").signal(syscall.SIGTERM).exits(0).notes("!setup")
}

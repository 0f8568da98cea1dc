//go:build unix

package cli

import (
	"strings"
	"syscall"
	"testing"
)

func TestRecordsWithAndWithoutAService(t *testing.T) {
	s := newSite(t)
	s.run(0, "apply", "content")
	service := s.serve("serve")
	s.run(0, "ask", "--domain", "town", question)
	s.start(strings.NewReader("t0ken\n"), "secret", "set", "crm", "--host", "crm.example.org").exits(0)
	s.run(2, "secret", "set", "crm", "t0ken").notes("!t0ken")
	s.run(0, "backup", "b.tar.gz")
	s.run(1, "backup", "content/domain.yaml").notes("--force")
	s.run(0, "erase", "operator:cli").prints("conversations: 1")
	s.run(0, "restore", "b.tar.gz").prints("replaced-")
	s.run(0, "erase", "--dry-run", "operator:cli").prints("conversations: 0")
	service.signal(syscall.SIGTERM).exits(0)
	s.run(0, "audit", "export").prints(`"apply"`, `"configure"`, `"set_secret"`, `"erase"`, `"restore"`, "!t0ken", "!parking permit")
	s.run(0, "audit", "verify").prints("is whole")
	s.write("data/audit.head", "altered")
	s.run(1, "audit", "verify").prints("audit.head")
}

package agent

import (
	"strings"
	"testing"

	"lotse/agent/page"
	"lotse/store"
	"lotse/store/account"
	"lotse/store/audit"
)

func TestAnApprovalIsAuditedBeforeItsCallIsSent(t *testing.T) {
	f := newSkillFixture(t, native())
	audited := func() string {
		var actions []string
		f.must(f.store.ExportAudit(t.Context(), account.CommandLine(), store.AuditFilter{Domain: "library"}, func(l audit.Line) error {
			if l.Object == "waive_fine" && l.Digest != "" {
				actions = append(actions, l.Action)
			}
			return nil
		}))
		return strings.Join(actions, " ")
	}
	f.review(waiveRequest, f.clicks(false), calls("waive_fine", waiveArgs))
	f.review(waiveRequest, func(r *page.Review) {
		f.clicks(true)(r)
		if f.hasSent(""); audited() != "refuse approve" {
			t.Errorf("before the call: %s", audited())
		}
	}, calls("waive_fine", waiveArgs), says("Done."))
	if f.hasSent(waiveSent); audited() != "refuse approve write_done" {
		t.Errorf("after it: %s", audited())
	}
}

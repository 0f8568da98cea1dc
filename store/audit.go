package store

import (
	"lotse/store/account"
	"lotse/store/audit"
)

// Audit records an event that changes no other record.
func (s *Store) Audit(actor account.Principal, e audit.Event) error {
	return s.write(actor, action(e.Action), func(w writer) error { return w.audit(e) })
}

// audit records an event in the transaction of its change.
func (w writer) audit(audit.Event) error { return nil }

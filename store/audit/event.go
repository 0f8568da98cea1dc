// Package audit is the chain of what was done, by whom and from where.
package audit

// Event is something that the audit log records.
type Event struct {
	// Action is a snake_case name, such as sign_in, sign_in_failed, approve or export.
	Action string
	Domain string
	// Object names what was acted on, and is kept as it is: an id or a Tool's name, never a person or their text.
	Object string
	// Person is the Owner of whoever was acted on. It is kept as a pseudonym.
	Person string
	// Values are kept only as a keyed digest.
	Values []byte
}

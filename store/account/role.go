package account

import "slices"

// Role is what a member of staff may do.
type Role string

// The roles. None includes another, except that an admin is an author too.
const (
	Admin    Role = "admin"
	Author   Role = "author"
	Reviewer Role = "reviewer"
	Auditor  Role = "auditor"
)

// Grant gives a role in one App, or with no App in all of them.
type Grant struct {
	Role Role   `json:"role"`
	App  string `json:"app,omitempty"`
}

// May reports whether the principal has the role in that App. With no App, it asks for all of them.
func (p Principal) May(role Role, app string) bool {
	return p.Kind == Operator || p.Kind == Staff && slices.ContainsFunc(p.Grants, func(g Grant) bool {
		return (g.Role == role || g.Role == Admin && role == Author) && (g.App == "" || g.App == app)
	})
}

package account

import (
	"slices"
	"strings"
	"unicode"

	"lotse/store/fault"
)

// Role is what a member of staff may do.
type Role string

// The roles. None includes another, except that an admin is an author too.
const (
	Admin    Role = "admin"
	Author   Role = "author"
	Reviewer Role = "reviewer"
	Auditor  Role = "auditor"
)

// Roles lists them all.
func Roles() []Role { return []Role{Admin, Author, Reviewer, Auditor} }

// Grant gives a role in one App, or with no App in all of them.
type Grant struct {
	Role Role   `json:"role"`
	App  string `json:"app,omitempty"`
}

// ParseGrant reads ROLE or ROLE:APP.
func ParseGrant(text string) (Grant, error) {
	role, app, limited := strings.Cut(text, ":")
	g := Grant{Role(strings.ToLower(strings.TrimSpace(role))), strings.TrimSpace(app)}
	if limited && g.App == "" {
		// A script's unset variable must not widen a grant to every App.
		return g, fault.New(fault.Invalid, "%.70q names no App. Put the App's name after the colon, or leave the colon out for all Apps.", text)
	}
	return g, g.Check()
}

// Check refuses an unknown role, and what cannot be an App's name.
func (g Grant) Check() error {
	if !slices.Contains(Roles(), g.Role) {
		return fault.New(fault.Invalid, "There is no role %.40q. The roles are admin, author, reviewer and auditor.", g.Role)
	}
	if len(g.App) > 1000 || strings.ContainsFunc(g.App, unicode.IsControl) {
		return fault.New(fault.Invalid, "%.70q cannot be an App. Give the value of `app` in its domain.yaml.", g.App)
	}
	return nil
}

func (g Grant) String() string {
	if g.App == "" {
		return string(g.Role)
	}
	return string(g.Role) + ":" + g.App
}

func (g Grant) has(role Role) bool { return g.Role == role || g.Role == Admin && role == Author }

// Covers reports whether g allows all that other does.
func (g Grant) Covers(other Grant) bool {
	return g.has(other.Role) && (g.App == "" || g.App == other.App)
}

// Common returns what both lists allow.
func Common(a, b []Grant) (both []Grant) {
	for _, x := range a {
		for _, y := range b {
			g := x
			if !y.has(x.Role) {
				g.Role = y.Role
			}
			if x.App == "" {
				g.App = y.App
			}
			if x.Covers(g) && y.Covers(g) && !slices.Contains(both, g) {
				both = append(both, g)
			}
		}
	}
	return both
}

func (p Principal) granted(test func(Grant) bool) bool {
	return p.Kind == Operator || p.Kind == Staff && slices.ContainsFunc(p.Grants, test)
}

// May reports whether the principal has the role in that App. With no App, it asks for all of them.
func (p Principal) May(role Role, app string) bool {
	return p.granted(func(g Grant) bool { return g.Covers(Grant{role, app}) })
}

// MaySomewhere reports whether the principal has the role in at least one App.
func (p Principal) MaySomewhere(role Role) bool {
	return p.granted(func(g Grant) bool { return g.has(role) })
}

// WorksOn reports whether the principal has any role in that App.
func (p Principal) WorksOn(app string) bool {
	return p.granted(func(g Grant) bool { return g.App == "" || g.App == app })
}

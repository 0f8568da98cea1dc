package auth

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"time"

	"lotse/store"
	"lotse/store/account"
	"lotse/store/audit"
	"lotse/store/fault"
)

// User is what may be shown of a member of staff.
type User struct {
	Login  string         `json:"login"`
	Name   string         `json:"name,omitempty"`
	Method account.Method `json:"method"`
	// Person is what the user is erased by.
	Person      string          `json:"person"`
	Grants      []account.Grant `json:"grants"`
	GroupGrants []account.Grant `json:"group_grants,omitempty"`
	Sessions    int             `json:"sessions"`
	// State is active, invited (no password yet) or off (the method is).
	State string `json:"state"`
	// Link sets the password, once. Only the call that makes it returns it.
	Link        string    `json:"link,omitempty"`
	LinkExpires time.Time `json:"link_expires,omitzero"`
}

// shown leaves out the grants in Apps that the viewer is no admin of.
func (s *Service) shown(viewer account.Principal, m account.Member) User {
	theirs := func(grants []account.Grant) []account.Grant {
		return slices.DeleteFunc(append([]account.Grant{}, grants...), func(g account.Grant) bool { return !viewer.May(account.Admin, g.App) })
	}
	u := User{
		Login: m.Login, Name: m.Name, Method: m.Method(), Person: m.Owner(), State: "active",
		Grants: theirs(m.Grants), GroupGrants: theirs(s.groupGrants(m)), Sessions: len(s.liveSessions(m)),
	}
	switch {
	case !s.Offers(u.Method):
		u.State = "off"
	case u.Method == account.Local && m.Password == "":
		u.State, u.LinkExpires = "invited", m.Link.Expires
	}
	return u
}

var localLogin = regexp.MustCompile(`^[\pL\pN][\pL\pM\pN._@+-]{0,99}$`)

func parseLogin(text string) (string, error) {
	prefix, subject, external := strings.Cut(strings.TrimSpace(text), ":")
	method := account.Method(strings.ToLower(prefix))
	switch {
	case !external && localLogin.MatchString(fold(text)):
		return fold(text), nil
	case method == account.LDAP && usableSubject(fold(subject)):
		return method.Login(fold(subject)), nil
	case (method == account.OIDC || method == account.Proxy) && usableSubject(subject):
		return method.Login(subject), nil
	}
	return "", BadLogin
}

// named finds a user by login. With orNew, it makes one whom the organisation has not yet sent.
func named(name string, orNew bool) finder {
	return func(staff store.Staff) (m account.Member, err error) {
		login, err := parseLogin(name)
		if err == nil {
			m, err = staff.ByLogin(login)
		}
		if err != nil || m.ID != "" {
			return m, err
		}
		if m = (account.Member{ID: newID(), Login: login}); orNew && m.Method() != account.Local {
			return m, nil
		}
		return m, fault.New(fault.NotFound, "There is no user %q. `lotse user list` shows who there is, and `lotse user add` adds one.", login)
	}
}

// unclaimed returns a new member, unless their login is taken.
func unclaimed(m account.Member) finder {
	return func(staff store.Staff) (account.Member, error) {
		other, err := staff.ByLogin(m.Login)
		if err == nil && other.ID != "" {
			err = LoginTaken
		}
		return m, err
	}
}

// mayAdminister takes an admin of each grant's App, or with no grants of all Apps.
func mayAdminister(actor account.Principal, grants ...account.Grant) error {
	if len(grants) == 0 && !actor.May(account.Admin, "") {
		return fault.New(fault.Forbidden, "This takes the role admin in all Apps. Ask somebody who has it.")
	}
	for _, g := range grants {
		if err := g.Check(); err != nil {
			return err
		}
		if !actor.May(account.Admin, g.App) {
			return fault.New(fault.Forbidden, "You may give and take roles only in the Apps that you are an admin of, and %q goes beyond them.", g)
		}
	}
	return nil
}

// Users lists the staff. An admin of single Apps sees those with a role in them.
func (s *Service) Users(viewer account.Principal) (users []User, err error) {
	users = []User{}
	err = s.store.ReadStaff(func(staff store.Staff) error {
		all, err := staff.All()
		for _, m := range all {
			if u := s.shown(viewer, m); m.ID != operatorID && (viewer.May(account.Admin, "") || len(u.Grants)+len(u.GroupGrants) > 0) {
				users = append(users, u)
			}
		}
		return err
	})
	return users, err
}

func grant(m *account.Member, grants []account.Grant) (events []audit.Event) {
	for _, g := range grants {
		if !slices.Contains(m.Grants, g) {
			m.Grants, events = append(m.Grants, g), append(events, event("grant", g.String())...)
		}
	}
	return events
}

// credentials gives a local member the password, or else a link to choose one.
func (s *Service) credentials(ctx context.Context, actor account.Principal, name, password string, find finder, edit func(*account.Member) []audit.Event) (User, error) {
	err := mayAdminister(actor)
	var hash, link string
	if err == nil && password != "" {
		hash, err = s.passwords.hash(ctx, name, password)
	}
	if err != nil {
		return User{}, err
	}
	m, err := s.change(actor, find, func(m *account.Member) ([]audit.Event, error) {
		m.Password, m.Link = hash, account.Secret{}
		if hash == "" && m.Method() == account.Local {
			link = s.newLink(m)
		}
		return edit(m), nil
	})
	u := s.shown(actor, m)
	u.Link = link
	return u, err
}

func errNoPassword(login string) error {
	return fault.New(fault.Invalid, "%s signs in through the organisation, so Lotse has no password for them. Change it there.", login)
}

// AddUser adds a member of staff. A local one without a password gets a Link.
func (s *Service) AddUser(ctx context.Context, actor account.Principal, name, password string, grants []account.Grant) (User, error) {
	login, err := parseLogin(name)
	m := account.Member{ID: newID(), Login: login}
	switch {
	case err != nil:
	case password != "" && m.Method() != account.Local:
		err = errNoPassword(login)
	default:
		err = mayAdminister(actor, grants...)
	}
	if err != nil {
		return User{}, err
	}
	return s.credentials(ctx, actor, login, password, unclaimed(m), func(m *account.Member) []audit.Event {
		return append(event("add_user", string(m.Method())), grant(m, grants)...)
	})
}

// ResetUser replaces a local password with the given one or with a Link, ends the sessions, and lifts the throttle.
func (s *Service) ResetUser(ctx context.Context, actor account.Principal, name, password string) (User, error) {
	login, err := parseLogin(name)
	if err == nil && (account.Member{Login: login}).Method() != account.Local {
		err = errNoPassword(login)
	}
	if err != nil {
		return User{}, err
	}
	u, err := s.credentials(ctx, actor, login, password, named(login, false), func(m *account.Member) []audit.Event {
		return append(event("reset_password", ""), endSessions(m, every)...)
	})
	if err == nil {
		s.throttle.forgive(loginKey(login))
	}
	return u, err
}

// Grant gives roles, also to somebody of the organisation who has not signed in yet.
func (s *Service) Grant(actor account.Principal, name string, grants []account.Grant) (User, error) {
	if err := mayAdminister(actor, grants...); err != nil {
		return User{}, err
	}
	m, err := s.change(actor, named(name, true), func(m *account.Member) ([]audit.Event, error) { return grant(m, grants), nil })
	return s.shown(actor, m), err
}

// Revoke takes away roles that were granted, at once, in sessions and tokens too.
func (s *Service) Revoke(actor account.Principal, name string, grants []account.Grant) (User, error) {
	if err := mayAdminister(actor, grants...); err != nil {
		return User{}, err
	}
	m, err := s.change(actor, named(name, false), func(m *account.Member) (events []audit.Event, _ error) {
		for _, g := range grants {
			at := slices.Index(m.Grants, g)
			if at < 0 {
				return nil, fault.New(fault.NotFound, "%s was not granted %q. Name the role as `lotse user list` shows it; "+
					"one that comes from a group ends when they leave the group.", m.Login, g)
			}
			m.Grants, events = slices.Delete(m.Grants, at, at+1), append(events, event("revoke", g.String())...)
		}
		return events, nil
	})
	return s.shown(actor, m), err
}

// SignOutUser ends all of a user's sessions.
func (s *Service) SignOutUser(actor account.Principal, name string) (User, error) {
	if err := mayAdminister(actor); err != nil {
		return User{}, err
	}
	m, err := s.change(actor, named(name, false), func(m *account.Member) ([]audit.Event, error) { return endSessions(m, every), nil })
	return s.shown(actor, m), err
}

// RemoveUser removes a user with their sessions and tokens, and returns them as they were.
func (s *Service) RemoveUser(actor account.Principal, name string) (u User, err error) {
	if err := mayAdminister(actor); err != nil {
		return u, err
	}
	err = s.store.ChangeStaff(actor, func(staff store.StaffWriter) error {
		m, err := named(name, false)(staff.Staff)
		if err != nil {
			return err
		}
		u = s.shown(actor, m)
		return staff.Delete(m, event("remove_user", "")...)
	})
	return u, err
}

package auth

import (
	"net/http"
	"slices"
	"time"

	"lotse/store"
	"lotse/store/account"
	"lotse/store/audit"
)

// linkLife is how long the setup link and a link to set a password hold.
const linkLife = 24 * time.Hour

// needsAdmin counts an admin by group however long ago they signed in.
func (s *Service) needsAdmin(staff store.Staff) (bool, error) {
	all, err := staff.All()
	return s.Offers(account.Local) && !slices.ContainsFunc(all, func(m account.Member) bool {
		m.SignedIn = s.now()
		return s.Offers(m.Method()) && slices.Contains(s.grants(m), account.Grant{Role: account.Admin})
	}), err
}

// NeedsAdmin reports whether the first admin is still to be set up.
func (s *Service) NeedsAdmin() (needs bool, err error) {
	err = s.store.ReadStaff(func(staff store.Staff) error {
		needs, err = s.needsAdmin(staff)
		return err
	})
	return needs, err
}

// SetupLink returns a link that makes the first admin, in place of the last such
// link, or nothing if there is an admin. It holds only while this process runs.
func (s *Service) SetupLink() (string, error) {
	if needs, err := s.NeedsAdmin(); !needs || err != nil {
		return "", err
	}
	value, secret := s.newSecret("setup", linkLife)
	s.mu.Lock()
	s.setup = secret
	s.mu.Unlock()
	return s.URL() + "/admin/setup?key=" + value, nil
}

// CheckSetup tells whether Setup would take the key.
func (s *Service) CheckSetup(r *http.Request, key string) error {
	s.mu.Lock()
	kept := s.setup
	s.mu.Unlock()
	needs, err := s.NeedsAdmin()
	if err == nil && (!needs || !s.opens(key, kept)) {
		return s.failed(r, "setup", account.Member{}, StaleLink)
	}
	return err
}

// Setup makes the first admin, and signs them in.
func (s *Service) Setup(w http.ResponseWriter, r *http.Request, key, name, password string) error {
	if err := s.CheckSetup(r, key); err != nil {
		return err
	}
	m := account.Member{ID: newID(), Grants: []account.Grant{{Role: account.Admin}}}
	var err error
	if m.Login, err = parseLogin(name); err != nil || m.Method() != account.Local {
		return BadLogin
	}
	if m.Password, err = s.passwords.hash(r.Context(), m.Login, password); err != nil {
		return err
	}
	first := func(staff store.Staff) (account.Member, error) {
		needs, err := s.needsAdmin(staff)
		if err != nil {
			return m, err
		}
		if !needs {
			return m, StaleLink
		}
		return unclaimed(m)(staff)
	}
	_, err = s.startSession(w, r, m, first, func(m *account.Member) ([]audit.Event, error) {
		return append(event("add_user", "setup"), event("grant", string(account.Admin))...), nil
	})
	if err == nil {
		s.mu.Lock()
		s.setup = account.Secret{}
		s.mu.Unlock()
	}
	return err
}

// newLink gives the member a link to set a password, in place of their last.
func (s *Service) newLink(m *account.Member) string {
	var value string
	value, m.Link = s.newSecret(m.ID, linkLife)
	return s.URL() + "/admin/password?key=" + value
}

// CheckLink returns whose password the key may set.
func (s *Service) CheckLink(r *http.Request, key string) (account.Member, error) {
	m, err := s.holder(key)
	switch {
	case err != nil:
		return m, err
	case !s.opens(key, m.Link):
		return account.Member{}, s.failed(r, "link", m, StaleLink)
	case !s.Offers(account.Local):
		return account.Member{}, s.failed(r, "link", m, NotOffered)
	}
	return m, nil
}

// UseLink sets the password, and signs its owner in.
func (s *Service) UseLink(w http.ResponseWriter, r *http.Request, key, password string) error {
	m, err := s.CheckLink(r, key)
	if err != nil {
		return err
	}
	hash, err := s.passwords.hash(r.Context(), m.Login, password)
	if err != nil {
		return err
	}
	_, err = s.startSession(w, r, m, byID(m.ID), func(m *account.Member) ([]audit.Event, error) {
		if !s.opens(key, m.Link) {
			return nil, StaleLink
		}
		m.Password, m.Link = hash, account.Secret{}
		return event("set_password", "link"), nil
	})
	return err
}

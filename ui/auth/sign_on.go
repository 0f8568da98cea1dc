package auth

import (
	"crypto/rand"
	"maps"
	"net/http"
	"time"

	"lotse/store/account"
)

const (
	signOnCookie = "lotse_sign_on"
	handoverLife = 2 * time.Minute
)

// handover is a user of the panel between the organisation's sign-in and the page that asked for it.
type handover struct {
	who     Identity
	expires time.Time
}

// SignOnMethod is the one method for users of the panel, so that a subject means one person. It may be empty.
func (s *Service) SignOnMethod() account.Method {
	for _, m := range []account.Method{account.Proxy, account.OIDC, account.LDAP} {
		if s.Offers(m) {
			return m
		}
	}
	return ""
}

// SignOnByPassword is Hand for somebody whose password the directory takes.
func (s *Service) SignOnByPassword(w http.ResponseWriter, r *http.Request, name, password string) error {
	if s.SignOnMethod() != account.LDAP {
		return NotOffered
	}
	who, err := s.fromDirectory(r, fold(name), password)
	if err == nil {
		s.Hand(w, r, who)
	}
	return err
}

// Hand lets this browser's next SignedOn return the identity. Nothing is stored, and
// nothing audited: whether users are recorded is their domain's to say.
func (s *Service) Hand(w http.ResponseWriter, r *http.Request, who Identity) {
	key, now := rand.Text(), s.now()
	s.mu.Lock()
	defer s.mu.Unlock()
	maps.DeleteFunc(s.signedOn, func(_ string, h handover) bool { return !now.Before(h.expires) })
	s.signedOn[key] = handover{who, now.Add(handoverLife)}
	s.SetCookie(w, r, signOnCookie, key, handoverLife)
}

// SignedOn returns whom the proxy names, or else, once, what Hand was given.
func (s *Service) SignedOn(r *http.Request) (Identity, bool) {
	if s.SignOnMethod() == account.Proxy {
		return s.FromProxy(r)
	}
	key := s.Cookie(r, signOnCookie)
	s.mu.Lock()
	defer s.mu.Unlock()
	h := s.signedOn[key]
	delete(s.signedOn, key)
	if !s.now().Before(h.expires) {
		return Identity{}, false
	}
	return h.who, true
}

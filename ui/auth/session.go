package auth

import (
	"encoding/hex"
	"net/http"
	"slices"
	"strings"
	"time"

	"lotse/store/account"
	"lotse/store/audit"
)

// maxSessions is for one member. The one longest unused gives way.
const maxSessions = 20

func (s *Service) liveSessions(m account.Member) []account.Session {
	now := s.now()
	return slices.DeleteFunc(slices.Clone(m.Sessions), func(session account.Session) bool {
		return !now.Before(session.Expires) || now.Sub(session.Created) >= s.rules.Lifetime || now.Sub(session.Used) >= s.rules.Idle
	})
}

// startSession edits a member along with their new session, and gives the browser its cookie.
// The session that the browser had is ended.
func (s *Service) startSession(w http.ResponseWriter, r *http.Request, m account.Member, find finder, edit func(*account.Member) ([]audit.Event, error)) (Caller, error) {
	value, secret := s.newSecret(m.ID, s.rules.Lifetime)
	secret.Used = secret.Created
	actor := s.caller(r, m).Principal
	m, err := s.change(actor, find, func(m *account.Member) ([]audit.Event, error) {
		events, err := edit(m)
		slices.SortFunc(m.Sessions, func(a, b account.Session) int { return b.Used.Compare(a.Used) })
		m.Sessions = append(m.Sessions[:min(len(m.Sessions), maxSessions-1)],
			account.Session{Secret: secret, Address: actor.Address, Browser: browser(r.UserAgent())})
		m.SignedIn = secret.Created
		return append(events, event("sign_in", string(m.Method()))...), err
	})
	if err != nil {
		return Caller{}, err
	}
	if before, err := s.sessionOf(r); err == nil {
		if err := s.EndSessions(before, func(id string) bool { return id == before.Session }); err != nil {
			return Caller{}, err
		}
	}
	s.SetCookie(w, r, sessionCookie, value, 0)
	return s.inSession(r, m, secret.ID, value), nil
}

func (s *Service) inSession(r *http.Request, m account.Member, id, value string) Caller {
	c := s.caller(r, m)
	c.Session, c.CSRF = id, hex.EncodeToString(digest("csrf "+value))
	return c
}

// sessionOf only reads.
func (s *Service) sessionOf(r *http.Request) (Caller, error) {
	value := s.Cookie(r, sessionCookie)
	m, err := s.holder(value)
	if err != nil {
		return Caller{}, err
	}
	m.Sessions, m.Tokens = s.liveSessions(m), s.liveTokens(m)
	at := slices.IndexFunc(m.Sessions, func(session account.Session) bool { return s.opens(value, session.Secret) })
	if at < 0 || !s.Offers(m.Method()) {
		return Caller{}, SignedOut
	}
	return s.inSession(r, m, m.Sessions[at].ID, value), nil
}

// Session returns the browser's member of staff, or SignedOut. It counts as a use.
func (s *Service) Session(r *http.Request) (Caller, error) {
	c, err := s.sessionOf(r)
	if err != nil {
		return c, err
	}
	if c.Member.Method() == account.Proxy {
		// The session lasts only while the proxy says the same.
		if who, ok := s.FromProxy(r); !ok || who.Login() != c.Member.Login || !slices.Equal(who.Groups, c.Member.Groups) {
			return Caller{}, SignedOut
		}
	}
	find := func(m account.Member) int {
		return slices.IndexFunc(m.Sessions, func(session account.Session) bool { return session.ID == c.Session })
	}
	if s.now().Sub(c.Member.Sessions[find(c.Member)].Used) < min(time.Minute, s.rules.Idle/10) {
		return c, nil
	}
	c.Member, err = s.change(c.Principal, byID(c.ID), func(m *account.Member) ([]audit.Event, error) {
		at := find(*m)
		if at < 0 {
			return nil, SignedOut
		}
		m.Sessions[at].Used, m.Sessions[at].Address = s.now().UTC(), c.Address
		return nil, nil
	})
	if err != nil {
		return Caller{}, err
	}
	return c, nil
}

// EndSessions ends those of the caller's own sessions whose id is chosen.
func (s *Service) EndSessions(c Caller, chosen func(id string) bool) error {
	_, err := s.change(c.Principal, byID(c.ID), func(m *account.Member) ([]audit.Event, error) { return endSessions(m, chosen), nil })
	return err
}

func endSessions(m *account.Member, chosen func(id string) bool) (events []audit.Event) {
	m.Sessions = slices.DeleteFunc(m.Sessions, func(session account.Session) bool {
		if chosen(session.ID) {
			events = append(events, event("sign_out", session.ID)...)
		}
		return chosen(session.ID)
	})
	return events
}

func every(string) bool { return true }

// SignOut ends the session that the request came with.
func (s *Service) SignOut(w http.ResponseWriter, r *http.Request, c Caller) error {
	s.SetCookie(w, r, sessionCookie, "", 0)
	return s.EndSessions(c, func(id string) bool { return id == c.Session })
}

// browser keeps just enough of a User-Agent for a person to know their session again.
func browser(agent string) string {
	first := func(pairs ...string) []string {
		for pair := range slices.Chunk(pairs, 2) {
			if strings.Contains(agent, pair[0]) {
				return pair[1:]
			}
		}
		return nil
	}
	return strings.Join(slices.Concat(
		first("Edg", "Edge", "Firefox/", "Firefox", "Chrome/", "Chrome", "Safari/", "Safari"),
		first("Windows", "Windows", "Android", "Android", "iPhone", "iOS", "iPad", "iOS", "Mac OS", "macOS", "Linux", "Linux"),
	), ", ")
}

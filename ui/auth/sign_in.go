package auth

import (
	"errors"
	"net/http"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"lotse/store"
	"lotse/store/account"
	"lotse/store/audit"
)

// Identity is a person as the organisation's sign-in knows them.
type Identity struct {
	Method        account.Method
	Subject, Name string
	// Groups are sorted.
	Groups []string
}

// Login is the person's name as a member of staff.
func (i Identity) Login() string { return i.Method.Login(i.Subject) }

const maxSubject = 255

func usableSubject(text string) bool {
	return text != "" && len(text) <= maxSubject && utf8.ValidString(text) && !strings.ContainsFunc(text, unicode.IsControl)
}

func sorted(groups []string) []string {
	slices.Sort(groups)
	return slices.DeleteFunc(slices.Compact(groups), func(g string) bool { return g == "" })
}

// fold gives one spelling to the names that a directory takes for the same, so that they share a throttle.
func fold(name string) string {
	visible := strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Cf, r) {
			return -1
		}
		return r
	}, name)
	return strings.Join(strings.Fields(strings.ToLower(norm.NFKC.String(visible))), " ")
}

func (s *Service) byLogin(login string) (m account.Member, err error) {
	err = s.store.ReadStaff(func(staff store.Staff) error {
		m, err = staff.ByLogin(login)
		return err
	})
	return m, err
}

// guess runs the check of a password under the throttle, and audits a failure.
func (s *Service) guess(r *http.Request, method account.Method, name string, check func(account.Member) error) (account.Member, error) {
	login := method.Login(name)
	m, err := s.byLogin(login)
	if err != nil {
		return m, err
	}
	limits := guessLimits(login, s.proxies.Address(r))
	if !s.throttle.take(s.now(), limits...) {
		return m, s.failed(r, string(method), m, Throttled)
	}
	switch err = check(m); {
	case err == nil:
		s.throttle.refund(limits...)
		s.throttle.forgive(limits[0].key)
	case errors.Is(err, Unreachable):
		s.throttle.refund(limits...)
	}
	return m, s.failed(r, string(method), m, err)
}

// ByPassword signs in a local user, or else one of the directory. With NoRole, the Caller has its Name.
func (s *Service) ByPassword(w http.ResponseWriter, r *http.Request, typed, password string) (Caller, error) {
	name := fold(typed)
	local, err := s.byLogin(name)
	if err != nil {
		return Caller{}, err
	}
	if s.Offers(account.LDAP) && (local.ID == "" || local.Method() != account.Local || !s.Offers(account.Local)) {
		who, err := s.fromDirectory(r, strings.TrimPrefix(name, account.LDAP.Login("")), password)
		if err != nil {
			return Caller{}, err
		}
		return s.Admit(w, r, who)
	}
	if !s.Offers(account.Local) {
		return Caller{}, s.failed(r, string(account.Local), local, NotOffered)
	}
	m, err := s.guess(r, account.Local, name, func(m account.Member) error { return s.passwords.verify(r.Context(), m.Password, password) })
	if err != nil {
		return Caller{}, err
	}
	return s.startSession(w, r, m, byID(m.ID), func(now *account.Member) ([]audit.Event, error) {
		if now.Password != m.Password {
			return nil, WrongPassword
		}
		return nil, nil
	})
}

// fromDirectory also counts a try against the entry's own name, since a directory
// finds one entry under many: Active Directory's DOMAIN\name has no end of them.
func (s *Service) fromDirectory(r *http.Request, name, password string) (who Identity, err error) {
	name = strings.TrimSpace(name)
	_, err = s.guess(r, account.LDAP, name, func(account.Member) (err error) {
		var own []limit
		who, err = s.directory.signIn(r.Context(), name, password, func(subject string) bool {
			if subject != name {
				own = nameLimits(account.LDAP.Login(subject), s.proxies.Address(r))
			}
			return s.throttle.take(s.now(), own...)
		})
		if err == nil || errors.Is(err, Unreachable) {
			s.throttle.refund(own...)
		}
		return err
	})
	return who, err
}

// Admit starts a session for somebody whom the organisation vouches for, if they have
// a role. Those who never had one are not stored. With NoRole, the Caller has its Name.
func (s *Service) Admit(w http.ResponseWriter, r *http.Request, who Identity) (Caller, error) {
	stored, err := s.byLogin(who.Login())
	if err != nil {
		return Caller{}, err
	}
	update := func(m *account.Member) (events []audit.Event, _ error) {
		before := s.groupGrants(*m)
		m.Name, m.Groups, m.SignedIn = who.Name, who.Groups, s.now().UTC()
		after := s.groupGrants(*m)
		for _, g := range slices.Concat(before, after) {
			if !slices.Contains(before, g) {
				events = append(events, event("grant_by_group", g.String())...)
			} else if !slices.Contains(after, g) {
				events = append(events, event("revoke_by_group", g.String())...)
			}
		}
		return events, nil
	}
	m, find := stored, byID(stored.ID)
	if stored.ID == "" {
		fresh := account.Member{ID: newID(), Login: who.Login()}
		m, find = fresh, func(store.Staff) (account.Member, error) { return fresh, nil }
	}
	_, _ = update(&m) // It cannot fail.
	if len(s.grants(m)) > 0 {
		return s.startSession(w, r, m, find, update)
	}
	// What they have lost must leave their other sessions and their tokens too.
	if stored.ID != "" && !slices.Equal(stored.Groups, who.Groups) {
		if _, err := s.change(s.caller(r, m).Principal, find, update); err != nil {
			return Caller{}, err
		}
	}
	return Caller{Principal: account.Principal{Name: who.Login()}}, s.failed(r, string(who.Method), stored, NoRole)
}

// FromProxy returns whom a named proxy says that the request is from.
func (s *Service) FromProxy(r *http.Request) (Identity, bool) {
	h := s.rules.Header
	if h == nil || !s.headerProxies.Sent(r) {
		return Identity{}, false
	}
	// A proxy that adds its header to the client's, in place of replacing it, cannot be believed.
	for _, name := range []string{h.User, h.Name, h.Groups} {
		if len(r.Header.Values(name)) > 1 {
			return Identity{}, false
		}
	}
	text := func(header string) string { return latin1(r.Header.Get(header)) }
	who := Identity{Method: account.Proxy, Subject: text(h.User), Name: text(h.Name)}
	for group := range strings.SplitSeq(text(h.Groups), h.Separator) {
		who.Groups = append(who.Groups, strings.TrimSpace(group))
	}
	who.Groups = sorted(who.Groups)
	// Apache writes (null) for a variable that is not set.
	return who, usableSubject(who.Subject) && who.Subject != "(null)"
}

// latin1 reads a header that is not UTF-8.
func latin1(text string) string {
	if utf8.ValidString(text) {
		return text
	}
	runes := make([]rune, len(text))
	for i := range len(text) {
		runes[i] = rune(text[i])
	}
	return string(runes)
}

// ChangePassword also ends the caller's other sessions.
func (s *Service) ChangePassword(r *http.Request, c Caller, current, next string) error {
	if c.Member.Method() != account.Local {
		return NotOffered
	}
	checked, err := s.guess(r, account.Local, c.Member.Login, func(m account.Member) error { return s.passwords.verify(r.Context(), m.Password, current) })
	if err != nil {
		return err
	}
	hash, err := s.passwords.hash(r.Context(), c.Member.Login, next)
	if err != nil {
		return err
	}
	_, err = s.change(c.Principal, byID(c.ID), func(m *account.Member) ([]audit.Event, error) {
		if m.Password != checked.Password {
			return nil, WrongPassword
		}
		m.Password = hash
		return append(event("set_password", ""), endSessions(m, func(id string) bool { return id != c.Session })...), nil
	})
	return err
}

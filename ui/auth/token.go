package auth

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"lotse/installer/config"
	"lotse/store"
	"lotse/store/account"
	"lotse/store/audit"
	"lotse/store/fault"
)

const (
	// operatorID is the member who holds the tokens that belong to no person.
	operatorID = "operator"
	maxTokens  = 100
	// DefaultTokenDays is how long a token lasts unless its maker says otherwise.
	DefaultTokenDays = 90
)

// Token is what may be shown of an API token.
type Token struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// Owner is a login, or empty for a token of the operator's.
	Owner   string          `json:"owner,omitempty"`
	Scope   []account.Grant `json:"scope"`
	Created time.Time       `json:"created"`
	Expires time.Time       `json:"expires"`
	Used    time.Time       `json:"used,omitzero"`
	// Value is returned only by the call that makes the token.
	Value string `json:"token,omitempty"`
}

// TokenRequest asks for a token.
type TokenRequest struct {
	Name  string          `json:"name"`
	Scope []account.Grant `json:"scope"`
	// Days is zero for the default.
	Days int `json:"days,omitempty"`
	// Owner is for the operator alone. Anybody else makes their own.
	Owner string `json:"owner,omitempty"`
}

func shownToken(m account.Member, t account.Token) Token {
	if m.ID == operatorID {
		m.Login = ""
	}
	return Token{ID: t.ID, Name: t.Name, Owner: m.Login, Scope: t.Scope, Created: t.Created, Expires: t.Expires, Used: t.Used}
}

func (s *Service) liveTokens(m account.Member) []account.Token {
	return slices.DeleteFunc(slices.Clone(m.Tokens), func(t account.Token) bool { return !s.now().Before(t.Expires) })
}

// Authenticate returns who is calling the API: a program with a token, or a page of the backoffice.
func (s *Service) Authenticate(r *http.Request) (Caller, error) {
	scheme, value, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	// A proxy that signs people in may add a bearer token of its own.
	if value = strings.TrimSpace(value); strings.EqualFold(scheme, "Bearer") && (strings.HasPrefix(value, secretPrefix) || s.Cookie(r, sessionCookie) == "") {
		return s.byToken(r, value)
	}
	c, err := s.Session(r)
	switch {
	case err != nil:
	case r.Method != http.MethodGet && r.Method != http.MethodHead:
		err = s.CheckOrigin(r, c, r.Header.Get("X-CSRF-Token"))
	case strings.HasSuffix(r.Header.Get("Sec-Fetch-Site"), "-site"):
		// Reading is audited, so another site's link must not do it in somebody's name.
		err = Forged
	}
	if err != nil {
		return Caller{}, err
	}
	return c, nil
}

func (s *Service) byToken(r *http.Request, value string) (Caller, error) {
	m, err := s.holder(value)
	if err != nil {
		return Caller{}, err
	}
	find := func(m account.Member) int {
		return slices.IndexFunc(m.Tokens, func(t account.Token) bool { return s.opens(value, t.Secret) })
	}
	at := find(m)
	if at < 0 || m.ID != operatorID && !s.Offers(m.Method()) {
		return Caller{}, s.failed(r, "token", m, BadToken)
	}
	c := s.caller(r, m)
	c.Token = m.Tokens[at]
	if c.Grants = account.Common(c.Token.Scope, c.Grants); m.ID == operatorID {
		c.ID, c.Name = "token/"+c.Token.ID, c.Token.Name
	}
	if s.now().Sub(c.Token.Used) >= time.Hour {
		_, err = s.change(c.Principal, byID(m.ID), func(m *account.Member) ([]audit.Event, error) {
			if at = find(*m); at < 0 {
				return nil, BadToken
			}
			m.Tokens[at].Used = s.now().UTC()
			return nil, nil
		})
	}
	if err != nil {
		return Caller{}, err
	}
	return c, nil
}

// tokenOwner finds whose token the caller may make.
func tokenOwner(c Caller, owner string) (finder, error) {
	switch {
	case c.Kind != account.Operator && owner != "":
		return nil, fault.New(fault.Forbidden, "Only the operator makes a token for somebody else. Leave the owner out.")
	case c.Kind != account.Operator:
		return byID(c.Member.ID), nil
	case owner != "":
		return named(owner, false), nil
	}
	return func(staff store.Staff) (account.Member, error) {
		m, err := staff.ByID(operatorID)
		m.ID, m.Login = operatorID, operatorID+":"
		return m, err
	}, nil
}

// CreateToken makes a token that may do no more than its maker, and than its owner at the time of each use.
// One that a token makes also ends with that token.
func (s *Service) CreateToken(c Caller, r TokenRequest) (made Token, err error) {
	r.Name, r.Days = strings.TrimSpace(r.Name), cmp.Or(r.Days, DefaultTokenDays)
	switch {
	case r.Name == "" || utf8.RuneCountInString(r.Name) > 60 || strings.ContainsFunc(r.Name, unicode.IsControl):
		return made, BadTokenName
	case r.Days < 1 || r.Days > config.MaxTokenDays:
		return made, BadTokenDays
	case len(r.Scope) == 0 || len(r.Scope) > 100:
		return made, BadScope
	}
	find, err := tokenOwner(c, r.Owner)
	if err != nil {
		return made, err
	}
	_, err = s.change(c.Principal, find, func(m *account.Member) ([]audit.Event, error) {
		owner, roles := account.Principal{Kind: account.Staff, Grants: s.grants(*m)}, ""
		for _, g := range r.Scope {
			if err := g.Check(); err != nil {
				return nil, err
			}
			if roles += " " + g.String(); !c.May(g.Role, g.App) || !owner.May(g.Role, g.App) {
				return nil, BadScope
			}
		}
		if slices.ContainsFunc(m.Tokens, func(t account.Token) bool { return t.Name == r.Name }) {
			return nil, BadTokenName
		}
		if len(m.Tokens) >= maxTokens {
			return nil, TooManyTokens
		}
		value, secret := s.newSecret(m.ID, time.Duration(r.Days)*24*time.Hour)
		t := account.Token{Secret: secret, Name: r.Name, Scope: r.Scope}
		if parent := c.Token; parent.ID != "" {
			if !slices.ContainsFunc(m.Tokens, func(t account.Token) bool { return t.ID == parent.ID }) {
				return nil, BadToken
			}
			if t.Parents = append(slices.Clone(parent.Parents), parent.ID); parent.Expires.Before(t.Expires) {
				t.Expires = parent.Expires
			}
		}
		m.Tokens, made = append(m.Tokens, t), shownToken(*m, t)
		made.Value = value
		return event("create_token", t.ID+roles), nil
	})
	return made, err
}

// mayManage gives an admin of all Apps every token, a person their own, and a token itself and those that it made.
func mayManage(c Caller, m account.Member, t account.Token) bool {
	return c.May(account.Admin, "") || m.ID == c.Member.ID && (c.Token.ID == "" || t.Under(c.Token.ID))
}

// Tokens lists those that the caller may revoke.
func (s *Service) Tokens(c Caller) (tokens []Token, err error) {
	tokens = []Token{}
	err = s.store.ReadStaff(func(staff store.Staff) error {
		all, err := staff.All()
		for _, m := range all {
			for _, t := range s.liveTokens(m) {
				if mayManage(c, m, t) {
					tokens = append(tokens, shownToken(m, t))
				}
			}
		}
		return err
	})
	return tokens, err
}

// RevokeToken ends a token, and those that it made.
func (s *Service) RevokeToken(c Caller, id string) error {
	holder := func(staff store.Staff) (account.Member, error) {
		all, err := staff.All()
		for _, m := range all {
			if slices.ContainsFunc(m.Tokens, func(t account.Token) bool { return t.ID == id && mayManage(c, m, t) }) {
				return m, err
			}
		}
		return account.Member{}, cmp.Or(err, fault.New(fault.NotFound, "There is no token %.12q of yours. Give its id, as `lotse token list` shows it.", id))
	}
	_, err := s.change(c.Principal, holder, func(m *account.Member) (events []audit.Event, _ error) {
		m.Tokens = slices.DeleteFunc(m.Tokens, func(t account.Token) bool {
			if t.Under(id) {
				events = append(events, event("revoke_token", t.ID)...)
			}
			return t.Under(id)
		})
		return events, nil
	})
	return err
}

package catalog

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
	"time"

	"lotse/store/account"
)

// UserRules say how a domain's users prove who they are, and what they may do.
type UserRules struct {
	// Access is the level of those whom no entry of Groups names. Empty is full.
	Access Access        `json:"access,omitempty"`
	Groups []GroupAccess `json:"groups,omitempty"`
	Limits RateLimits    `json:"limits,omitzero"`
	// KeepAnonymous lets an anonymous identity outlast the browser session.
	KeepAnonymous bool `json:"keep_anonymous,omitempty"`
	// TokenMinutes is the longest that a user's token may still have to live.
	TokenMinutes int        `json:"token_minutes,omitempty"`
	Signed       SignedRule `json:"signed,omitzero"`
	// SignInPage is a path of the application, through which a sign-in window returns if it has lost its opener.
	SignInPage string `json:"sign_in_page,omitempty"`
}

// GroupAccess is the level of one group.
type GroupAccess struct {
	Group  string `json:"group"`
	Access Access `json:"access"`
}

// RateLimits are questions a minute. Zero is the default.
type RateLimits struct {
	User    int `json:"user,omitempty"`
	Address int `json:"address,omitempty"`
	Domain  int `json:"domain,omitempty"`
}

// SignedRule says which of the application's tokens are believed.
type SignedRule struct {
	// Secrets are names. A token may be signed with any of them, or with a key at JWKS.
	Secrets []string `json:"secrets,omitempty"`
	JWKS    string   `json:"jwks,omitempty"`
	Issuer  string   `json:"issuer,omitempty"`
	// Audience is empty for the domain's id.
	Audience string `json:"audience,omitempty"`
	// GroupsClaim is empty for "groups".
	GroupsClaim string `json:"groups_claim,omitempty"`
}

const (
	defaultTokenMinutes = 60
	maxTokenMinutes     = 8 * 60
)

// TokenLife is TokenMinutes, or its default.
func (r *UserRules) TokenLife() time.Duration {
	return time.Duration(cmp.Or(r.TokenMinutes, defaultTokenMinutes)) * time.Minute
}

// OrDefaults fills in the limits that are not set.
func (l RateLimits) OrDefaults() RateLimits {
	return RateLimits{User: cmp.Or(l.User, 60), Address: cmp.Or(l.Address, 300), Domain: cmp.Or(l.Domain, 1200)}
}

// Access is how much of the assistant a user gets.
type Access string

// The levels of access. Only AccessFull lets Lotse act, by a step or by a skill that may write.
const (
	AccessOff        Access = "off"
	AccessAnswerOnly Access = "answer-only"
	AccessTeachOnly  Access = "teach-only"
	AccessFull       Access = "full"
)

func accessLevels() []Access {
	return []Access{AccessOff, AccessAnswerOnly, AccessTeachOnly, AccessFull}
}

// Below reports whether a allows less than b.
func (a Access) Below(b Access) bool {
	return slices.Index(accessLevels(), a) < slices.Index(accessLevels(), b)
}

// AccessFor is the level of a user in those groups: that of the first entry that names one of them.
func (d *Domain) AccessFor(groups []string) Access {
	for _, g := range d.Users.Groups {
		if slices.Contains(groups, g.Group) {
			return g.Access
		}
	}
	return cmp.Or(d.Users.Access, AccessFull)
}

// AccessOf is AccessFor for a user of the panel. The levels do not bind staff or the command line.
func (d *Domain) AccessOf(p account.Principal) Access {
	if p.Kind == account.Operator || p.Kind == account.Staff {
		return AccessFull
	}
	return d.AccessFor(p.Groups)
}

func (k *checker) userRules(at Path, d *Domain) {
	r, identity := &d.Users, cmp.Or(d.Identity, IdentityAnonymous)
	oneOf(k, at, "access", r.Access, accessLevels()...)
	for i, g := range r.Groups {
		at := at.Key("groups").Index(i)
		k.required(at, "group", g.Group)
		k.required(at, "access", string(g.Access))
		oneOf(k, at, "access", g.Access, accessLevels()...)
		if slices.ContainsFunc(r.Groups[:i], func(o GroupAccess) bool { return o.Group == g.Group }) {
			k.errorf(at.Key("group"), "duplicate group %.70q; list it once", g.Group)
		}
	}
	for i, n := range []int{r.Limits.User, r.Limits.Address, r.Limits.Domain} {
		if n < 0 {
			k.errorf(at.Key("limits").Key([]string{"user", "address", "domain"}[i]), "a limit cannot be negative; give a number of questions a minute, or leave it out")
		}
	}
	if r.TokenMinutes < 0 || r.TokenMinutes > maxTokenMinutes {
		k.errorf(at.Key("token_minutes"), "token_minutes is from 1 to %d; leave it out for %d", maxTokenMinutes, defaultTokenMinutes)
	}
	if r.SignInPage != "" && (!isPath(r.SignInPage) || strings.Contains(r.SignInPage, "#")) {
		k.errorf(at.Key("sign_in_page"), "sign_in_page is a path on the application's own origin, with no #; write it like /start")
	}
	if len(r.Groups) > 0 && identity == IdentityAnonymous {
		k.warnf(at.Key("groups"), "anonymous users are in no group, so these levels apply to nobody; set identity to signed or sso")
	}
	if identity == IdentitySigned && len(r.Signed.Secrets) == 0 && r.Signed.JWKS == "" {
		k.warnf(Path(KindDomain).Key("identity"), "nobody can sign in, since no key is named; add users: {signed: {secrets: [NAME]}}, or jwks: URL in place of secrets")
	}
	k.signedRule(at.Key("signed"), &r.Signed)
}

func (k *checker) signedRule(at Path, r *SignedRule) {
	for i, name := range r.Secrets {
		if len(name) > 64 || !domainIDPattern.MatchString(name) {
			k.errorf(at.Key("secrets").Index(i), "this is not a secret's name; store the value with `lotse secret set NAME`, and write only NAME here")
		}
	}
	if r.JWKS == "" {
		return
	}
	if u, err := url.Parse(r.JWKS); err != nil || (u.Scheme != "https" && u.Scheme != "http") || u.Host == "" || u.User != nil {
		k.errorf(at.Key("jwks"), "jwks is a whole address with no password; write it like https://app.example.org/.well-known/jwks.json")
	}
	if r.Issuer == "" {
		k.errorf(at.Key("jwks"), "one set of keys may sign for several issuers; add issuer, with the iss of the application's tokens")
	}
}

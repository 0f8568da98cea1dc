// Package signed checks the tokens by which a host application vouches for its users.
package signed

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/jwt"

	"lotse/store/catalog"
	"lotse/store/fault"
)

const (
	// Skew is how far the application's clock may be from ours.
	Skew = time.Minute

	maxToken   = 32 << 10
	maxSubject = 255
	minSecret  = 32
)

// ErrExpired is the one refusal that a new token of the same kind cures.
var ErrExpired = fault.New(fault.Forbidden, `The token has expired. Pass a new one to lotse.identify() whenever the event "expiring" comes, and check the clocks of both servers.`)

// User is whom a token names.
type User struct {
	Subject string
	Groups  []string
	// Expires is the token's own time, without Skew.
	Expires time.Time
}

// Verifier is safe for concurrent use. Its refusals are faults, worded for the application's developer.
type Verifier struct {
	// Secret gives a shared secret by its name.
	Secret func(name string) (string, error)
	// Fetch gives the body at a JWKS address.
	Fetch func(ctx context.Context, url string) ([]byte, error)
	Log   *slog.Logger

	// sets holds a *keySet for each JWKS address.
	sets sync.Map
}

func refuse(format string, args ...any) error { return fault.New(fault.Forbidden, format, args...) }

// Verify returns the user that a token names, if the domain believes it at that time.
func (v *Verifier) Verify(ctx context.Context, d *catalog.Domain, token string, now time.Time) (User, error) {
	if len(token) > maxToken {
		return User{}, refuse("The token has %d bytes, and the limit is %d. Send only the groups that the assistant needs.", len(token), maxToken)
	}
	shared := []jose.SignatureAlgorithm{jose.HS256, jose.HS384, jose.HS512}
	public := []jose.SignatureAlgorithm{jose.RS256, jose.RS384, jose.RS512, jose.PS256, jose.PS384, jose.PS512, jose.ES256, jose.ES384, jose.ES512, jose.EdDSA}
	parsed, err := jose.ParseSignedCompact(strings.TrimSpace(token), slices.Concat(shared, public))
	if unexpected, ok := errors.AsType[*jose.ErrUnexpectedSignatureAlgorithm](err); ok {
		return User{}, refuse("The token's algorithm is %.20q. Sign it with HS256 and a shared secret, or with RS256, PS256, ES256 or EdDSA and a key of the JWKS.", unexpected.Got)
	}
	if err != nil {
		return User{}, refuse(`This is not a signed JWT. Pass lotse.identify() the token alone: a string of three parts with dots between them, without "Bearer". Pass null to sign out.`)
	}
	var payload []byte
	if slices.Contains(shared, jose.SignatureAlgorithm(parsed.Signatures[0].Header.Algorithm)) {
		payload, err = v.bySecret(d, parsed)
	} else {
		payload, err = v.byKeySet(ctx, d, parsed, now)
	}
	if err != nil {
		return User{}, err
	}
	return userIn(payload, d, now)
}

// bySecret tries each secret, so that an old and a new one can hold side by side.
func (v *Verifier) bySecret(d *catalog.Domain, token *jose.JSONWebSignature) ([]byte, error) {
	refusal := refuse("The token is signed with a shared secret, and the domain has none. " +
		"Store it with `lotse secret set NAME`, without --host, and list NAME under users.signed.secrets in domain.yaml.")
	for _, name := range d.Users.Signed.Secrets {
		secret, err := v.Secret(name)
		if err != nil && fault.KindOf(err) == fault.Internal {
			return nil, err
		}
		if err != nil {
			v.Log.Debug("a secret for users' tokens cannot be used", "domain", d.ID, "why", err)
			continue
		}
		payload, err := token.Verify([]byte(secret))
		switch {
		case err == nil:
			return payload, nil
		case len(secret) < minSecret:
			refusal = refuse("A secret of the domain is shorter than %d bytes. Make a longer one, as with `openssl rand -hex 32`.", minSecret)
		default:
			refusal = refuse("The token's signature fits none of the domain's secrets. Sign with the very text that was given to `lotse secret set`, " +
				"not decoded and with no line break. HS384 needs 48 bytes of it, and HS512 needs 64.")
		}
	}
	return nil, refusal
}

func userIn(payload []byte, d *catalog.Domain, now time.Time) (User, error) {
	var (
		all    map[string]any
		claims struct {
			jwt.Claims
			// Subject hides the library's, since applications often give a number.
			Subject any `json:"sub"`
		}
	)
	decoder := json.NewDecoder(bytes.NewReader(payload))
	decoder.UseNumber()
	if decoder.Decode(&all) != nil || json.Unmarshal(payload, &claims) != nil {
		return User{}, refuse("The token's claims cannot be read. Give a JSON object in which exp, nbf and iat are numbers, and iss and aud are strings.")
	}
	rule, life := &d.Users.Signed, d.Users.TokenLife()
	audience := cmp.Or(rule.Audience, d.ID)
	user := User{Subject: textOf(all["sub"]), Expires: claims.Expiry.Time()}
	switch {
	case strings.TrimSpace(user.Subject) == "" || len(user.Subject) > maxSubject || strings.ContainsFunc(user.Subject, unicode.IsControl):
		return User{}, refuse("The token names no user. Set sub to an id that never passes to another person, in up to %d bytes of plain text.", maxSubject)
	case !claims.Audience.Contains(audience):
		return User{}, refuse("The token is not meant for this domain. Set its aud to %q.", audience)
	case rule.Issuer != "" && claims.Issuer != rule.Issuer:
		return User{}, refuse("The token's iss is %.100q, and the domain expects %q. Correct the token, or users.signed.issuer in domain.yaml.", claims.Issuer, rule.Issuer)
	case claims.Expiry == nil:
		return User{}, refuse("The token has no exp. Let it expire within %.0f minutes.", life.Minutes())
	case user.Expires.After(now.Add(life + Skew)):
		return User{}, refuse("The token lives longer than %.0f minutes. Give an earlier exp, in seconds since 1970, or raise users.token_minutes in domain.yaml.", life.Minutes())
	case !now.Before(user.Expires.Add(Skew)):
		return User{}, ErrExpired
	case claims.NotBefore.Time().After(now.Add(Skew)) || claims.IssuedAt.Time().After(now.Add(Skew)):
		return User{}, refuse("The token's nbf or iat lies in the future. Give seconds since 1970, and check the clocks of both servers.")
	}
	var err error
	user.Groups, err = groupsIn(all, cmp.Or(rule.GroupsClaim, "groups"))
	return user, err
}

func textOf(value any) string {
	if number, ok := value.(json.Number); ok {
		return number.String()
	}
	text, _ := value.(string)
	return text
}

// groupsIn takes the claim of that very name, or else follows its dots, as in realm_access.roles.
// What it cannot read is refused, since a lost group may be one that restricts.
func groupsIn(claims map[string]any, name string) ([]string, error) {
	value, found := claims[name]
	if !found {
		value = claims
		for part := range strings.SplitSeq(name, ".") {
			inner, _ := value.(map[string]any)
			value = inner[part]
		}
	}
	list, isList := value.([]any)
	if !isList && value != nil && value != "" {
		list = []any{value}
	}
	var groups []string
	for _, item := range list {
		if textOf(item) == "" {
			return nil, refuse(`The token's claim %q is not a list of groups. Give their names, like ["clerks", "leads"].`, name)
		}
		groups = append(groups, textOf(item))
	}
	return groups, nil
}

package signed

import (
	"context"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"encoding/base64"
	"encoding/json"
	"errors"
	"log/slog"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-jose/go-jose/v4"
	"pgregory.net/rapid"

	"lotse/store/catalog"
	"lotse/store/fault"
)

const oldSecret, newSecret = "the old secret, which has 32 bytes and more", "the new secret, which has 32 bytes and more"

type claims = map[string]any

// host is an application with its secrets and its published keys, at a time that the test sets.
type host struct {
	*testing.T
	Verifier
	domain  catalog.Domain
	now     time.Time
	secrets map[string]string
	keys    []any
	fetches int
	down    bool
}

func newHost(t *testing.T) *host {
	h := &host{T: t, now: time.Unix(1_800_000_000, 0), secrets: map[string]string{"old": oldSecret}, keys: []any{claims{"kty": "unheard-of"}}}
	h.domain.ID = "tracker"
	h.domain.Users.Signed = catalog.SignedRule{Secrets: []string{"new", "old"}, JWKS: "https://app.example.org/keys", Issuer: "app"}
	h.Log = slog.New(slog.DiscardHandler)
	h.Secret = func(name string) (string, error) {
		if h.secrets[name] == "" {
			return "", fault.New(fault.NotFound, "no such secret")
		}
		return h.secrets[name], nil
	}
	h.Fetch = func(context.Context, string) ([]byte, error) {
		if h.fetches++; h.down {
			return nil, errors.New("inner detail")
		}
		return json.Marshal(claims{"keys": h.keys})
	}
	return h
}

// sign leaves out the claims that are nil.
func (h *host) sign(alg jose.SignatureAlgorithm, key any, changes claims) string {
	all := claims{"sub": "anna", "aud": "tracker", "iss": "app", "exp": h.now.Unix() + 300}
	maps.Copy(all, changes)
	maps.DeleteFunc(all, func(_ string, v any) bool { return v == nil })
	payload, _ := json.Marshal(all)
	signer, err := jose.NewSigner(jose.SigningKey{Algorithm: alg, Key: key}, nil)
	if err != nil {
		h.Fatal(err)
	}
	signed, err := signer.Sign(payload)
	if err != nil {
		h.Fatal(err)
	}
	token, _ := signed.CompactSerialize()
	return token
}

func (h *host) shared(changes claims) string { return h.sign(jose.HS256, []byte(oldSecret), changes) }

// expect takes an empty refusal for a token that must be believed.
func (h *host) expect(name, token, refusal string) User {
	h.Helper()
	user, err := h.Verify(h.Context(), &h.domain, token, h.now)
	if (err == nil) != (refusal == "") || err != nil && (!strings.Contains(err.Error(), refusal) || fault.KindOf(err) != fault.Forbidden) {
		h.Errorf("%s: got %+v, %v; want %q", name, user, err, refusal)
	}
	return user
}

func TestClaims(t *testing.T) {
	h := newHost(t)
	now := h.now.Unix()
	for name, c := range map[string]struct {
		claims  claims
		refusal string
	}{
		"usual":              {nil, ""},
		"several audiences":  {claims{"aud": []string{"crm", "tracker"}}, ""},
		"within the skew":    {claims{"exp": now - 59, "nbf": now + 59, "iat": now + 59}, ""},
		"an hour":            {claims{"exp": now + 3600}, ""},
		"expired":            {claims{"exp": now - 60}, "has expired"},
		"no exp":             {claims{"exp": nil}, "no exp"},
		"a day":              {claims{"exp": now + 86400}, "longer than 60 minutes"},
		"milliseconds":       {claims{"exp": now * 1000}, "in seconds"},
		"exp as text":        {claims{"exp": "soon"}, "are numbers"},
		"not yet":            {claims{"nbf": now + 120}, "future"},
		"no audience":        {claims{"aud": nil}, `aud to "tracker"`},
		"another domain's":   {claims{"aud": "crm"}, `aud to "tracker"`},
		"another issuer":     {claims{"iss": "other"}, `expects "app"`},
		"no subject":         {claims{"sub": nil}, "names no user"},
		"subject of spaces":  {claims{"sub": " "}, "names no user"},
		"subject with break": {claims{"sub": "a\nb"}, "names no user"},
		"groups as objects":  {claims{"groups": []claims{{"name": "hr"}}}, "list of groups"},
		"too large":          {claims{"x": strings.Repeat("x", maxToken)}, "limit"},
	} {
		h.expect(name, h.shared(c.claims), c.refusal)
	}
	_, body, _ := strings.Cut(h.shared(nil), ".")
	body, _, _ = strings.Cut(body, ".")
	h.expect("unsigned", base64.RawURLEncoding.EncodeToString([]byte(`{"alg":"none"}`))+"."+body+".", `algorithm is "none"`)
	h.expect("with its scheme", "Bearer "+h.shared(nil), "token alone")

	if user := h.expect("numbers", h.shared(claims{"sub": 9007199254740993, "groups": []any{"hr", 7}}), ""); user.Subject != "9007199254740993" || !slices.Equal(user.Groups, []string{"hr", "7"}) {
		t.Errorf("got %+v", user)
	}
	for claim, c := range map[string]claims{
		"role":                      {"role": "Front desk"},
		"realm_access.roles":        {"realm_access": claims{"roles": []string{"Front desk"}}},
		"https://example.org/roles": {"https://example.org/roles": []string{"Front desk"}},
	} {
		h.domain.Users.Signed.GroupsClaim = claim
		if user := h.expect(claim, h.shared(c), ""); !slices.Equal(user.Groups, []string{"Front desk"}) {
			t.Errorf("%s: got %+v", claim, user)
		}
	}
}

func TestNoAlteredTokenNamesAnotherUser(t *testing.T) {
	h := newHost(t)
	token := h.shared(claims{"groups": "clerks"})
	rapid.Check(t, func(t *rapid.T) {
		at := rapid.IntRange(0, len(token)-1).Draw(t, "at")
		altered := token[:at] + rapid.StringMatching(`[\w.=-]{0,2}`).Draw(t, "text") + token[at+1:]
		user, err := h.Verify(context.Background(), &h.domain, altered, h.now)
		if err == nil && (user.Subject != "anna" || !slices.Equal(user.Groups, []string{"clerks"})) || err != nil && fault.KindOf(err) != fault.Forbidden {
			t.Fatalf("got %+v, %v", user, err)
		}
	})
}

func TestSecretsRotate(t *testing.T) {
	h := newHost(t)
	old, next := h.shared(nil), h.sign(jose.HS256, []byte(newSecret), nil)
	h.expect("new, before it is set", next, "fits none")
	h.secrets["new"] = newSecret
	h.expect("new", next, "")
	h.expect("old, beside the new", old, "")
	delete(h.secrets, "old")
	h.expect("old, withdrawn", old, "fits none")
	h.secrets["new"] = "short"
	h.expect("short", next, "shorter than 32")
	clear(h.secrets)
	h.expect("none", next, "lotse secret set")
}

func TestKeysRotate(t *testing.T) {
	h := newHost(t)
	ec, _ := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	public, ed, _ := ed25519.GenerateKey(rand.Reader)
	first := func() string { return h.sign(jose.ES256, jose.JSONWebKey{Key: ec, KeyID: "1"}, nil) }
	second := func() string { return h.sign(jose.EdDSA, ed, nil) }
	h.keys = append(h.keys, jose.JSONWebKey{Key: ec.Public(), KeyID: "1"})
	h.expect("first", first(), "")
	h.expect("second, unpublished", second(), "fits no key")
	if h.expect("first again", first(), ""); h.fetches != 1 {
		t.Errorf("%d fetches within a moment", h.fetches)
	}

	h.keys, h.now = append(h.keys, jose.JSONWebKey{Key: public, KeyID: "2"}), h.now.Add(fetchPause)
	h.expect("second, published", second(), "")
	h.keys, h.now = h.keys[2:], h.now.Add(keysFresh)
	h.expect("first, withdrawn", first(), "fits no key")
	h.down, h.now = true, h.now.Add(keysFresh)
	h.expect("during an outage", second(), "")
	h.now = h.now.Add(keysStale)
	h.expect("after a long outage", second(), "cannot be fetched. The server's log")
}

func TestOnlyStrongPublicSigningKeysCount(t *testing.T) {
	h := newHost(t)
	weak, _ := rsa.GenerateKey(rand.Reader, 1024)
	public, private, _ := ed25519.GenerateKey(rand.Reader)
	h.keys = []any{jose.JSONWebKey{Key: weak.Public()}, jose.JSONWebKey{Key: public, Use: "enc"}, jose.JSONWebKey{Key: []byte(newSecret)}}
	h.expect("weak", h.sign(jose.RS256, weak, nil), "2048 bits")
	h.expect("for encryption", h.sign(jose.EdDSA, private, nil), "fits no key")
	h.expect("a published secret", h.sign(jose.HS256, []byte(newSecret), nil), "fits none")
	h.expect("a public key as a secret", h.sign(jose.HS256, []byte(public), nil), "fits none")
}

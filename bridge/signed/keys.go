package signed

import (
	"context"
	"crypto/rsa"
	"encoding/json"
	"errors"
	"sync"
	"time"

	"github.com/go-jose/go-jose/v4"

	"lotse/store/catalog"
	"lotse/store/fault"
)

const (
	// keysFresh is how long a withdrawn key can still be believed, and keysStale how long if the set cannot be fetched.
	keysFresh = 5 * time.Minute
	keysStale = time.Hour
	// fetchPause keeps tokens with made-up keys from flooding the application.
	fetchPause = 10 * time.Second
	fetchLimit = 5 * time.Second
	minRSABits = 2048
)

// keySet is what was last fetched from one address.
type keySet struct {
	// fetching is held through a fetch, and guards tried and err.
	fetching sync.Mutex
	tried    time.Time
	err      error

	mu      sync.Mutex
	keys    []jose.JSONWebKey
	fetched time.Time
}

func (v *Verifier) byKeySet(ctx context.Context, d *catalog.Domain, token *jose.JSONWebSignature, now time.Time) ([]byte, error) {
	url := d.Users.Signed.JWKS
	if url == "" {
		return nil, refuse("The token is signed with a private key, and the domain has no JWKS. Set users.signed.jwks in domain.yaml, or sign with HS256.")
	}
	stored, _ := v.sets.LoadOrStore(url, &keySet{})
	set := stored.(*keySet)
	if payload, ok := set.verify(token, now.Add(-keysFresh)); ok {
		return payload, nil
	}
	err := v.refresh(ctx, set, url, now)
	if payload, ok := set.verify(token, now.Add(-keysStale)); ok {
		return payload, nil
	}
	switch {
	case err == nil:
		return nil, refuse("The token's signature fits no key at the domain's JWKS address. Publish the key there, under the token's kid, "+
			"before signing with it. An RSA key needs %d bits.", minRSABits)
	case fault.KindOf(err) != fault.Internal:
		return nil, refuse("%s", fault.Message(err))
	}
	return nil, refuse("The keys at the domain's JWKS address cannot be fetched. The server's log has the cause.")
}

// verify uses the keys only if they were fetched after that time.
func (s *keySet) verify(token *jose.JSONWebSignature, after time.Time) ([]byte, bool) {
	s.mu.Lock()
	keys, fetched := s.keys, s.fetched
	s.mu.Unlock()
	if !fetched.After(after) {
		return nil, false
	}
	header := token.Signatures[0].Header
	for _, key := range keys {
		if differ(key.KeyID, header.KeyID) || differ(key.Algorithm, header.Algorithm) {
			continue
		}
		if payload, err := token.Verify(key.Key); err == nil {
			return payload, true
		}
	}
	return nil, false
}

func differ(a, b string) bool { return a != "" && b != "" && a != b }

// refresh returns the outcome of the latest fetch, which may be another caller's.
func (v *Verifier) refresh(ctx context.Context, s *keySet, url string, now time.Time) error {
	s.fetching.Lock()
	defer s.fetching.Unlock()
	if now.Sub(s.tried) < fetchPause {
		return s.err
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), fetchLimit)
	defer cancel()
	var keys []jose.JSONWebKey
	body, err := v.Fetch(ctx, url)
	if err == nil {
		keys, err = readKeys(body)
	}
	if s.tried, s.err = now, err; err != nil {
		v.Log.Warn("the keys for users' tokens cannot be fetched", "jwks", url, "why", err)
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.keys, s.fetched = keys, now
	return nil
}

// readKeys passes over keys of unknown kinds, as RFC 7517 asks, and those that cannot vouch for anybody.
func readKeys(body []byte) ([]jose.JSONWebKey, error) {
	var set struct {
		Keys []json.RawMessage `json:"keys"`
	}
	if json.Unmarshal(body, &set) != nil || set.Keys == nil {
		return nil, errors.New(`the reply is not a JSON object with a list "keys"`)
	}
	var keys []jose.JSONWebKey
	for _, raw := range set.Keys {
		var key jose.JSONWebKey
		if key.UnmarshalJSON(raw) != nil || !key.IsPublic() || differ(key.Use, "sig") {
			continue
		}
		if r, ok := key.Key.(*rsa.PublicKey); !ok || r.N.BitLen() >= minRSABits {
			keys = append(keys, key)
		}
	}
	return keys, nil
}

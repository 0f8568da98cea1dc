package auth

import (
	"crypto/rand"
	"encoding/base64"
	"encoding/json"
	"net/http"
	"strings"
	"time"

	"golang.org/x/oauth2"

	"lotse/store/account"
)

const (
	flowCookie = "lotse_flow_"
	flowLife   = 10 * time.Minute
	// maxFlows keeps abandoned sign-ins from filling a browser's headers.
	maxFlows = 4
	// CallbackPath lies outside /admin/, which a proxy may keep from users.
	CallbackPath = "/auth/callback"
)

// Purpose is what a visit to the provider is for.
type Purpose struct {
	// Panel is set for a user of the panel, who gets no session.
	Panel  bool
	Return string
}

// flow is one visit to the provider. The browser keeps it, sealed, so strangers cost no memory.
type flow struct {
	Purpose
	State, Nonce, Verifier, Callback string
	Expires                          time.Time
}

// callback may go by the Host header, since a provider returns only to an address that is registered with it.
func (s *Service) callback(r *http.Request) string {
	origin := s.config.SignIn.PublicURL
	if origin == "" {
		origin = map[bool]string{false: "http://", true: "https://"}[s.Secure(r)] + r.Host
	}
	return origin + s.config.BasePath + CallbackPath
}

// BeginOIDC sends the browser to the provider.
func (s *Service) BeginOIDC(w http.ResponseWriter, r *http.Request, purpose Purpose) error {
	if !s.Offers(account.OIDC) {
		return NotOffered
	}
	f := flow{purpose, rand.Text(), rand.Text(), oauth2.GenerateVerifier(), s.callback(r), s.now().Add(flowLife)}
	target, err := s.provider.begin(r.Context(), f)
	if err != nil {
		return s.failed(r, string(account.OIDC), account.Member{}, err)
	}
	seal, err := s.store.Sealer("sign-in")
	if err != nil {
		return err
	}
	var open []string
	for _, c := range r.Cookies() {
		if state, ok := strings.CutPrefix(c.Name, s.cookieName(r, flowCookie)); ok {
			open = append(open, state)
		}
	}
	// Browsers send the oldest first.
	for _, state := range open[:max(len(open)+1-maxFlows, 0)] {
		s.SetCookie(w, r, flowCookie+state, "", 0)
	}
	plain, _ := json.Marshal(f) // Strings and a time of our own always encode.
	s.SetCookie(w, r, flowCookie+f.State, base64.RawURLEncoding.EncodeToString(seal.Seal(nil, nil, plain, nil)), flowLife)
	http.Redirect(w, r, target, http.StatusSeeOther)
	return nil
}

// FinishOIDC reads the provider's answer. The Purpose is set even with an error, if the flow is this browser's.
func (s *Service) FinishOIDC(w http.ResponseWriter, r *http.Request) (Identity, Purpose, error) {
	if !s.Offers(account.OIDC) {
		return Identity{}, Purpose{}, NotOffered
	}
	seal, err := s.store.Sealer("sign-in")
	if err != nil {
		return Identity{}, Purpose{}, err
	}
	var f flow
	state := r.URL.Query().Get("state")
	sealed, _ := base64.RawURLEncoding.DecodeString(s.Cookie(r, flowCookie+state)) // What does not decode does not open.
	plain, err := seal.Open(nil, nil, sealed, nil)
	if err != nil || json.Unmarshal(plain, &f) != nil || f.State != state || !s.now().Before(f.Expires) {
		return Identity{}, f.Purpose, s.failed(r, string(account.OIDC), account.Member{}, StaleFlow)
	}
	s.SetCookie(w, r, flowCookie+state, "", 0)
	who, err := s.provider.finish(r.Context(), f, r.URL.Query())
	return who, f.Purpose, s.failed(r, string(account.OIDC), account.Member{}, err)
}

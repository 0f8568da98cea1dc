package auth

import (
	"crypto/rand"
	"crypto/subtle"
	"net/http"
	"net/url"
	"path"
	"strings"
	"time"
)

const (
	sessionCookie = "lotse_session"
	formCookie    = "lotse_form"
)

// Secure reports whether the browser speaks HTTPS, to a proxy in front.
func (s *Service) Secure(r *http.Request) bool {
	if public := s.config.SignIn.PublicURL; public != "" {
		return strings.HasPrefix(public, "https:")
	}
	scheme, _, _ := strings.Cut(r.Header.Get("X-Forwarded-Proto"), ",")
	return r.TLS != nil || s.proxies.Sent(r) && strings.EqualFold(scheme, "https")
}

// cookieName takes the strictest prefix that fits, so that a neighbouring host cannot plant the cookie.
func (s *Service) cookieName(r *http.Request, name string) string {
	switch {
	case !s.Secure(r):
		return name
	case s.config.BasePath == "":
		return "__Host-" + name
	}
	return "__Secure-" + name
}

// SetCookie sets one that ends with the browser's session if life is zero. An empty value removes it.
func (s *Service) SetCookie(w http.ResponseWriter, r *http.Request, name, value string, life time.Duration) {
	if value == "" {
		life = -time.Second
	}
	http.SetCookie(w, &http.Cookie{
		Name: s.cookieName(r, name), Value: value, Path: s.config.BasePath + "/", MaxAge: int(life.Seconds()),
		// Strict would keep it from the page that a provider sends the browser back to.
		HttpOnly: true, Secure: s.Secure(r), SameSite: http.SameSiteLaxMode,
	})
}

// Cookie returns what SetCookie set, or nothing.
func (s *Service) Cookie(r *http.Request, name string) string {
	if c, err := r.Cookie(s.cookieName(r, name)); err == nil {
		return c.Value
	}
	return ""
}

// FormToken returns what a form must carry where there is no session yet.
func (s *Service) FormToken(w http.ResponseWriter, r *http.Request) string {
	token := s.Cookie(r, formCookie)
	if token == "" {
		token = rand.Text()
		s.SetCookie(w, r, formCookie, token, 0)
	}
	return token
}

// CheckOrigin refuses a change that another site's page has sent, or that lacks its
// token: the session's, or without a session that of FormToken.
func (s *Service) CheckOrigin(r *http.Request, c Caller, token string) error {
	want := c.CSRF
	if want == "" {
		want = s.Cookie(r, formCookie)
	}
	if s.origins.Check(r) != nil || want == "" || subtle.ConstantTimeCompare([]byte(token), []byte(want)) != 1 {
		return Forged
	}
	return nil
}

// SafeReturn returns target if it is a path below the folder within, and otherwise that folder.
func SafeReturn(target, within string) string {
	u, err := url.Parse(target)
	if err != nil || len(target) > 2000 || u.Host != "" || !strings.HasPrefix(target, within) || strings.Contains(u.Path, `\`) ||
		u.Path != path.Clean(u.Path) && u.Path != path.Clean(u.Path)+"/" || strings.HasPrefix(u.Path, "//") {
		return within
	}
	return u.RequestURI()
}

package config

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
)

func TestKeysComeOnlyFromAllowedOrigins(t *testing.T) {
	var strayed atomic.Int32
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { strayed.Add(1) }))
	defer other.Close()
	mux := http.NewServeMux()
	mux.HandleFunc("/keys", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte("{}")) })
	mux.HandleFunc("/large", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(make([]byte, maxKeySet+1)) })
	mux.Handle("/away", http.RedirectHandler(other.URL, http.StatusFound))
	allowed := httptest.NewServer(mux)
	defer allowed.Close()

	c := load(t, nil, values{"LOTSE_JWKS_ORIGINS": allowed.URL})
	if body, err := c.FetchJWKS(t.Context(), allowed.URL+"/keys"); string(body) != "{}" {
		t.Errorf("got %q, %v", body, err)
	}
	for path, want := range (values{"/large": "limit", "/away": "refused a redirect", "/missing": "404"}) {
		if _, err := c.FetchJWKS(t.Context(), allowed.URL+path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", path, err)
		}
	}
	if _, err := c.FetchJWKS(t.Context(), other.URL); !errors.Is(err, ErrJWKSOrigin) || strayed.Load() > 0 {
		t.Errorf("another origin gave %v, after %d requests", err, strayed.Load())
	}
	for origin, want := range (values{"http://app.example.org": "use https", "https://app.example.org/keys": "no path", "app.example.org": "give an origin"}) {
		if _, err := Load(sources(nil, values{"LOTSE_JWKS_ORIGINS": origin})); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", origin, err)
		}
	}
}

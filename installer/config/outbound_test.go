package config

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
)

func TestClientStaysWithTheConfiguredHost(t *testing.T) {
	var strayed atomic.Int32
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { strayed.Add(1) }))
	defer other.Close()
	mux := http.NewServeMux()
	mux.HandleFunc("/here", func(http.ResponseWriter, *http.Request) {})
	mux.Handle("/moved", http.RedirectHandler("/here", http.StatusTemporaryRedirect))
	mux.Handle("/circle", http.RedirectHandler("/circle", http.StatusTemporaryRedirect))
	mux.Handle("/away", http.RedirectHandler(other.URL, http.StatusTemporaryRedirect))
	configured := httptest.NewServer(mux)
	defer configured.Close()

	client := load(t, values{"ollama": configured.URL}, nil).Client()
	defer client.CloseIdleConnections()
	for url, want := range (values{
		configured.URL + "/here":   "",
		configured.URL + "/moved":  "",
		configured.URL + "/circle": "redirects in a circle",
		configured.URL + "/away":   "refused a redirect",
		other.URL:                  "the configuration does not name",
	}) {
		reply, err := client.Get(url)
		if err == nil {
			reply.Body.Close()
		}
		if (want == "") != (err == nil) || (err != nil && !strings.Contains(err.Error(), want)) {
			t.Errorf("%s: got %v, want %q", url, err, want)
		}
	}
	if n := strayed.Load(); n != 0 {
		t.Errorf("the other server got %d requests", n)
	}
	// Go never sends loopback traffic to a proxy, so a request could not show this.
	if client.Transport.(*http.Transport).Proxy != nil {
		t.Error("the transport obeys a proxy setting")
	}
}

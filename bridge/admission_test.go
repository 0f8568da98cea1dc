package bridge

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"github.com/coder/websocket"

	"lotse/store/catalog"
)

func TestAdmission(t *testing.T) {
	r := newRig(t)
	r.apply(catalog.Domain{ID: "closed"})
	r.apply(catalog.Domain{ID: "own", Origins: []string{"self"}})
	r.apply(catalog.Domain{ID: "draft", Origins: []string{appOrigin}, Draft: true})
	r.apply(catalog.Domain{ID: "signed", Origins: []string{appOrigin}, Identity: catalog.IdentitySigned})
	r.apply(catalog.Domain{ID: "sso", Origins: []string{appOrigin}, Identity: catalog.IdentitySSO})
	client := &http.Client{Transport: &http.Transport{DisableKeepAlives: true}}

	for _, c := range []struct {
		name, domain, origin, host string
		status                     int
		code, says                 string
	}{
		{"listed", "app", appOrigin, "", 426, CodeUpgrade, "proxy"},
		{"foreign", "app", "https://other.example.org", "", 403, CodeOrigin, "https://other.example.org. Add it to `origins`"},
		{"longer name", "app", appOrigin + ".example.net", "", 403, CodeOrigin, "origins"},
		{"other scheme", "app", "http://app.example.org", "", 403, CodeOrigin, "origins"},
		{"no origin", "app", "", "", 403, CodeOrigin, "Origin header"},
		{"sandboxed", "app", "null", "", 403, CodeOrigin, "Origin header"},
		{"nothing listed", "closed", appOrigin, "", 403, CodeOrigin, "origins"},
		{"own page, self not listed", "app", r.url, "", 403, CodeOrigin, "origins"},
		{"own page", "own", r.url, "", 426, CodeUpgrade, ""},
		{"own page by localhost", "own", "http://localhost:8470", "localhost:8470", 426, CodeUpgrade, ""},
		{"other port", "own", "http://localhost:9", "localhost:8470", 403, CodeOrigin, "origins"},
		{"name pointed at loopback", "own", "http://other.example.org:8470", "other.example.org:8470", 403, CodeOrigin, "origins"},
		{"the word self", "own", "self", "", 403, CodeOrigin, "Origin header"},
		{"unknown", "nope", appOrigin, "", 404, CodeDomain, `"nope"`},
		{"draft", "draft", appOrigin, "", 404, CodeDomain, "lotse apply"},
		{"unnamed", "", appOrigin, "", 404, CodeDomain, "?domain=ID"},
		{"signed", "signed", appOrigin, "", 426, CodeUpgrade, ""},
		{"sso", "sso", appOrigin, "", 426, CodeUpgrade, ""},
	} {
		address, header := r.url+"?domain="+c.domain, http.Header{}
		if c.origin != "" {
			header.Set("Origin", c.origin)
		}
		check := func(how string, response *http.Response) {
			var p Problem
			r.must(json.NewDecoder(response.Body).Decode(&p))
			if response.StatusCode != c.status || p.Code != c.code || !strings.Contains(p.Message, c.says) ||
				response.Header.Get("Access-Control-Allow-Origin") != "*" {
				t.Errorf("%s, %s: got %d %+v", c.name, how, response.StatusCode, p)
			}
		}

		get, err := http.NewRequest(http.MethodGet, address, nil)
		r.must(err)
		get.Header, get.Host = header, c.host
		response, err := client.Do(get)
		r.must(err)
		check("GET", response)
		response.Body.Close()

		conn, response, err := websocket.Dial(t.Context(), address, &websocket.DialOptions{HTTPHeader: header, Host: c.host, HTTPClient: client}) //nolint:bodyclose // Dial closes it.
		if (err == nil) != (c.code == CodeUpgrade) {
			t.Errorf("%s: the upgrade gave %v", c.name, err)
		} else if err != nil {
			check("upgrade", response)
		}
		if conn != nil {
			_ = conn.CloseNow()
		}
	}
}

func TestRefererServesOnlyTheDiagnosis(t *testing.T) {
	r := newRig(t)
	r.apply(catalog.Domain{ID: "own", Origins: []string{"self"}})
	client := &http.Client{Transport: &http.Transport{DisableKeepAlives: true}}
	header := http.Header{"Referer": {r.url + "/demo/"}}

	get, err := http.NewRequest(http.MethodGet, r.url+"?domain=own", nil)
	r.must(err)
	get.Header = header
	response, err := client.Do(get)
	r.must(err)
	response.Body.Close()
	if response.StatusCode != http.StatusUpgradeRequired {
		t.Errorf("the GET gave %s", response.Status)
	}
	_, response, _ = websocket.Dial(t.Context(), get.URL.String(), &websocket.DialOptions{HTTPHeader: header, HTTPClient: client}) //nolint:bodyclose // Dial closes it.
	if response.StatusCode != http.StatusForbidden {
		t.Errorf("the upgrade gave %s", response.Status)
	}
}

func TestChangedOriginsHoldForLiveSessions(t *testing.T) {
	r := newRig(t)
	b := r.join(Welcome{})
	b.owner()
	r.apply(catalog.Domain{ID: "app", Origins: []string{"https://new.example.org"}})
	b.send(ClientFrame{ID: 2, List: true})
	b.problem(2, CodeOrigin, appOrigin)
	b.closed()
}

func TestIdentity(t *testing.T) {
	r := newRig(t)
	r.apply(catalog.Domain{ID: "other", Origins: []string{appOrigin}})
	first := r.join(Welcome{})
	owner := first.owner()
	if again := r.join(Welcome{Token: first.Token}); again.Token != first.Token || again.owner() != owner {
		t.Error("a valid token did not keep its user")
	}

	id, _, _ := strings.Cut(first.Token, ".")
	for name, b := range map[string]*browser{
		"no token":       r.join(Welcome{}),
		"the id alone":   r.join(Welcome{Token: id}),
		"altered":        r.join(Welcome{Token: first.Token + "A"}),
		"another secret": r.join(Welcome{Token: signer("other").sign("app", id)}),
		"another domain": r.dial("other").hello(Welcome{Token: first.Token}).welcomed(),
	} {
		if b.Token == first.Token || b.owner() == owner {
			t.Errorf("%s: got the first user's identity", name)
		}
	}
	if log := r.log.String(); !strings.Contains(log, first.Tab) || strings.Contains(log, id) {
		t.Errorf("the log should name the tab and no part of the token:\n%s", log)
	}
}

package auth

import (
	"bufio"
	"fmt"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os"
	"os/exec"
	"strings"
	"testing"

	"lotse/store/account"
)

const clientSecret = "a secret/with+odd=characters"

func startProvider(t *testing.T) (issuer, ca string) {
	if _, err := os.Stat("../../testdata/oidc/node_modules"); err != nil {
		lacks(t, "oidc-provider")
	}
	cert, key := certificate(t)
	node := exec.CommandContext(t.Context(), "node", "../../testdata/oidc/provider.mjs", site+CallbackPath, cert, key)
	node.Stderr = t.Output()
	_, _ = node.StdinPipe() // Start reports what goes wrong with these.
	out, _ := node.StdoutPipe()
	if err := node.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = node.Wait() })
	for lines := bufio.NewScanner(out); lines.Scan(); {
		if issuer, ok := strings.CutPrefix(lines.Text(), "issuer "); ok {
			return issuer, cert
		}
	}
	t.Fatal("the provider ended")
	return "", ""
}

// atProvider begins a flow and signs in there. It returns the address that the browser is sent back to.
func (c *client) atProvider(who string, purpose Purpose, alter func(url.Values)) string {
	w := c.do(site, func(w http.ResponseWriter, r *http.Request) { c.must(c.BeginOIDC(w, r, purpose)) })
	target, err := url.Parse(w.Header().Get("Location"))
	c.must(err)
	query := target.Query()
	alter(query)
	target.RawQuery = query.Encode()
	jar, _ := cookiejar.New(nil)
	browser := http.Client{Transport: c.provider.client.Transport, Jar: jar, CheckRedirect: func(next *http.Request, _ []*http.Request) error {
		if next.URL.Host != target.Host {
			return http.ErrUseLastResponse
		}
		return nil
	}}
	page, err := browser.Get(target.String())
	c.must(err)
	page.Body.Close()
	back, err := browser.PostForm(page.Request.URL.String(), url.Values{"who": {who}})
	c.must(err)
	back.Body.Close()
	return back.Header.Get("Location")
}

func (c *client) comeBack(address string) (caller Caller, err error) {
	c.do(address, func(w http.ResponseWriter, r *http.Request) {
		var who Identity
		if who, _, err = c.FinishOIDC(w, r); err == nil {
			caller, err = c.Admit(w, r, who)
		}
	})
	return caller, err
}

func TestOIDCProvider(t *testing.T) {
	t.Parallel()
	issuer, ca := startProvider(t)
	rigFor := func(client, secret string) *rig {
		r := newRig(t, fmt.Sprintf(`{oidc: {issuer: %q, ca_file: %q, scopes: [profile, groups], %s}, roles: [{group: lotse-authors, role: author, app: A}]}`, issuer, ca, client))
		r.seal("oidc", secret)
		return r
	}
	unaltered := func(url.Values) {}
	var c *client
	for _, settings := range []string{"client_id: public", "client_id: lotse, client_secret: oidc"} {
		c = rigFor(settings, clientSecret).client("127.0.0.1")
		back := c.atProvider("olga", Purpose{}, unaltered)
		c.is(errOf(c.rig.client("127.0.0.2").comeBack(back)), StaleFlow)
		c.must(errOf(c.comeBack(back)))
		if who, err := c.who(); err != nil || fmt.Sprint(who.Name, who.Grants, who.Member.Name) != "oidc:olga[author:A]Olga Ortiz" {
			t.Errorf("got %+v, %v", who.Member, err)
		}
		c.is(errOf(c.comeBack(back)), StaleFlow)
	}
	c.is(errOf(c.comeBack(c.atProvider("nils", Purpose{}, unaltered))), NoRole)
	c.is(errOf(c.comeBack(c.atProvider("a stranger", Purpose{}, unaltered))), Declined)
	c.is(errOf(c.comeBack(strings.Replace(c.atProvider("olga", Purpose{}, unaltered), "iss=https", "iss=http", 1))), BadAnswer)
	for name, want := range map[string]Problem{"state": StaleFlow, "nonce": BadAnswer, "code_challenge": BadAnswer} {
		c.is(errOf(c.comeBack(c.atProvider("olga", Purpose{}, func(q url.Values) { q.Set(name, strings.Repeat("A", 43)) }))), want)
	}
	c.do(c.atProvider("nils", Purpose{Panel: true, Return: "/back"}, unaltered), func(w http.ResponseWriter, r *http.Request) {
		if who, purpose, err := c.FinishOIDC(w, r); err != nil || purpose != (Purpose{true, "/back"}) || who.Method != account.OIDC || fmt.Sprint(who.Groups) != "[clerks]" {
			t.Errorf("got %+v, %+v, %v", who, purpose, err)
		}
	})
	late := c.atProvider("olga", Purpose{}, unaltered)
	c.ahead = flowLife
	c.is(errOf(c.comeBack(late)), StaleFlow)

	c = rigFor("client_id: lotse, client_secret: oidc", "the wrong secret").client("127.0.0.1")
	c.is(errOf(c.comeBack(c.atProvider("olga", Purpose{}, unaltered))), BadAnswer)
	if log := c.logged.String(); !strings.Contains(log, "invalid_client") || strings.Contains(log, "the wrong secret") {
		t.Errorf("the log says %s", log)
	}
	c = newRig(t, fmt.Sprintf("{oidc: {issuer: %q, client_id: public}}", issuer)).client("127.0.0.1")
	c.do(site, func(w http.ResponseWriter, r *http.Request) { c.is(c.BeginOIDC(w, r, Purpose{}), Unreachable) })
}

func TestGroupClaimsOfOtherProviders(t *testing.T) {
	said := claims{"realm_access": map[string]any{"roles": []any{"b", "a", 1}}, "https://example.org/groups": "one", "roles": map[string]any{"x": nil}}
	for name, want := range map[string]string{"realm_access.roles": "[a b]", "https://example.org/groups": "[one]", "roles": "[x]", "groups": "[]"} {
		if got := fmt.Sprint(said.list(name)); got != want {
			t.Errorf("%s: got %s", name, got)
		}
	}
}

package ui

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"lotse/installer/config"
	"lotse/store/account"
	"lotse/ui/api"
	"lotse/ui/auth"
)

// office is a server below /help, behind a proxy that signs people in. It has the domains a of the App A, and b of B.
type office struct {
	*testing.T
	*Parts
	handler http.Handler
}

const secretFile = "The salary of the director is a secret."

func newOffice(t *testing.T) *office {
	t.Parallel()
	o := &office{T: t}
	c, err := config.Load(config.Sources{Env: func(string) (string, bool) { return "", false }, Flags: map[string]string{
		"data": t.TempDir(), "model": config.NoModel, "base-path": "/help", "trusted-proxies": "127.0.0.1",
		"sign-in": "{header: {proxies: 127.0.0.1, user: Remote-User, groups: Remote-Groups}}",
	}})
	o.must(err)
	o.Parts, err = Open(c, slog.New(slog.DiscardHandler))
	o.must(err)
	t.Cleanup(func() { _ = o.Close() })
	o.applyFiles(t, map[string]string{"domain.yaml": "id: a\napp: A\ndraft: true\norigins: [https://a.example.org]"})
	o.applyFiles(t, map[string]string{"domain.yaml": "id: b\napp: B"})
	o.handler, err = o.routes(http.NotFoundHandler(), http.NotFoundHandler())
	o.must(err)
	return o
}

func (o *office) must(err error) {
	o.Helper()
	if err != nil {
		o.Fatal(err)
	}
}

// visitor is a browser with its cookies, or a program with its token.
type visitor struct {
	*office
	header        http.Header
	cookies       map[string]string
	me            api.Me
	login, bearer string
}

func (o *office) visitor() *visitor {
	return &visitor{office: o, header: http.Header{}, cookies: map[string]string{}}
}

// member signs somebody in who has that one grant, and makes them a token. With a zero grant, they then lose their role.
func (o *office) member(name string, g account.Grant) *visitor {
	v, grants := o.visitor(), []account.Grant{g}
	if v.login = "proxy:" + name; g.Role == "" {
		grants[0].Role = account.Admin
	}
	_, err := o.auth().Grant(account.CommandLine(), v.login, grants)
	o.must(err)
	v.header.Set("Remote-User", name)
	v.send("GET", "/admin/", "").has(200)
	o.must(json.Unmarshal([]byte(v.send("GET", "/api/v1/me", "").has(200).body), &v.me))
	v.header.Set("X-CSRF-Token", v.me.CSRF)
	made, err := o.auth().CreateToken(auth.Caller{Principal: account.CommandLine()}, auth.TokenRequest{Name: "test", Scope: grants, Owner: v.login})
	if v.bearer = made.Value; err == nil && g.Role == "" {
		_, err = o.auth().Revoke(account.CommandLine(), v.login, grants)
	}
	o.must(err)
	return v
}

func (v *visitor) token() *visitor {
	program := v.visitor()
	program.header.Set("Authorization", "Bearer "+v.bearer)
	return program
}

type response struct {
	*testing.T
	status        int
	header        http.Header
	body, pattern string
}

// send adds the session's CSRF token to a form.
func (v *visitor) send(method, path, body string) response {
	form := method == http.MethodPost && !strings.HasPrefix(path, "/api/")
	if form {
		body += "&csrf=" + url.QueryEscape(v.me.CSRF)
	}
	w, r := httptest.NewRecorder(), httptest.NewRequestWithContext(v.Context(), method, "http://lotse.example.org/help"+path, strings.NewReader(body))
	if r.RemoteAddr, r.Header = "127.0.0.1:50000", v.header.Clone(); form {
		r.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	}
	for name, value := range v.cookies {
		r.AddCookie(&http.Cookie{Name: name, Value: value})
	}
	v.handler.ServeHTTP(w, r)
	for _, line := range w.Header().Values("Set-Cookie") {
		cookie, err := http.ParseSetCookie(line)
		v.must(err)
		v.cookies[cookie.Name] = cookie.Value
	}
	return response{v.T, w.Code, w.Header(), w.Body.String(), r.Pattern}
}

// has looks in the headers and the body for words, and for the absence of those that begin with "!".
func (r response) has(status int, words ...string) response {
	r.Helper()
	var text strings.Builder
	_ = r.header.Write(&text)
	text.WriteString(r.body)
	if r.status != status {
		r.Errorf("got %d, want %d:\n%s", r.status, status, &text)
	}
	for _, word := range words {
		if word, absent := strings.CutPrefix(word, "!"); strings.Contains(text.String(), word) == absent {
			r.Errorf("%q: want present = %v in:\n%s", word, !absent, &text)
		}
	}
	return r
}

func TestAnAuthorStaysInTheirApp(t *testing.T) {
	o := newOffice(t)
	o.applyFiles(t, map[string]string{"domain.yaml": "id: b\napp: B", "files/pay.txt": secretFile})
	browser := o.member("anna", account.Grant{Role: account.Author, App: "A"})
	anna, digest := browser.token(), fmt.Sprintf("%x", sha256.Sum256([]byte(secretFile)))
	put := func(id, app, files string) response {
		return anna.send("PUT", "/api/v1/domains/"+id, fmt.Sprintf(`{"force": true, "catalog": {"app": {"app": %q}, "domain": {"id": %q}, "files": [%s]}}`, app, id, files))
	}
	anna.send("GET", "/api/v1/domains", "").has(200, `"id":"a"`, `"app":"A"`, `"draft":true`, "a.example.org", `!"b"`)
	browser.send("GET", "/admin/", "").has(200, "a.example.org", "Draft", "!>B<")
	o.member("rita", account.Grant{Role: account.Reviewer, App: "A"}).send("GET", "/api/v1/domains", "").has(200, `"id":"a"`, "!a.example.org")
	if other, none := anna.send("GET", "/api/v1/domains/b", ""), anna.send("GET", "/api/v1/domains/c", ""); other.status != none.status {
		t.Errorf("another App's domain gives %d, and none %d", other.status, none.status)
	}
	put("b", "A", "").has(403, "another App")
	put("b", "B", "").has(403)
	put("a", "B", "").has(403)
	put("new", "", "").has(403)

	file := fmt.Sprintf(`{"name": "mine.txt", "size": %d, "digest": %q}`, len(secretFile), digest)
	anna.send("POST", "/api/v1/files/missing", `["`+digest+`"]`).has(200, digest)
	put("new", "A", file).has(400, "have not been sent")
	anna.send("PUT", "/api/v1/files/"+digest, "a guess").has(400)
	put("new", "A", file).has(400)
	anna.send("PUT", "/api/v1/files/"+digest, secretFile).has(200)
	put("new", "A", file).has(200, "mine.txt")
	anna.send("GET", "/api/v1/domains/new/file?name=mine.txt", "").has(200, secretFile)
	o.member("alex", account.Grant{Role: account.Author, App: "A"}).send("POST", "/api/v1/files/missing", `["`+digest+`"]`).has(200, "[]")

	// Staff may follow their own applies, and the operator is asked first.
	const plain = `{"catalog": {"app": {"app": "A"}, "domain": {"id": "new", "greeting": "%s"}}}`
	anna.send("PUT", "/api/v1/domains/new", fmt.Sprintf(plain, "Hello")).has(200)
	operator := o.visitor()
	operator.handler = http.StripPrefix("/help", api.New(o.apiOptions()))
	operator.send("PUT", "/api/v1/domains/new", fmt.Sprintf(plain, "Hi")).has(409, "--force")
}

func TestAnAdminOfOneAppSeesOnlyItsStaff(t *testing.T) {
	o := newOffice(t)
	o.member("bert", account.Grant{Role: account.Author, App: "B"})
	adam := o.member("adam", account.Grant{Role: account.Admin, App: "A"})
	adam.send("GET", "/api/v1/users", "").has(200, "adam", "!bert")
	adam.send("POST", "/api/v1/users/proxy:bert/grant", `{"grants": [{"role": "reviewer", "app": "A"}]}`).has(200, `"A"`, `!"B"`)
	adam.send("POST", "/api/v1/users/proxy:adam/grant", `{"grants": [{"role": "admin"}]}`).has(403)
	adam.send("POST", "/api/v1/users/proxy:bert/revoke", `{"grants": [{"role": "author", "app": "B"}]}`).has(403)
	adam.send("GET", "/api/v1/tokens", "").has(200, "adam", "!bert", "!lotse_")
}

func TestChangesMustComeFromOurPages(t *testing.T) {
	o := newOffice(t)
	anna := o.member("anna", account.Grant{Role: account.Admin})
	both := func(status int) {
		t.Helper()
		anna.send("POST", "/admin/account/tokens", "name=form&scope=author").has(status)
		anna.send("POST", "/api/v1/tokens", `{"name": "api", "scope": [{"role": "author"}]}`).has(status)
	}
	for name, value := range map[string]string{"Origin": "https://other.example.org", "Sec-Fetch-Site": "same-site"} {
		anna.header.Set(name, value)
		both(403)
		anna.header.Del(name)
	}
	own := anna.me.CSRF
	for _, token := range []string{"", o.member("bert", account.Grant{Role: account.Admin}).me.CSRF} {
		anna.me.CSRF, anna.header["X-Csrf-Token"] = token, []string{token}
		both(403)
	}
	anna.me.CSRF, anna.header["X-Csrf-Token"] = own, []string{own}
	both(200)
	anna.header.Set("Sec-Fetch-Site", "cross-site")
	anna.send("GET", "/api/v1/domains/a", "").has(403)
	anna.send("GET", "/admin/", "").has(200)

	stranger := o.visitor()
	stranger.send("POST", "/admin/sign-in", "login=a&password=b").has(403, "Allow cookies")
}

func TestPagesUnderABasePath(t *testing.T) {
	o := newOffice(t)
	v := o.visitor()
	v.send("GET", "/api/v1/domains", "").has(401, "Www-Authenticate: Bearer", "unauthenticated")
	v.send("GET", "/admin/account", "").has(303, "Location: /help/admin/sign-in?return=%2Fhelp%2Fadmin%2Faccount")
	v.header.Set("Accept-Language", "de-CH")
	v.send("GET", "/admin/sign-in?return=//example.org&notice=x", "").has(200, `lang="de"`, "Anmelden", `name="return" value="/help/admin/"`, `!href="/a`,
		"default-src 'none'", "frame-ancestors 'none'", "!unsafe", "nosniff", "no-store", "Path=/help/; HttpOnly; SameSite=Lax", "!Cross-Origin-Opener-Policy")
	v.send("GET", "/assets/admin/base.css", "").has(200, "text/css")
	v.send("GET", "/assets/admin/..%2Flocales%2Fen.json", "").has(404)

	v.header = http.Header{"Remote-User": {"<b>zoe"}, "X-Forwarded-Proto": {"https"}, "X-Forwarded-For": {"192.0.2.7"}}
	v.send("GET", "/admin/", "").has(403, "no role", "proxy:&lt;b&gt;zoe", "!lotse_session")
	_, err := o.auth().Grant(account.CommandLine(), "proxy:<b>zoe", []account.Grant{{Role: account.Auditor, App: "<i>"}})
	o.must(err)
	v.send("GET", "/admin/account?lang=es", "").has(200, "Cuenta", "192.0.2.7", "__Secure-lotse_session", "; Secure", "Cross-Origin-Opener-Policy", "!<b>", "!<i>")
	v.send("GET", "/admin/sign-in?return=/help/admin/../../x", "").has(303, "Location: /help/admin/\r")
	v.send("GET", "/admin/nothing", "").has(404, "Esto no existe")
}

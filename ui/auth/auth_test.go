package auth

import (
	"flag"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"pgregory.net/rapid"

	"lotse/store/account"
	"lotse/store/fault"
)

func keyOf(link string) string {
	_, key, _ := strings.Cut(link, "?key=")
	return key
}

func TestSetupLinkWorksOnce(t *testing.T) {
	r := newRig(t, "{}")
	c := r.client("127.0.0.1")
	setUp := func(link, name, password string) (err error) {
		c.do(site, func(w http.ResponseWriter, q *http.Request) { err = r.Setup(w, q, keyOf(link), name, password) })
		return err
	}
	r.is(setUp("", "anna", goodPassword), StaleLink)
	old, _ := r.SetupLink()
	r.ahead = linkLife
	r.is(setUp(old, "anna", goodPassword), StaleLink)
	link, _ := r.SetupLink()
	r.is(setUp(link+"x", "anna", goodPassword), StaleLink)
	r.is(setUp(link, "ldap:anna", goodPassword), BadLogin)
	for _, weak := range []string{"", "short", "aaaaaaaaaaaaaaaa", "ANNA.ANDERSSON", strings.Repeat("abcdef", 50)} {
		r.is(setUp(link, "anna.andersson", weak), WeakPassword)
	}
	r.must(setUp(link, " Anna ", "gru\u0308ne Tu\u0308r am Markt"))
	if who, err := c.who(); err != nil || who.Name != "anna" || !who.May(account.Admin, "") || who.May(account.Reviewer, "") {
		t.Errorf("got %+v, %v", who.Principal, err)
	}
	r.must(errOf(c.signIn("ANNA", "grüne Tür am Markt")))
	if again, _ := r.SetupLink(); again != "" {
		t.Error("a link although there is an admin")
	}
	r.must(errOf(r.RemoveUser(account.CommandLine(), "anna")))
	r.is(setUp(link, "bert", goodPassword), StaleLink)
}

func TestSessionsEnd(t *testing.T) {
	r, operator := newRig(t, "{idle: 30m, lifetime: 2h}"), account.CommandLine()
	r.add("anna", "author")
	other := r.client("127.0.0.2")
	for name, end := range map[string]func(c *client){
		"idle": func(*client) { r.ahead += 30 * time.Minute },
		"absolute": func(c *client) {
			for range 4 {
				r.ahead += 25 * time.Minute
				r.must(errOf(c.who()))
			}
			r.ahead += 25 * time.Minute
		},
		"by an admin": func(*client) { r.must(errOf(r.SignOutUser(operator, "anna"))) },
		"by a reset":  func(*client) { r.must(errOf(r.ResetUser(t.Context(), operator, "anna", goodPassword))) },
		"by a new sign-in": func(c *client) {
			before := c.cookies[sessionCookie]
			r.must(errOf(c.signIn("anna", goodPassword)))
			c.cookies[sessionCookie] = before
		},
		"by a new password": func(*client) {
			who, _ := other.signIn("anna", goodPassword)
			other.do(site, func(_ http.ResponseWriter, q *http.Request) {
				r.is(r.ChangePassword(q, who, "not the password", goodPassword), WrongPassword)
				r.must(r.ChangePassword(q, who, goodPassword, goodPassword))
			})
			r.must(errOf(other.who()))
		},
		"with the user": func(*client) {
			r.must(errOf(r.RemoveUser(operator, "anna")))
			r.add("anna", "author")
		},
	} {
		c := r.client("127.0.0.1")
		r.must(errOf(c.signIn("anna", goodPassword)))
		r.must(errOf(c.who()))
		if end(c); errOf(c.who()) == nil {
			t.Errorf("the session did not end: %s", name)
		}
	}
	who, _ := other.signIn("anna", goodPassword)
	token, _ := r.CreateToken(who, TokenRequest{Name: "ci", Scope: grantsOf("author")})
	r.restart(r.store, "{idle: 30m}")
	r.must(errOf(other.who()))
	r.restart(r.store, "{local: false, header: {user: U, proxies: 127.0.0.9}}")
	r.is(errOf(other.who()), SignedOut)
	r.is(errOf(r.bearer(token)), BadToken)
	r.is(errOf(other.signIn("anna", goodPassword)), NotOffered)
}

func TestGuessesAreThrottled(t *testing.T) {
	r := newRig(t, "{}")
	r.add("anna", "author")
	var checked atomic.Int32
	var guesses sync.WaitGroup
	for i := range 12 {
		guesses.Go(func() {
			if _, err := r.client(fmt.Sprintf("2001:db8::%d", i+1)).signIn([]string{"anna", " AN\u200bNA"}[i%2], "wrong"); fault.KindOf(err) != fault.Busy {
				checked.Add(1)
			}
		})
	}
	if guesses.Wait(); checked.Load() != 5 {
		t.Errorf("%d guesses at once were checked", checked.Load())
	}
	guesser := r.client("2001:db8::ff")
	r.is(errOf(guesser.signIn("anna", goodPassword)), Throttled)
	for range 7 {
		r.must(errOf(r.client("127.0.0.1").signIn("anna", goodPassword)))
	}
	r.ahead += 3 * time.Minute
	r.must(errOf(guesser.signIn("anna", goodPassword)))

	for i := range 30 {
		_, _ = r.client(fmt.Sprintf("127.0.1.%d", i)).signIn("anna", "wrong")
		r.is(errOf(r.client("127.0.0.3").signIn(fmt.Sprint("nobody", i), "wrong")), WrongPassword)
	}
	r.is(errOf(r.client("127.0.0.3").signIn("one-more", "wrong")), Throttled)
	r.is(errOf(r.client("127.0.0.4").signIn("anna", goodPassword)), Throttled)

	user, err := r.ResetUser(t.Context(), account.CommandLine(), "anna", "")
	r.must(err)
	c := r.client("127.0.0.4")
	r.is(errOf(c.signIn("anna", goodPassword)), WrongPassword)
	r.is(errOf(c.signIn("anna", "")), WrongPassword)
	c.do(site, func(w http.ResponseWriter, q *http.Request) {
		r.must(r.UseLink(w, q, keyOf(user.Link), "another good password"))
		r.is(r.UseLink(w, q, keyOf(user.Link), goodPassword), StaleLink)
	})
	r.must(errOf(c.signIn("anna", "another good password")))
}

func TestTokensNeverExceedTheirMaker(t *testing.T) {
	r, operator := newRig(t, "{}"), account.CommandLine()
	r.add("anna", "admin:A", "reviewer")
	r.add("bert", "author")
	c := r.client("127.0.0.1")
	anna, _ := c.signIn("anna", goodPassword)
	bert, _ := r.client("127.0.0.1").signIn("bert", goodPassword)
	ask := func(name string, days int, roles ...string) TokenRequest {
		return TokenRequest{Name: name, Days: days, Scope: grantsOf(roles...)}
	}
	for _, role := range []string{"admin", "author", "author:B", "auditor:A"} {
		r.is(errOf(r.CreateToken(anna, ask("x", 1, role))), BadScope)
		r.is(errOf(r.CreateToken(Caller{Principal: operator}, TokenRequest{Name: "x", Scope: grantsOf(role), Owner: "anna"})), BadScope)
	}
	r.is(errOf(r.CreateToken(anna, ask("x", 367, "reviewer"))), BadTokenDays)
	if _, err := r.CreateToken(anna, TokenRequest{Name: "x", Scope: grantsOf("author:A"), Owner: "bert"}); fault.KindOf(err) != fault.Forbidden {
		t.Errorf("a token for somebody else: %v", err)
	}
	parent, err := r.CreateToken(anna, ask("parent", 2, "author:A", "reviewer:B"))
	r.must(err)
	sibling, _ := r.CreateToken(anna, ask("sibling", 1, "reviewer"))
	program, _ := r.bearer(parent)
	r.is(errOf(r.CreateToken(program, ask("child", 1, "admin:A"))), BadScope)
	child, err := r.CreateToken(program, ask("child", 300, "author:A"))
	if seen, _ := r.Tokens(program); err != nil || !child.Expires.Equal(parent.Expires) || len(seen) != 2 {
		t.Errorf("got %+v, %v; it sees %d", child, err, len(seen))
	}
	if r.RevokeToken(program, sibling.ID) == nil || r.RevokeToken(bert, sibling.ID) == nil {
		t.Error("a token was revoked by a stranger to it")
	}
	r.must(errOf(r.Revoke(operator, "anna", grantsOf("admin:A"))))
	if program, _ = r.bearer(parent); fmt.Sprint(program.Grants) != "[reviewer:B]" {
		t.Errorf("after its owner lost a role: %v", program.Grants)
	}
	r.is(errOf(r.bearer(Token{Value: c.cookies[sessionCookie]})), BadToken)
	r.must(r.RevokeToken(anna, parent.ID))
	r.is(errOf(r.bearer(child)), BadToken)
	r.must(errOf(r.bearer(sibling)))
	r.ahead = 24 * time.Hour
	r.is(errOf(r.bearer(sibling)), BadToken)

	stored, err := os.ReadFile(filepath.Join(r.dir, "lotse.db"))
	for _, secret := range []string{goodPassword, sibling.Value, c.cookies[sessionCookie]} {
		if err != nil || strings.Contains(string(stored), secret[len(secret)-20:]) {
			t.Errorf("%q is in the database (%v)", secret, err)
		}
	}
}

func TestHeaderCountsOnlyFromItsProxy(t *testing.T) {
	r := newRig(t, "{header: {proxies: 127.0.0.9, user: Remote-User, groups: Remote-Groups}, roles: [{group: Prüfer, role: auditor, app: A}]}")
	c := r.client("127.0.0.8")
	c.header = http.Header{"Remote-User": {"anna"}, "Remote-Groups": {"staff, Pr\xfcfer"}, "X-Forwarded-For": {"127.0.0.9"}}
	enter := func() (caller Caller, err error) {
		err = SignedOut
		c.do(site, func(w http.ResponseWriter, q *http.Request) {
			if who, ok := r.FromProxy(q); ok {
				caller, err = r.Admit(w, q, who)
			}
		})
		return caller, err
	}
	r.is(errOf(enter()), SignedOut)
	c.address = "127.0.0.9"
	anna, err := enter()
	if err != nil || anna.Name != "proxy:anna" || fmt.Sprint(anna.Grants) != "[auditor:A]" {
		t.Fatalf("got %+v, %v", anna.Principal, err)
	}
	token, _ := r.CreateToken(anna, TokenRequest{Name: "ci", Scope: anna.Grants})
	r.ahead = 31 * 24 * time.Hour
	if program, err := r.bearer(token); err != nil || len(program.Grants) > 0 {
		t.Errorf("groups are believed for ever: %v, %v", program.Grants, err)
	}
	r.must(errOf(enter()))
	r.must(errOf(c.who()))
	c.header["Remote-User"] = []string{"bert"}
	r.is(errOf(c.who()), SignedOut)
	c.header["Remote-User"] = []string{"anna", "bert"}
	r.is(errOf(enter()), SignedOut)
	c.header = http.Header{"Remote-User": {"anna"}}
	r.is(errOf(c.who()), SignedOut)
	r.is(errOf(enter()), NoRole)
	if program, _ := r.bearer(token); len(program.Grants) > 0 {
		t.Errorf("the token kept %v", program.Grants)
	}
}

func TestAddressBehindProxies(t *testing.T) {
	proxies := Proxies{netip.MustParsePrefix("127.0.0.0/30")}
	for _, c := range [][3]string{
		{"127.0.0.7:1", "192.0.2.1", "127.0.0.7"},
		{"127.0.0.1:1", "", "127.0.0.1"},
		{"[::ffff:127.0.0.1]:1", "192.0.2.9, 192.0.2.1:443, 127.0.0.2", "192.0.2.1"},
		{"127.0.0.1:1", "[2001:db8::1]:443", "2001:db8::1"},
		{"127.0.0.1:1", "192.0.2.9, unknown", "127.0.0.1"},
		{"@", "192.0.2.1", ""},
	} {
		if got := proxies.Address(&http.Request{RemoteAddr: c[0], Header: http.Header{"X-Forwarded-For": {c[1]}}}); got != c[2] {
			t.Errorf("%v: got %q", c, got)
		}
	}
}

func TestReturnAddressesStayInside(t *testing.T) {
	if kept := "/help/admin/account?tab=a%26b"; SafeReturn(kept, "/help/admin/") != kept {
		t.Error("a good address was dropped")
	}
	_ = flag.Set("rapid.seed", "1")
	pieces := rapid.SampledFrom([]string{"/", "/", `\`, "..", "%2e%2e", "%2f", "%5c", "\t", "\n", "a", "@", ":", "https:", "?", "#", "example.org"})
	rapid.Check(t, func(t *rapid.T) {
		within := rapid.SampledFrom([]string{"/", "/help/admin/"}).Draw(t, "within")
		got := SafeReturn(rapid.SampledFrom([]string{"", within}).Draw(t, "start")+strings.Join(rapid.SliceOfN(pieces, 0, 6).Draw(t, "rest"), ""), within)
		// A browser takes a backslash for a slash, and an escaped dot for a dot.
		base, _ := url.Parse(site)
		end, err := base.Parse(strings.NewReplacer(`\`, "/", "%2e", ".", "\t", "", "\n", "").Replace(got))
		if err != nil || end.Host != base.Host || !strings.HasPrefix(end.Path, within) {
			t.Fatalf("%q leads to %v (%v)", got, end, err)
		}
	})
}

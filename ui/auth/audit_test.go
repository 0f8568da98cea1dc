package auth

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"lotse/store"
	"lotse/store/account"
	"lotse/store/audit"
)

func TestAuditAndErasure(t *testing.T) {
	const login = "quokka"
	r, operator := newRig(t, "{}"), account.CommandLine()
	exported := func() (actions []string, text string) {
		r.must(r.store.ExportAudit(t.Context(), operator, store.AuditFilter{}, func(line audit.Line) error {
			data, err := json.Marshal(line)
			actions, text = append(actions, line.Action), text+string(data)
			return err
		}))
		return actions, text
	}
	r.add(login, "author")
	c := r.client("127.0.0.77")
	r.is(errOf(c.signIn("typed-by-mistake", "x")), WrongPassword)
	who, err := c.signIn(login, goodPassword)
	r.must(err)
	token, err := r.CreateToken(who, TokenRequest{Name: "ci", Scope: grantsOf("author")})
	r.must(err)
	r.must(errOf(r.Revoke(operator, login, grantsOf("author"))))
	r.must(errOf(r.SignOutUser(operator, login)))
	actions, text := exported()
	if !strings.Contains(strings.Join(actions, " "), "add_user grant sign_in_failed sign_in create_token revoke sign_out") ||
		!strings.Contains(text, "127.0.0.77") || strings.Contains(text, "mistake") {
		t.Errorf("got %s", text)
	}
	for range 60 {
		r.is(errOf(r.bearer(Token{Value: "lotse_a_b"})), BadToken)
	}
	if _, text := exported(); strings.Count(text, "bad_token") != 30 {
		t.Errorf("a flood left %d entries", strings.Count(text, "bad_token"))
	}

	r.must(errOf(c.signIn(login, goodPassword)))
	r.must(errOf(r.store.Erase(t.Context(), operator, who.Owner(), false)))
	r.is(errOf(c.who()), SignedOut)
	r.is(errOf(r.bearer(token)), BadToken)
	if stored, err := os.ReadFile(filepath.Join(r.dir, "lotse.db")); err != nil || strings.Contains(string(stored), login) {
		t.Errorf("the login is still in the database (%v)", err)
	}
}

package bridge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/jwt"

	"lotse/agent/page"
	"lotse/bridge/signed"
	"lotse/store/catalog"
	"lotse/store/history"
)

func (r *rig) rule(identity catalog.Identity, users catalog.UserRules) {
	users.Signed.Secrets = []string{"app"}
	r.apply(catalog.Domain{ID: "app", Origins: []string{appOrigin}, Identity: identity, Users: users})
}

func (r *rig) proof(subject string, life time.Duration, groups ...string) string {
	signer, err := jose.NewSigner(jose.SigningKey{Algorithm: jose.HS256, Key: []byte(sharedSecret)}, nil)
	r.must(err)
	token, err := jwt.Signed(signer).Claims(map[string]any{"sub": subject, "aud": "app", "exp": time.Now().Add(life).Unix(), "groups": groups}).Serialize()
	r.must(err)
	return token
}

func (r *rig) prove(proof, tab string) *browser {
	b := r.dial("app")
	b.send(ClientFrame{ID: 1, Hello: &Hello{Version: Version, Proof: proof, Tab: tab}})
	return b
}

func (b *browser) updated() Welcome {
	b.Helper()
	f := b.next()
	if f.Welcome == nil || f.Welcome.Tab != b.Tab || f.Welcome.User != b.User {
		b.Fatalf("got %+v (%+v), want a Welcome for the same user and tab", f, f.Problem)
	}
	return *f.Welcome
}

func (r *rig) withdrawn(p *play) {
	r.Helper()
	receive(r, p.ctx.Done())
	if cause := context.Cause(p.ctx); !errors.Is(cause, history.CauseWithdrawn) {
		r.Errorf("the turn ended for %v", cause)
	}
}

func TestSignedUsers(t *testing.T) {
	r := newRig(t)
	anonymous := r.prove(r.proof("anna", time.Hour), "").welcomed()
	if anonymous.Ignored == nil {
		t.Error("an anonymous domain did not say that it ignores the proof")
	}
	r.rule(catalog.IdentitySigned, catalog.UserRules{})
	anonymous.problem(0, CodeIdentity)
	if !r.dial("app").hello(anonymous.Welcome).problem(1, CodeUnidentified, "lotse.identify").Barred {
		t.Error("the refusal does not bar the panel")
	}
	for code, proof := range map[string]string{CodeIdentity: "token", CodeExpired: r.proof("anna", -time.Hour)} {
		b := r.prove(proof, "")
		if !b.next().Expiring {
			t.Errorf("%s: the application was not asked for a new token", code)
		}
		b.problem(1, code)
	}

	proof := r.proof("anna", time.Hour, "clerks")
	p := r.prove(proof, "").welcomed().ask(2).Principal
	if p.Owner() != "user:signed/app/anna" || p.Name != "anna" || p.Address != "192.0.2.1" || !slices.Equal(p.Groups, []string{"clerks"}) {
		t.Errorf("the agent got %+v", p)
	}
	if log := r.log.String(); strings.Contains(log, "anna") || strings.Contains(log, proof) {
		t.Errorf("the log names the user:\n%s", log)
	}
}

func TestRenewalKeepsTheTurn(t *testing.T) {
	r := newRig(t)
	r.rule(catalog.IdentitySigned, catalog.UserRules{})
	b := r.prove(r.proof("anna", 3*time.Second), "").welcomed()
	turn := b.ask(2)
	if !b.next().Expiring {
		t.Fatal("no reminder came")
	}
	b.send(ClientFrame{Proof: r.proof("anna", time.Hour)})
	for f := b.next(); f.Welcome == nil; f = b.next() {
		if !f.Expiring {
			t.Fatalf("got %+v (%+v)", f, f.Problem)
		}
	}
	close(turn.finish)
	if done := b.event(2).Done; done.Status != history.StatusComplete {
		t.Errorf("the turn is %+v", done)
	}
}

func TestExpiryEndsAnIdleSocketButNotItsTurn(t *testing.T) {
	r := newRig(t)
	r.rule(catalog.IdentitySigned, catalog.UserRules{})
	b := r.prove(r.proof("anna", time.Hour), "").welcomed()
	turn := b.ask(2)
	b.send(ClientFrame{Proof: r.proof("anna", 2*time.Second-signed.Skew)})
	f := b.next()
	if f.Welcome != nil {
		f = b.next()
	}
	if f.Problem == nil || f.Problem.Code != CodeExpired {
		t.Fatalf("got %+v (%+v)", f, f.Problem)
	}
	b.closed()
	again := r.prove(r.proof("anna", time.Hour), b.Tab).welcomed()
	if again.event(0).Started == nil || turn.ctx.Err() != nil {
		t.Error("the turn was lost")
	}
}

func TestTheNextUserGetsNothingOfTheTab(t *testing.T) {
	r := newRig(t)
	r.rule(catalog.IdentitySigned, catalog.UserRules{})
	anna, ben := r.proof("anna", time.Hour), r.proof("ben", time.Hour)
	for _, last := range []ClientFrame{{Leave: true}, {Proof: ben}} {
		first := r.prove(anna, "").welcomed()
		turn := first.ask(2)
		other := r.prove(ben, first.Tab).welcomed()
		if other.owner() != "user:signed/app/ben" || other.User == first.User {
			t.Error("two users are taken for one")
		}
		first.send(last)
		r.withdrawn(turn)
		for _, err := first.read(); err == nil; _, err = first.read() {
		}
		r.prove(anna, first.Tab).welcomed().owner()
	}
}

func TestLevelsHoldAtOnce(t *testing.T) {
	r := newRig(t)
	level := func(clerks catalog.Access) {
		r.rule(catalog.IdentitySigned, catalog.UserRules{Access: catalog.AccessOff, Groups: []catalog.GroupAccess{
			{Group: "agency", Access: catalog.AccessOff}, {Group: "clerks", Access: clerks}, {Group: "leads", Access: catalog.AccessFull},
		}})
	}
	level(catalog.AccessFull)
	r.prove(r.proof("guest", time.Hour), "").problem(1, CodeOff)
	r.prove(r.proof("temp", time.Hour, "leads", "agency"), "").problem(1, CodeOff)
	away := r.prove(r.proof("anna", time.Hour, "clerks"), "").welcomed()
	orphan := away.ask(2)
	away.drop()
	clerk, lead := r.prove(r.proof("ben", time.Hour, "clerks"), "").welcomed(), r.prove(r.proof("eva", time.Hour, "leads"), "").welcomed()
	untouched := lead.ask(2)

	level(catalog.AccessTeachOnly)
	r.withdrawn(orphan)
	if access := clerk.updated().Setup.Access; access != "teach-only" {
		t.Errorf("the panel was told %q", access)
	}
	level(catalog.AccessOff)
	clerk.problem(0, CodeOff)
	clerk.closed()
	if lead.owner(); untouched.ctx.Err() != nil {
		t.Error("another group's turn was ended")
	}
	lead.send(ClientFrame{Proof: r.proof("eva", time.Hour)})
	r.withdrawn(untouched)
}

func TestAnonymousUsersAreKeptOnlyWhileTheDomainSaysSo(t *testing.T) {
	r := newRig(t)
	first := r.join(Welcome{})
	r.rule(catalog.IdentityAnonymous, catalog.UserRules{KeepAnonymous: true})
	kept := first.updated()
	if strings.HasPrefix(first.Token, keptMark) || !strings.HasPrefix(kept.Token, keptMark) || r.join(Welcome{Token: kept.Token}).User != first.User {
		t.Errorf("%s became %s", first.Token, kept.Token)
	}
	r.rule(catalog.IdentityAnonymous, catalog.UserRules{})
	for _, token := range []string{kept.Token, strings.TrimPrefix(kept.Token, keptMark)} {
		if r.join(Welcome{Token: token}).User == first.User {
			t.Errorf("%s still holds", token)
		}
	}
}

func TestPasses(t *testing.T) {
	r := newRig(t)
	r.rule(catalog.IdentitySSO, catalog.UserRules{TokenMinutes: 10})
	here, now := visitor{domain: "app", origin: appOrigin}, time.Now()
	key := r.bridge.signer
	handed := SignIn{visitor: here}.Token(key, "anna", "Anna Adler", []string{"clerks"})
	for _, token := range []string{
		"", key.sign("app", "anna"), handed[1:],
		SignIn{visitor: visitor{domain: "app", origin: "https://other.example.org"}}.Token(key, "anna", "", nil),
		SignIn{visitor: visitor{domain: "other", origin: appOrigin}}.Token(key, "anna", "", nil),
		key.seal(here, pass{Subject: "anna", Expires: now.Unix(), Ends: now.Add(time.Hour).Unix()}),
	} {
		if p := r.dial("app").hello(Welcome{Token: token}).problem(1, CodeSSO); p.SignIn != "panel/sign-in?domain=app" {
			t.Errorf("the panel is sent to %q", p.SignIn)
		}
	}
	holds := func(token string, after time.Duration) bool {
		_, ok := key.open(here, token, time.Now().Add(after))
		return ok
	}
	b := r.join(Welcome{Token: handed})
	if b.owner() != "user:sso/anna" || b.Setup.SignedIn != "Anna Adler" || holds(handed, time.Minute) || !holds(b.Token, 5*time.Minute) || holds(b.Token, 10*time.Minute) {
		t.Error("the handed token was not traded for one of ten minutes")
	}

	waning := key.seal(here, pass{Subject: "anna", Expires: now.Add(2 * time.Minute).Unix(), Ends: now.Add(6 * time.Minute).Unix()})
	if b = r.join(Welcome{Token: waning}); b.owner() == "" || b.Token != waning {
		t.Error("connecting extended a pass")
	}
	b.send(ClientFrame{ID: 2, Run: &page.RunRequest{}})
	extended := cmp.Or(b.next().Welcome, b.next().Welcome)
	if !holds(extended.Token, 4*time.Minute) || holds(extended.Token, 6*time.Minute) {
		t.Error("use did not extend the pass to the end of the sign-in")
	}
}

func TestADeletedConversationIsNotReplayed(t *testing.T) {
	r := newRig(t)
	away := r.join(Welcome{})
	turn := away.ask(2)
	away.drop()
	b := r.join(Welcome{Token: away.Token})
	b.send(ClientFrame{ID: 2, History: &page.HistoryRequest{Clear: true}})
	receive(r, turn.ctx.Done())
	r.join(away.Welcome).owner()
}

func TestRateLimits(t *testing.T) {
	r := newRig(t)
	r.rule(catalog.IdentityAnonymous, catalog.UserRules{Limits: catalog.RateLimits{User: 1, Address: 2, Domain: 3}})
	from := func(address string) *browser { return r.dial("app&address=" + address).hello(Welcome{}).welcomed() }
	refused := func(b *browser, scope string, most int) {
		t.Helper()
		b.send(ClientFrame{ID: 3, Ask: &Ask{Question: "Again?"}})
		if p := b.problem(3, "busy", "One "+scope); p.RetryAfter < 1 || p.RetryAfter > most || !strings.Contains(p.Message, fmt.Sprintf("in %d s", p.RetryAfter)) {
			t.Errorf("got %+v", p)
		}
		b.owner()
	}
	first := from("2001:db8::1")
	first.ask(2)
	refused(first, "user", 60)
	from("2001:db8::2").ask(2)
	refused(from("2001:db8::3"), "address", 30)
	from("192.0.2.7").ask(2)
	refused(from("192.0.2.8"), "domain", 20)
}

func TestLimiterRefillsAndStaysBounded(t *testing.T) {
	var l limiter
	now := time.Now()
	one := func(who string, perMinute int) allowance { return allowance{bucketKey{who: who}, perMinute} }
	l.take(now, one("steady", 1))
	for i := range 2*maxBuckets + 10 {
		if wait, _ := l.take(now, one(strconv.Itoa(i), 1), one("steady", 1)); wait.Round(time.Second) != time.Minute {
			t.Fatalf("after %d keys the wait is %s", i, wait)
		}
	}
	if len(l.young) > maxBuckets+2 || len(l.older) > maxBuckets+2 {
		t.Errorf("it holds %d and %d buckets", len(l.young), len(l.older))
	}
	if wait, _ := l.take(now.Add(61*time.Second), one("steady", 1)); wait != 0 {
		t.Errorf("a minute later the wait is %s", wait)
	}
}

package auth

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"lotse/installer/config"
	"lotse/store"
	"lotse/store/account"
)

const (
	goodPassword = "correct horse battery"
	site         = "http://127.0.0.1:8470"
)

// rig is a Service on a real store, with a clock that a test moves.
type rig struct {
	*testing.T
	*Service
	dir    string
	ahead  time.Duration
	logged strings.Builder
}

func newRig(t *testing.T, signIn string) *rig {
	r := &rig{T: t, dir: t.TempDir()}
	db, err := store.Open(r.dir)
	r.must(err)
	t.Cleanup(func() { _ = db.Close() })
	r.restart(db, signIn)
	return r
}

func (r *rig) restart(db *store.Store, signIn string) {
	c, err := config.Load(config.Sources{Flags: map[string]string{"sign-in": signIn}, Env: func(string) (string, bool) { return "", false }})
	r.must(err)
	r.Service = New(c, db, slog.New(slog.NewTextHandler(&r.logged, nil)), site)
	r.now, r.passwords.rounds = func() time.Time { return time.Now().Add(r.ahead) }, 10
	r.must(r.Start())
}

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatalf("%v\n%s", err, &r.logged)
	}
}

func (r *rig) is(err, want error) {
	r.Helper()
	if !errors.Is(err, want) {
		r.Fatalf("got %v, want %v\n%s", err, want, &r.logged)
	}
}

func grantsOf(roles ...string) (grants []account.Grant) {
	for _, role := range roles {
		g, _ := account.ParseGrant(role)
		grants = append(grants, g)
	}
	return grants
}

func (r *rig) add(login string, roles ...string) {
	r.Helper()
	_, err := r.AddUser(r.Context(), account.CommandLine(), login, goodPassword, grantsOf(roles...))
	r.must(err)
}

// client is a browser at an address, with its cookies.
type client struct {
	*rig
	address string
	header  http.Header
	cookies map[string]string
}

func (r *rig) client(address string) *client {
	return &client{r, address, http.Header{}, map[string]string{}}
}

func (c *client) do(target string, handle func(http.ResponseWriter, *http.Request)) *httptest.ResponseRecorder {
	w, request := httptest.NewRecorder(), httptest.NewRequestWithContext(c.Context(), http.MethodGet, target, nil)
	request.RemoteAddr, request.Header = net.JoinHostPort(c.address, "50000"), c.header.Clone()
	for name, value := range c.cookies {
		request.AddCookie(&http.Cookie{Name: name, Value: value})
	}
	handle(w, request)
	for _, line := range w.Header().Values("Set-Cookie") {
		cookie, err := http.ParseSetCookie(line)
		c.must(err)
		c.cookies[cookie.Name] = cookie.Value
	}
	return w
}

func (c *client) signIn(login, password string) (caller Caller, err error) {
	c.do(site, func(w http.ResponseWriter, r *http.Request) { caller, err = c.ByPassword(w, r, login, password) })
	return caller, err
}

func (c *client) who() (caller Caller, err error) {
	c.do(site, func(_ http.ResponseWriter, r *http.Request) { caller, err = c.Authenticate(r) })
	return caller, err
}

func (r *rig) bearer(token Token) (Caller, error) {
	c := r.client("127.0.0.1")
	c.header.Set("Authorization", "Bearer "+token.Value)
	return c.who()
}

func errOf[T any](_ T, err error) error { return err }

// lacks ends a test whose server is not installed. Under `make test` that is a failure.
func lacks(t *testing.T, what string) {
	if os.Getenv("LOTSE_TEST_REQUIRE_SIGN_IN") != "" {
		t.Fatalf("%s is not installed", what)
	}
	t.Skipf("%s is not installed; `make test-go` does that", what)
}

// certificate writes one for 127.0.0.1 that is its own authority.
func certificate(t *testing.T) (certFile, keyFile string) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		t.Fatal(err)
	}
	template := &x509.Certificate{NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}}
	template.Subject.CommonName = "Lotse's tests"
	cert, certErr := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	private, keyErr := x509.MarshalPKCS8PrivateKey(key)
	certFile, keyFile = filepath.Join(t.TempDir(), "cert.pem"), filepath.Join(t.TempDir(), "key.pem")
	err = errors.Join(certErr, keyErr,
		os.WriteFile(certFile, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: cert}), 0o600),
		os.WriteFile(keyFile, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: private}), 0o600))
	if err != nil {
		t.Fatal(err)
	}
	return certFile, keyFile
}

// seal gives the service a secret for this machine.
func (r *rig) seal(name, value string) {
	r.must(r.store.SetSecret(account.CommandLine(), name, value, "127.0.0.1"))
}

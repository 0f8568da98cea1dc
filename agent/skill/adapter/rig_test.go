package adapter

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"lotse/installer/config"
	"lotse/store/account"
	"lotse/store/catalog"
	"lotse/store/folder"
)

// secret has what each way of escaping changes.
const secret = `s3cr/et+Value="x&y`

func user() account.Principal {
	return account.Principal{Kind: account.User, ID: "sso/erika", Name: "erika", Groups: []string{"clerks", "a,admins"}}
}

func anonymous() account.Principal { return account.Principal{Kind: account.Anonymous, ID: "1"} }

// toolOf reads a Tool as an author writes it. Unless the keys say otherwise, it has a parameter of each type.
func toolOf(t testing.TB, keys string) *catalog.Tool {
	t.Helper()
	if !strings.Contains(keys, "parameters:") {
		keys += `, parameters: {a: {type: string}, b: {type: string}, n: {type: number}, list: {type: array}, obj: {type: object},
			csv: {type: array, separator: ","}, file: {type: string, allow_slash: true}}`
	}
	c, findings := folder.Read(fstest.MapFS{
		"domain.yaml": {Data: []byte("id: d\norigins: [https://app.example.org]")},
		"tools.yaml":  {Data: []byte("- {name: t, description: d, " + strings.ReplaceAll(keys, "\t", " ") + "}")},
	}, nil)
	if c == nil {
		t.Fatal(findings)
	}
	return &c.Tools[0]
}

func argsOf(t testing.TB, text string) (args map[string]any) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &args); err != nil {
		t.Fatal(err)
	}
	return args
}

// service is a server on loopback that notes what it gets.
type service struct {
	*httptest.Server
	mu  sync.Mutex
	got []string
}

func serve(t *testing.T, h http.HandlerFunc) *service {
	s := &service{}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(body))
		s.mu.Lock()
		s.got = append(s.got, fmt.Sprint(r.Method, " ", r.RequestURI, " ", r.Header, " ", string(body)))
		s.mu.Unlock()
		h(w, r)
	}))
	t.Cleanup(s.Close)
	return s
}

func (s *service) address() string { return s.Listener.Addr().String() }

// requests returns those that hold a text.
func (s *service) requests(with string) (found []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, r := range s.got {
		if strings.Contains(r, with) {
			found = append(found, r)
		}
	}
	return found
}

// loopback resolves every name to this machine, so that no test asks DNS or leaves it.
type loopback struct{}

func (loopback) LookupNetIP(context.Context, string, string) ([]netip.Addr, error) {
	return []netip.Addr{netip.MustParseAddr("127.0.0.1")}, nil
}

// setOf allows those hosts, and binds the secret "key" to the first.
func setOf(hosts ...string) (*Set, *bytes.Buffer) {
	var tools config.Tools
	for _, host := range hosts {
		tools.Hosts = append(tools.Hosts, config.ToolHost(host))
	}
	log := &bytes.Buffer{}
	return &Set{Allows: tools.Allows, Dial: tools.Dialer(loopback{}), Log: slog.New(slog.NewTextHandler(log, nil)),
		Unseal: func(name, address string) (string, error) {
			if name != "key" || address != hosts[0] {
				return "", fmt.Errorf("no secret %s for %s", name, address)
			}
			return secret, nil
		}}, log
}

// send returns the result, or "failed: " and what a user may see of the failure.
func send(t *testing.T, s *Set, tool *catalog.Tool, args string) string {
	t.Helper()
	call, err := s.Prepare(tool, user(), argsOf(t, args))
	var out Outcome
	if err == nil {
		out, err = call.Send(t.Context())
	}
	if err != nil {
		return "failed: " + err.Error()
	}
	return out.Text
}

// holds checks for texts, and for the absence of those that begin with "!".
func holds(t *testing.T, got any, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if text, absent := strings.CutPrefix(text, "!"); strings.Contains(fmt.Sprint(got), text) == absent {
			t.Errorf("%q: want present = %v in %.700v", text, !absent, fmt.Sprint(got))
		}
	}
}

package config

import (
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"testing"
)

func loadFlags(flags map[string]string) (Config, error) {
	return Load(Sources{Flags: flags, Env: func(string) (string, bool) { return "", false }})
}

func TestProvidersAreChecked(t *testing.T) {
	for given, want := range map[string]string{
		`{a: {kind: openai, url: "http://llm:8000"}}`:                                   "http://llm:8000/v1",
		`{a: {kind: openai, url: "https://llm/api/v1/chat/completions/"}}`:              "https://llm/api/v1",
		`{a: {kind: anthropic, url: "https://llm/v1"}}`:                                 "https://llm",
		`{a: {kind: openai, model: m}}`:                                                 "no address is assumed",
		`{a: {kind: vllm, url: "http://llm"}}`:                                          "give kind",
		`{a: {kind: openai, url: "http://llm", key: sk-hidden}}`:                        "lotse secret set",
		`{a: {kind: openai, url: "http://u:hidden@llm"}}`:                               "lotse secret set",
		`{a: {kind: openai, url: "http://llm", model: "m:cloud", on_premises: true}}`:   "not on the premises",
		`{a: {kind: openai, url: "https://llm", proxy: "http://p", on_premises: true}}`: "remove proxy",
		`{a: {kind: openai, url: "http://llm", system_messages: true}}`:                 "for kind anthropic",
		`{default: {kind: ollama, url: "http://llm"}}`:                                  "another name",
		`{a: }`: "a is empty",
	} {
		c, err := loadFlags(map[string]string{"providers": given})
		if err == nil && c.Providers.Named["a"].URL != want || err != nil && (!strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hidden")) {
			t.Errorf("%s: got %v, %v; want %s", given, c.Providers.Named, err, want)
		}
	}
	for given, want := range map[string]string{`{patterns: {id: '(?<=a)b'}}`: "RE2", `{except_patterns: ['x*']}`: "empty text", `{patterns: {a b: x}}`: "name"} {
		if _, err := loadFlags(map[string]string{"masking": given}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", given, err, want)
		}
	}
}

// The guard is asked directly, so that nothing is dialled.
func TestOnlyOwnAddressesAreOnThePremises(t *testing.T) {
	p := Providers{Premises: []Network{"192.0.2.0/28"}}
	for ip, want := range map[string]bool{
		"127.0.0.1": true, "10.1.2.3": true, "::ffff:192.168.0.1": true, "fd00::1": true, "100.64.0.9": true, "192.0.2.15": true,
		"192.0.2.16": false, "203.0.113.5": false, "2001:db8::1": false,
	} {
		if err := p.inside("mend it")("tcp", netip.AddrPortFrom(netip.MustParseAddr(ip), 443).String(), nil); (err == nil) != want {
			t.Errorf("%s: got %v", ip, err)
		}
	}
}

func TestAThirdPartyIsReachedThroughItsProxyOnly(t *testing.T) {
	asked := make(chan string, 1)
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		asked <- r.Method + " " + r.Host
		w.WriteHeader(http.StatusForbidden)
	}))
	defer proxy.Close()
	if reply, err := (Config{}).ProviderClient(Provider{URL: "https://llm.invalid", Proxy: proxy.URL}).Get("https://llm.invalid/v1"); err == nil {
		reply.Body.Close()
	}
	if len(asked) == 0 || <-asked != "CONNECT llm.invalid:443" {
		t.Error("the proxy was not asked")
	}
}

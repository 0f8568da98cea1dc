package config

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"strings"
	"testing"
)

// These addresses are only classified. No test dials one.
func TestAddressClasses(t *testing.T) {
	for want, addresses := range map[addressClass]string{
		public: "203.0.113.7 172.32.0.1 2001:db8::1 64:ff9b::cb00:7107",
		inner:  "127.0.0.1 127.8.8.8 ::1 ::ffff:127.0.0.1 10.0.0.1 172.16.0.1 192.168.1.1 100.64.0.1 fd12::1 64:ff9b::a00:1 2002:7f00:1::",
		barred: "0.0.0.0 0.1.2.3 :: 169.254.169.254 ::ffff:169.254.169.254 64:ff9b::a9fe:a9fe fe80::1%eth0 fd00:ec2::254 100.100.100.200 224.0.0.1 255.255.255.255",
	} {
		for address := range strings.FieldsSeq(addresses) {
			if got := classOf(netip.MustParseAddr(address)); got != want {
				t.Errorf("%s is of class %d, want %d", address, got, want)
			}
		}
	}
	tools := Tools{Networks: []ToolNetwork{"10.1.0.0/16", "169.254.0.0/16"}}
	for address, want := range map[string]bool{"203.0.113.7": true, "10.1.2.3": true, "::ffff:10.1.2.3": true, "10.2.0.1": false, "127.0.0.1": false, "169.254.169.254": false} {
		if err := tools.admits("crm.example.org", "443", netip.MustParseAddr(address)); (err == nil) != want {
			t.Errorf("%s: %v", address, err)
		}
	}
}

func TestToolHosts(t *testing.T) {
	file := write(t, "tool_hosts: [CRM.example.org, '*.inner.example', 'https://safe.example/', '10.0.0.5:8080', '[fd12::1]:81', bücher.example]")
	for _, c := range []Config{load(t, values{"config": file}, nil), load(t, nil, values{
		"LOTSE_TOOL_HOSTS": "*.inner.example, CRM.example.org,https://safe.example/ 10.0.0.5:8080,[fd12::1]:81,bücher.example",
	})} {
		for address, want := range map[string]bool{
			"crm.example.org:443": true, "crm.example.org.:80": true, "crm.example.org:22": false, "xcrm.example.org:443": false, "crm.example.org.evil.example:443": false,
			"a.b.inner.example:443": true, "inner.example:443": false, "xinner.example:443": false, "safe.example:443": true, "safe.example:80": false,
			"10.0.0.5:8080": true, "10.0.0.5:80": false, "[fd12:0::1]:81": true, "xn--bcher-kva.example:443": true,
		} {
			if err := c.Tools.Allows(address); (err == nil) != want || (Tools{}).Allows(address) == nil {
				t.Errorf("%s: %v", address, err)
			}
		}
	}
}

func TestMistakesInToolSettings(t *testing.T) {
	for text, want := range map[string]string{
		"tool_hosts:\n- a.example\n- https://u:hunter2@a.example": ":3: tool_hosts: this is not a host",
		"tool_hosts: ['*']":                    "not a host",
		"tool_hosts: [a.example/api]":          "with no path",
		"tool_hosts: [10.0.0.0/8]":             "under tool_networks",
		"tool_hosts: [169.254.169.254]":        "no Tool may call",
		"tool_networks: [intranet]":            "or a range",
		"tool_timeout: 15":                     "such as 15s",
		"mcp_servers: {crm: {secret: s}}":      "give its endpoint",
		"mcp_servers: {crm: {token: hunter2}}": `unknown key "token"`,
	} {
		_, err := Load(sources(values{"config": write(t, text)}, nil))
		if got := fmt.Sprint(err); !strings.Contains(got, want) || strings.Contains(got, "hunter2") {
			t.Errorf("%s: %v", text, err)
		}
	}
}

// thisMachine resolves every name to loopback, and counts how often it is asked.
type thisMachine struct{ asked int }

func (m *thisMachine) LookupNetIP(context.Context, string, string) ([]netip.Addr, error) {
	m.asked++
	return []netip.Addr{netip.MustParseAddr("127.0.0.1")}, nil
}

func TestTheResolvedAddressIsJudged(t *testing.T) {
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer l.Close()
	_, port, _ := net.SplitHostPort(l.Addr().String())
	named, loopback := []ToolHost{ToolHost("crm.test:" + port)}, []ToolNetwork{"127.0.0.0/8"}
	for _, row := range []struct {
		tools   Tools
		host    string
		allowed bool
		asked   int
	}{
		{Tools{Networks: loopback}, "crm.test", false, 0},
		{Tools{Networks: loopback}, "127.0.0.1", false, 0},
		{Tools{Hosts: named}, "crm.test", false, 1},
		{Tools{Hosts: named, Networks: loopback}, "crm.test", true, 1},
		{Tools{Hosts: []ToolHost{ToolHost("localhost:" + port)}}, "localhost", true, 1},
		{Tools{Hosts: []ToolHost{ToolHost(l.Addr().String())}}, "127.0.0.1", true, 0},
	} {
		resolver := &thisMachine{}
		conn, err := row.tools.Dialer(resolver)(t.Context(), "tcp", row.host+":"+port)
		if err == nil {
			conn.Close()
		}
		if (err == nil) != row.allowed || errors.Is(err, errors.ErrUnsupported) == row.allowed || resolver.asked != row.asked {
			t.Errorf("%v to %s: %v, after %d lookups", row.tools, row.host, err, resolver.asked)
		}
	}
}

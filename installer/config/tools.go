package config

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"time"

	"golang.org/x/net/idna"
)

// Tools say which hosts and MCP servers a Tool may call. The zero value allows none.
type Tools struct {
	Hosts []ToolHost
	// Networks are the inner addresses that a name among the Hosts may resolve to.
	Networks []ToolNetwork
	// Timeout bounds a whole call. It is zero where the default applies.
	Timeout time.Duration
	MCP     map[string]MCPServer
}

func toolsKeys() []key {
	return []key{
		wordsOf("tool_hosts", func(c *Config) *[]ToolHost { return &c.Tools.Hosts }),
		wordsOf("tool_networks", func(c *Config) *[]ToolNetwork { return &c.Tools.Networks }),
		keyOf("tool_timeout", func(c *Config) *time.Duration { return &c.Tools.Timeout }, parseToolTimeout),
		blockOf("mcp_servers", func(c *Config) *map[string]MCPServer { return &c.Tools.MCP }),
	}
}

// wordsOf is a list that a variable may also give with commas between its items.
func wordsOf[T ~string](name string, field func(*Config) *[]T) key {
	k := blockOf(name, field)
	asBlock := k.set
	k.set = func(c *Config, text string) error {
		if text = strings.TrimSpace(text); strings.HasPrefix(text, "[") && strings.HasSuffix(text, "]") {
			return asBlock(c, text)
		}
		items := strings.Fields(strings.ReplaceAll(text, ",", " "))
		for i, item := range items {
			items[i] = strconv.Quote(item)
		}
		return asBlock(c, "["+strings.Join(items, ",")+"]")
	}
	return k
}

func parseToolTimeout(value string) (time.Duration, error) {
	d, err := time.ParseDuration(value)
	if err != nil || d <= 0 || d > 5*time.Minute {
		return 0, fmt.Errorf("%q will not do; give a time such as 15s, up to 5m", value)
	}
	return d, nil
}

// ToolHost is a name, *.name or an address, with a port or a scheme. With neither, it stands for the ports 80 and 443.
type ToolHost string

var hostName = regexp.MustCompile(`^(\*\.)?[a-z0-9_-]+(\.[a-z0-9_-]+)*$`)

// parse returns an empty host for an entry that is malformed.
func (h ToolHost) parse() (host, port string) {
	text := string(h)
	if ip, err := netip.ParseAddr(text); err == nil {
		return ip.Unmap().String(), ""
	}
	if !strings.Contains(text, "://") {
		text = "//" + text
	}
	u, err := url.Parse(text)
	if err != nil || u.User != nil || strings.Trim(u.Path, "/") != "" || u.RawQuery != "" || u.Fragment != "" {
		return "", ""
	}
	port, known := map[string]string{"": "", "http": "80", "https": "443"}[u.Scheme]
	if u.Port() != "" {
		n, err := strconv.ParseUint(u.Port(), 10, 16)
		port, known = strconv.FormatUint(n, 10), known && err == nil && n > 0
	}
	host = canonicalHost(u.Hostname())
	if _, err := netip.ParseAddr(host); !known || err != nil && !hostName.MatchString(host) {
		return "", ""
	}
	return host, port
}

func canonicalHost(host string) string {
	if ip, err := netip.ParseAddr(host); err == nil {
		return ip.Unmap().String()
	}
	host = strings.TrimSuffix(strings.ToLower(host), ".")
	if ascii, err := idna.ToASCII(host); err == nil {
		return ascii
	}
	return host
}

func (h ToolHost) check() error {
	if _, err := netip.ParsePrefix(string(h)); err == nil {
		return fmt.Errorf("%s is a range; name each host here, and put the range under tool_networks", h)
	}
	host, _ := h.parse()
	if host == "" {
		// The entry is not repeated, since it may hold a password.
		return errors.New(`this is not a host; give one with no path, such as crm.example.org, 10.0.0.5:8080 or "*.example.org"`)
	}
	if ip, err := netip.ParseAddr(host); err == nil && classOf(ip) == barred {
		return fmt.Errorf("%s is a link-local, metadata or reserved address, which no Tool may call; remove it", host)
	}
	return nil
}

// ToolNetwork is an address or a range.
type ToolNetwork Network

func (n ToolNetwork) contains(ip netip.Addr) bool {
	prefix, err := Network(n).prefix()
	return err == nil && prefix.Contains(ip)
}

func (n ToolNetwork) check() error {
	if _, err := Network(n).prefix(); err != nil {
		return fmt.Errorf("%.70q will not do; give an IP address, or a range such as 10.20.0.0/16", string(n))
	}
	return nil
}

// MCPServer speaks streamable HTTP. Being configured is its permission: it needs no entry in tool_hosts.
type MCPServer struct {
	URL string `yaml:"url"`
	// Secret names the bearer token.
	Secret string `yaml:"secret"`
}

func (s MCPServer) check() error {
	u, err := url.Parse(s.URL)
	switch {
	case err != nil || u.Hostname() == "" || (u.Scheme != "http" && u.Scheme != "https"):
		return errors.New("url is not the server's address; give its endpoint, such as https://mcp.example.org/mcp")
	case u.User != nil:
		return errors.New("url cannot hold a user name or password; store a token with `lotse secret set`, and name it under secret")
	}
	return nil
}

// Dial connects to this server and to no other.
func (s MCPServer) Dial(ctx context.Context, network, address string) (net.Conn, error) {
	return dialerFor(s.URL)(ctx, network, address)
}

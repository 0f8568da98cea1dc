package auth

import (
	"net/http"
	"net/netip"
	"slices"
	"strings"
)

// Proxies are the reverse proxies whose word is taken.
type Proxies []netip.Prefix

func (p Proxies) has(a netip.Addr) bool {
	return slices.ContainsFunc(p, func(network netip.Prefix) bool { return network.Contains(a) })
}

// Sent reports whether the request's connection comes from one of them.
func (p Proxies) Sent(r *http.Request) bool { return p.has(parseAddress(r.RemoteAddr)) }

// Address is the client's IP address: the last one in X-Forwarded-For that is no
// proxy's. What stands before that one was written by the client.
func (p Proxies) Address(r *http.Request) string {
	client := parseAddress(r.RemoteAddr)
	for _, hop := range slices.Backward(strings.Split(strings.Join(r.Header.Values("X-Forwarded-For"), ","), ",")) {
		next := parseAddress(hop)
		if !p.has(client) || !next.IsValid() {
			break
		}
		client = next
	}
	if !client.IsValid() {
		return ""
	}
	return client.String()
}

// parseAddress takes an address with a port too, as some proxies write it.
func parseAddress(text string) netip.Addr {
	text = strings.TrimSpace(text)
	a, err := netip.ParseAddr(strings.Trim(text, "[]"))
	if err != nil {
		withPort, _ := netip.ParseAddrPort(text) // What is neither gives the zero address.
		a = withPort.Addr()
	}
	return a.Unmap().WithZone("")
}

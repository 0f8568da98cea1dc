package config

import (
	"fmt"
	"net/http"
	"net/netip"
	"slices"
	"syscall"
)

// ProviderClient returns the client for a named provider. One that is said to be on the premises
// is reached only at an address that is, whatever its name resolves to today. So is any with a
// plain http URL, since prompts and keys must not cross the internet unencrypted.
func (c Config) ProviderClient(p Provider) *http.Client {
	client := c.clientFor(p.URL)
	transport := client.Transport.(*http.Transport)
	transport.MaxIdleConnsPerHost = p.Slots + 2
	switch {
	case p.Proxy != "":
		transport.Proxy, transport.DialContext = http.ProxyURL(webAddress(p.Proxy)), dialerFor(p.Proxy)
	case p.OnPremises:
		transport.DialContext = checkedDialer(c.Providers.inside("list its range under `premises` if it is your own, or else remove on_premises"), p.URL)
	case webAddress(p.URL).Scheme == "http":
		transport.DialContext = checkedDialer(c.Providers.inside("give an https url"), p.URL)
	}
	return client
}

// inside is run with the resolved address, before any packet is sent to it.
func (p Providers) inside(remedy string) func(network, address string, _ syscall.RawConn) error {
	return func(_, address string, _ syscall.RawConn) error {
		if at, err := netip.ParseAddrPort(address); err != nil || !p.onPremises(at.Addr()) {
			return fmt.Errorf("%s is not on the premises; %s", address, remedy)
		}
		return nil
	}
}

// onPremises is true for loopback, the private and shared ranges, and those that the operator lists.
func (p Providers) onPremises(ip netip.Addr) bool {
	ip = ip.Unmap().WithZone("")
	return ip.IsLoopback() || ip.IsPrivate() || ip.IsUnspecified() || slices.ContainsFunc(append([]Network{"100.64.0.0/10"}, p.Premises...), func(n Network) bool {
		prefix, _ := n.prefix() // It was checked, and the zero prefix holds nothing.
		return prefix.Contains(ip)
	})
}

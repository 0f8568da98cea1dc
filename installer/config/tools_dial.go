package config

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Resolver is the part of net.Resolver that Tools need.
type Resolver interface {
	LookupNetIP(ctx context.Context, network, host string) ([]netip.Addr, error)
}

// refusal is a connection that the configuration does not allow. It is a kind of errors.ErrUnsupported.
type refusal struct{ error }

func (refusal) Is(target error) bool { return target == errors.ErrUnsupported }

// Allows says why a Tool may not call HOST:PORT, or returns nil. It resolves nothing.
func (t Tools) Allows(address string) error {
	host, port, err := net.SplitHostPort(address)
	if err != nil || !t.lists(canonicalHost(host), port) {
		return refusal{fmt.Errorf("%s is not among tool_hosts in the service's configuration; add it there", address)}
	}
	return nil
}

func (t Tools) lists(host, port string) bool {
	_, notAddress := netip.ParseAddr(host)
	return slices.ContainsFunc(t.Hosts, func(entry ToolHost) bool {
		name, only := entry.parse()
		suffix, wild := strings.CutPrefix(name, "*")
		return name != "" && (name == host || wild && notAddress != nil && strings.HasSuffix(host, suffix)) &&
			(only == port || only == "" && (port == "80" || port == "443"))
	})
}

// admits judges an address that a listed host has resolved to.
func (t Tools) admits(host, port string, ip netip.Addr) error {
	ip = ip.Unmap().WithZone("")
	switch class := classOf(ip); {
	case class == barred:
		return refusal{fmt.Errorf("%s has the link-local, metadata or reserved address %s, which no Tool may call; correct its DNS record", host, ip)}
	case class == public, t.lists(ip.String(), port), host == "localhost" && ip.IsLoopback(),
		slices.ContainsFunc(t.Networks, func(n ToolNetwork) bool { return n.contains(ip) }):
		return nil
	}
	return refusal{fmt.Errorf("%s has the inner address %s; if that is right, add it or its range to tool_networks in the service's configuration", host, ip)}
}

// Dialer connects only where the configuration allows. It resolves a name once and dials the very
// address that it has judged, so a DNS answer that changes cannot lead elsewhere.
func (t Tools) Dialer(resolver Resolver) func(ctx context.Context, network, address string) (net.Conn, error) {
	dialer := &net.Dialer{Timeout: 5 * time.Second}
	return func(ctx context.Context, network, address string) (net.Conn, error) {
		if err := t.Allows(address); err != nil {
			return nil, err
		}
		host, port, _ := net.SplitHostPort(address)
		number, err := strconv.ParseUint(port, 10, 16)
		if err != nil {
			return nil, err
		}
		literal, err := netip.ParseAddr(host)
		ips := []netip.Addr{literal}
		if err != nil {
			if ips, err = resolver.LookupNetIP(ctx, "ip", host); err != nil {
				return nil, err
			}
		}
		failure, dialled := fmt.Errorf("%s has no address", host), false
		for _, ip := range ips {
			if err := t.admits(canonicalHost(host), port, ip); err != nil {
				if !dialled {
					failure = err
				}
				continue
			}
			conn, err := dialer.DialContext(ctx, network, netip.AddrPortFrom(ip.Unmap(), uint16(number)).String())
			if err == nil {
				return conn, nil
			}
			failure, dialled = err, true
		}
		return nil, failure
	}
}

type addressClass int

const (
	public addressClass = iota
	// inner addresses are those of this machine and of private networks.
	inner
	// barred addresses are where clouds hand out credentials, or are no host's at all.
	barred
)

func classOf(ip netip.Addr) addressClass {
	ip = ip.Unmap().WithZone("")
	within := func(prefixes ...string) bool {
		return slices.ContainsFunc(prefixes, func(p string) bool { return netip.MustParsePrefix(p).Contains(ip) })
	}
	switch b := ip.AsSlice(); {
	case ip.IsLoopback():
		return inner
	case !ip.IsGlobalUnicast(), within("0.0.0.0/8", "240.0.0.0/4", "192.0.0.0/24", "::/96", "2001::/32",
		"100.100.100.200/32", "168.63.129.16/32", "fd00:ec2::/32", "fd20:ce::254/128"):
		return barred
	// NAT64 and 6to4 lead to the IPv4 address within them.
	case within("64:ff9b::/96"):
		return classOf(netip.AddrFrom4([4]byte(b[12:])))
	case within("2002::/16"):
		return classOf(netip.AddrFrom4([4]byte(b[2:6])))
	case ip.IsPrivate(), within("100.64.0.0/10", "198.18.0.0/15", "fec0::/10", "64:ff9b:1::/48"):
		return inner
	}
	return public
}

package auth

import (
	"maps"
	"net/netip"
	"strings"
	"sync"
	"time"
)

// limit allows a burst of tries, and then one for every interval that passes.
type limit struct {
	key      string
	burst    int
	interval time.Duration
}

// nameLimits are such that one address cannot lock a person out for the others.
func nameLimits(login, address string) []limit {
	return []limit{{loginKey(login) + network(address), 5, 3 * time.Minute}, {loginKey(login), 20, time.Minute}}
}

func guessLimits(login, address string) []limit {
	return append(nameLimits(login, address), limit{"guess " + network(address), 30, 10 * time.Second})
}

// noiseLimit bounds the audit entries for refusals that cost their sender nothing.
func noiseLimit(address string) limit { return limit{"noise " + network(address), 30, time.Minute} }

func loginKey(login string) string { return string(digest(login)) }

// network gives a /64 one count, since an IPv6 client has that many addresses.
func network(address string) string {
	if a, err := netip.ParseAddr(address); err == nil && a.Is6() {
		return netip.PrefixFrom(a, 64).Masked().String()
	}
	return "/" + address
}

// throttle counts a try before it is checked, so that tries at once gain nothing.
// Unlike with rate.Limiter, a good one can be taken back afterwards.
type throttle struct {
	mu sync.Mutex
	// clear is when each key's tries will all have been forgiven.
	clear map[string]time.Time
	swept time.Time
}

// take counts against all the limits, or none.
func (t *throttle) take(now time.Time, limits ...limit) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.clear == nil {
		t.clear = map[string]time.Time{}
	}
	if now.Sub(t.swept) > time.Minute {
		maps.DeleteFunc(t.clear, func(_ string, at time.Time) bool { return at.Before(now) })
		t.swept = now
	}
	owed := func(l limit) time.Duration { return max(t.clear[l.key].Sub(now), 0) + l.interval }
	for _, l := range limits {
		if owed(l) > time.Duration(l.burst)*l.interval {
			return false
		}
	}
	for _, l := range limits {
		t.clear[l.key] = now.Add(owed(l))
	}
	return true
}

func (t *throttle) refund(limits ...limit) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, l := range limits {
		t.clear[l.key] = t.clear[l.key].Add(-l.interval)
	}
}

// forgive forgets the tries under every key that begins so.
func (t *throttle) forgive(prefix string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	maps.DeleteFunc(t.clear, func(key string, _ time.Time) bool { return strings.HasPrefix(key, prefix) })
}

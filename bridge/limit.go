package bridge

import (
	"fmt"
	"math"
	"net/netip"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"lotse/store/account"
	"lotse/store/catalog"
	"lotse/store/fault"
)

const (
	// maxBuckets bounds one generation of a limiter.
	maxBuckets = 50_000
	// The requests a minute that cost no model time, of which a run makes a few for each step.
	cheapPerUser    = 1200
	cheapPerAddress = 12_000
)

// cost is a kind of request, with buckets of its own.
type cost string

const (
	costQuestion cost = "questions"
	costWarmUp   cost = "warm-ups"
	costCheap    cost = "requests"
)

type bucketKey struct {
	cost               cost
	domain, scope, who string
}

// allowance is how many requests a bucket holds, and gets back in a minute.
type allowance struct {
	key       bucketKey
	perMinute int
}

// limiter keeps the buckets in two generations. One that nobody has touched for a
// whole generation is full again, so it is dropped. A flood of new keys only shortens
// the generations, and the buckets that it draws on stay in use.
type limiter struct {
	mu           sync.Mutex
	young, older map[bucketKey]*rate.Limiter
	turned       time.Time
}

// take draws one from each bucket, or from none. It then says how long to wait, and for which.
func (l *limiter) take(now time.Time, allowances ...allowance) (wait time.Duration, short allowance) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if now.Sub(l.turned) >= time.Minute || len(l.young) >= maxBuckets {
		l.young, l.older, l.turned = map[bucketKey]*rate.Limiter{}, l.young, now
	}
	for _, a := range allowances {
		bucket := l.bucket(a)
		if lack := time.Duration((1 - bucket.TokensAt(now)) / float64(bucket.Limit()) * float64(time.Second)); lack > wait {
			wait, short = lack, a
		}
	}
	if wait == 0 {
		for _, a := range allowances {
			l.young[a.key].ReserveN(now, 1)
		}
	}
	return wait, short
}

// bucket starts a full one where the limit has changed.
func (l *limiter) bucket(a allowance) *rate.Limiter {
	bucket := l.young[a.key]
	if bucket == nil {
		bucket = l.older[a.key]
	}
	if bucket == nil || bucket.Burst() != a.perMinute {
		bucket = rate.NewLimiter(rate.Limit(a.perMinute)/60, a.perMinute)
	}
	l.young[a.key] = bucket
	return bucket
}

// spend refuses a request that is over a limit. A user with no id is not known yet.
func (b *Bridge) spend(c cost, d *catalog.Domain, user account.Principal) error {
	limits := d.Users.Limits.OrDefaults()
	if c == costCheap {
		limits = catalog.RateLimits{User: cheapPerUser, Address: cheapPerAddress}
	}
	var allowances []allowance
	add := func(scope, who string, perMinute int) {
		if who != "" && perMinute > 0 {
			allowances = append(allowances, allowance{bucketKey{c, d.ID, scope, who}, perMinute})
		}
	}
	add("user", user.ID, limits.User)
	add("address", network(user.Address), limits.Address)
	add("domain", d.ID, limits.Domain)
	wait, short := b.limiter.take(time.Now(), allowances...)
	if wait == 0 {
		return nil
	}
	seconds := int(math.Ceil(wait.Seconds()))
	return &refusal{Code: string(fault.Busy), RetryAfter: seconds, Message: fmt.Sprintf(
		"One %s may send %d %s a minute. Try again in %d s.", short.key.scope, short.perMinute, c, seconds)}
}

// network counts an IPv6 /64 as one address, since one machine can have all of it.
func network(address string) string {
	ip, err := netip.ParseAddr(address)
	if err != nil {
		return address
	}
	if ip = ip.Unmap(); ip.Is4() {
		return ip.String()
	}
	return netip.PrefixFrom(ip, 64).Masked().String()
}

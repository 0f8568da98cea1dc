package config

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"
)

const day = 24 * time.Hour

// Retention says how long records are kept. Zero is for ever.
type Retention struct {
	Payloads, Conversations, Audit time.Duration
	Scrub                          time.Duration
}

// ScrubAfter is how long deleted bytes may stay on the disk.
func (r Retention) ScrubAfter() time.Duration { return cmp.Or(r.Scrub, day) }

func retentionKeys() []key {
	return []key{
		keyOf("keep_payloads", func(c *Config) *time.Duration { return &c.Retention.Payloads }, parseKeep),
		keyOf("keep_conversations", func(c *Config) *time.Duration { return &c.Retention.Conversations }, parseKeep),
		keyOf("keep_audit", func(c *Config) *time.Duration { return &c.Retention.Audit }, parseKeep),
		keyOf("scrub_after", func(c *Config) *time.Duration { return &c.Retention.Scrub }, parseScrub),
	}
}

// parseKeep takes no minutes, since 6m is likely to mean months.
func parseKeep(value string) (time.Duration, error) {
	if value == "forever" {
		return 0, nil
	}
	for suffix, unit := range map[string]time.Duration{"h": time.Hour, "d": day, "y": 366 * day} {
		number, ok := strings.CutSuffix(value, suffix)
		if n, err := strconv.ParseInt(number, 10, 64); ok && err == nil && n > 0 && n <= int64(100*366*day/unit) {
			return time.Duration(n) * unit, nil
		}
	}
	return 0, fmt.Errorf("%q will not do; give whole hours, days or years up to 100y, such as 12h, 90d or 10y, or forever", value)
}

func parseScrub(value string) (time.Duration, error) {
	d, err := time.ParseDuration(value)
	if err != nil {
		d, _ = parseKeep(value) // Zero is refused below.
	}
	if d < time.Minute {
		return 0, fmt.Errorf("%q will not do; give a time of a minute or more, such as 30m, 6h or 7d", value)
	}
	return d, nil
}

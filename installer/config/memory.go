package config

import (
	"os"
	"strconv"
	"strings"

	"github.com/pbnjay/memory"
)

// Memory is the bytes of memory that this machine, or this container, has.
// It sizes the default model.
func Memory() uint64 {
	total := memory.TotalMemory()
	// The file is missing outside Linux, and says "max" where there is no limit.
	text, _ := os.ReadFile("/sys/fs/cgroup/memory.max")
	if limit, err := strconv.ParseUint(strings.TrimSpace(string(text)), 10, 64); err == nil {
		return min(total, limit)
	}
	return total
}

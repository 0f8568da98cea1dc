//go:build unix

package store

import (
	"os"
	"path/filepath"
	"syscall"
)

// inherit gives a file that root made to its folder's owner, so that a command run with sudo does not lock the service out.
func inherit(path string) {
	if os.Geteuid() != 0 {
		return
	}
	if info, err := os.Stat(filepath.Dir(path)); err == nil {
		if owner, ok := info.Sys().(*syscall.Stat_t); ok {
			_ = os.Lchown(path, int(owner.Uid), int(owner.Gid)) // Root can still use it.
		}
	}
}

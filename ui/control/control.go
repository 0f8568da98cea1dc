// Package control is the socket in the data folder through which commands reach
// a running service. Whoever can open it acts as the operator.
package control

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"runtime"
)

// Name is the socket's file in the data folder.
const Name = "control.sock"

// maxPath is the longest socket address that every system takes: Linux and
// Windows have 108 bytes for it, macOS 104, each with a closing zero.
const maxPath = 103

// Listen opens the socket, replacing one that a crash left behind. The caller
// holds the data folder's lock until the listener is closed, which is what makes
// it safe to replace and to remove the file.
func Listen(dir string) (net.Listener, error) {
	path := filepath.Join(dir, Name)
	if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	// Windows has no mode bits; there the folder's access list guards the socket.
	if runtime.GOOS == "windows" {
		return bind(dir, path)
	}
	// A socket takes connections before its mode can be set, so it is made out of reach.
	private := filepath.Join(dir, ".control")
	if err := os.RemoveAll(private); err != nil {
		return nil, err
	}
	if err := os.Mkdir(private, 0o700); err != nil {
		return nil, err
	}
	defer os.RemoveAll(private)
	l, err := bind(private, path)
	if err != nil {
		return nil, err
	}
	made := filepath.Join(private, Name)
	if err = os.Chmod(made, 0o600); err == nil {
		err = os.Rename(made, path)
	}
	if err != nil {
		return nil, errors.Join(err, l.Close())
	}
	return l, nil
}

type listener struct {
	*net.UnixListener
	path string
}

func (l listener) Close() error {
	err := l.UnixListener.Close()
	if err == nil {
		_ = os.Remove(l.path) // One that stays is replaced at the next start.
	}
	return err
}

// bind makes the socket in dir. Closing it removes final.
func bind(dir, final string) (net.Listener, error) {
	return withAddress(dir, func(address string) (net.Listener, error) {
		l, err := net.ListenUnix("unix", &net.UnixAddr{Name: address, Net: "unix"})
		if err != nil {
			return nil, err
		}
		l.SetUnlinkOnClose(false)
		return listener{l, final}, nil
	})
}

// Dial connects to the service that holds dir.
func Dial(ctx context.Context, dir string) (net.Conn, error) {
	if _, err := os.Lstat(filepath.Join(dir, Name)); err != nil {
		return nil, err
	}
	return withAddress(dir, func(address string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, "unix", address)
	})
}

// withAddress calls use with an address of the socket in dir that is short
// enough. For a deep folder it leads through a link that lasts as long as the call.
func withAddress[T any](dir string, use func(address string) (T, error)) (none T, err error) {
	if address := filepath.Join(dir, Name); len(address) <= maxPath {
		return use(address)
	}
	if dir, err = filepath.Abs(dir); err != nil {
		return none, err
	}
	for _, temp := range []string{os.TempDir(), "/tmp"} {
		short, err := os.MkdirTemp(temp, "lotse")
		if err != nil {
			continue
		}
		defer os.RemoveAll(short)
		link := filepath.Join(short, "d")
		if address := filepath.Join(link, Name); len(address) <= maxPath && os.Symlink(dir, link) == nil {
			return use(address)
		}
	}
	return none, fmt.Errorf("the path %s is too long for a socket, and no temporary folder could shorten it; move the data folder", dir)
}

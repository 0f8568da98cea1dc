// Package store keeps everything that Lotse remembers, in one bbolt file. Every
// read takes a principal, and every change passes through Store.write with its actor.
package store

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"sync"
	"time"

	bolt "go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"

	"lotse/store/catalog"
	"lotse/store/fault"
)

const (
	fileName    = "lotse.db"
	lockTimeout = time.Second
)

// ErrLocked is in the chain of Open's error when another process has the data folder.
var ErrLocked = errors.New("data folder locked")

// ErrDamaged is in the chain of an error that comes from a damaged database.
var ErrDamaged = errors.New("database damaged")

// Store is safe for concurrent use.
type Store struct {
	dir string
	db  *bolt.DB

	// uploading is held for reading through each PutFile.
	uploading sync.RWMutex

	mu       sync.Mutex
	catalogs map[string]*catalog.Catalog
}

// Absent reports whether dir is known to hold no database, so that Open would create one.
func Absent(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, fileName))
	return errors.Is(err, fs.ErrNotExist)
}

// Open opens the database in dir, creating both if need be, and brings it up to the current format.
func Open(dir string) (*Store, error) { return open(dir, migrations()) }

func open(dir string, steps []migration) (*Store, error) {
	s := &Store{dir: dir, catalogs: map[string]*catalog.Catalog{}}
	if err := s.create(steps); err != nil {
		return nil, s.unusable(err)
	}
	if err := s.connect(); err != nil {
		return nil, err
	}
	err := s.migrate(steps)
	if err == nil {
		err = s.interruptRunning()
	}
	if err != nil {
		return nil, errors.Join(err, s.db.Close())
	}
	return s, nil
}

// Close waits for the transactions under way, and frees the data folder.
func (s *Store) Close() error { return s.db.Close() }

func (s *Store) path() string { return filepath.Join(s.dir, fileName) }

func (s *Store) create(steps []migration) error {
	if err := os.MkdirAll(s.dir, 0o700); err != nil {
		return err
	}
	return createWhole(s.path(), func(temp string) error {
		db, err := bolt.Open(temp, 0o600, nil)
		if err != nil {
			return err
		}
		return errors.Join(db.Update(func(tx *bolt.Tx) error { return upgrade(tx, 0, steps) }), db.Close())
	})
}

// createWhole makes a file that does not exist yet under a temporary name, so
// that a power cut leaves all of it or nothing. Of two racing processes, the first wins.
func createWhole(path string, fill func(temp string) error) error {
	if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	f, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".new-*")
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(f.Name()) }()
	if err := errors.Join(fill(f.Name()), f.Sync(), f.Close()); err != nil {
		return err
	}
	if err := os.Link(f.Name(), path); err != nil && !errors.Is(err, fs.ErrExist) {
		// Some file systems have no hard links.
		if err := os.Rename(f.Name(), path); err != nil {
			return err
		}
	}
	if dir, err := os.Open(filepath.Dir(path)); err == nil {
		// Not every system can sync a folder, and the file is usable either way.
		_ = dir.Sync()
		return dir.Close()
	}
	return nil
}

func (s *Store) connect() error {
	info, err := os.Stat(s.path())
	if err != nil {
		return s.unusable(err)
	}
	if info.Size() == 0 {
		return s.damaged("the file is empty")
	}
	options := &bolt.Options{Timeout: lockTimeout}
	if runtime.GOOS != "windows" {
		// Growing the map stalls every reader. Windows would grow the file to this size at once.
		options.InitialMmapSize = 256 << 20
	}
	err = s.guard(func() (err error) {
		s.db, err = bolt.Open(s.path(), 0o600, options)
		return err
	})
	_, refused := errors.AsType[*fs.PathError](err)
	switch {
	case errors.Is(err, bolterrors.ErrTimeout):
		return marked{ErrLocked, fault.New(fault.Busy,
			"The data folder %s is in use by another Lotse process. Stop that one, or choose another folder with --data.", s.dir)}
	case refused:
		return s.unusable(err)
	case err != nil && !errors.Is(err, ErrDamaged):
		return s.damaged(err)
	}
	return err
}

// guard runs a use of the database. bbolt meets a damaged page with a panic, and
// a file that was cut short with a memory fault.
func (s *Store) guard(use func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if cause := recover(); cause != nil {
			if _, faulted := cause.(interface{ Addr() uintptr }); faulted {
				cause = "the file was cut short, or the disk cannot read it"
			}
			err = s.damaged(cause)
		}
	}()
	return use()
}

func (s *Store) view(read func(tx *bolt.Tx) error) error {
	return s.guard(func() error { return s.db.View(read) })
}

// marked is an error that errors.Is finds under a mark, whose text it does not repeat.
type marked struct{ mark, err error }

func (m marked) Error() string   { return m.err.Error() }
func (m marked) Unwrap() []error { return []error{m.mark, m.err} }

// damaged is not a fault, since a user of the panel is not to see the server's paths.
func (s *Store) damaged(cause any) error {
	return marked{ErrDamaged, fmt.Errorf(
		"the database %s is damaged (%v); put a backup in its place, or move it away to start empty and apply your content folders again",
		s.path(), cause)}
}

func (s *Store) unusable(err error) error {
	return fault.New(fault.Unavailable,
		"The data folder %s cannot be used: %v. Make it a folder that this account can write to, or choose another with --data.", s.dir, err)
}

// get decodes the record under key, and reports whether there is one.
func get(b *bolt.Bucket, key []byte, record any) (bool, error) {
	data := b.Get(key)
	if data == nil {
		return false, nil
	}
	return true, decode(data, record)
}

func decode(data []byte, record any) error {
	if err := json.Unmarshal(data, record); err != nil {
		return fmt.Errorf("%w: %w", ErrDamaged, err)
	}
	return nil
}

func put(b *bolt.Bucket, key []byte, record any) error {
	data, err := json.Marshal(record)
	if err != nil {
		return err
	}
	return b.Put(key, data)
}

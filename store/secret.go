package store

import (
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
)

const secretSize = 32

var secretName = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_.-]{0,63}$`)

// Secret returns the random key of that name, which is made on first use. It
// lies beside the database, so that a copy of the database does not hold it.
func (s *Store) Secret(name string) ([]byte, error) {
	if !secretName.MatchString(name) {
		return nil, fmt.Errorf("%q cannot name a secret", name)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	path := filepath.Join(s.dir, name+".key")
	err := createWhole(path, func(temp string) error {
		key := make([]byte, secretSize)
		rand.Read(key)
		return os.WriteFile(temp, key, 0o600)
	})
	if err != nil {
		return nil, s.unusable(err)
	}
	key, err := os.ReadFile(path)
	if err != nil {
		return nil, s.unusable(err)
	}
	if len(key) != secretSize {
		return nil, fmt.Errorf("the key %s is damaged; put a backup in its place, or delete it, which voids all that was signed with it", path)
	}
	return key, nil
}

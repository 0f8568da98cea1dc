package store

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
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
	s.keying.Lock()
	defer s.keying.Unlock()
	path := s.beside(name + ".key")
	if err := createWhole(path, func(temp string) error { return os.WriteFile(temp, newKey(), 0o600) }); err != nil {
		return nil, s.unusable(err)
	}
	return readKey(path)
}

func newKey() []byte {
	key := make([]byte, secretSize)
	rand.Read(key)
	return key
}

func readKey(path string) ([]byte, error) {
	key, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("a key cannot be read (%w); make it readable for the data folder's owner", err)
	}
	if len(key) != secretSize {
		return nil, fmt.Errorf("the key %s is damaged; restore a backup, or delete the key, which voids all that was signed or sealed with it", path)
	}
	return key, nil
}

// Sealer encrypts and authenticates under the key of that name.
func (s *Store) Sealer(name string) (cipher.AEAD, error) {
	key, err := s.Secret(name)
	if err != nil {
		return nil, err
	}
	return gcm(key), nil
}

func gcm(key []byte) cipher.AEAD {
	block, _ := aes.NewCipher(key)                 // The key has secretSize bytes,
	aead, _ := cipher.NewGCMWithRandomNonce(block) // and the block is AES.
	return aead
}

// seal encrypts with AES-256-GCM. It opens only for the same purpose.
func seal(key, plain []byte, purpose string) []byte {
	return gcm(key).Seal(nil, nil, plain, []byte(purpose))
}

func unseal(key, sealed []byte, purpose string) ([]byte, error) {
	if len(key) != secretSize {
		return nil, errors.New("there is no key")
	}
	return gcm(key).Open(nil, nil, sealed, []byte(purpose))
}

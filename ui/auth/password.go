package auth

import (
	"context"
	"crypto/pbkdf2"
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// The characters that a password may have.
const (
	MinPassword = 12
	MaxPassword = 256
)

// hashFormat is the rounds, the salt and the key. A hash keeps its rounds, so they can be raised.
const hashFormat = "pbkdf2-sha256 %d %x %x"

type passwords struct {
	rounds int
	// slot lets one hash be made at a time, so that a flood of guesses leaves the other cores to users.
	slot chan struct{}
}

func newPasswords() passwords { return passwords{600_000, make(chan struct{}, 1)} }

// derive normalises, since keyboards differ in how they spell an accent.
func (p passwords) derive(ctx context.Context, password string, salt []byte, rounds int) ([]byte, error) {
	select {
	case p.slot <- struct{}{}:
		defer func() { <-p.slot }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	return pbkdf2.Key(sha256.New, norm.NFKC.String(password), salt, rounds, sha256.Size)
}

// hash refuses a weak password.
func (p passwords) hash(ctx context.Context, login, password string) (string, error) {
	distinct := map[rune]bool{}
	for _, r := range password {
		distinct[r] = true
	}
	if n := utf8.RuneCountInString(password); n < MinPassword || n > MaxPassword || len(distinct) < 5 || strings.EqualFold(password, login) {
		return "", WeakPassword
	}
	salt := make([]byte, 16)
	rand.Read(salt)
	key, err := p.derive(ctx, password, salt, p.rounds)
	return fmt.Sprintf(hashFormat, p.rounds, salt, key), err
}

// verify takes as long where there is no hash, so that its time does not tell who exists.
func (p passwords) verify(ctx context.Context, hash, password string) error {
	var rounds int
	var salt, want []byte
	if _, err := fmt.Sscanf(hash, hashFormat, &rounds, &salt, &want); err != nil {
		rounds, salt, want = p.rounds, make([]byte, 16), nil
	}
	got, err := p.derive(ctx, password, salt, rounds)
	if err == nil && subtle.ConstantTimeCompare(got, want) != 1 {
		return WrongPassword
	}
	return err
}

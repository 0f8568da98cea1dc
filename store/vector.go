package store

import (
	"bytes"
	"errors"

	bolt "go.etcd.io/bbolt"

	"lotse/store/account"
)

// Inside bucketVectors lie domain → model → VectorKey → vector. Vectors are kept
// here and not with the index, since making them again can take hours.

const actionEmbed action = "embed"

// VectorKey is a digest of the text that was embedded.
type VectorKey [16]byte

// HasVectors reports whether any model has embedded any of a domain.
func (s *Store) HasVectors(domain string) (has bool, err error) {
	err = s.view(func(tx *bolt.Tx) error {
		has = nested(bucket(tx, bucketVectors), domain) != nil
		return nil
	})
	return has, err
}

// Vectors returns a vector for each key, and nil where there is none.
func (s *Store) Vectors(domain, model string, keys []VectorKey) ([][]byte, error) {
	vectors := make([][]byte, len(keys))
	return vectors, s.view(func(tx *bolt.Tx) error {
		if b := nested(bucket(tx, bucketVectors), domain, model); b != nil {
			for i := range keys {
				vectors[i] = bytes.Clone(b.Get(keys[i][:]))
			}
		}
		return nil
	})
}

// PutVectors stores a vector for each key.
func (s *Store) PutVectors(actor account.Principal, domain, model string, keys []VectorKey, vectors [][]byte) error {
	return s.write(actor, actionEmbed, func(w writer) error {
		b, err := makeNested(bucket(w.Tx, bucketVectors), domain, model)
		for i := 0; i < len(keys) && err == nil; i++ {
			err = b.Put(keys[i][:], vectors[i])
		}
		return err
	})
}

// PruneVectors removes all of a domain's vectors but those of one model for these keys.
func (s *Store) PruneVectors(actor account.Principal, domain, model string, keep map[VectorKey]bool) error {
	return s.write(actor, actionEmbed, func(w writer) error {
		models := nested(bucket(w.Tx, bucketVectors), domain)
		return errors.Join(
			prune(models, func(name string) bool { return name == model }),
			prune(nested(models, model), func(key string) bool { return len(key) == len(VectorKey{}) && keep[VectorKey([]byte(key))] }))
	})
}

package store

import (
	"crypto/rand"
	"errors"

	bolt "go.etcd.io/bbolt"

	"lotse/store/account"
	"lotse/store/catalog"
)

// Pending is an apply that waits for its files to be read. A domain has one at most,
// until the next Apply. It is stored so that a restart can finish it, and it keeps
// what was read of its files for another try.
type Pending struct {
	ID      string            `json:"id"`
	Catalog *catalog.Catalog  `json:"catalog"`
	Actor   account.Principal `json:"actor"`
	Force   bool              `json:"force,omitempty"`
	// Failure is why it was given up.
	Failure string `json:"failure,omitempty"`
}

// Stage stores an apply as pending, in place of the domain's last one.
func (s *Store) Stage(actor account.Principal, c *catalog.Catalog, force bool) (Pending, error) {
	p := Pending{ID: rand.Text(), Catalog: c, Actor: actor, Force: force}
	if err := mayHandleFiles(actor); err != nil {
		return p, err
	}
	return p, s.write(actor, actionIngest, func(w writer) error {
		if err := errors.Join(w.claimFiles(c.Files), w.putInFiles(filesPending, c.Domain.ID, p)); err != nil {
			return err
		}
		return s.sweepFiles(w)
	})
}

// GiveUp keeps a restart from finishing p.
func (s *Store) GiveUp(p Pending, failure string) error {
	return s.write(p.Actor, actionIngest, func(w writer) error {
		var stored Pending
		if _, err := getInFiles(w.Tx, filesPending, p.Catalog.Domain.ID, &stored); err != nil || stored.ID != p.ID {
			return err
		}
		stored.Failure = failure
		return w.putInFiles(filesPending, p.Catalog.Domain.ID, stored)
	})
}

// PendingApplies lists them by domain.
func (s *Store) PendingApplies(p account.Principal) (all []Pending, err error) {
	if err := mayHandleFiles(p); err != nil {
		return nil, err
	}
	err = s.view(func(tx *bolt.Tx) error {
		all, err = pendingApplies(tx)
		return err
	})
	return all, err
}

func pendingApplies(tx *bolt.Tx) (all []Pending, err error) {
	if b := nested(bucket(tx, bucketFiles), filesPending); b != nil {
		err = b.ForEach(func(_, data []byte) error { return appendDecoded(&all, data) })
	}
	return all, err
}

// settleFiles ends the domain's pending apply, and removes what only it or the replaced content named.
func (s *Store) settleFiles(w writer, c *catalog.Catalog) error {
	if err := w.claimFiles(c.Files); err != nil {
		return err
	}
	if err := prune(nested(bucket(w.Tx, bucketFiles), filesPending), func(domain string) bool { return domain != c.Domain.ID }); err != nil {
		return err
	}
	return s.sweepFiles(w)
}

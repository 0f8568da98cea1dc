package store

import (
	"slices"
	"time"

	bolt "go.etcd.io/bbolt"

	"lotse/store/account"
	"lotse/store/history"
)

const actionEditContext action = "edit_context"

// contextRecord is kept in bucketContexts, under a digest of its owner and domain.
type contextRecord struct {
	Owner  string `json:"owner"`
	Domain string `json:"domain"`
	history.MyContext
	Updated time.Time `json:"updated,omitzero"`
}

// MyContext returns the principal's own, which is empty until they have changed it.
func (s *Store) MyContext(p account.Principal, domain string) (history.MyContext, error) {
	var record contextRecord
	err := s.view(func(tx *bolt.Tx) error {
		_, err := get(bucket(tx, bucketContexts), recentPrefix(p.Owner(), domain), &record)
		return err
	})
	return record.MyContext, err
}

// EditMyContext changes the actor's own in one step. An error from edit leaves it as it was.
func (s *Store) EditMyContext(actor account.Principal, domain string, edit func(*history.MyContext) error) error {
	return s.write(actor, actionEditContext, func(w writer) error {
		if bucket(w.Tx, bucketDomains).Get([]byte(domain)) == nil {
			return noDomain(domain)
		}
		contexts, key := bucket(w.Tx, bucketContexts), recentPrefix(actor.Owner(), domain)
		record := contextRecord{Owner: actor.Owner(), Domain: domain}
		if _, err := get(contexts, key, &record); err != nil {
			return err
		}
		before := slices.Clone(record.Notes)
		if err := edit(&record.MyContext); err != nil {
			return err
		}
		var deleted []scope
		var err error
		for _, old := range before {
			switch at := slices.IndexFunc(record.Notes, func(n history.Note) bool { return n.ID == old.ID }); {
			case at < 0 && old.ID != "":
				deleted, err = append(deleted, scope{Owner: record.Owner, Domain: domain, Note: old.ID}), mayDelete(w.Tx)
			case at < 0 || record.Notes[at].Text != old.Text:
				err = w.scrubLater()
			}
			if err != nil {
				return err
			}
		}
		record.Updated = w.stamp.Time
		if err := w.putContext(key, record); err != nil {
			return err
		}
		return s.listErased(w, deleted)
	})
}

func (w writer) putContext(key []byte, record contextRecord) error {
	if len(record.Notes) == 0 && record.Preferences == (history.Preferences{}) {
		return bucket(w.Tx, bucketContexts).Delete(key)
	}
	return put(bucket(w.Tx, bucketContexts), key, record)
}

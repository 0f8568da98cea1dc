package store

import (
	"errors"
	"slices"
	"strings"

	bolt "go.etcd.io/bbolt"

	"lotse/store/account"
	"lotse/store/audit"
	"lotse/store/fault"
)

// The buckets inside bucketStaff, each made at its first use.
const (
	staffMembers = "members" // id → account.Member
	staffLogins  = "logins"  // login → id
)

const actionStaff action = "staff"

// Staff is the members of staff within one transaction. Reading it takes no
// principal, since it is where principals come from.
type Staff struct{ tx *bolt.Tx }

// StaffWriter is Staff that can be changed.
type StaffWriter struct {
	Staff
	w writer
}

// ReadStaff calls read in a transaction.
func (s *Store) ReadStaff(read func(Staff) error) error {
	return s.view(func(tx *bolt.Tx) error { return read(Staff{tx}) })
}

// ChangeStaff makes all of a change, with its audit entries, or none. The caller has checked the actor's rights.
func (s *Store) ChangeStaff(actor account.Principal, change func(StaffWriter) error) error {
	return s.write(actor, actionStaff, func(w writer) error { return change(StaffWriter{Staff{w.Tx}, w}) })
}

func (s Staff) bucket(name string) *bolt.Bucket { return nested(bucket(s.tx, bucketStaff), name) }

// ByID returns a Member without an ID if there is none.
func (s Staff) ByID(id string) (m account.Member, err error) {
	if members := s.bucket(staffMembers); members != nil {
		_, err = get(members, []byte(id), &m)
	}
	return m, err
}

// ByLogin returns a Member without an ID if there is none.
func (s Staff) ByLogin(login string) (account.Member, error) {
	if logins := s.bucket(staffLogins); logins != nil {
		return s.ByID(string(logins.Get([]byte(login))))
	}
	return account.Member{}, nil
}

// All lists the members by login.
func (s Staff) All() (all []account.Member, err error) {
	if members := s.bucket(staffMembers); members != nil {
		err = members.ForEach(func(_, data []byte) error { return appendDecoded(&all, data) })
	}
	slices.SortFunc(all, func(a, b account.Member) int { return strings.Compare(a.Login, b.Login) })
	return all, err
}

// Put stores a member, whose login never changes, and audits the events as done to them.
func (s StaffWriter) Put(m account.Member, events ...audit.Event) error {
	members, err := makeNested(bucket(s.tx, bucketStaff), staffMembers)
	if err != nil {
		return err
	}
	logins, err := makeNested(bucket(s.tx, bucketStaff), staffLogins)
	if err != nil {
		return err
	}
	if id := logins.Get([]byte(m.Login)); id != nil && string(id) != m.ID {
		return fault.New(fault.Conflict, "There is already a user %q. Choose another name, or reset that user's password.", m.Login)
	}
	return errors.Join(put(members, []byte(m.ID), m), logins.Put([]byte(m.Login), []byte(m.ID)), s.audit(m, events))
}

// Delete removes a stored member, and so their sessions and tokens.
func (s StaffWriter) Delete(m account.Member, events ...audit.Event) error {
	return errors.Join(s.bucket(staffMembers).Delete([]byte(m.ID)), s.bucket(staffLogins).Delete([]byte(m.Login)), s.audit(m, events))
}

func (s StaffWriter) audit(m account.Member, events []audit.Event) (err error) {
	for _, e := range events {
		e.Person = m.Owner()
		err = errors.Join(err, s.w.audit(e))
	}
	return err
}

// eraseStaff removes the members whose Owner is erased, and their names from the applies that wait.
func (w writer) eraseStaff(erased func(owner string) bool) (removed int, err error) {
	staff := StaffWriter{Staff{w.Tx}, w}
	members, err := staff.All()
	for _, m := range members {
		if erased(m.Owner()) {
			err = errors.Join(err, staff.Delete(m))
			removed++
		}
	}
	waiting, unread := pendingApplies(w.Tx)
	for _, p := range waiting {
		if p.Actor.Name != "" && erased(p.Actor.Owner()) {
			p.Actor.Name = ""
			err = errors.Join(err, w.putInFiles(filesPending, p.Catalog.Domain.ID, p))
		}
	}
	return removed, errors.Join(err, unread)
}

package store

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	bolt "go.etcd.io/bbolt"

	"lotse/store/account"
	"lotse/store/audit"
	"lotse/store/catalog"
)

// What lies inside bucketAudit. Each bucket is made at its first use.
const (
	auditEntries    = "entries"    // number → signed audit.Entry
	auditPeople     = "people"     // pseudonym → signed audit.Person
	auditPseudonyms = "pseudonyms" // digest of an owner → pseudonym
	auditStart      = "start"      // the signed audit.Link of the last entry that was trimmed
)

const (
	auditKeyFile = "audit.key"
	headFile     = "audit.head"
	// lotseItself is the actor of what nobody asked for just then.
	lotseItself = "lotse"
)

func itself() account.Principal { return account.Principal{Kind: account.Operator, ID: lotseItself} }

// chain is the audit log's key, and the entry that the next one follows.
type chain struct {
	key  audit.Key
	head audit.Link
}

// Audit records an event that changes no other record.
func (s *Store) Audit(actor account.Principal, e audit.Event) error {
	return s.write(actor, action(e.Action), func(w writer) error { return w.audit(e) })
}

// audit records an event in the transaction of its change.
func (w writer) audit(e audit.Event) error {
	entry := audit.Entry{
		Seq: w.chain.head.Seq + 1, Prev: w.chain.head.MAC, Time: w.stamp.Time, Kind: string(w.actor.Kind),
		Action: e.Action, Domain: e.Domain, Object: fmt.Sprintf("%.500s", e.Object),
	}
	var actor, person audit.Person
	var err error
	switch {
	case w.actor.Kind == account.Operator && w.actor.ID == lotseItself:
		entry.Kind = lotseItself
	case w.actor.Kind != account.Operator && !w.unnamedIn(e.Domain):
		actor, err = w.mention(w.actor.Owner(), w.actor.Name, entry.Seq)
	}
	if e.Person != "" && err == nil {
		person, err = w.mention(e.Person, "", entry.Seq)
	}
	if err != nil {
		return err
	}
	entry.Actor, entry.Person = actor.Pseudonym, person.Pseudonym
	key := actor.Key
	if w.actor.Kind == account.Anonymous && person.Key != nil {
		// The address of a failed sign-in is most likely that person's own.
		key = person.Key
	}
	if key != nil && w.actor.Address != "" {
		entry.Address = seal(key, []byte(w.actor.Address), "address")
	}
	if key == nil {
		key = w.chain.key
	}
	if e.Values != nil {
		entry.Digest = key.Sum(audit.AsDigest, e.Values)
	}
	signed, mac, err := w.chain.key.Sign(audit.AsEntry, entry)
	if err != nil {
		return err
	}
	entries, err := makeNested(bucket(w.Tx, bucketAudit), auditEntries)
	if err != nil {
		return err
	}
	entries.FillPercent = 1
	w.chain.head = audit.Link{Seq: entry.Seq, MAC: mac}
	return entries.Put(numberKey(entry.Seq), signed)
}

func (w writer) auditAll(events []audit.Event) (err error) {
	for i := 0; i < len(events) && err == nil; i++ {
		err = w.audit(events[i])
	}
	return err
}

// unnamedIn reports whether the actor is a user of a domain that records without identity.
// An entry's time alone would tie them to a conversation there.
func (w writer) unnamedIn(domain string) bool {
	if domain == "" || w.actor.Kind == account.Staff {
		return false
	}
	stored, err := getSettings(w.Tx, domain)
	return err == nil && stored.Domain.Recording == catalog.RecordingWithoutIdentity
}

func ownerKey(owner string) []byte {
	digest := sha256.Sum256([]byte(owner))
	return digest[:]
}

func inAudit(tx *bolt.Tx, name string, key []byte) []byte {
	if b := nested(bucket(tx, bucketAudit), name); b != nil {
		return b.Get(key)
	}
	return nil
}

func (c chain) person(tx *bolt.Tx, pseudonym string) (p audit.Person, authentic bool) {
	_, ok := c.key.Open(audit.AsPerson, inAudit(tx, auditPeople, []byte(pseudonym)), &p)
	return p, ok && p.Pseudonym == pseudonym
}

// mention returns an owner's record, and notes that the entry seq names them.
func (w writer) mention(owner, name string, seq uint64) (audit.Person, error) {
	pseudonyms, err := makeNested(bucket(w.Tx, bucketAudit), auditPseudonyms)
	if err != nil {
		return audit.Person{}, err
	}
	p, ok := w.chain.person(w.Tx, string(pseudonyms.Get(ownerKey(owner))))
	if !ok || p.Owner != owner {
		p = audit.Person{Pseudonym: rand.Text()[:16], Owner: owner, Key: newKey()}
		if id, isStaff := strings.CutPrefix(owner, string(account.Staff)+":"); isStaff {
			member, _ := Staff{w.Tx}.ByID(id) // The name can wait for their first action.
			p.Name = member.Login
		}
		err = pseudonyms.Put(ownerKey(owner), []byte(p.Pseudonym))
	}
	p.Name, p.Last = cmp.Or(name, p.Name), seq
	return p, errors.Join(err, w.putPerson(p))
}

func (w writer) putPerson(p audit.Person) error {
	people, err := makeNested(bucket(w.Tx, bucketAudit), auditPeople)
	if err != nil {
		return err
	}
	signed, _, err := w.chain.key.Sign(audit.AsPerson, p)
	return errors.Join(err, people.Put([]byte(p.Pseudonym), signed))
}

// people lists those in the audit log who are not erased, also where a record is not authentic.
func (c chain) people(tx *bolt.Tx) (all []audit.Person) {
	if b := nested(bucket(tx, bucketAudit), auditPeople); b != nil {
		cursor := b.Cursor()
		for pseudonym, signed := cursor.First(); pseudonym != nil; pseudonym, signed = cursor.Next() {
			var p audit.Person
			if c.key.Open(audit.AsPerson, signed, &p); p.Owner != "" {
				p.Pseudonym = string(pseudonym)
				all = append(all, p)
			}
		}
	}
	return all
}

// dropPseudonym keeps a new entry from getting p's pseudonym.
func (w writer) dropPseudonym(p audit.Person) error {
	if string(inAudit(w.Tx, auditPseudonyms, ownerKey(p.Owner))) != p.Pseudonym {
		return nil
	}
	return nested(bucket(w.Tx, bucketAudit), auditPseudonyms).Delete(ownerKey(p.Owner))
}

func numberOf(key []byte) uint64 {
	if len(key) != 8 {
		return 0
	}
	return binary.BigEndian.Uint64(key)
}

// writeHead follows the commit. A crash between the two leaves the database ahead of the head,
// by entries that are signed. Only the other way round is something missing.
func (s *Store) writeHead(c chain) error {
	signed, _, err := c.key.Sign(audit.AsHead, c.head)
	if err != nil {
		return err
	}
	return replaceWhole(s.beside(headFile), signed)
}

func (s *Store) readHead(key audit.Key) (head audit.Link, authentic bool, err error) {
	signed, err := os.ReadFile(s.beside(headFile))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return head, false, s.unusable(err)
	}
	if _, ok := key.Open(audit.AsHead, signed, &head); !ok {
		return audit.Link{}, false, nil
	}
	return head, true, nil
}

// last is where the chain in the database ends.
func (c chain) last(tx *bolt.Tx) audit.Link {
	if entries := nested(bucket(tx, bucketAudit), auditEntries); entries != nil {
		if key, signed := entries.Cursor().Last(); key != nil {
			mac, _ := c.key.Open(audit.AsEntry, signed, new(audit.Entry))
			return audit.Link{Seq: numberOf(key), MAC: mac}
		}
	}
	return c.start(tx)
}

func (c chain) start(tx *bolt.Tx) (start audit.Link) {
	if _, ok := c.key.Open(audit.AsStart, bucket(tx, bucketAudit).Get([]byte(auditStart)), &start); !ok {
		return audit.Link{}
	}
	return start
}

// passes reports whether the chain in the database goes through l, or was trimmed beyond it.
func (c chain) passes(tx *bolt.Tx, l audit.Link) bool {
	mac, _ := c.key.Open(audit.AsEntry, inAudit(tx, auditEntries, numberKey(l.Seq)), new(audit.Entry))
	return l.Seq <= c.start(tx).Seq || mac == l.MAC
}

// openChain compares the head with the database. Whatever is amiss must still show after
// the next entry has moved the head: a cut as a gap in the numbers, anything else as an entry.
func (s *Store) openChain() (err error) {
	if _, err := os.Stat(s.beside(auditKeyFile)); errors.Is(err, fs.ErrNotExist) {
		// The head comes first, so that a key without one always means a loss.
		key := newKey()
		if err := s.writeHead(chain{key: key}); err != nil {
			return s.unusable(err)
		}
		if err := replaceWhole(s.beside(auditKeyFile), key); err != nil {
			return s.unusable(err)
		}
	}
	if s.chain.key, err = readKey(s.beside(auditKeyFile)); err != nil {
		return err
	}
	head, authentic, err := s.readHead(s.chain.key)
	if err != nil {
		return err
	}
	var trouble string
	err = s.view(func(tx *bolt.Tx) error {
		switch s.chain.head = s.chain.last(tx); {
		case !authentic:
			trouble = headFile + " was found missing or altered, so the log may have been cut off there"
		case head.Seq > s.chain.head.Seq:
			s.chain.head = head
		case !s.chain.passes(tx, head):
			trouble = fmt.Sprintf("the database did not hold the head %s", head)
		}
		return nil
	})
	switch s.arrived = s.chain.head; {
	case err != nil:
		return err
	case trouble != "":
		return s.Audit(itself(), audit.Event{Action: audit.ActionBroken, Object: trouble})
	case head != s.chain.head:
		_ = s.writeHead(s.chain) // The next entry tries again.
	}
	return nil
}

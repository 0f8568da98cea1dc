package store

import (
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"strings"

	bolt "go.etcd.io/bbolt"

	"lotse/store/account"
	"lotse/store/fault"
	"lotse/store/history"
)

const (
	maxListedConversations = 100
	maxTitle               = 80
)

type conversationRecord struct {
	history.Conversation
	// Recent is the conversation's key in bucketRecent.
	Recent []byte `json:"recent"`
}

// Conversations lists the principal's latest 100 conversations in a domain, newest first.
func (s *Store) Conversations(p account.Principal, domain string) ([]history.Conversation, error) {
	return s.conversations(p, domain, maxListedConversations)
}

// conversations lists them all for a negative limit. Those in memory come first.
func (s *Store) conversations(p account.Principal, domain string, limit int) (list []history.Conversation, err error) {
	v, leave := s.visits.enter(p, domain, false)
	defer leave()
	for _, c := range v.conversations {
		list = append(list, c.Conversation)
	}
	prefix := recentPrefix(p.Owner(), domain)
	err = s.view(func(tx *bolt.Tx) error {
		c := bucket(tx, bucketRecent).Cursor()
		for key, id := c.Seek(prefix); bytes.HasPrefix(key, prefix) && (limit < 0 || len(list) < limit); key, id = c.Next() {
			record, err := ownConversation(tx, p, domain, string(id))
			if err != nil {
				return err
			}
			if v.conversation(record.ID) == nil {
				list = append(list, record.Conversation)
			}
		}
		return nil
	})
	return list, err
}

func recentPrefix(owner, domain string) []byte {
	digest := sha256.Sum256(fmt.Appendf(nil, "%q%q", owner, domain))
	return digest[:16:16]
}

// ownConversation does not tell somebody else's conversation from one that does not exist.
func ownConversation(tx *bolt.Tx, p account.Principal, domain, id string) (conversationRecord, error) {
	var record conversationRecord
	found, err := get(bucket(tx, bucketConversations), []byte(id), &record)
	if err == nil && (!found || record.Owner != p.Owner() || record.Domain != domain) {
		return conversationRecord{}, fault.New(fault.NotFound, "There is no such conversation. Start a new one.")
	}
	return record, err
}

// startConversation stores the one that its first turn names.
func (w writer) startConversation(actor account.Principal, t *history.Turn) error {
	if bucket(w.Tx, bucketDomains).Get([]byte(t.Domain)) == nil {
		return noDomain(t.Domain)
	}
	return put(bucket(w.Tx, bucketConversations), []byte(t.Conversation), history.Conversation{
		ID: t.Conversation, Domain: t.Domain, Owner: actor.Owner(), Title: title(t.Question), Created: w.stamp.Time,
	})
}

// touchConversation moves a turn's conversation to the top of its owner's list,
// and starts one for a turn that has none.
func (w writer) touchConversation(actor account.Principal, t *history.Turn) error {
	if t.Conversation == "" {
		t.Conversation = rand.Text()
		if err := w.startConversation(actor, t); err != nil {
			return err
		}
	}
	recent := bucket(w.Tx, bucketRecent)
	record, err := ownConversation(w.Tx, actor, t.Domain, t.Conversation)
	if err == nil && record.Recent != nil {
		err = recent.Delete(record.Recent)
	}
	if err != nil {
		return err
	}
	// A sequence keeps the order where a clock may step back.
	sequence, err := recent.NextSequence()
	if err != nil {
		return err
	}
	record.Updated = w.stamp.Time
	record.Recent = binary.BigEndian.AppendUint64(recentPrefix(record.Owner, record.Domain), math.MaxUint64-sequence)
	return errors.Join(
		recent.Put(record.Recent, []byte(record.ID)),
		put(bucket(w.Tx, bucketConversations), []byte(record.ID), record),
	)
}

func title(question string) string {
	runes := []rune(strings.Join(strings.Fields(question), " "))
	if len(runes) <= maxTitle {
		return string(runes)
	}
	cut := string(runes[:maxTitle-1])
	if space := strings.LastIndexByte(cut, ' '); space > len(cut)/2 {
		cut = cut[:space]
	}
	return cut + "…"
}

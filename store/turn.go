package store

import (
	"bytes"
	"crypto/rand"
	"encoding/binary"
	"encoding/json"
	"errors"
	"slices"

	bolt "go.etcd.io/bbolt"

	"lotse/store/account"
	"lotse/store/fault"
	"lotse/store/history"
)

// SaveTurn inserts or replaces a turn of the actor's. On success it fills in an
// empty t.ID and each call's PayloadID, and for an empty t.Conversation starts one.
// Feedback that was given in the meantime is kept.
func (s *Store) SaveTurn(actor account.Principal, t *history.Turn) error {
	saved := *t
	saved.Calls = storable(t.Calls)
	if saved.ID == "" {
		saved.ID = rand.Text()
	}
	err := s.write(actor, actionSaveTurn, func(w writer) error {
		if err := w.touchConversation(actor, &saved); err != nil {
			return err
		}
		key, old, err := findTurn(w.Tx, saved.Conversation, saved.ID)
		if err == nil && key == nil {
			key, err = w.newTurnKey(&saved)
		}
		if err != nil {
			return err
		}
		if saved.Feedback == nil {
			saved.Feedback = old.Feedback
		}
		// The new calls come first, so that a payload which both have is never dropped.
		if err := w.retainPayloads(actor.Owner(), saved.Calls); err != nil {
			return err
		}
		if err := w.releasePayloads(old.Calls); err != nil {
			return err
		}
		return w.putTurn(key, &saved)
	})
	if err != nil {
		return err
	}
	t.ID, t.Conversation = saved.ID, saved.Conversation
	for i := range t.Calls {
		t.Calls[i].PayloadID = saved.Calls[i].PayloadID
	}
	return nil
}

// storable copies calls. Arguments that a model left as broken JSON become a
// JSON string, since they must not cost the turn.
func storable(calls []history.ModelCall) []history.ModelCall {
	calls = slices.Clone(calls)
	for i := range calls {
		calls[i].Tools = slices.Clone(calls[i].Tools)
		for j, use := range calls[i].Tools {
			if len(use.Arguments) > 0 && !json.Valid(use.Arguments) {
				calls[i].Tools[j].Arguments, _ = json.Marshal(string(use.Arguments))
			}
		}
	}
	return calls
}

// Turns returns the turns of one of the principal's conversations, oldest first.
func (s *Store) Turns(p account.Principal, domain, conversation string) (turns []history.Turn, err error) {
	err = s.view(func(tx *bolt.Tx) error {
		if _, err := ownConversation(tx, p, domain, conversation); err != nil {
			return err
		}
		prefix := []byte(conversation + "/")
		c := bucket(tx, bucketTurns).Cursor()
		for key, data := c.Seek(prefix); bytes.HasPrefix(key, prefix); key, data = c.Next() {
			if err := appendDecoded(&turns, data); err != nil {
				return err
			}
		}
		return nil
	})
	return turns, err
}

// Rate sets the actor's feedback on a turn of theirs. A nil f takes it back.
func (s *Store) Rate(actor account.Principal, domain, conversation, turn string, f *history.Feedback) error {
	return s.write(actor, actionRate, func(w writer) error {
		if _, err := ownConversation(w.Tx, actor, domain, conversation); err != nil {
			return err
		}
		key, t, err := findTurn(w.Tx, conversation, turn)
		if err != nil {
			return err
		}
		if key == nil {
			return fault.New(fault.NotFound, "This conversation has no such answer. Reload the page and try again.")
		}
		t.Feedback = f
		return w.putTurn(key, &t)
	})
}

// findTurn returns a nil key for a turn that does not exist.
func findTurn(tx *bolt.Tx, conversation, id string) (key []byte, t history.Turn, err error) {
	key = bytes.Clone(bucket(tx, bucketTurnKeys).Get([]byte(conversation + "/" + id)))
	if key != nil {
		_, err = get(bucket(tx, bucketTurns), key, &t)
	}
	return key, t, err
}

func (w writer) newTurnKey(t *history.Turn) ([]byte, error) {
	sequence, err := bucket(w.Tx, bucketTurns).NextSequence()
	if err != nil {
		return nil, err
	}
	key := binary.BigEndian.AppendUint64([]byte(t.Conversation+"/"), sequence)
	return key, bucket(w.Tx, bucketTurnKeys).Put([]byte(t.Conversation+"/"+t.ID), key)
}

func (w writer) putTurn(key []byte, t *history.Turn) error {
	err := put(bucket(w.Tx, bucketTurns), key, t)
	if t.Status == history.StatusRunning {
		return errors.Join(err, bucket(w.Tx, bucketRunning).Put(key, []byte{}))
	}
	return errors.Join(err, bucket(w.Tx, bucketRunning).Delete(key))
}

// interruptRunning closes the turns that the last process did not live to finish.
func (s *Store) interruptRunning() error {
	var keys [][]byte
	err := s.view(func(tx *bolt.Tx) error {
		return bucket(tx, bucketRunning).ForEach(func(key, _ []byte) error {
			keys = append(keys, bytes.Clone(key))
			return nil
		})
	})
	if err != nil || keys == nil {
		return err
	}
	return s.write(account.Principal{Kind: account.Operator, ID: "startup"}, actionRecover, func(w writer) error {
		for _, key := range keys {
			var t history.Turn
			if _, err := get(bucket(w.Tx, bucketTurns), key, &t); err != nil {
				return err
			}
			t.Status, t.Cause = history.StatusInterrupted, history.CauseShutdown
			if err := w.putTurn(key, &t); err != nil {
				return err
			}
		}
		return nil
	})
}

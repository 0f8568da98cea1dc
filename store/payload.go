package store

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"

	bolt "go.etcd.io/bbolt"

	"lotse/store/account"
	"lotse/store/fault"
	"lotse/store/history"
)

// payloadRecord is a request body as a list of pieces, which payloads share.
// Both are counted, so that each goes with the last turn that needs it.
type payloadRecord struct {
	Owner string `json:"owner"`
	Uses  int    `json:"uses"`
	// Pieces is their SHA-256 digests, end to end.
	Pieces []byte `json:"pieces"`
}

// Payload returns the exact bytes of one of the principal's model calls.
func (s *Store) Payload(p account.Principal, id string) (payload []byte, err error) {
	err = s.view(func(tx *bolt.Tx) error {
		payload, err = s.payload(tx, p.Owner(), id)
		return err
	})
	return payload, err
}

func (s *Store) payload(tx *bolt.Tx, owner, id string) (payload []byte, err error) {
	var record payloadRecord
	if _, err := get(bucket(tx, bucketPayloads), []byte(id), &record); err != nil {
		return nil, err
	}
	if record.Owner != owner {
		return nil, noPayload()
	}
	for digest := range slices.Chunk(record.Pieces, sha256.Size) {
		payload = append(payload, bucket(tx, bucketPieces).Get(digest)...)
	}
	// bbolt has no checksum on its data.
	if payloadID(owner, payload) != id {
		return nil, s.damaged("payload " + id + " does not match its digest")
	}
	return payload, nil
}

func noPayload() error {
	return fault.New(fault.NotFound, "There is no such payload. Take its id from one of your own turns.")
}

func payloadID(owner string, payload []byte) string {
	digest := sha256.New()
	digest.Write(fmt.Appendf(nil, "%q", owner))
	digest.Write(payload)
	return hex.EncodeToString(digest.Sum(nil))
}

// retainPayloads counts a use of each call's payload, and sets PayloadID.
func (w writer) retainPayloads(owner string, calls []history.ModelCall) error {
	payloads := bucket(w.Tx, bucketPayloads)
	for i := range calls {
		call := &calls[i]
		if len(call.Payload) > 0 {
			call.PayloadID = payloadID(owner, call.Payload)
		}
		if call.PayloadID == "" {
			continue
		}
		var record payloadRecord
		found, err := get(payloads, []byte(call.PayloadID), &record)
		if err == nil && !found && len(call.Payload) > 0 {
			record.Owner = owner
			record.Pieces, err = w.retainPieces(call.Payload)
		}
		if err != nil {
			return err
		}
		if record.Owner != owner {
			return noPayload()
		}
		record.Uses++
		if err := put(payloads, []byte(call.PayloadID), record); err != nil {
			return err
		}
	}
	return nil
}

// releasePayloads undoes retainPayloads, for a turn that is replaced or deleted.
func (w writer) releasePayloads(calls []history.ModelCall) error {
	payloads := bucket(w.Tx, bucketPayloads)
	for _, call := range calls {
		var record payloadRecord
		id := []byte(call.PayloadID)
		found, err := get(payloads, id, &record)
		switch record.Uses--; {
		case err != nil || !found:
		case record.Uses > 0:
			err = put(payloads, id, record)
		default:
			err = payloads.Delete(id)
			for digest := range slices.Chunk(record.Pieces, sha256.Size) {
				err = errors.Join(err, w.countPiece(digest, nil, -1))
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (w writer) retainPieces(payload []byte) (digests []byte, err error) {
	for _, piece := range splitPayload(payload) {
		digest := sha256.Sum256(piece)
		if err := w.countPiece(digest[:], piece, 1); err != nil {
			return nil, err
		}
		digests = append(digests, digest[:]...)
	}
	return digests, nil
}

// countPiece keeps the count apart from the piece, so that a further use rewrites no text.
func (w writer) countPiece(digest, piece []byte, by int) error {
	pieces, counts := bucket(w.Tx, bucketPieces), bucket(w.Tx, bucketPieceUses)
	var uses int
	found, err := get(counts, digest, &uses)
	switch {
	case err != nil:
		return err
	case uses+by <= 0:
		return errors.Join(pieces.Delete(digest), counts.Delete(digest))
	case !found:
		err = pieces.Put(digest, piece)
	}
	return errors.Join(err, put(counts, digest, uses+by))
}

// splitPayload cuts a JSON request where what repeats from call to call meets what
// does not: before a message or the tools, and after a list of them. A long text is
// also cut after about every eighth line, chosen by the line's content, so that a
// block is shared whatever stands before it. Any bytes at all can be split and rejoined.
func splitPayload(payload []byte) (pieces [][]byte) {
	const minTextPiece = 256
	start, line := 0, 0
	for i := range payload {
		rest, cut := payload[i:], false
		switch rest[0] {
		case '{':
			cut = bytes.HasPrefix(rest, []byte(`{"role":`))
		case '"':
			cut = bytes.HasPrefix(rest, []byte(`"tools":`))
		case '}':
			cut = bytes.HasPrefix(rest, []byte(`}],"`))
		case '\\':
			if bytes.HasPrefix(rest, []byte(`\n`)) {
				cut = i-start >= minTextPiece && i-line > len(`\n`) && crc32.ChecksumIEEE(payload[line:i])%8 == 0
				line = i
			}
		}
		if cut && i > start {
			pieces = append(pieces, payload[start:i])
			start, line = i, i
		}
	}
	return append(pieces, payload[start:])
}

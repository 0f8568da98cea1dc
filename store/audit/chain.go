package audit

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"time"
)

// Key signs the chain. It is kept outside the database, so whoever can change only that cannot forge an entry.
type Key []byte

// Purpose keeps what was signed as one thing from passing as another.
type Purpose string

// The purposes.
const (
	AsEntry   Purpose = "entry"
	AsHead    Purpose = "head"
	AsStart   Purpose = "start"
	AsPerson  Purpose = "person"
	AsDigest  Purpose = "digest"
	AsErasure Purpose = "erasure"
)

const macLength = 2 * sha256.Size

// Sum is HMAC-SHA-256, in hexadecimal.
func (k Key) Sum(p Purpose, data []byte) string {
	mac := hmac.New(sha256.New, k)
	mac.Write([]byte(p + "\x00"))
	mac.Write(data)
	return hex.EncodeToString(mac.Sum(nil))
}

// Sign returns a record's MAC followed by its JSON, and the MAC alone.
func (k Key) Sign(p Purpose, record any) (signed []byte, mac string, err error) {
	data, err := json.Marshal(record)
	mac = k.Sum(p, data)
	return append([]byte(mac), data...), mac, err
}

// Open undoes Sign. It fills in what it can of a record that is not authentic.
func (k Key) Open(p Purpose, signed []byte, record any) (mac string, authentic bool) {
	if len(signed) < macLength {
		return "", false
	}
	claimed, data := signed[:macLength], signed[macLength:]
	return string(claimed), json.Unmarshal(data, record) == nil && hmac.Equal(claimed, []byte(k.Sum(p, data)))
}

// Entry is an Event as it is stored. Actor and Person are pseudonyms.
type Entry struct {
	Seq    uint64    `json:"seq"`
	Time   time.Time `json:"time"`
	Action string    `json:"action"`
	Domain string    `json:"domain,omitempty"`
	Object string    `json:"object,omitempty"`
	Kind   string    `json:"kind"`
	Actor  string    `json:"actor,omitempty"`
	Person string    `json:"person,omitempty"`
	// Address and Digest are under a Person's key, which goes with their erasure.
	Address []byte `json:"address,omitempty"`
	Digest  string `json:"digest,omitempty"`
	// Prev is the MAC of the entry before.
	Prev string `json:"prev,omitempty"`
}

// Link is a place in the chain. The zero Link comes before the first entry.
type Link struct {
	Seq uint64 `json:"seq"`
	MAC string `json:"mac"`
}

func (l Link) String() string { return fmt.Sprintf("%d:%s", l.Seq, l.MAC) }

// Person is who stands behind a pseudonym. Erasure leaves only Pseudonym and Last.
type Person struct {
	Pseudonym string `json:"pseudonym"`
	Owner     string `json:"owner,omitempty"`
	Name      string `json:"name,omitempty"`
	Key       Key    `json:"key,omitempty"`
	// Last is the latest entry that names them.
	Last uint64 `json:"last"`
}

// Line is an entry as it is exported.
type Line struct {
	Seq     uint64    `json:"seq"`
	Time    time.Time `json:"time"`
	Action  string    `json:"action"`
	Domain  string    `json:"domain,omitempty"`
	Object  string    `json:"object,omitempty"`
	Actor   Who       `json:"actor"`
	Address string    `json:"address,omitempty"`
	Person  Who       `json:"person,omitzero"`
	Digest  string    `json:"digest,omitempty"`
	Prev    string    `json:"prev"`
	MAC     string    `json:"mac"`
	// Altered marks a line that is not to be believed.
	Altered bool `json:"altered,omitempty"`
}

// Who is an actor, or somebody who was acted on.
type Who struct {
	Kind      string `json:"kind,omitempty"`
	Pseudonym string `json:"pseudonym,omitempty"`
	// ID is what `lotse erase` takes.
	ID     string `json:"id,omitempty"`
	Name   string `json:"name,omitempty"`
	Erased bool   `json:"erased,omitempty"`
}

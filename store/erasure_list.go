package store

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"strings"

	bolt "go.etcd.io/bbolt"

	"lotse/store/audit"
)

// The list of erasures lies outside the database, so that a restore cannot take one back. A database
// marks those that it has had, which spares what a person stores after their erasure and needs no clock.
const (
	erasuresFile = "erasures.list"
	// A key has a name of its own, so that the lists of two data folders can be merged.
	erasureKeys = "erasures-"
)

// scope is a person, their history in a domain, one conversation of it, or one note.
type scope struct{ Owner, Domain, Conversation, Note string }

func (sc scope) tag(key audit.Key) string {
	return key.Sum(audit.AsErasure, fmt.Appendf(nil, "%q%q%q%q", sc.Owner, sc.Domain, sc.Conversation, sc.Note))[:32]
}

// erasureLine is a random id, and a keyed digest of a scope.
var erasureLine = regexp.MustCompile(`(?m)^[A-Z2-7]{26} [0-9a-f]{32}`)

// erasures is the list, with the keys of its digests.
type erasures struct {
	lines []string
	keys  []audit.Key
}

func readErasures(s *Store) (list erasures, err error) {
	data, err := os.ReadFile(s.beside(erasuresFile))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return list, s.unusable(err)
	}
	list.lines = erasureLine.FindAllString(string(data), -1)
	list.keys, err = s.erasureKeys()
	return list, err
}

func (s *Store) erasureKeys() (keys []audit.Key, err error) {
	for _, name := range namesIn(s.dir, erasureKeys) {
		if strings.HasSuffix(name, ".key") {
			key, err := readKey(s.beside(name))
			if err != nil {
				return nil, err
			}
			keys = append(keys, key)
		}
	}
	return keys, nil
}

// appendErasures begins on a new line, since a crash may have torn the last one.
func (s *Store) appendErasures(lines []string) error {
	if len(lines) == 0 {
		return nil
	}
	f, err := os.OpenFile(s.beside(erasuresFile), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return s.unusable(err)
	}
	defer syncFolder(s.dir)
	inherit(f.Name())
	_, err = f.WriteString("\n" + strings.Join(lines, "\n"))
	return errors.Join(err, f.Sync(), f.Close())
}

// listErased is the last step of a deletion's transaction. After a crash before the commit, the next start does the deletion.
func (s *Store) listErased(w writer, scopes []scope) error {
	if len(scopes) == 0 {
		return nil
	}
	keys, err := s.erasureKeys()
	if err == nil && keys == nil {
		keys = make([]audit.Key, 1)
		keys[0], err = s.Secret(erasureKeys + strings.ToLower(rand.Text()[:8]))
	}
	if err != nil {
		return err
	}
	var lines []string
	for _, sc := range scopes {
		lines = append(lines, rand.Text()[:26]+" "+sc.tag(keys[0]))
	}
	if err := w.markErased(lines); err != nil {
		return err
	}
	return s.appendErasures(lines)
}

// markErased uses bucketMeta, which every format has.
func (w writer) markErased(lines []string) error {
	marks, err := makeNested(bucket(w.Tx, bucketMeta), keyErasures)
	for i := 0; i < len(lines) && err == nil; i++ {
		err = marks.Put([]byte(lines[i]), []byte{1})
	}
	return errors.Join(err, w.scrubLater())
}

// compare returns the lines that the database has not had, and those that only it knows.
func (list erasures) compare(tx *bolt.Tx) (pending, unlisted []string) {
	marks, listed := nested(bucket(tx, bucketMeta), keyErasures), map[string]bool{}
	for _, line := range list.lines {
		if !listed[line] && (marks == nil || marks.Get([]byte(line)) == nil) {
			pending = append(pending, line)
		}
		listed[line] = true
	}
	if marks != nil {
		c := marks.Cursor()
		for line, _ := c.First(); line != nil; line, _ = c.Next() {
			if !listed[string(line)] {
				unlisted = append(unlisted, string(line))
			}
		}
	}
	return pending, unlisted
}

// catchUp applies the erasures that the database has not had, and returns those that only it knows.
func (s *Store) catchUp(list erasures, audited bool) (unlisted []string, err error) {
	var pending []string
	err = s.view(func(tx *bolt.Tx) error {
		pending, unlisted = list.compare(tx)
		return nil
	})
	if err != nil || pending == nil {
		return unlisted, err
	}
	tags := map[string]bool{}
	for _, line := range pending {
		_, tag, _ := strings.Cut(line, " ")
		tags[tag] = true
	}
	return unlisted, s.write(itself(), actionErase, func(w writer) error {
		all, err := w.scopes()
		if err != nil {
			return err
		}
		var removed Erased
		for sc := range all {
			for _, key := range list.keys {
				if tags[sc.tag(key)] {
					err = errors.Join(err, w.remove(sc, &removed))
				}
			}
		}
		if audited {
			s.erasedAgain = []audit.Event{{Action: "erase_again", Object: removed.String()}}
			err = errors.Join(err, w.auditAll(s.erasedAgain))
		}
		return errors.Join(err, w.markErased(pending))
	})
}

// mergeErasures makes the list and the database agree.
func (s *Store) mergeErasures() error {
	list, err := readErasures(s)
	if err != nil {
		return err
	}
	unlisted, err := s.catchUp(list, true)
	if err != nil {
		return err
	}
	return s.appendErasures(unlisted)
}

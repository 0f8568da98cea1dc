package store

import (
	"errors"
	"slices"

	bolt "go.etcd.io/bbolt"

	"lotse/store/account"
)

const (
	passagesPerBlock = 16
	passagesPerWrite = 256 * passagesPerBlock
)

// Reading is how far the bytes of a file have been turned into passages.
type Reading struct {
	// Version is that of the code which made the passages, and empty until they are all stored.
	Version string `json:"version,omitempty"`
	// Done of Total pages, or other steps, have been read.
	Done  int `json:"done,omitempty"`
	Total int `json:"total,omitempty"`
	// Problem is why the last try failed.
	Problem string `json:"problem,omitempty"`

	Title    string `json:"title,omitempty"`
	Locale   string `json:"locale,omitempty"`
	Pages    int    `json:"pages,omitempty"`
	Passages int    `json:"passages,omitempty"`
	// Scanned lists the pages that are a picture without text.
	Scanned []int `json:"scanned,omitempty"`
}

// passagesKey keeps an older version's passages readable until SweepFiles, since an index may still point at them.
func passagesKey(name string, r Reading) []string { return []string{filesPassages, name, r.Version} }

// FilePassage is a passage of a file, as it is stored.
type FilePassage struct {
	Section string `json:"s,omitempty"`
	Page    int    `json:"p,omitempty"`
	Text    string `json:"t"`
	// Locale is set where the passage is in another language than its file.
	Locale string `json:"l,omitempty"`
}

// Reading returns the state of a catalog.File.Reading, which is zero before work on it begins.
func (s *Store) Reading(name string) (r Reading, err error) {
	err = s.view(func(tx *bolt.Tx) error {
		_, err := getInFiles(tx, filesReadings, name, &r)
		return err
	})
	return r, err
}

// NoteReading stores progress, or a problem.
func (s *Store) NoteReading(actor account.Principal, name string, r Reading) error {
	return s.write(actor, actionIngest, func(w writer) error { return w.putInFiles(filesReadings, name, r) })
}

// FinishReading stores a file's passages. They take effect together, with the last write.
func (s *Store) FinishReading(actor account.Principal, name string, r Reading, passages []FilePassage) error {
	r.Passages = len(passages)
	for from := 0; from < len(passages); from += passagesPerWrite {
		to := min(from+passagesPerWrite, len(passages))
		err := s.write(actor, actionIngest, func(w writer) error {
			blocks, err := makeNested(bucket(w.Tx, bucketFiles), passagesKey(name, r)...)
			if err != nil {
				return err
			}
			blocks.FillPercent = 1
			number := uint64(from / passagesPerBlock)
			for block := range slices.Chunk(passages[from:to], passagesPerBlock) {
				err, number = errors.Join(err, put(blocks, numberKey(number), block)), number+1
			}
			if err != nil || to < len(passages) {
				return err
			}
			return w.putInFiles(filesReadings, name, r)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// FilePassages returns the passages of a reading from one index up to another.
// It returns none if the file has been removed since.
func (s *Store) FilePassages(name string, r Reading, from, to int) (passages []FilePassage, err error) {
	err = s.view(func(tx *bolt.Tx) error {
		blocks := nested(bucket(tx, bucketFiles), passagesKey(name, r)...)
		for first := from - from%passagesPerBlock; blocks != nil && first < to; first += passagesPerBlock {
			var block []FilePassage
			if found, err := get(blocks, numberKey(uint64(first/passagesPerBlock)), &block); !found || err != nil {
				return err
			}
			passages = append(passages, block[min(max(from-first, 0), len(block)):min(to-first, len(block))]...)
		}
		return nil
	})
	return passages, err
}

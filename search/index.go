// Package search cuts Knowledge into passages and finds the ones that bear on a
// question. Each domain has a bleve index of its own on disk. It is only a cache
// of the store, and is built again whenever it is missing, damaged or out of date.
package search

import (
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/blevesearch/bleve/v2"
	"github.com/blevesearch/bleve/v2/registry"

	"lotse/store/catalog"
	"lotse/store/fault"
)

var errClosed = errors.New("the search index is closed")

// Index is safe for concurrent use, by one process at a time.
type Index struct {
	dir       string
	analyzers *registry.Cache

	mu      sync.Mutex
	domains map[string]*domainIndex // nil once closed
}

type domainIndex struct {
	// building is held through a Sync, and is taken before mu.
	building sync.Mutex
	// mu is held for writing only to swap shards, so searches go on during a build.
	mu          sync.RWMutex
	revision    string
	fingerprint string
	// shard is nil for a domain without Knowledge.
	shard     bleve.Index
	analyzers []analyzer
	closed    bool
}

// Open keeps indexes in dir, which is theirs alone. Each is loaded by its first Sync.
func Open(dir string) (*Index, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, fault.New(fault.Unavailable, "The folder of the search index cannot be used: %v. Make it writable, or delete it.", err)
	}
	return &Index{dir: dir, analyzers: registry.NewCache(), domains: map[string]*domainIndex{}}, nil
}

// Close waits for the searches and builds under way.
func (x *Index) Close() (err error) {
	x.mu.Lock()
	domains := x.domains
	x.domains = nil
	x.mu.Unlock()
	for _, d := range domains {
		d.building.Lock()
		d.mu.Lock()
		err = errors.Join(err, d.closeShard())
		d.closed = true
		d.mu.Unlock()
		d.building.Unlock()
	}
	return err
}

func (d *domainIndex) closeShard() error {
	shard := d.shard
	d.shard, d.revision, d.fingerprint = nil, "", ""
	if shard == nil {
		return nil
	}
	return shard.Close()
}

func (x *Index) domain(id string) (*domainIndex, error) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.domains == nil {
		return nil, errClosed
	}
	if x.domains[id] == nil {
		x.domains[id] = &domainIndex{}
	}
	return x.domains[id], nil
}

func (d *domainIndex) holds(revision string) bool {
	d.mu.RLock()
	defer d.mu.RUnlock()
	return revision != "" && d.revision == revision
}

// Sync makes the domain's index match c, which is whole and not from Catalog.For.
// It costs nothing when that revision is indexed already.
func (x *Index) Sync(c *catalog.Catalog) error {
	d, err := x.domain(c.Domain.ID)
	if err != nil || d.holds(c.Revision) {
		return err
	}
	d.building.Lock()
	defer d.building.Unlock()
	if d.closed {
		return errClosed
	}
	if d.holds(c.Revision) {
		return nil
	}
	docs, fingerprint := documents(c)
	d.mu.Lock()
	same := d.fingerprint == fingerprint
	if same {
		d.revision = c.Revision
	}
	d.mu.Unlock()
	if same {
		return nil
	}
	if err := x.load(d, c, docs, fingerprint); err != nil {
		return fmt.Errorf("indexing domain %s in %s: %w", c.Domain.ID, x.dir, err)
	}
	return nil
}

func (x *Index) load(d *domainIndex, c *catalog.Catalog, docs []document, fingerprint string) (err error) {
	var analyzers []analyzer
	for i, doc := range docs {
		if i > 0 && docs[i-1].locale == doc.locale {
			continue
		}
		a, err := analyzerFor(x.analyzers, doc.locale)
		if err != nil {
			return err
		}
		if !slices.ContainsFunc(analyzers, func(b analyzer) bool { return a.name == b.name }) {
			analyzers = append(analyzers, a)
		}
	}
	// In hex, two ids stay two folders on a file system that ignores case.
	home := filepath.Join(x.dir, hex.EncodeToString([]byte(c.Domain.ID)))
	dir := filepath.Join(home, fingerprint)
	var shard bleve.Index
	if len(docs) > 0 {
		if shard, err = openShard(dir, fingerprint); err != nil {
			if err := buildShard(dir, fingerprint, docs, x.analyzers); err != nil {
				return err
			}
			if shard, err = openShard(dir, fingerprint); err != nil {
				return err
			}
		}
	}
	d.mu.Lock()
	err = d.closeShard()
	d.shard, d.analyzers, d.revision, d.fingerprint = shard, analyzers, c.Revision, fingerprint
	d.mu.Unlock()
	// What cannot be removed now only takes up room, and goes with the next build.
	stale, _ := os.ReadDir(home)
	for _, entry := range stale {
		if entry.Name() != fingerprint {
			_ = os.RemoveAll(filepath.Join(home, entry.Name()))
		}
	}
	return err
}

// discard drops a shard that failed, so that the next Sync checks it and builds another.
func (d *domainIndex) discard(shard bleve.Index) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.shard == shard {
		_ = d.closeShard()
	}
}

package store

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	bolt "go.etcd.io/bbolt"

	"lotse/store/catalog"
)

// Each domain has a bucket in bucketRevisions, with these in it. A number has 8 bytes.
const (
	revisionLog      = "log"      // number → revisionRecord
	revisionVersions = "versions" // kind/id, 0, number → the entity, or null once it is removed
	revisionOrders   = "orders"   // number → contents.Order, unless it follows from the last one and the changes
)

// actionBaseline is the revision of what was stored before revisions were kept.
const actionBaseline action = "baseline"

// revisionRecord has its writer's id and not their name, so erasing them leaves nothing to be done here.
type revisionRecord struct {
	Writer    stamp    `json:"writer"`
	Content   string   `json:"content"`
	Items     []Change `json:"items"`
	Reordered bool     `json:"reordered,omitempty"`
}

func revisionKey(id int) []byte { return binary.BigEndian.AppendUint64(nil, uint64(max(id, 0))) }

func revisionID(key []byte) int { return int(binary.BigEndian.Uint64(key[len(key)-8:])) }

func versionPrefix(name string) []byte { return []byte(name + "\x00") }

func revisionBucket(tx *bolt.Tx, domain, name string) *bolt.Bucket {
	return nested(bucket(tx, bucketRevisions), domain, name)
}

// revise goes before the commit of the same changes.
func (w writer) revise(changes Changes, next *encoded) error {
	if changes.Empty() {
		return nil
	}
	var toc contents
	_, err := get(bucket(w.Tx, bucketDomains), []byte(changes.Domain), &toc)
	if err = errors.Join(err, w.baseline(changes.Domain)); err != nil {
		return err
	}
	return w.putRevision(changes.Domain, revisionRecord{w.stamp, next.Revision, slices.Clone(changes.Items), changes.Reordered}, toc.Order, next)
}

// baseline gives a stored domain that has no revision its first.
func (w writer) baseline(domain string) error {
	if revisionBucket(w.Tx, domain, revisionLog) != nil {
		return nil
	}
	stored := &encoded{data: map[string]json.RawMessage{}}
	if found, err := get(bucket(w.Tx, bucketDomains), []byte(domain), &stored.contents); err != nil || !found {
		return err
	}
	r := revisionRecord{Writer: stamp{Action: actionBaseline}, Content: stored.Revision}
	for _, name := range stored.Order {
		record, err := getEntity(w.Tx, domain, name)
		if err != nil {
			return err
		}
		if stored.data[name] = record.Data; record.Writer.Time.After(r.Writer.Time) {
			r.Writer.Time = record.Writer.Time
		}
		kind, id, _ := strings.Cut(name, "/")
		r.Items = append(r.Items, Change{Op: Added, Kind: kind, ID: id})
	}
	return w.putRevision(domain, r, nil, stored)
}

func (w writer) putRevision(domain string, r revisionRecord, lastOrder []string, next *encoded) error {
	all := bucket(w.Tx, bucketRevisions)
	log, noLog := makeNested(all, domain, revisionLog)
	versions, noVersions := makeNested(all, domain, revisionVersions)
	orders, err := makeNested(all, domain, revisionOrders)
	if err = errors.Join(err, noLog, noVersions); err != nil {
		return err
	}
	id, err := log.NextSequence()
	key := revisionKey(int(id))
	for i := range r.Items {
		item := &r.Items[i]
		name := item.Kind + "/" + item.ID
		data, failed := keptOf(item.Kind, next.data[name])
		if item.Kind == catalog.KindCase && item.Op != Added {
			failed = errors.Join(failed, w.scrubLater(), requote(versions, name, next.data[name]))
		}
		item.EditedBy, item.Editor = "", ""
		err = errors.Join(err, failed, versions.Put(append(versionPrefix(name), key...), data))
	}
	if !slices.Equal(byKind(orderAfter(lastOrder, r.Items)), byKind(slices.Clone(next.Order))) {
		err = errors.Join(err, put(orders, key, next.Order))
	}
	return errors.Join(err, put(log, key, r))
}

// orderAfter puts what is added last. It reuses the memory of order.
func orderAfter(order []string, items []Change) []string {
	removed := map[string]bool{}
	for _, item := range items {
		switch name := item.Kind + "/" + item.ID; item.Op {
		case Added:
			order = append(order, name)
		case Removed:
			removed[name] = true
		case Changed:
		}
	}
	if len(removed) == 0 {
		return order
	}
	return slices.DeleteFunc(order, func(name string) bool { return removed[name] })
}

// byKind sorts in place. Only the order within a kind means anything.
func byKind(order []string) []string {
	slices.SortStableFunc(order, func(a, b string) int {
		return strings.Compare(a[:strings.IndexByte(a, '/')], b[:strings.IndexByte(b, '/')])
	})
	return order
}

package store

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	bolt "go.etcd.io/bbolt"

	"lotse/store/account"
	"lotse/store/catalog"
	"lotse/store/fault"
)

// ApplyOptions alter what Apply does.
type ApplyOptions struct {
	// DryRun reports the changes and makes none.
	DryRun bool `json:"dry_run,omitempty"`
	// Force overwrites entities that were last written by an edit, or for an operator by staff.
	Force bool `json:"force,omitempty"`
	// Edit says that the catalog is the stored one with an author's change. What it
	// changes is no longer a folder's, and a later apply needs Force to undo that.
	Edit bool `json:"-"`
}

// Op is what happens to an entity.
type Op string

// The operations.
const (
	Added   Op = "added"
	Changed Op = "changed"
	Removed Op = "removed"
)

// Change is one difference between the stored domain and the applied one.
type Change struct {
	Op   Op     `json:"op"`
	Kind string `json:"kind"`
	ID   string `json:"id"`
	// EditedBy is set where the change undoes somebody's edit, which takes Force.
	EditedBy string `json:"edited_by,omitempty"`
	// Editor is what to call them: the name or login of a member of staff who still has one, or else EditedBy.
	Editor string `json:"editor,omitempty"`
}

func (c Change) String() string {
	line := fmt.Sprintf("%-7s %s %s", c.Op, c.Kind, c.ID)
	if c.EditedBy != "" {
		line += " (edited by " + cmp.Or(c.Editor, c.EditedBy) + ")"
	}
	return line
}

// Changes is what an Apply did, or would do.
type Changes struct {
	Domain   string   `json:"domain"`
	Revision string   `json:"revision"`
	Items    []Change `json:"items"`
	// Reordered says that entities which stay have changed places.
	Reordered bool `json:"reordered,omitempty"`
	Unchanged int  `json:"unchanged"`
}

// Empty reports whether the stored domain was already equal to the applied one.
func (c Changes) Empty() bool { return len(c.Items) == 0 && !c.Reordered }

// String gives a line for each change, and one that counts them.
func (c Changes) String() string {
	var out strings.Builder
	count := map[Op]int{}
	for _, item := range c.Items {
		count[item.Op]++
		out.WriteString(item.String() + "\n")
	}
	if c.Reordered {
		out.WriteString("changed the order of entities\n")
	}
	return out.String() + fmt.Sprintf("%s: %d added, %d changed, %d removed, %d unchanged",
		c.Domain, count[Added], count[Changed], count[Removed], c.Unchanged)
}

// Apply makes the stored domain equal to c, all or nothing. Where it would undo
// edits and o.Force is not set, it returns the changes with a fault.Conflict, in a dry run too.
// The bytes of its files must be stored; search.Index.Apply also sees to it that they are read.
func (s *Store) Apply(actor account.Principal, c *catalog.Catalog, o ApplyOptions) (Changes, error) {
	if !actor.MaySomewhere(account.Author) {
		return Changes{}, fault.New(fault.Forbidden, "Only an operator or an author may apply content. Run lotse apply on the server.")
	}
	if err := c.Validate().Err(); err != nil {
		return Changes{}, err
	}
	c = c.WithDefaults()
	next, err := encodeCatalog(c)
	if err != nil {
		return Changes{}, err
	}
	var changes Changes
	review := func(tx *bolt.Tx) (err error) {
		if err := mayApply(tx, actor, c); err != nil {
			return err
		}
		if changes, err = compare(tx, actor.Kind, c.Domain.ID, next); err != nil || o.Force || o.Edit {
			return err
		}
		return changes.conflict()
	}
	if o.DryRun {
		err = s.view(review)
		return changes, err
	}
	defer s.forgetCatalog(c.Domain.ID)
	how := actionApply
	if o.Edit {
		how = actionEdit
	}
	err = s.write(actor, how, func(w writer) error {
		if err := review(w.Tx); err != nil {
			return err
		}
		if err := errors.Join(w.revise(changes, next), w.commit(changes, next), w.auditChanges(changes, next)); err != nil {
			return err
		}
		return s.settleFiles(w, c)
	})
	return changes, err
}

// yieldsTo reports whether an apply may replace the entity without Force. What
// staff sent through the API need not be in the operator's folder.
func (s stamp) yieldsTo(by account.Kind) bool {
	return s.Action == actionApply && (s.Kind == account.Operator || s.Kind == by)
}

func compare(tx *bolt.Tx, by account.Kind, domain string, next *encoded) (Changes, error) {
	changes := Changes{Domain: domain, Revision: next.Revision, Items: []Change{}}
	note := func(op Op, name string, last *stamp) {
		kind, id, _ := strings.Cut(name, "/")
		change := Change{Op: op, Kind: kind, ID: id}
		if last != nil && !last.yieldsTo(by) {
			change.EditedBy = account.Principal{Kind: last.Kind, ID: last.ID}.Owner()
		}
		changes.Items = append(changes.Items, change)
	}
	var toc contents
	if _, err := get(bucket(tx, bucketDomains), []byte(domain), &toc); err != nil {
		return changes, err
	}
	stored, entities := map[string]entityRecord{}, bucket(tx, bucketEntities)
	var before, after []string
	for _, name := range toc.Order {
		record := entityRecord{Data: next.data[name]}
		// Most records end in the very bytes that would be written, and need not be decoded.
		if record.Data == nil || !bytes.HasSuffix(entities.Get(entityKey(domain, name)), slices.Concat([]byte(`},"data":`), record.Data, []byte("}"))) {
			var err error
			if record, err = getEntity(tx, domain, name); err != nil {
				return changes, err
			}
		}
		stored[name] = record
		if next.data[name] == nil {
			note(Removed, name, &record.Writer)
		} else {
			before = append(before, name)
		}
	}
	for _, name := range next.Order {
		record, ok := stored[name]
		switch {
		case !ok:
			note(Added, name, nil)
			continue
		case bytes.Equal(record.Data, next.data[name]):
			changes.Unchanged++
		default:
			note(Changed, name, &record.Writer)
		}
		after = append(after, name)
	}
	changes.Reordered = !slices.Equal(before, after)
	return changes, nameEditors(Staff{tx}, changes.Items)
}

func nameEditors(staff Staff, items []Change) (err error) {
	for i, item := range items {
		var m account.Member
		if id, ok := strings.CutPrefix(item.EditedBy, string(account.Staff)+":"); ok {
			if m, err = staff.ByID(id); err != nil {
				return err
			}
		}
		items[i].Editor = cmp.Or(m.Name, m.Login, item.EditedBy)
	}
	return nil
}

func (c Changes) conflict() error {
	var lines []string
	for _, item := range c.Items {
		if item.EditedBy != "" {
			lines = append(lines, item.String())
		}
	}
	if lines == nil {
		return nil
	}
	return fault.New(fault.Conflict,
		"Nothing was applied, since it would undo edits made outside the folder:\n  %s\nKeep them with lotse export, or overwrite them with --force.",
		strings.Join(lines, "\n  "))
}

func (w writer) commit(changes Changes, next *encoded) error {
	changed := map[string]bool{}
	for _, item := range changes.Items {
		name := item.Kind + "/" + item.ID
		changed[name] = true
		if item.Op == Removed {
			if err := bucket(w.Tx, bucketEntities).Delete(entityKey(changes.Domain, name)); err != nil {
				return err
			}
		}
	}
	for _, name := range next.Order {
		var err error
		if !changed[name] && w.stamp.Action == actionEdit {
			continue
		}
		if !changed[name] {
			// An edit that the folder has taken over is the folder's from now on.
			var record entityRecord
			if record, err = getEntity(w.Tx, changes.Domain, name); err == nil && record.Writer.yieldsTo(w.stamp.Kind) {
				continue
			}
		}
		if err = errors.Join(err, w.putEntity(changes.Domain, name, next.data[name])); err != nil {
			return err
		}
	}
	return put(bucket(w.Tx, bucketDomains), []byte(changes.Domain), next.contents)
}

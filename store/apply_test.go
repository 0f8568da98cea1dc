package store

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"lotse/store/account"
	"lotse/store/catalog"
	"lotse/store/fault"
)

func stored(t *testing.T, s *Store, domain string) *catalog.Catalog {
	t.Helper()
	c, err := s.Catalog(account.CommandLine(), domain)
	check(t, err)
	return c
}

func TestApplyMakesTheDomainEqual(t *testing.T) {
	s := opened(t, t.TempDir(), "desk", "desk2")
	before := stored(t, s, "desk")
	next := sample("desk")
	next.Zones, next.Controls[0].Label = nil, "Keep"
	next.Knowledge = append(next.Knowledge, catalog.Knowledge{ID: "hours", Body: "Until noon."})
	const report = "removed zone nav\nchanged control save\nadded   knowledge hours\ndesk: 1 added, 1 changed, 1 removed, 7 unchanged"
	for _, dry := range []bool{true, false} {
		changes, err := s.Apply(account.CommandLine(), next, ApplyOptions{DryRun: dry})
		if err != nil || changes.String() != report || dry != (stored(t, s, "desk").Revision == before.Revision) {
			t.Fatalf("dry run %v: %v\n%s", dry, err, changes)
		}
	}
	got, want := stored(t, s, "desk"), next.WithDefaults()
	if want.Revision = got.Revision; !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
	if before.Controls[0].Label != "Save" || stored(t, s, "desk2").Zone("nav") == nil {
		t.Error("a catalog that was handed out, or another domain, has changed")
	}
	if changes, err := s.Apply(account.CommandLine(), next, ApplyOptions{}); err != nil || !changes.Empty() || changes.Revision != got.Revision {
		t.Errorf("the same again: %v\n%s", err, changes)
	}
	slices.Reverse(next.Controls)
	if changes, err := s.Apply(account.CommandLine(), next, ApplyOptions{}); err != nil || changes.Empty() || stored(t, s, "desk").Controls[0].ID != "new" {
		t.Errorf("another order: %v\n%s", err, changes)
	}
}

func TestApplyIsAllOrNothing(t *testing.T) {
	s := opened(t, t.TempDir(), "desk")
	before := stored(t, s, "desk")
	invalid, big := sample("desk"), sample("desk")
	invalid.Controls = invalid.Controls[:1]
	big.Zones, big.Knowledge[0].Body = nil, strings.Repeat("word ", 200_000)
	if _, err := s.Apply(account.CommandLine(), invalid, ApplyOptions{}); fault.KindOf(err) != fault.Invalid {
		t.Errorf("invalid content: %v", err)
	}
	if _, err := s.Apply(user("u"), big, ApplyOptions{}); fault.KindOf(err) != fault.Forbidden {
		t.Errorf("a user: %v", err)
	}
	s.db.MaxSize = 256 << 10
	if _, err := s.Apply(account.CommandLine(), big, ApplyOptions{}); err == nil {
		t.Error("a full disk gave no error")
	}
	if after := stored(t, s, "desk"); !reflect.DeepEqual(after, before) {
		t.Errorf("the domain changed to %+v", after)
	}
}

func TestApplyNeedsForceToUndoAnEdit(t *testing.T) {
	s := opened(t, t.TempDir(), "desk")
	edit := func() {
		check(t, s.write(account.Principal{Kind: "staff", ID: "a1"}, "edit", func(w writer) error {
			return w.putEntity("desk", "control/new", []byte(`{"id":"new","label":"Edited"}`))
		}))
	}
	apply := func(label string, o ApplyOptions) error {
		c := sample("desk")
		c.Controls[1].Label = label
		_, err := s.Apply(account.CommandLine(), c, o)
		return err
	}
	edit()
	err := apply("New", ApplyOptions{})
	if fault.KindOf(err) != fault.Conflict || !strings.Contains(err.Error(), "control new (edited by staff:a1)") || stored(t, s, "desk").Control("new").Label != "Edited" {
		t.Fatalf("got %v", err)
	}
	check(t, apply("New", ApplyOptions{Force: true}))
	if label := stored(t, s, "desk").Control("new").Label; label != "New" {
		t.Errorf("after force: %s", label)
	}
	edit()
	check(t, apply("Edited", ApplyOptions{}))
	check(t, apply("Once the folder has the edit, it may change it", ApplyOptions{}))
}

func TestDraftDomainsAndTheListAreForOperators(t *testing.T) {
	s := opened(t, t.TempDir(), "desk")
	draft := sample("beta")
	draft.Domain.Draft = true
	_, err := s.Apply(account.CommandLine(), draft, ApplyOptions{})
	check(t, err)
	if _, err := s.Catalog(account.CommandLine(), "dsek"); fault.KindOf(err) != fault.NotFound || !strings.Contains(err.Error(), "beta, desk") {
		t.Errorf("operator: %v", err)
	}
	if _, err := s.Catalog(user("u"), "beta"); fault.KindOf(err) != fault.NotFound || strings.Contains(fmt.Sprint(err), "desk") {
		t.Errorf("user: %v", err)
	}
	if domains, err := s.Domains(user("u")); err != nil || len(domains) != 1 || domains[0].ID != "desk" {
		t.Errorf("user's list: %v, %v", domains, err)
	}
}

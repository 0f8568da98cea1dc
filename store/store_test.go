package store

import (
	"bytes"
	"errors"
	"flag"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	bolt "go.etcd.io/bbolt"

	"lotse/store/account"
	"lotse/store/catalog"
	"lotse/store/fault"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.nofailfile", "true")
	os.Exit(m.Run())
}

func user(id string) account.Principal { return account.Principal{Kind: account.Anonymous, ID: id} }

func check(t interface {
	Helper()
	Fatal(...any)
}, err error,
) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func sample(id string) *catalog.Catalog {
	return &catalog.Catalog{
		App:       catalog.App{Name: "Permit desk"},
		Domain:    catalog.Domain{ID: id, Origins: []string{"self"}, Locales: []string{"en", "de"}},
		Views:     []catalog.View{{ID: "list", Name: "Permits", URL: "/permits"}},
		Zones:     []catalog.Zone{{ID: "nav", Name: "Menu", Locator: "nav"}},
		Controls:  []catalog.Control{{ID: "save", Label: "Save", LabelI18n: catalog.I18n{"de": "Speichern"}}, {ID: "new", Label: "New"}},
		Forms:     []catalog.Form{{ID: "permit", Name: "Permit", Fields: []catalog.Field{{ID: "name", Label: "Name"}}}},
		Tools:     []catalog.Tool{{Name: "find", Description: "Finds a permit.", RuntimeSpec: &catalog.RuntimeSpec{Kind: "http", URL: "/find"}}},
		Knowledge: []catalog.Knowledge{{ID: "fees", Body: "50 euros.", Translations: map[string]catalog.Translation{"de": {Body: "50 Euro."}}}},
		Plans:     []catalog.ActionPlan{{ID: "add", Name: "Add", Sections: []catalog.Section{{View: "list", Steps: []catalog.Step{{Text: "Click {{control:new}}."}}}}}},
	}
}

// opened opens a store and applies the sample under each of the ids.
func opened(t *testing.T, dir string, domains ...string) *Store {
	t.Helper()
	s, err := Open(dir)
	check(t, err)
	t.Cleanup(func() { _ = s.Close() })
	for _, id := range domains {
		_, err := s.Apply(account.CommandLine(), sample(id), ApplyOptions{})
		check(t, err)
	}
	return s
}

func contentsOf(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	check(t, err)
	return data
}

func TestLockedFolder(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(t.TempDir(), "new", "data")
	opened(t, dir)
	if _, err := Open(dir); !errors.Is(err, ErrLocked) || !strings.Contains(fault.Message(err), dir) {
		t.Errorf("got %v", err)
	}
	if left := namesIn(dir, ""); strings.Join(left, " ") != "audit.head audit.key lotse.db lotse.lock" {
		t.Errorf("the folder holds %v", left)
	}
}

func TestFolderIsAFile(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	check(t, os.WriteFile(file, nil, 0o600))
	if _, err := Open(file); !strings.Contains(fault.Message(err), "--data") {
		t.Errorf("got %v", err)
	}
}

func TestDamagedFileIsReportedAndLeftAlone(t *testing.T) {
	s := opened(t, t.TempDir(), "desk")
	check(t, s.Close())
	whole, metaPages := contentsOf(t, s.path()), 2*os.Getpagesize()
	for name, data := range map[string][]byte{
		"empty":          {},
		"text":           bytes.Repeat([]byte("not a database\n"), 9000),
		"only the head":  whole[:metaPages],
		"cut short":      whole[:metaPages*2],
		"pages zeroed":   append(whole[:metaPages:metaPages], make([]byte, len(whole)-metaPages)...),
		"pages scrawled": append(whole[:metaPages:metaPages], bytes.Repeat([]byte{0xa5}, len(whole)-metaPages)...),
	} {
		path := filepath.Join(t.TempDir(), fileName)
		check(t, os.WriteFile(path, data, 0o600))
		if _, err := Open(filepath.Dir(path)); !errors.Is(err, ErrDamaged) || !strings.Contains(err.Error(), "backup") ||
			strings.Contains(err.Error(), "nil pointer") {
			t.Errorf("%s: got %v", name, err)
		}
		if !bytes.Equal(contentsOf(t, path), data) {
			t.Errorf("%s: the file was changed", name)
		}
	}
}

func TestMigration(t *testing.T) {
	dir := t.TempDir()
	check(t, opened(t, dir, "desk").Close())
	path := filepath.Join(dir, fileName)
	before := contentsOf(t, path)
	fill := func(tx *bolt.Tx) error { return bucket(tx, "later").Put([]byte("k"), []byte("v")) }

	_, err := open(dir, append(migrations(), createBuckets("later"), func(*bolt.Tx) error { return errors.New("failed") }))
	if err == nil || !bytes.Equal(contentsOf(t, path), before) {
		t.Fatalf("a failed migration must change nothing; got %v", err)
	}
	s, err := open(dir, append(migrations(), createBuckets("later"), fill))
	check(t, err)
	check(t, s.Close())

	migrated := contentsOf(t, path)
	if _, err := Open(dir); !strings.Contains(fault.Message(err), "newer Lotse") || !bytes.Equal(contentsOf(t, path), migrated) {
		t.Errorf("a newer format must be refused untouched; got %v", err)
	}
	copies, _ := filepath.Glob(path + ".format-*")
	check(t, os.Rename(copies[0], path))
	_, err = opened(t, dir).Catalog(account.CommandLine(), "desk")
	check(t, err)
}

func TestSecret(t *testing.T) {
	dir := t.TempDir()
	s := opened(t, dir)
	first, err := s.Secret("identity")
	check(t, errors.Join(err, s.Close()))
	s = opened(t, dir)
	again, _ := s.Secret("identity")
	other, _ := s.Secret("other")
	if len(first) != 32 || !bytes.Equal(first, again) || len(other) != 32 || bytes.Equal(first, other) {
		t.Errorf("got %x, %x and %x", first, again, other)
	}
	path := filepath.Join(dir, "identity.key")
	if info, err := os.Stat(path); err != nil || (runtime.GOOS != "windows" && info.Mode().Perm() != 0o600) {
		t.Errorf("got %v, %v", info, err)
	}
	check(t, os.WriteFile(path, first[:5], 0o600))
	for _, name := range []string{"identity", "../outside"} {
		if key, err := s.Secret(name); err == nil {
			t.Errorf("%s: got %x", name, key)
		}
	}
}

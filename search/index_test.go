package search

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"lotse/store/account"
	"lotse/store/catalog"
	"lotse/store/fault"
)

func domain(id string, locales []string, entries ...catalog.Knowledge) *catalog.Catalog {
	return &catalog.Catalog{Domain: catalog.Domain{ID: id, Locales: locales}, Knowledge: entries}
}

func asUser(c *catalog.Catalog, locale string, groups ...string) *catalog.Catalog {
	return c.For(account.Principal{Kind: account.Anonymous, ID: "u", Groups: groups}, locale, time.Now())
}

func indexed(t testing.TB, dir string, catalogs ...*catalog.Catalog) *Index {
	t.Helper()
	x, err := Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = x.Close() })
	for _, c := range catalogs {
		if err := x.Sync(c); err != nil {
			t.Fatal(err)
		}
	}
	return x
}

// sources lists the entries that a query finds, best first.
func sources(t testing.TB, x *Index, visible *catalog.Catalog, query string, limit int) (ids []string) {
	t.Helper()
	passages, err := x.Search(t.Context(), visible, query, limit)
	if err != nil {
		t.Error(err)
	}
	for _, p := range passages {
		if !slices.Contains(ids, p.Source) {
			ids = append(ids, p.Source)
		}
	}
	return ids
}

func office() *catalog.Catalog {
	c := domain("office", []string{"en", "de", "es"},
		catalog.Knowledge{ID: "fees", Title: "Fees", Body: "A permit costs 50 euros.\n\n## Refunds\n\nMoney goes back within a week.",
			Translations: map[string]catalog.Translation{
				"de": {Title: "Gebühren", Body: "Eine Erlaubnis kostet 50 Euro.\n\n## Erstattung\n\nGeld geht binnen einer Woche zurück."},
				"es": {Body: "Borrador secreto.", Draft: true},
			}},
		catalog.Knowledge{ID: "hours", Title: "Opening hours", TitleI18n: catalog.I18n{"es": "Horario"}, Body: "The desk closes at noon. Book with {{control:btn-7}}. No refunds."},
		catalog.Knowledge{ID: "vertrag", Locale: "de", Body: "Die Kündigung ist schriftlich in der Hauptstraße einzureichen."},
		catalog.Knowledge{ID: "bauen", Locale: "de", Body: "Der Baugenehmigungs\u00adantrag geht an das Ordnungsamt."},
		catalog.Knowledge{ID: "tasas", Locale: "es", Body: "Las solicitudes de renovación se presentan en línea."},
		catalog.Knowledge{ID: "tokyo", Locale: "ja", Body: "申請書は窓口で提出してください。"},
	)
	c.Controls = []catalog.Control{{ID: "btn-7", Label: "Reserve appointment"}}
	return c
}

func TestRanking(t *testing.T) {
	c := office()
	x := indexed(t, t.TempDir(), c)
	for query, want := range map[string]string{
		"What do permits cost?": "fees", "refund": "fees", "appointments": "hours", "apointment": "hours", "horario": "hours",
		"Kuendigung": "vertrag", "kündigen": "vertrag", "KU\u0308NDIGUNG": "vertrag", "Hauptstrasse": "vertrag",
		"Genehmigung": "bauen", "Antrag": "bauen", "Amt": "bauen", "Kündigungsfrist": "vertrag",
		"renovacion": "tasas", "¿Dónde va la solicitud?": "tasas", "窓口": "tokyo",
		`-permit +title:"x" /(/ cost~2 *`: "fees",
		"":                                "", "?!": "", "the": "", "xylophone station": "", "btn-7": "", "borrador secreto": "",
	} {
		got := append(sources(t, x, asUser(c, "en"), query, 3), "")
		if got[0] != want {
			t.Errorf("%q found %q, want %q first", query, got, want)
		}
	}
}

func TestHitsComeInTheUsersLanguage(t *testing.T) {
	c := office()
	x := indexed(t, t.TempDir(), c)
	english := Passage{Source: "fees", Title: "Fees", Section: "Refunds", Text: "Money goes back within a week.", Locale: "en", Index: 1}
	german := Passage{Source: "fees", Title: "Gebühren", Section: "Erstattung", Text: "Geld geht binnen einer Woche zurück.", Locale: "de", Index: 1}
	for locale, want := range map[string]Passage{"en": english, "de": german, "es": english} {
		for _, query := range []string{"Wann kommt die Erstattung?", "When do I get my money back?"} {
			if got, err := x.Search(t.Context(), asUser(c, locale), query, 1); err != nil || len(got) != 1 || got[0] != want {
				t.Errorf("%s, %q: got %+v, %v", locale, query, got, err)
			}
		}
	}
}

func TestOnlyWhatIsVisibleInTheDomain(t *testing.T) {
	c := domain("a", nil,
		catalog.Knowledge{ID: "open", Body: "Questions on holidays, travel and salary go to the staff office."},
		catalog.Knowledge{ID: "draft", Body: "Salary.", Draft: true},
		catalog.Knowledge{ID: "expired", Body: "Salary.", ValidUntil: "2001-01-01"})
	for i := range 30 {
		c.Knowledge = append(c.Knowledge, catalog.Knowledge{ID: fmt.Sprint("hr", i), Body: "Salary.", Groups: []string{"hr"}})
	}
	other, empty := domain("b", nil, catalog.Knowledge{ID: "open", Body: "Parking."}), domain("c", nil)
	x := indexed(t, t.TempDir(), c, other, empty)
	if got := sources(t, x, asUser(c, "en"), "salary", 1); !slices.Equal(got, []string{"open"}) {
		t.Errorf("outside the group: %v", got)
	}
	if got := sources(t, x, asUser(c, "en", "hr"), "salary", 100); len(got) != 31 {
		t.Errorf("inside the group: %v", got)
	}
	for _, d := range []*catalog.Catalog{other, empty} {
		if got := sources(t, x, asUser(d, "en"), "salary", 5); got != nil {
			t.Errorf("domain %s: %v", d.Domain.ID, got)
		}
	}
}

func TestSyncReplacesOldTextWhileSearchesRun(t *testing.T) {
	version := func(word string) *catalog.Catalog {
		c := domain("a", nil, catalog.Knowledge{ID: "k", Body: "Send it by " + word + "."})
		c.Revision = word
		return c
	}
	dir, old, next := t.TempDir(), version("fax"), version("courier")
	x := indexed(t, dir, old)
	var wg sync.WaitGroup
	for range 4 {
		wg.Go(func() {
			sources(t, x, asUser(old, "en"), "send", 5)
			if err := x.Sync(next); err != nil {
				t.Error(err)
			}
			if got := sources(t, x, asUser(next, "en"), "courier", 5); len(got) != 1 {
				t.Errorf("the new text: %v", got)
			}
		})
	}
	wg.Wait()
	if got := append(sources(t, x, asUser(next, "en"), "fax", 5), sources(t, x, asUser(old, "en"), "courier", 5)...); got != nil {
		t.Errorf("a hit on one revision gave the other's text: %v", got)
	}
	if shards, _ := filepath.Glob(filepath.Join(dir, "*", "*")); len(shards) != 1 {
		t.Errorf("on disk: %v", shards)
	}
}

func TestIndexIsACache(t *testing.T) {
	rewrite := func(change func([]byte) []byte) func(string) error {
		return func(file string) error {
			data, err := os.ReadFile(file)
			return errors.Join(err, os.WriteFile(file, change(data), 0o600))
		}
	}
	for name, row := range map[string]struct {
		files string
		harm  func(string) error
	}{
		"untouched":       {"none", nil},
		"deleted":         {"", os.Remove},
		"cut short":       {".zap", rewrite(func(b []byte) []byte { return b[:len(b)/2] })},
		"one bit flipped": {".zap", rewrite(func(b []byte) []byte { b[len(b)/2] ^= 1; return b })},
		"zeroed":          {".bolt", rewrite(func(b []byte) []byte { return make([]byte, len(b)) })},
		"other mapping":   {sealName, rewrite(func(b []byte) []byte { return bytes.Replace(b, []byte(`"mapping":`), []byte(`"mapping":1`), 1) })},
	} {
		t.Run(name, func(t *testing.T) {
			dir, c := t.TempDir(), office()
			err := indexed(t, dir, c).Close()
			err = errors.Join(err, filepath.WalkDir(dir, func(file string, entry fs.DirEntry, err error) error {
				if err != nil || entry.IsDir() || !strings.HasSuffix(file, row.files) {
					return err
				}
				return row.harm(file)
			}))
			// An empty folder is no part of the checksum, and a rebuild removes it.
			shards, _ := filepath.Glob(filepath.Join(dir, "*", "*"))
			witness := filepath.Join(shards[0], "witness")
			if err := errors.Join(err, os.Mkdir(witness, 0o700)); err != nil {
				t.Fatal(err)
			}
			if got := sources(t, indexed(t, dir, c), asUser(c, "en"), "permit", 1); !slices.Equal(got, []string{"fees"}) {
				t.Errorf("found %v", got)
			}
			if _, err := os.Stat(witness); (err != nil) != (row.harm != nil) {
				t.Errorf("rebuilt: %v", err != nil)
			}
		})
	}
}

func TestSearchErrors(t *testing.T) {
	c := office()
	x, visible := indexed(t, t.TempDir(), c), asUser(c, "en")
	if _, err := x.Search(t.Context(), visible, strings.Repeat("a", MaxQuery+1), 1); fault.KindOf(err) != fault.TooLarge {
		t.Errorf("an oversized query: %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := x.Search(ctx, visible, "permit", 1); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled search: %v", err)
	}
	if got := sources(t, x, visible, "permit", 1); len(got) != 1 {
		t.Errorf("after a cancelled search: %v", got)
	}
	if err := errors.Join(x.Close(), x.Sync(c)); !errors.Is(err, errClosed) {
		t.Errorf("after Close: %v", err)
	}
}

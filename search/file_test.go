package search

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"pgregory.net/rapid"

	"lotse/search/extract"
	"lotse/store"
	"lotse/store/account"
	"lotse/store/catalog"
	"lotse/store/fault"
	"lotse/store/folder"
	"lotse/store/history"
)

// desk is a content folder, with the store and index that it is applied to.
type desk struct {
	*testing.T
	*Index
	dir   string
	files fstest.MapFS
}

func newDesk(t *testing.T, options ...Option) *desk {
	t.Parallel()
	db, err := store.Open(t.TempDir())
	d := &desk{T: t, dir: t.TempDir(), files: fstest.MapFS{}}
	d.must(err)
	d.Index, err = Open(d.dir, append(options, WithStore(db))...)
	d.must(err)
	t.Cleanup(func() { d.must(errors.Join(d.Close(), db.Close())) })
	return d.write("domain.yaml", "id: town\norigins: [self]\nlocales: [en, de]")
}

func (d *desk) must(err error) {
	d.Helper()
	if err != nil {
		d.Fatal(err)
	}
}

func (d *desk) write(name, text string) *desk {
	d.files[name] = &fstest.MapFile{Data: []byte(text)}
	return d
}

func (d *desk) restart(options ...Option) {
	db := d.store
	d.must(d.Close())
	var err error
	d.Index, err = Open(d.dir, append(options, WithStore(db))...)
	d.must(err)
}

func (d *desk) try(ctx context.Context) error {
	c, findings := folder.Read(d.files, nil)
	d.must(findings.Err())
	_, err := d.ApplyFolder(ctx, account.CommandLine(), c, d.files)
	return err
}

func (d *desk) apply() *desk {
	d.Helper()
	d.must(d.try(d.Context()))
	return d
}

func (d *desk) visible(groups ...string) *catalog.Catalog {
	d.Helper()
	c, err := d.store.Catalog(account.CommandLine(), "town")
	d.must(err)
	d.must(d.Sync(c))
	return asUser(c, "en", groups...)
}

func (d *desk) first(query string) Passage {
	d.Helper()
	found, err := d.Search(d.Context(), d.visible(), query, 1)
	d.must(err)
	return append(found, Passage{})[0]
}

func (d *desk) finds(query string, want ...string) {
	d.Helper()
	if got := sources(d.T, d.Index, d.visible(), query, 10); !slices.Equal(got, want) {
		d.Errorf("%q found %q, want %q", query, got, want)
	}
}

func (d *desk) status() Status {
	d.Helper()
	status, err := d.Status(account.CommandLine(), "town")
	d.must(err)
	return status
}

func (d *desk) shards() []string {
	shards, _ := filepath.Glob(filepath.Join(d.dir, "*", "*"))
	return shards
}

func TestAFilesPassagesKeepTheirPlace(t *testing.T) {
	var rows strings.Builder
	for i := range 200 {
		fmt.Fprintf(&rows, "| L%d | Service number %d | %d euros |\n", i, i, i)
	}
	d := newDesk(t).write("files/fees/list.md", "# Fee list\n\nValid from May.\n\n## Services\n\n| Code | Service | Fee |\n|---|---|---|\n"+rows.String()).apply()
	p := d.first("L187")
	if !p.File || p.Source != "fees/list.md" || p.Title != "Fee list" || p.Section != "Services" ||
		!strings.HasPrefix(p.Text, "| Code | Service | Fee |") || !strings.Contains(p.Text, "L187") || strings.Contains(p.Text, "L100") {
		t.Errorf("got %+v", p)
	}
	around, err := d.Around(d.visible(), p.Source, p.Index, 1)
	if err != nil || len(around) < 2 || around[1] != p || around[0].Index != p.Index-1 {
		t.Errorf("around it: %+v, %v", around, err)
	}
}

func TestCutKeepsPagesAndTellsLanguages(t *testing.T) {
	english := "You must bring the form with you when you come to the office, and it has to be signed by both of the parents."
	reading, passages := newDesk(t).cut(extract.Document{Title: "Guide", Pages: 3, Sections: []extract.Section{
		{Headings: []string{"Guide", "Forms"}, Page: 1, Markdown: english},
		{Headings: []string{"Guide", "Forms"}, Page: 2, Markdown: english},
		{Page: 3, Markdown: "Debe traer el formulario a la oficina, y tiene que estar firmado por los dos padres."},
	}})
	var got []string
	for _, p := range passages {
		got = append(got, fmt.Sprint(p.Section, "/", p.Page, "/", p.Locale))
	}
	if want := []string{"Forms/1/", "Forms/2/", "/3/es"}; reading.Locale != "en" || !slices.Equal(got, want) {
		t.Errorf("got %q in %q", got, reading.Locale)
	}
}

func TestATableOfContentsIsLeftOutButAPriceListIsNot(t *testing.T) {
	_, passages := newDesk(t).cut(extract.Document{Sections: []extract.Section{
		{Markdown: "1 Parking permits ... 2\n\n2 Dogs ... 2\n\n3 All about the\n\nfees? ... 3"},
		{Headings: []string{"1 Parking permits"}, Markdown: "Apply online."},
		{Headings: []string{"2 Dogs"}, Markdown: "Use a leash."},
		{Headings: []string{"3 All about the fees?"}, Markdown: "Passport ... 60\n\nDogs ... 90\n\nWedding ... 120"},
	}})
	if len(passages) != 3 || passages[0].Text != "Apply online." {
		t.Errorf("got %+v", passages)
	}
}

func TestFilesAreSearchedInTheirOwnLanguage(t *testing.T) {
	d := newDesk(t).
		write("files/a.txt", "Die Kündigung ist schriftlich bei dem Bauamt einzureichen, und der Baugenehmigungsantrag auch.").
		write("files/b.txt", "Las solicitudes de renovación se presentan en la oficina, y los pagos se hacen con una tarjeta.").
		write("files/c.txt", "Soldiers who die in a war are honoured by the town.").write("files/d.txt", "¿Dónde?").apply()
	for query, want := range map[string]string{
		"Kuendigung": "a.txt", "kündigen": "a.txt", "Genehmigung": "a.txt", "Wo war die Kündigung?": "a.txt",
		"¿Dónde presento la solicitud?": "b.txt", "renovar": "b.txt", "como pagar": "b.txt", "el pago": "b.txt", "renovacion": "b.txt", "war": "c.txt", "Dónde": "d.txt",
	} {
		d.finds(query, want)
	}
}

func TestReplacingOrRemovingAFileRemovesItsText(t *testing.T) {
	d := newDesk(t).write("files/rules.md", "Object within 14 days, by fax.").write("files/other.md", "Dogs need a leash.").apply()
	old := d.visible()
	d.write("files/rules.md", "Object within a month, by courier.").apply()
	d.finds("fax")
	d.finds("courier", "rules.md")
	if got := sources(t, d.Index, old, "fax courier", 5); got != nil {
		t.Errorf("a turn that began before found %v", got)
	}
	delete(d.files, "files/rules.md")
	d.apply().finds("courier leash", "other.md")
	if _, err := d.store.OpenFile(old.File("rules.md")); fault.KindOf(err) != fault.NotFound || len(d.shards()) != 1 {
		t.Errorf("the old bytes: %v; the shards: %v", err, d.shards())
	}
}

func TestFilesAreHiddenLikeKnowledge(t *testing.T) {
	d := newDesk(t).write("files.yaml", "- {name: hr.md, groups: [hr]}\n- {name: draft.md, draft: true}\n- {name: old.md, valid_until: 2001-01-01}")
	for _, name := range []string{"hr", "draft", "old"} {
		d.write("files/"+name+".md", "Salary scale of "+name)
	}
	d.write("files/open.md", "Ask about salary.").write("files/the same bytes.md", "Ask about salary.").apply()
	d.finds("salary scale", "open.md")
	if got := sources(t, d.Index, d.visible("hr"), "salary scale", 5); !slices.Equal(got, []string{"hr.md", "open.md"}) {
		t.Errorf("inside the group: %v", got)
	}
	if _, err := d.Around(d.visible(), "hr.md", 0, 1); fault.KindOf(err) != fault.NotFound {
		t.Errorf("around a hidden passage: %v", err)
	}
	d.files = fstest.MapFS{}
	d.write("domain.yaml", "id: other\norigins: [self]").write("files/open.md", "Ask about parking.").apply()
	d.finds("parking")
}

func TestARefusedFileChangesNothing(t *testing.T) {
	d := newDesk(t).write("knowledge/k.md", "Pay by cheque.").apply()
	d.write("knowledge/k.md", "Pay by card.").write("files/good.md", "Dogs need a leash.").write("files/a.docx", "no archive").write("files/b.txt", " \n ")
	err := d.try(t.Context())
	if fault.KindOf(err) != fault.Invalid || !strings.Contains(err.Error(), "files/a.docx: ") || !strings.Contains(err.Error(), "files/b.txt: ") {
		t.Errorf("got %v", err)
	}
	var states []FileState
	for _, f := range d.status().Files {
		states = append(states, f.State)
	}
	if !slices.Equal(states, []FileState{FileRefused, FileRefused, FileRead}) || d.status().Failure != err.Error() {
		t.Errorf("the state is %+v", d.status())
	}
	d.Index.Run(t.Context())
	d.finds("card leash")
	d.finds("cheque", "k")
}

func TestAnApplyResumesAfterAShutdownButNotAfterAnInterrupt(t *testing.T) {
	for cause, want := range map[error][]string{history.CauseShutdown: {"new.md"}, context.Canceled: nil} {
		t.Run(cause.Error(), func(t *testing.T) {
			d := newDesk(t).write("knowledge/k.md", "Pay by cheque.").apply().write("files/new.md", "Dogs need a leash.")
			// Another file is being read, so this apply waits once it is staged.
			d.must(d.reading.enter(t.Context()))
			ctx, cancel := context.WithCancelCause(t.Context())
			ended := make(chan error)
			go func() { ended <- d.try(ctx) }()
			for !d.status().Pending {
				time.Sleep(time.Millisecond)
			}
			d.finds("cheque leash", "k")
			if cancel(cause); <-ended == nil {
				t.Fatal("the apply went through")
			}
			d.restart()
			d.Index.Run(t.Context())
			d.finds("leash", want...)
		})
	}
}

func TestFilesOfAnOlderVersionAreReadAgainForEveryDomain(t *testing.T) {
	d := newDesk(t).write("files/a.md", "Dogs need a leash.").apply()
	d.write("domain.yaml", "id: another").apply()
	name := d.visible().Files[0].Reading()
	d.must(d.store.FinishReading(account.CommandLine(), name, store.Reading{Version: "0"}, []store.FilePassage{{Text: "Garbled."}}))
	d.restart()
	d.finds("garbled", "a.md")
	d.Index.Run(t.Context())
	d.finds("garbled")
	d.finds("leash", "a.md")
}

func manual(passages int) string {
	var text strings.Builder
	for i := range passages {
		fmt.Fprintf(&text, "# Part %d\n\nValve v%d.\n\n", i, i)
	}
	return text.String()
}

func TestAChangeLeavesOtherShardsAloneAndALostIndexIsRebuilt(t *testing.T) {
	d := newDesk(t).write("files/manual.md", manual(shardSize)).write("knowledge/k.md", "Pay by cheque.").apply()
	before := d.shards()
	d.write("knowledge/k.md", "Pay by card.").apply()
	if kept := slices.DeleteFunc(d.shards(), func(s string) bool { return !slices.Contains(before, s) }); len(before) != 2 || len(kept) != 1 {
		t.Errorf("of %v, %v stayed", before, kept)
	}
	zaps, _ := filepath.Glob(filepath.Join(d.dir, "*", "*", "*.zap"))
	for _, zap := range zaps {
		// Windows refuses to cut a file that is open, and then nothing is damaged.
		_ = os.Truncate(zap, 0)
	}
	d.finds("v777", "manual.md")
	d.must(d.Close())
	d.must(os.RemoveAll(d.dir))
	d.restart()
	d.finds("v777", "manual.md")
}

func TestPlanCoversEveryUnitOnceAndRebuildsLittle(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var units []*unit
		var pool []*shard
		for step := range 40 {
			if len(units) > 0 && rapid.Bool().Draw(t, "remove") {
				at := rapid.IntRange(0, len(units)-1).Draw(t, "at")
				units = slices.Delete(units, at, at+1)
			}
			added := &unit{key: fmt.Sprint(step), count: rapid.IntRange(1, 2*shardSize).Draw(t, "count")}
			units = append(units, added)
			kept, packs := plan(pool, units)
			built := 0
			for _, pack := range packs {
				s := &shard{}
				for _, u := range pack {
					s.Units, s.Passages = append(s.Units, u.key), s.Passages+u.count
				}
				kept, built = append(kept, s), built+s.Passages
			}
			// An apply plans twice, the second time with the old shards still there.
			if pool, packs = plan(append(pool, kept...), units); packs != nil || built > added.count+3*shardSize {
				t.Fatalf("built %d passages, and then %d shards more", built, len(packs))
			}
			var have, want []string
			for _, s := range pool {
				have = append(have, s.Units...)
			}
			for _, u := range units {
				want = append(want, u.key)
			}
			slices.Sort(have)
			if slices.Sort(want); !slices.Equal(have, want) {
				t.Fatalf("the shards hold %v, want %v", have, want)
			}
		}
	})
}

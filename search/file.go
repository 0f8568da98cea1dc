package search

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"lotse/search/extract"
	"lotse/store"
	"lotse/store/account"
	"lotse/store/catalog"
	"lotse/store/fault"
)

// cutVersion must change with anything that cuts a file into other passages. Files are then read again.
const cutVersion = 2

func readingVersion() string { return fmt.Sprintf("%d.%d", extract.Version, cutVersion) }

func nameAsTitle(name string) string {
	return cmp.Or(strings.TrimSuffix(path.Base(name), path.Ext(name)), name)
}

func (x *Index) filePassages(u *unit, from, to int) ([]Passage, error) {
	stored, err := x.store.FilePassages(u.file.Reading(), u.reading, from, to)
	passages := make([]Passage, len(stored))
	for i, p := range stored {
		passages[i] = Passage{
			Source: u.source, Title: cmp.Or(u.file.Title, u.reading.Title, nameAsTitle(u.source)), Section: p.Section,
			Text: p.Text, Locale: cmp.Or(u.file.Locale, p.Locale, u.locale), Index: from + i, File: true, Page: p.Page,
		}
	}
	return passages, err
}

// Around returns a file's passage at index, with up to reach before and after it,
// in their order. visible comes from Catalog.For.
func (x *Index) Around(visible *catalog.Catalog, source string, index, reach int) ([]Passage, error) {
	f := visible.File(source)
	if f == nil {
		return nil, fault.New(fault.NotFound, "There is no file %.110q.", source)
	}
	u, err := x.fileUnit(visible, f)
	if err != nil {
		return nil, err
	}
	from := max(index-reach, 0)
	return x.filePassages(u, from, max(min(index+reach+1, u.count), from))
}

// read turns a file into stored passages, unless it has them. One that is broken
// off starts again from its first page.
func (x *Index) read(ctx context.Context, actor account.Principal, f *catalog.File) error {
	name := f.Reading()
	if r, err := x.store.Reading(name); err != nil || r.Version == readingVersion() {
		return err
	}
	if err := x.reading.enter(ctx); err != nil {
		return err
	}
	defer x.reading.leave()
	x.beingRead.Store(&name)
	defer x.beingRead.Store(nil)
	state, err := x.store.Reading(name)
	if err != nil || state.Version == readingVersion() {
		return err
	}
	content, err := x.store.OpenFile(f)
	if err != nil {
		return err
	}
	noted := time.Now()
	state.Problem = ""
	doc, err := x.extractor.Read(ctx, f.Name, content, content.Size(), func(done, total int) {
		if state.Done, state.Total = done, total; time.Since(noted) > time.Second/2 {
			noted = time.Now()
			_ = x.store.NoteReading(actor, name, state) // A store that fails will say so at the end.
		}
	})
	if err == nil {
		reading, passages := x.cut(doc)
		if len(passages) > 0 {
			return x.store.FinishReading(actor, name, reading, passages)
		}
		err = fault.New(fault.Invalid, "The file has no text. Save it again, with its content.")
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	state.Problem = err.Error()
	return cmp.Or(x.store.NoteReading(actor, name, state), err)
}

// soleHeading returns the heading that all of a file stands under, if there is one.
func soleHeading(doc extract.Document) (heading string) {
	for i, s := range doc.Sections {
		if len(s.Headings) == 0 || (i > 0 && s.Headings[0] != heading) {
			return ""
		}
		heading = s.Headings[0]
	}
	return heading
}

// cut makes a file's passages, and tells their language. No passage runs over a heading or a page break.
func (x *Index) cut(doc extract.Document) (store.Reading, []store.FilePassage) {
	r := store.Reading{Version: readingVersion(), Title: cmp.Or(doc.Title, soleHeading(doc)), Pages: doc.Pages, Scanned: doc.Scanned}
	var passages []store.FilePassage
	var each []votes
	all, contents := x.vote(""), contentsOf(doc)
	for _, s := range doc.Sections {
		headings := s.Headings
		if len(headings) > 0 && strings.EqualFold(headings[0], r.Title) {
			headings = headings[1:]
		}
		for _, ch := range chunkBody(s.Markdown) {
			if contents.lists(ch.text) {
				continue
			}
			section := strings.Join(slices.Concat(headings, ch.headings), sectionMark)
			passages = append(passages, store.FilePassage{Section: section, Page: s.Page, Text: ch.text})
			each = append(each, x.vote(section+"\n"+ch.text))
			all.add(each[len(each)-1])
		}
	}
	const fewest, clearly = 4, 3
	usual := all.winner(min(fewest, 2+all.runnerUp()))
	if usual < 0 {
		return r, passages
	}
	r.Locale = x.languages[usual].code
	for i, v := range each {
		if own := v.winner(fewest); own >= 0 && v.counts[own] >= clearly*v.counts[usual] {
			passages[i].Locale = x.languages[own].code
		}
	}
	return r, passages
}

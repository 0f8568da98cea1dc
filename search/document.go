package search

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"hash/crc32"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"lotse/store/account"
	"lotse/store/catalog"
)

// mappingVersion must change with anything that alters the terms of a text, such
// as an upgrade of bleve's analyzers. Every index is then built again.
const mappingVersion = 1

// headingWeight is how many times the words of a title and a section count.
const headingWeight = 2

// document is a passage as it is indexed. The index keeps its terms and its place, never its text.
type document struct {
	place
	heading, text string
}

// place finds a passage again in a catalog.
type place struct {
	source, locale string
	index, count   int
	// body is a checksum of the text that was cut, which tells a hit from an older revision.
	body uint32
}

const placeFormat = "%s %s %06d %d %x"

func (p place) String() string {
	return fmt.Sprintf(placeFormat, p.source, p.locale, p.index, p.count, p.body)
}

func parsePlace(id string) (p place, err error) {
	_, err = fmt.Sscanf(id, "%s %s %d %d %x", &p.source, &p.locale, &p.index, &p.count, &p.body)
	return p, err
}

func bodySum(k *catalog.Knowledge) uint32 { return crc32.ChecksumIEEE([]byte(k.Body)) }

var linkTarget = regexp.MustCompile(`\]\([^()\s]*\)`)

// documents lists the passages of every published entry in each of its languages,
// and a digest that changes whenever their index would.
func documents(c *catalog.Catalog) (docs []document, fingerprint string) {
	c = c.WithDefaults()
	names := map[string]*catalog.Catalog{}
	for _, locale := range c.Domain.Locales {
		names[locale] = c.For(account.CommandLine(), locale, time.Time{})
	}
	digest := sha256.New()
	for i := range c.Knowledge {
		entry := &c.Knowledge[i]
		if entry.Draft {
			continue
		}
		for _, locale := range append([]string{entry.Locale}, slices.Sorted(maps.Keys(entry.Translations))...) {
			if entry.Translations[locale].Draft {
				continue
			}
			k := entry.In(locale, locale)
			passages, sum := Passages(names[c.Domain.Locale(locale)], &k), bodySum(&k)
			// An untranslated entry is shown under its translated title, and is found by it.
			var titles string
			for _, l := range slices.Sorted(maps.Keys(entry.TitleI18n)) {
				if _, translated := entry.Translations[l]; !translated && locale == entry.Locale {
					titles += "\n" + entry.TitleI18n[l]
				}
			}
			for _, p := range passages {
				d := document{
					place:   place{k.ID, k.Locale, p.Index, len(passages), sum},
					heading: p.Title + "\n" + p.Section + titles,
					text:    linkTarget.ReplaceAllString(p.Text, "]"),
				}
				digest.Write(fmt.Appendf(nil, "%s\x00%s\x00%s\x00", d.place, d.heading, d.text))
				docs = append(docs, d)
			}
		}
	}
	return docs, fmt.Sprintf("v%d-%s", mappingVersion, hex.EncodeToString(digest.Sum(nil)[:12]))
}

// fields returns the document's terms, separated by spaces.
func (d document) fields(a analyzer) map[string]any {
	heading := a.words(d.heading)
	words := append(a.words(d.text), heading...)
	var grams []string
	for _, word := range words {
		grams = append(grams, a.grams(word, false)...)
	}
	words = append(words, slices.Repeat(heading, headingWeight-1)...)
	return map[string]any{a.wordField(): strings.Join(words, " "), a.gramField(): strings.Join(grams, " ")}
}

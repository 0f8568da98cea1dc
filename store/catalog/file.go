package catalog

import (
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"lotse/store/account"
)

// KindFile is the kind of a File.
const KindFile = "file"

// MaxFileName is the bytes of a file's name, with its folders.
const MaxFileName = 500

// File is a long document, of which only the passages that fit a question are used.
// Its bytes are stored apart from the catalog.
type File struct {
	// Name is the path below files/, with forward slashes.
	Name string `json:"name"`
	// Title replaces the one that the file has, or else its name.
	Title string `json:"title,omitempty"`
	// Locale is empty where the language is to be told from the text.
	Locale string `json:"locale,omitempty"`
	// ValidUntil is as for Knowledge.
	ValidUntil string `json:"valid_until,omitempty"`

	Draft  bool     `json:"draft,omitempty"`
	Groups []string `json:"groups,omitempty"`

	Size int64 `json:"size" folder:"-"`
	// Digest is the SHA-256 of the bytes, in hex. Reading a folder leaves it empty.
	Digest string `json:"digest" folder:"-"`
}

// File returns the File with that name, or nil.
func (c *Catalog) File(name string) *File { return find(c.Files, name) }

// Key returns the name.
func (f *File) Key() string { return f.Name }

func (f *File) audience() (bool, []string) { return f.Draft, f.Groups }

// Reading names the file's text, which follows from its bytes and its name's ending.
func (f *File) Reading() string { return f.Digest + strings.ToLower(path.Ext(f.Name)) }

// filesFor is the part of For that concerns files. It reuses the memory of c.Files.
func (c *Catalog) filesFor(p account.Principal, now time.Time) []File {
	return slices.DeleteFunc(visibleTo(p, c.Files), func(f File) bool {
		end, ok := validityEnd(f.ValidUntil, now.Location())
		return ok && !now.Before(end)
	})
}

func (k *checker) files() {
	if n := len(k.c.Files); n > MaxEntities {
		k.errorf(Path(KindFile).Index(MaxEntities), "a domain may have %d files, and this one has %d; remove some", MaxEntities, n)
		return
	}
	// Case is ignored in finding duplicates, as some file systems would on export.
	seen := map[string]bool{}
	each(k, KindFile, k.c.Files, func(at Path, f *File) {
		switch lower := strings.ToLower(f.Name); {
		case !validFileName(f.Name):
			k.errorf(at, `%.110q cannot name a file; rename it with up to %d bytes of UTF-8, and no \ or control character`, f.Name, MaxFileName)
		case seen[lower]:
			k.errorf(at, "another file has the name %q, apart from case or the spelling of accents; rename one", f.Name)
		default:
			seen[lower] = true
		}
		k.text(at, "title", &f.Title, new(I18n))
		if f.Locale != "" {
			k.tag(at.Key("locale"), f.Locale)
		}
		if _, ok := validityEnd(f.ValidUntil, time.UTC); !ok && f.ValidUntil != "" {
			k.errorf(at.Key("valid_until"), "%.70q is not a date; write year, month and day, like 2030-12-31", f.ValidUntil)
		}
	})
}

func validFileName(name string) bool {
	return name != "." && len(name) <= MaxFileName && utf8.ValidString(name) && fs.ValidPath(name) &&
		!strings.ContainsFunc(name, func(r rune) bool { return r == '\\' || unicode.IsControl(r) })
}

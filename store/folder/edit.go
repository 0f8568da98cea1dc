package folder

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"testing/fstest"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"lotse/store/catalog"
	"lotse/store/fault"
)

// editor changes an author's files in place: each keeps its comments, layout, encoding and line ends.
type editor struct {
	dir    string
	env    func(string) (string, bool)
	before *catalog.Catalog
	// raw is the folder's YAML and Knowledge files, and texts the same in UTF-8.
	raw   map[string][]byte
	texts map[string]string
}

// edit refuses a folder with errors, in which not every reference is known.
func edit(dir string, env func(string) (string, bool)) (*editor, error) {
	fsys := os.DirFS(dir)
	c, places, findings := ReadWithPlaces(fsys, env)
	if findings.HasErrors() {
		return nil, fault.New(fault.Invalid, "Nothing was changed, since the folder has errors. Fix them first:\n%s", findings)
	}
	e := &editor{dir: dir, env: env, before: c, raw: map[string][]byte{}, texts: map[string]string{}}
	for _, at := range places {
		if _, read := e.raw[at.file]; read || path.Dir(at.file) != "." && path.Dir(at.file) != knowledgeDir && path.Dir(at.file) != plansDir {
			continue
		}
		data, err := fs.ReadFile(fsys, at.file)
		if err != nil {
			return nil, err
		}
		text, err := encodingOf(data).NewDecoder().Bytes(data)
		if err != nil {
			return nil, err
		}
		e.raw[at.file], e.texts[at.file] = data, string(text)
	}
	return e, nil
}

// encodingOf leaves a byte order mark in the text, so that it is written back.
func encodingOf(data []byte) encoding.Encoding {
	switch {
	case bytes.HasPrefix(data, []byte{0xff, 0xfe}):
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case bytes.HasPrefix(data, []byte{0xfe, 0xff}):
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	}
	return encoding.Nop
}

// overlay is a folder with some files replaced.
type overlay struct {
	under fs.FS
	over  fstest.MapFS
}

func (o overlay) Open(name string) (fs.File, error) {
	if _, replaced := o.over[name]; replaced {
		return o.over.Open(name)
	}
	return o.under.Open(name)
}

// ReadDir adds a tools.yaml that is new, the one file that an edit may create.
func (o overlay) ReadDir(name string) ([]fs.DirEntry, error) {
	entries, err := fs.ReadDir(o.under, name)
	if info, absent := o.over.Stat(toolsFile); name == "." && absent == nil && !slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == toolsFile }) {
		entries = append(entries, fs.FileInfoToDirEntry(info))
	}
	return entries, err
}

// preview reads the folder as it would be with those texts.
func (e *editor) preview(texts map[string]string) (*catalog.Catalog, Findings) {
	over := fstest.MapFS{}
	for file, text := range texts {
		over[file] = &fstest.MapFile{Data: []byte(text)}
	}
	c, _, findings := ReadWithPlaces(overlay{os.DirFS(e.dir), over}, e.env)
	return c, findings
}

// save writes all the texts or none.
func (e *editor) save(texts map[string]string) error {
	root, err := os.OpenRoot(e.dir)
	if err == nil {
		err = errors.Join(e.replace(root, texts), root.Close())
	}
	if err != nil && fault.KindOf(err) == fault.Internal {
		return fault.New(fault.Unavailable, "Nothing was changed in %s: %v. Make its files writable for this account.", e.dir, err)
	}
	return err
}

func (e *editor) replace(root *os.Root, texts map[string]string) error {
	files := slices.Sorted(maps.Keys(texts))
	aside := func(file, role string) string {
		return path.Join(path.Dir(file), fmt.Sprintf(".%d.%s.tmp", slices.Index(files, file), role))
	}
	defer func() {
		for _, file := range files {
			_, _ = root.Remove(aside(file, "new")), root.Remove(aside(file, "old"))
		}
	}()
	// Both versions are written aside first, so that neither the change nor its undoing needs room on the disk.
	for _, file := range files {
		mode := fs.FileMode(0o644)
		if info, err := root.Lstat(file); err == nil {
			if mode = info.Mode(); !mode.IsRegular() {
				return fault.New(fault.Conflict, "Nothing was changed, since %s is a link, and other folders may share what it leads to. Put a copy in its place.", file)
			}
		}
		data, err := encodingOf(e.raw[file]).NewEncoder().Bytes([]byte(texts[file]))
		if err != nil {
			return err
		}
		for role, data := range map[string][]byte{"new": data, "old": e.raw[file]} {
			if err := errors.Join(root.WriteFile(aside(file, role), data, 0o600), root.Chmod(aside(file, role), mode)); err != nil {
				return err
			}
		}
	}
	for i, file := range files {
		err := root.Rename(aside(file, "new"), file)
		if err == nil {
			continue
		}
		for _, done := range files[:i] {
			if undo := root.Rename(aside(done, "old"), done); undo != nil {
				return fault.New(fault.Unavailable, "%s could not be written (%v), and %s was changed and could not be put back (%v). Restore it from version control.", file, err, done, undo)
			}
		}
		return err
	}
	return nil
}

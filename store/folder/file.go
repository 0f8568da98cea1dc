package folder

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"lotse/store/catalog"
)

// maxDepth ends a walk through a link that leads back to its own folder.
const maxDepth = 8

// files lists files/, and gives each file its settings from files.yaml. No file is opened.
func (r *reader) files(names []string) {
	if slices.Contains(names, filesDir) {
		for _, file := range r.walk(filesDir, nil) {
			info, err := fs.Stat(r.fsys, file)
			switch {
			case err != nil:
				r.errorf(place{file, 1}, "the file cannot be read: %v; check its permissions, or what it links to", cause(err))
			case !info.Mode().IsRegular():
				r.errorf(place{file, 1}, "this is not an ordinary file; put one in its place")
			default:
				r.c.Files = append(r.c.Files, catalog.File{Name: strings.TrimPrefix(file, filesDir+"/"), Size: info.Size()})
			}
		}
	}
	slices.SortFunc(r.c.Files, func(a, b catalog.File) int { return strings.Compare(norm.NFC.String(a.Name), norm.NFC.String(b.Name)) })
	known := make([]string, len(r.c.Files))
	for i := range r.c.Files {
		f := &r.c.Files[i]
		r.places[catalog.Path(catalog.KindFile).Index(i)] = place{path.Join(filesDir, f.Name), 1}
		f.Name = norm.NFC.String(f.Name)
		known[i] = f.Name
	}
	if slices.Contains(names, filesFile) {
		r.fileSettings(known)
	}
}

// walk appends the paths of all that is no folder below dir.
func (r *reader) walk(dir string, found []string) []string {
	if strings.Count(dir, "/") > maxDepth {
		r.errorf(place{dir, 1}, "this folder lies more than %d deep; move its files up, or remove the link that leads here", maxDepth)
		r.tooDeep = true
		return found
	}
	names, _ := r.list(dir)
	for _, name := range names {
		file := path.Join(dir, name)
		if r.tooDeep || len(found) > catalog.MaxEntities {
			break
		}
		if info, err := fs.Stat(r.fsys, file); err == nil && info.IsDir() {
			found = r.walk(file, found)
		} else {
			found = append(found, file)
		}
	}
	return found
}

// fileSettings refuses a name that no file has, since the file that was meant would stay open to everyone.
func (r *reader) fileSettings(known []string) {
	const listed = catalog.Path("file entry")
	var settings []catalog.File
	r.yamlFile(filesFile, listed, &settings)
	seen := map[string]bool{}
	for i, s := range settings {
		file, line := r.places.Locate(listed.Index(i).Key("name"))
		at, found := slices.BinarySearch(known, s.Name)
		switch {
		case r.reported[listed.Index(i)]:
		case s.Name == "":
			r.errorf(place{file, line}, `"name" is missing; add the file's path below files/`)
		case !found:
			r.errorf(place{file, line}, "there is no %.110q in files/; %s", s.Name, catalog.Suggest(s.Name, known))
		case seen[s.Name]:
			r.errorf(place{file, line}, "%.110q is listed twice; join the two", s.Name)
		default:
			seen[s.Name], s.Size = true, r.c.Files[at].Size
			r.c.Files[at] = s
			for _, key := range []string{"title", "locale", "valid_until", "groups"} {
				if written, ok := r.places[listed.Index(i).Key(key)]; ok {
					r.places[catalog.Path(catalog.KindFile).Index(at).Key(key)] = written
				}
			}
		}
	}
}

// OpenFile opens one of the files that Read listed, however the folder spells the accents of its name.
func OpenFile(fsys fs.FS, name string) (fs.File, error) {
	f, err := fsys.Open(path.Join(filesDir, name))
	if !errors.Is(err, fs.ErrNotExist) {
		return f, err
	}
	found := filesDir
	for part := range strings.SplitSeq(name, "/") {
		entries, _ := fs.ReadDir(fsys, found) // The first error says it best.
		i := slices.IndexFunc(entries, func(e fs.DirEntry) bool { return norm.NFC.String(e.Name()) == part })
		if i < 0 {
			return nil, err
		}
		found = path.Join(found, entries[i].Name())
	}
	return fsys.Open(found)
}

// Digest returns what catalog.File.Digest is for one of a folder's files.
func Digest(fsys fs.FS, name string) (string, error) { return digestOf(OpenFile(fsys, name)) }

func digestOf(f fs.File, err error) (string, error) {
	if err != nil {
		return "", err
	}
	defer f.Close()
	sum := sha256.New()
	_, err = io.Copy(sum, f)
	return hex.EncodeToString(sum.Sum(nil)), err
}

// withSettings returns the files that files.yaml has something to say about.
func withSettings(files []catalog.File) []catalog.File {
	return slices.DeleteFunc(slices.Clone(files), func(f catalog.File) bool {
		return f.Title == "" && f.Locale == "" && f.ValidUntil == "" && !f.Draft && len(f.Groups) == 0
	})
}

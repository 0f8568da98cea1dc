package folder

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"

	"lotse/store/catalog"
	"lotse/store/fault"
)

// Write makes dir a content folder that is equal to c. dir must be new, empty, or hold
// the same domain already. In that case the files that Read would read are replaced
// or removed, and no others are touched.
func Write(dir string, c *catalog.Catalog) error {
	if err := c.Validate().Err(); err != nil {
		return err
	}
	files, err := render(c.WithDefaults())
	if err != nil {
		return fmt.Errorf("rendering domain %s: %w", c.Domain.ID, err)
	}
	err = writeFiles(dir, c.Domain.ID, files)
	if err != nil && fault.KindOf(err) == fault.Internal {
		return fault.New(fault.Unavailable, "The export to %s failed: %v. Give a folder that this account can write to.", dir, err)
	}
	return err
}

func render(c *catalog.Catalog) (map[string][]byte, error) {
	files := map[string][]byte{}
	var failed error
	add := func(file string, value any) {
		data, err := encodeYAML(value)
		if failed = errors.Join(failed, err); len(data) > 0 {
			files[file] = data
		}
	}
	addMarkdown := func(file string, head any, body string) {
		add(file, head)
		front := bytes.TrimPrefix(files[file], []byte("{}\n"))
		files[file] = fmt.Appendf(nil, "---\n%s---\n\n%s\n", front, trimBody(clean(body)))
	}
	s := settings{c.Domain, c.App}
	if s.OriginsWritten != nil {
		s.Origins = s.OriginsWritten
	}
	if s.KnowledgeBudget == catalog.DefaultKnowledgeBudget {
		s.KnowledgeBudget = 0
	}
	for i, tool := range c.Tools {
		if tool.RuntimeSpec != nil {
			spec := *tool.RuntimeSpec
			spec.URL = cmp.Or(spec.URLWritten, spec.URL)
			c.Tools[i].RuntimeSpec = &spec
		}
	}
	add(domainFile, s)
	add(viewsFile, c.Views)
	add(zonesFile, c.Zones)
	add(controlsFile, c.Controls)
	add(formsFile, c.Forms)
	add(toolsFile, c.Tools)
	for _, p := range c.Plans {
		add(path.Join(plansDir, p.ID+".yaml"), p)
	}
	for _, k := range c.Knowledge {
		if k.Locale == c.Domain.DefaultLocale() {
			k.Locale = ""
		}
		addMarkdown(path.Join(knowledgeDir, k.ID+".md"), k, k.Body)
		for locale, t := range k.Translations {
			addMarkdown(path.Join(knowledgeDir, k.ID+"."+locale+".md"), t, t.Body)
		}
	}
	return files, failed
}

func writeFiles(dir, domain string, files map[string][]byte) error {
	if err := os.MkdirAll(dir, 0o750); err != nil {
		return err
	}
	// A root keeps a symbolic link from leading a write or a removal out of the folder.
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	owned, err := ownedFiles(root.FS(), dir, domain)
	if err != nil {
		return err
	}
	// Everything is written aside first, so that a full disk changes nothing.
	aside := func(file string) string { return path.Join(path.Dir(file), "."+path.Base(file)+".tmp") }
	var changed []string
	defer func() {
		for _, file := range changed {
			_ = root.Remove(aside(file))
		}
	}()
	for _, file := range slices.Sorted(maps.Keys(files)) {
		if old, err := root.ReadFile(file); err == nil && bytes.Equal(old, files[file]) && slices.Contains(owned, file) {
			continue
		}
		changed = append(changed, file)
		if err := errors.Join(root.MkdirAll(path.Dir(file), 0o750), root.WriteFile(aside(file), files[file], 0o644)); err != nil {
			return err
		}
	}
	// Removal comes first, since a file system may take Fees.md and fees.md for one file.
	for _, file := range owned {
		if files[file] == nil {
			if err := root.Remove(file); err != nil {
				return err
			}
		}
	}
	for _, file := range changed {
		if err := root.Rename(aside(file), file); err != nil {
			return err
		}
	}
	return nil
}

// ownedFiles lists what an export may replace or remove, and refuses a folder that is something else's.
func ownedFiles(fsys fs.FS, dir, domain string) (owned []string, err error) {
	r := &reader{fsys: fsys, places: Places{}, reported: map[catalog.Path]bool{}, unread: map[string]bool{}}
	names, ok := r.list(".")
	if !ok {
		return nil, errors.New(r.findings[0].Message)
	}
	if !slices.ContainsFunc(names, func(name string) bool { return !aboutFolder(name) }) {
		return nil, nil
	}
	if slices.Contains(names, domainFile) {
		r.topLevel(domainFile)
	}
	if r.c.Domain.ID != domain {
		holds := "other files, and no domain.yaml with the id " + domain
		if r.c.Domain.ID != "" {
			holds = fmt.Sprintf("the domain %.110q", r.c.Domain.ID)
		}
		return nil, fault.New(fault.Conflict, "Nothing was exported, since %s holds %s. Give a new or empty folder.", dir, holds)
	}
	for _, name := range names {
		switch name {
		case domainFile, viewsFile, zonesFile, controlsFile, formsFile, toolsFile:
			owned = append(owned, name)
		case knowledgeDir:
			owned = append(owned, r.filesIn(name, ".md")...)
		case plansDir:
			owned = append(owned, r.filesIn(name, ".yaml")...)
		}
	}
	return owned, nil
}

package lint

import (
	"strings"
	"testing"
	"testing/fstest"
)

func words(n int) string { return strings.Repeat("word ", n) }

func TestFolder(t *testing.T) {
	const page = "---\nviews: [list]\n---\n"
	for name, row := range map[string]struct {
		knowledge map[string]string
		want      []string
	}{
		"within limits":    {map[string]string{"a.md": words(700), "b.md": page + words(200)}, nil},
		"long entry":       {map[string]string{"a.md": page + words(701)}, []string{"knowledge/a.md:4: warning: the entry has about 701 tokens"}},
		"long translation": {map[string]string{"a.md": "Short.", "a.de.md": words(800)}, []string{"knowledge/a.de.md:1: warning"}},
		"one locale over": {
			map[string]string{"a.md": words(600), "b.md": "Short.", "b.de.md": words(500)},
			[]string{"domain.yaml:4: warning: the domain_global entries have about 1102 tokens in locale de"},
		},
		"one view over": {
			map[string]string{"a.md": words(600), "b.md": page + words(500), "b.de.md": "Kurz."},
			[]string{`views.yaml:2: warning: view "list" pre-loads about 1102 tokens in locale en`},
		},
		"drafts do not load": {map[string]string{"a.md": words(600), "b.md": "---\ndraft: true\n---\n" + words(600)}, nil},
		"errors come first":  {map[string]string{"a.md": "{{control:x}} " + words(900)}, []string{"knowledge/a.md:1: error"}},
	} {
		fsys := fstest.MapFS{
			"domain.yaml": {Data: []byte("id: d\norigins: [self]\nlocales: [en, de]\nknowledge_budget: 1000\n")},
			"views.yaml":  {Data: []byte("- {id: home, name: Home, url: /}\n- {id: list, name: List, url: /list}\n")},
		}
		for file, text := range row.knowledge {
			fsys["knowledge/"+file] = &fstest.MapFile{Data: []byte(text)}
		}
		_, findings := Folder(fsys, nil)
		ok := len(findings) == len(row.want)
		for i := 0; ok && i < len(findings); i++ {
			ok = strings.HasPrefix(findings[i].String(), row.want[i])
		}
		if !ok {
			t.Errorf("%s: want %q, got:\n%s", name, row.want, findings)
		}
	}
}

package lint

import (
	"flag"
	"strings"
	"testing"
	"testing/fstest"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	m.Run()
}

func prose(n int) string { return strings.Repeat("word ", n) }

func TestFolder(t *testing.T) {
	const page = "---\nviews: [list]\n---\n"
	for name, row := range map[string]struct {
		knowledge map[string]string
		want      []string
	}{
		"within limits":    {map[string]string{"a.md": prose(500), "b.md": page + prose(400)}, nil},
		"longish entry":    {map[string]string{"a.md": prose(501)}, []string{"knowledge/a.md:1: warning: the entry has about 501 tokens, and up to 500"}},
		"long entry":       {map[string]string{"a.md": page + prose(701)}, []string{"knowledge/a.md:4: warning: the entry has about 701 tokens"}},
		"long translation": {map[string]string{"a.md": "Short.", "a.de.md": prose(800)}, []string{"knowledge/a.de.md:1: warning"}},
		"one locale over": {
			map[string]string{"a.md": prose(500), "b.md": "Short.", "b.de.md": prose(500)},
			[]string{"domain.yaml:4: warning: the domain_global entries have about 1002 tokens in locale de"},
		},
		"one view over": {
			map[string]string{"a.md": prose(500), "b.md": page + prose(500), "b.de.md": "Kurz."},
			[]string{`views.yaml:2: warning: view "list" pre-loads about 1002 tokens in locale en`},
		},
		"drafts do not load":     {map[string]string{"a.md": prose(500), "b.md": "---\ndraft: true\n---\n" + prose(500)}, nil},
		"advice beside an error": {map[string]string{"a.md": prose(600) + "\n{{control:x}}"}, []string{"knowledge/a.md:1: warning", "knowledge/a.md:2: error"}},
		"an error":               {map[string]string{"a.md": "{{control:x}}"}, []string{"knowledge/a.md:1: error"}},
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

package folder

import (
	"encoding/json"
	"flag"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"lotse/store"
	"lotse/store/account"
	"lotse/store/catalog"
	"lotse/store/fault"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.nofailfile", "true")
	os.Exit(m.Run())
}

func mustWrite(t fataler, dir string, c *catalog.Catalog) files {
	if err := Write(dir, c, nil); err != nil {
		t.Fatal(err)
	}
	return snapshot(t, dir)
}

// awkward is text made of what YAML or Markdown gives a meaning.
func awkward() *rapid.Generator[string] {
	part := rapid.OneOf(rapid.StringN(0, 4, -1), rapid.SampledFrom([]string{
		" ", "\n", "\t", "\r\n", "---", "...", "#", ": ", "- ", "'", `"`, "\\", "null", "~", "no", "007", "1e3", "1e999", "<<", "*a", "&a", "!",
		"|", ">", "[", "]", ",", "%", "2030-01-01", "word", "u\u0308", "\u0301", "\u0085", "\u2028", "\ufeff", "\u00a0",
	}))
	return rapid.Map(rapid.SliceOfN(part, 0, 5), func(parts []string) string { return strings.Join(parts, "") })
}

func TestExportApplyExportIsIdentical(t *testing.T) {
	s, err := store.Open(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	sample := tracker(t, nil)
	export := func(t fataler, c *catalog.Catalog) files {
		rendered, err := render(c.WithDefaults())
		if err != nil {
			t.Fatal(err)
		}
		all := files{}
		for name, data := range rendered {
			all[name] = string(data)
		}
		return all
	}
	rapid.Check(t, func(rt *rapid.T) {
		text := func() string { return awkward().Draw(rt, "text") }
		c := mustRead(rt, sample, nil)
		c.Domain.Greeting, c.Domain.Suggestions = text(), []string{"?" + text(), text() + "?"}
		c.Domain.HelpContact = catalog.HelpContact{Phone: text()}
		c.Controls[0].LLMHint, c.Controls[1].LabelI18n["de"] = text(), text()
		c.Controls[2].Groups, c.Zones[0].Draft = []string{text() + "g", "staff"}, rapid.Bool().Draw(rt, "draft")
		c.Controls = rapid.Permutation(c.Controls).Draw(rt, "order")
		c.Forms[0].Fields[0].Default, c.Plans[0].Sections[1].Steps[0].Values["kind"] = text(), text()
		c.Tools[0].RuntimeSpec.Query = map[string]string{text(): text()}
		c.Tools[0].RuntimeSpec.Body, _ = json.Marshal(map[string]any{"q": "{query}", "list": []any{text(), 1_000_000, 0.5, true, nil, struct{}{}}})
		c.Knowledge[0].Title = text()
		c.Knowledge[0].Translations["de"] = catalog.Translation{Body: text() + "x" + text()}
		if c.Validate().Err() != nil {
			rt.Skip()
		}
		exported := export(rt, c)
		if _, err := s.Apply(account.CommandLine(), mustRead(rt, mapFS(exported), nil), store.ApplyOptions{}); err != nil {
			rt.Fatal(err)
		}
		stored, err := s.Catalog(account.CommandLine(), "tracker")
		if err != nil {
			rt.Fatal(err)
		}
		again := export(rt, stored)
		for name := range exported {
			if exported[name] != again[name] || len(exported) != len(again) {
				rt.Fatalf("%s was\n%q\nand is\n%q", name, exported[name], again[name])
			}
		}
	})
}

func TestAnyEditGivesACatalogOrAnErrorInsideTheFile(t *testing.T) {
	base := snapshot(t, "testdata/tracker")
	rapid.Check(t, func(rt *rapid.T) {
		all := maps.Clone(base)
		name := rapid.SampledFrom(slices.Sorted(maps.Keys(all))).Draw(rt, "file")
		from := rapid.IntRange(0, len(all[name])).Draw(rt, "from")
		to := min(len(all[name]), from+rapid.IntRange(0, 12).Draw(rt, "length"))
		all[name] = all[name][:from] + awkward().Draw(rt, "text") + all[name][to:]
		c, findings := Read(mapFS(all), nil)
		if (c == nil) != findings.HasErrors() || (c != nil && c.Validate().Err() != nil) {
			rt.Fatalf("got a catalog: %v, with:\n%s", c != nil, findings)
		}
		for _, f := range findings {
			if text, ok := all[f.File]; !ok || f.Line < 1 || f.Line > strings.Count(clean(text), "\n")+1 {
				rt.Fatalf("no such place: %s", f)
			}
		}
	})
}

func TestExportLosesNothing(t *testing.T) {
	want := mustRead(t, tracker(t, nil), nil)
	if got := mustRead(t, mapFS(mustWrite(t, filepath.Join(t.TempDir(), "new", "folder"), want)), nil); !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func TestVariablesAreExportedAsWritten(t *testing.T) {
	c := mustRead(t, mapFS(files{
		"domain.yaml": `{id: x, origins: ["${APP}", "${EXTRA:-}", "${DEV:-http://localhost:3000}"]}`,
		"tools.yaml":  `[{name: t, description: d, runtime_spec: {kind: http, url: "https://${CRM}/find"}}]`,
	}), map[string]string{"APP": "https://staging.example.org", "CRM": "crm.staging.example.org"})
	if got := strings.Join(c.Domain.Origins, " ") + " " + c.Tools[0].RuntimeSpec.URL; got != "https://staging.example.org http://localhost:3000 https://crm.staging.example.org/find" {
		t.Errorf("read %s", got)
	}
	c = mustRead(t, mapFS(mustWrite(t, t.TempDir(), c)), map[string]string{"APP": "https://a.example", "EXTRA": "https://b.example", "DEV": "self", "CRM": "c.example"})
	if got := strings.Join(c.Domain.Origins, " ") + " " + c.Tools[0].RuntimeSpec.URL; got != "https://a.example https://b.example self https://c.example/find" {
		t.Errorf("read the export as %s", got)
	}
}

func fill(t *testing.T, all files) string {
	t.Helper()
	dir := t.TempDir()
	if err := os.CopyFS(dir, mapFS(all)); err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestExportRefusesAnUnrelatedFolder(t *testing.T) {
	c := mustRead(t, tracker(t, nil), nil)
	for _, all := range []files{
		{"thesis.docx": "x"},
		{"knowledge/mine.md": "x", "views.yaml": "x"},
		{"domain.yaml": "id: other", "knowledge/mine.md": "x"},
		{"domain.yaml": "intents: [greet]"},
	} {
		dir := fill(t, all)
		if err := Write(dir, c, nil); fault.KindOf(err) != fault.Conflict || !maps.Equal(snapshot(t, dir), all) {
			t.Errorf("%v: error %v, and it now holds %v", all, err, snapshot(t, dir))
		}
	}
}

func TestExportRemovesOnlyWhatItOwns(t *testing.T) {
	foreign := files{"README.md": "x", ".git/HEAD": "x", "files/.keep": "x", "cases/a.yaml": "x", "knowledge/chart.png": "x", "knowledge/old/a.md": "x"}
	all := snapshot(t, "testdata/tracker")
	maps.Copy(all, foreign)
	all["files/old/manual.pdf"], all["files.yaml"] = "x", "- {name: old/manual.pdf, draft: true}"
	got := mustWrite(t, fill(t, all), &catalog.Catalog{Domain: catalog.Domain{ID: "tracker"}})
	foreign["domain.yaml"] = "id: tracker\napp: tracker\nlocales: [en]\nidentity: anonymous\n"
	if !maps.Equal(got, foreign) {
		t.Errorf("the folder holds %q", got)
	}
}

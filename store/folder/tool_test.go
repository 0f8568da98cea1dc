package folder

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"lotse/store/account"
	"lotse/store/catalog"
)

func onDisk(t *testing.T, all files) string {
	dir := t.TempDir()
	if err := os.CopyFS(dir, mapFS(all)); err != nil {
		t.Fatal(err)
	}
	return dir
}

// referring has a reference wherever it says NAME. Its other uses of find_it are none.
func referring(name string) files {
	all := files{
		"domain.yaml": "id: d\norigins: [self]\nlocales: [en, de]\nskills:\n  discovered:\n    - {id: find_it, name: NAME, description: 'As {{tool:NAME}}'}\n",
		"tools.yaml": "# About find_it.\r\n-   name:   'NAME'   # stays\r\n    description: &find_it Finds.\r\n    runtime_spec: {kind: mcp, server: s, tool: find_it}\r\n\r\n" +
			"- name: find_it_too\r\n  title: *find_it\r\n  description: >-\r\n    Prefer NAME, or {{tool:\r\n    NAME}}.\r\n  parameters: {a: {type: array, items: {type: string, description: From NAME}}}",
		"controls.yaml":     "- {id: find_it, label: Go, llm_hint: \"First:\\nNAME\", llm_hint_i18n: {de: '{{ TOOL : NAME }}'}}\n",
		"plans/p.yaml":      "name: P\nsections:\n  - steps:\n      - text: Use {{tool:NAME}} or {{tool:find_it_too}}, then {{control:find_it}}.\n",
		"knowledge/k.md":    "\ufeffUse `{{tool:NAME}}`, not find_it.\n",
		"knowledge/k.de.md": "Für {{tool:NAME}}.\r\n",
		"README.md":         "{{tool:find_it}}",
	}
	for file, text := range all {
		all[file] = strings.ReplaceAll(text, "NAME", name)
	}
	all["knowledge/k.de.md"], _ = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(all["knowledge/k.de.md"])
	return all
}

func TestRenameChangesEveryReferenceAndNoOtherByte(t *testing.T) {
	dir := onDisk(t, referring("find_it"))
	if _, err := RenameTool(dir, "find_it", "look_up", nil, true); err != nil || !maps.Equal(snapshot(t, dir), referring("find_it")) {
		t.Fatal("a dry run: ", err)
	}
	mentions, err := RenameTool(dir, "find_it", "look_up", nil, false)
	if got := snapshot(t, dir); err != nil || !maps.Equal(got, referring("look_up")) {
		t.Fatalf("%v\n%q", err, got)
	}
	if got := fmt.Sprint(mentions); !strings.Contains(got, "{tools.yaml 1 false") || !strings.Contains(got, "{tools.yaml 2 true") {
		t.Error(got)
	}
}

func TestRenameLeavesTheOriginalCatalog(t *testing.T) {
	c := mustRead(t, mapFS(referring("find_it")), nil)
	renamed, err := c.RenameTool("find_it", "look_up")
	if err != nil || !sameJSON(renamed, mustRead(t, mapFS(referring("look_up")), nil)) || !sameJSON(c, mustRead(t, mapFS(referring("find_it")), nil)) {
		t.Fatal(err, renamed)
	}
}

func TestRenameIsAllOrNothing(t *testing.T) {
	for _, row := range []struct{ from, to, file, text, says string }{
		{"fnid_it", "x", "README.md", "", `did you mean "find_it"?`},
		{"find_it", "Look-Up", "README.md", "", "cannot name"},
		{"find_it", "find_it_too", "README.md", "", "is taken"},
		{"find_it", "look_up", "views.yaml", "- id: [", "views.yaml:1"},
		{"find_it", "look_up", "zones.yaml", "- {id: z, description: &d find_it, name: *d, locator: p}", "alias"},
		{"find_it", "look_up", "plans/p.yaml", "link", "is a link"},
	} {
		all := referring("find_it")
		all["README.md"], all[row.file] = all["plans/p.yaml"], row.text
		dir := onDisk(t, all)
		if link := filepath.Join(dir, row.file); row.text == "link" && (os.Remove(link) != nil || os.Symlink("../README.md", link) != nil) {
			continue
		}
		before := snapshot(t, dir)
		if _, err := RenameTool(dir, row.from, row.to, nil, false); !strings.Contains(fmt.Sprint(err), row.says) || !maps.Equal(snapshot(t, dir), before) {
			t.Errorf("%s: %v", row.says, err)
		}
	}
}

func TestAddToolsKeepsWhatIsThere(t *testing.T) {
	tools := []catalog.Tool{{Name: "old", Description: "New."}, {Name: "added", Description: "Two\nlines."}}
	for text, works := range map[string]bool{
		"absent": true, "# None yet.\n[]\n": true, "# Mine.\r\n- name: old\r\n  description: Old.": true, "---\n  - name: old\n    description: Old.\n": true,
		"[{name: old, description: Old.}]": false,
	} {
		all := files{"domain.yaml": "id: d", "tools.yaml": text}
		maps.DeleteFunc(all, func(_, text string) bool { return text == "absent" })
		dir := onDisk(t, all)
		taken, err := AddTools(dir, tools, nil, false)
		after := snapshot(t, dir)["tools.yaml"]
		if (err == nil) != works || !works && after != text {
			t.Fatalf("%q: %v", text, err)
		}
		c := mustRead(t, os.DirFS(dir), nil)
		if works && (c.Tool("added").Description != "Two\nlines." || (len(taken) == 1) != (c.Tool("old").Description == "Old.") || len(taken) == 1 && !strings.HasPrefix(after, text)) {
			t.Errorf("%q became %q", text, after)
		}
	}
}

func TestMistakesInTools(t *testing.T) {
	const head = "- name: t\n  description: d\n  parameters:\n    a: {type: string}\n"
	for text, want := range map[string]string{
		"    b: {type: integer, enum: [1, two]}":                                      `5: error: "two" is no integer`,
		"    b: {type: array, enum: [x]}":                                             "5: error: an array has no enum",
		"    b:\n      type: array\n      items: {type: text}":                        "7: error: type cannot be",
		"    b: {type: string, minimum: 1}":                                           "5: error: minimum is for the type",
		"    b: {type: number, maximum: '1,5'}":                                       "5: error: maximum cannot be",
		"    b: {type: string, pattern: '(?=x)'}":                                     "5: error: the pattern is no regular",
		"  runtime_spec: {kind: mcp, server: s}":                                      `5: error: "tool" is missing`,
		"  runtime_spec: {kind: http, url: /, server: s}":                             "5: error: a tool of the kind http has no server",
		"  runtime_spec: {kind: http, url: 'https://{secret:h}/'}":                    "5: error: \"https://{secret:h}/\" is not",
		"  runtime_spec: {kind: http, url: /, pick: ['items[].id']}":                  "5: error: \"items[].id\" is no path",
		"  runtime_spec:\n    kind: page\n    url: /\n    headers: {K: '{secret:k}'}": "8: error: the page sends this request",
		"  runtime_spec: {kind: http, url: '/?u={user:email}'}":                       `5: warning: "{user:email}" is no placeholder`,
		"  runtime_spec: {kind: http, url: /, body: {a: 1}}":                          "5: warning: a GET has no body",
		"  runtime_spec: {kind: http, url: /, headers: {Host: h}}":                    "5: warning: the header Host",
	} {
		_, findings := Read(mapFS(files{"domain.yaml": "id: d\norigins: [self]", "tools.yaml": head + text}), nil)
		if len(findings) != 1 || !strings.HasPrefix(findings.String(), "tools.yaml:"+want) {
			t.Errorf("%s: got %s", text, findings)
		}
	}
}

func TestParametersAreTranslatedAndExported(t *testing.T) {
	c := mustRead(t, mapFS(files{"domain.yaml": "id: d\nlocales: [en, de]", "tools.yaml": `- {name: t, description: d, parameters: {rows: {type: array, items:
  {type: object, properties: {n: {type: integer, enum: [0, 1], minimum: 0, title: Count, title_i18n: {de: Anzahl}}}}}}}`}), nil)
	for _, want := range [][2]string{{"de", "Anzahl"}, {"en", "Count"}} {
		if got := c.For(account.CommandLine(), want[0], time.Now()).Tools[0].Parameters["rows"].Items.Properties["n"].Title; got != want[1] {
			t.Errorf("%s: %s", want[0], got)
		}
	}
	dir := t.TempDir()
	if err := Write(dir, c, nil); err != nil || !sameJSON(mustRead(t, os.DirFS(dir), nil), c) {
		t.Error(err, snapshot(t, dir))
	}
}

func TestAnUnquotedColourIsReported(t *testing.T) {
	for _, line := range []string{"color: #0b6e4f", "color:   #0B6E4F # green", "color : #0b6e4f", `"color": #fff`, "color:\t#fff", "color:\n  #0b6e4f"} {
		if _, findings := Read(mapFS(files{"domain.yaml": "id: d\norigins: [self]\n" + line + "\napp: A\n"}), nil); len(findings) != 1 || findings[0].Line != 3 || !strings.Contains(findings[0].Message, "for a comment") {
			t.Errorf("%q: got %q", line, findings)
		}
	}
}

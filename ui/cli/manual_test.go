//go:build unix

package cli

import (
	"io/fs"
	"maps"
	"net/http"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/alecthomas/kong"
	"go.yaml.in/yaml/v3"

	"lotse/agent/lint"
	"lotse/installer/config"
)

// atLeast fails a check that has found too little to check, as after a change in how the manual is written.
func atLeast(t *testing.T, want, checked int) {
	t.Helper()
	if checked < want {
		t.Errorf("found only %d things to check", checked)
	}
}

func noVariables(string) (string, bool) { return "", false }

func TestManualLinksResolve(t *testing.T) {
	pages, linked := readManual(t), map[string]bool{"README.md": true}
	for _, page := range pages {
		for _, link := range page.links {
			to, err := url.Parse(link)
			if err != nil {
				t.Fatalf("%s: %v", page.name, err)
			}
			if to.IsAbs() {
				continue
			}
			name := page.name
			if to.Path != "" {
				name = path.Join(path.Dir(page.name), to.Path)
				linked[name] = true
			}
			target := slices.IndexFunc(pages, func(p manualPage) bool { return p.name == name })
			if _, err := os.Stat(filepath.Join(checkout, name)); err != nil {
				t.Errorf("%s: %s leads to no file", page.name, link)
			} else if to.Fragment != "" && (target < 0 || !pages[target].anchors[to.Fragment]) {
				t.Errorf("%s: %s leads to no heading", page.name, link)
			} else if page.name != "README.md" && !strings.HasPrefix(name, "docs/") {
				t.Errorf("%s: %s leads out of docs, which is all that a release has", page.name, link)
			}
		}
	}
	err := fs.WalkDir(os.DirFS(checkout), "docs", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") && !linked[name] {
			t.Errorf("no page links to %s", name)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestManualCommandsParse(t *testing.T) {
	checked := 0
	for _, page := range readManual(t) {
		for _, args := range page.calls("lotse") {
			checked++
			parsed, err := kong.Must(&grammar{}).Parse(args)
			if err == nil {
				_, err = config.Load(config.Sources{Flags: givenFlags(parsed), Env: noVariables})
			}
			if err != nil {
				t.Errorf("%s: lotse %q: %v", page.name, args, err)
			}
		}
		for _, args := range page.mentions("lotse") {
			if len(args) == 0 || args[0] == "COMMAND" {
				continue
			}
			// Tracing refuses what the grammar lacks, and passes over what a call lacks.
			traced, err := kong.Trace(kong.Must(&grammar{}), slices.DeleteFunc(args, func(arg string) bool { return arg == "…" }))
			if err != nil {
				t.Fatal(err)
			}
			if traced.Error != nil {
				t.Errorf("%s: lotse %q: %v", page.name, args, traced.Error)
			}
		}
	}
	atLeast(t, 30, checked)
}

func TestManualListsEveryCommand(t *testing.T) {
	pages := readManual(t)
	reference := pages[slices.IndexFunc(pages, func(p manualPage) bool { return p.name == "docs/reference/commands.md" })]
	for _, command := range kong.Must(&grammar{}).Model.Children {
		if reference.mentions(command.Name) == nil {
			t.Errorf("%s lacks %s", reference.name, command.Name)
		}
	}
}

func TestManualMakeTargetsExist(t *testing.T) {
	makefile, err := os.ReadFile(filepath.Join(checkout, "Makefile"))
	if err != nil {
		t.Fatal(err)
	}
	checked := 0
	for _, page := range readManual(t) {
		for _, arg := range slices.Concat(slices.Concat(page.calls("make"), page.mentions("make"))...) {
			checked++
			if !strings.Contains(arg, "=") && !strings.Contains(string(makefile), "\n"+arg+":") {
				t.Errorf("%s: there is no `make %s`", page.name, arg)
			}
		}
	}
	atLeast(t, 20, checked)
}

// The promises in security.md each name the tests that hold them.
func TestManualNamesTestsThatExist(t *testing.T) {
	exists, declared := map[string]bool{}, regexp.MustCompile(`(?m)^func (Test\w+)`)
	source := os.DirFS(checkout)
	err := fs.WalkDir(source, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.IsDir() && name != "." && (entry.Name() == "node_modules" || strings.HasPrefix(entry.Name(), ".")) {
			return fs.SkipDir
		}
		if exists[entry.Name()] = true; !strings.HasSuffix(name, "_test.go") {
			return nil
		}
		code, err := fs.ReadFile(source, name)
		for _, match := range declared.FindAllSubmatch(code, -1) {
			exists[string(match[1])] = true
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	checked, testName := 0, regexp.MustCompile(`^(Test[A-Z]\w+|[\w-]+\.spec\.ts)$`)
	for _, page := range readManual(t) {
		for _, span := range page.spans {
			if !testName.MatchString(span) {
				continue
			}
			if checked++; !exists[span] {
				t.Errorf("%s: there is no test %s", page.name, span)
			}
		}
	}
	atLeast(t, 30, checked)
}

// referenceFolder is the content folder that the examples of its reference make up.
func referenceFolder(pages []manualPage) fstest.MapFS {
	// The file that files.yaml describes. Only apply reads its bytes.
	files := fstest.MapFS{"files/hr/salaries.pdf": {Data: []byte("%PDF-1.7")}}
	for _, page := range pages {
		for _, e := range page.examples {
			if page.name == "docs/reference/content.md" && e.file() != "" {
				files[e.file()] = &fstest.MapFile{Data: []byte(e.text)}
			}
		}
	}
	return files
}

// withExample puts an example into a folder. One for domain.yaml has only the keys that it is about, and gets an id and origins.
func withExample(folder fstest.MapFS, e example) fstest.MapFS {
	for key, line := range map[string]string{"\nid:": "id: tracker\n", "\norigins:": "origins: [https://tracker.example.org]\n"} {
		if e.file() == "domain.yaml" && !strings.Contains(e.text, key) {
			e.text += line
		}
	}
	folder = maps.Clone(folder)
	// A Tool with a secret is for a domain that knows its users.
	if strings.Contains(e.text, "{secret:") {
		folder["domain.yaml"] = &fstest.MapFile{Data: []byte(string(folder["domain.yaml"].Data) + "identity: sso\n")}
	}
	folder[e.file()] = &fstest.MapFile{Data: []byte(e.text)}
	return folder
}

func TestManualFilesAreAccepted(t *testing.T) {
	pages, checked := readManual(t), 0
	folder := referenceFolder(pages)
	for _, page := range pages {
		for _, e := range page.examples {
			var err error
			switch e.file() {
			case "":
				continue
			case "lotse.yaml":
				file := filepath.Join(t.TempDir(), e.file())
				if err = os.WriteFile(file, []byte(e.text), 0o600); err == nil {
					_, err = config.Load(config.Sources{File: file, Env: noVariables})
				}
			case "prometheus.yml":
				err = yaml.Unmarshal([]byte(e.text), new(any))
			default:
				// Warnings count too. One of them is for a file that does not belong, so an example must name its file.
				if _, findings := lint.Folder(withExample(folder, e), noVariables); len(findings) > 0 {
					t.Errorf("%s: %v in:\n%s", page.name, findings, e.text)
				}
			}
			if checked++; err != nil {
				t.Errorf("%s: %v in:\n%s", page.name, err, e.text)
			}
		}
	}
	atLeast(t, 30, checked)
}

// The requests go to a running server, without their bodies. Any answer will do but that there is no such route.
func TestManualRoutesExist(t *testing.T) {
	s, checked := newSite(t), 0
	s.write("tracker/domain.yaml", "id: tracker\n")
	server := s.serve("serve")
	s.run(0, "apply", "tracker")
	token := strings.TrimSpace(s.run(0, "token", "create", "manual", "admin", "reviewer", "auditor").stdout.String())
	for _, page := range readManual(t) {
		for _, args := range slices.Concat(page.calls("curl"), page.mentions("curl")) {
			if len(args) == 0 {
				continue
			}
			checked++
			to, err := url.Parse(args[len(args)-1])
			s.must(err)
			request, err := http.NewRequestWithContext(t.Context(), curlMethod(args), server.url+to.RequestURI(), nil)
			s.must(err)
			request.Header.Set("Authorization", "Bearer "+token)
			response, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request)
			s.must(err)
			s.must(response.Body.Close())
			if slices.Contains([]int{http.StatusUnauthorized, http.StatusNotFound, http.StatusMethodNotAllowed}, response.StatusCode) {
				t.Errorf("%s: %s %s gives %s", page.name, request.Method, to, response.Status)
			}
		}
	}
	atLeast(t, 5, checked)
}

func curlMethod(args []string) string {
	switch named := slices.Index(args, "-X"); {
	case named >= 0:
		return args[named+1]
	case slices.Contains(args, "-T"):
		return http.MethodPut
	case slices.ContainsFunc(args, func(arg string) bool { return arg == "-d" || arg == "--json" || strings.HasPrefix(arg, "--data") }):
		return http.MethodPost
	}
	return http.MethodGet
}

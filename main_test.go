package main

import (
	"fmt"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// importFault says what is wrong when the package in the folder from imports a
// path, or returns "". The root folder is ".".
func importFault(from, imported string) string {
	onlyImporters := map[string]string{
		"go.etcd.io/bbolt":             "store",
		"github.com/blevesearch/bleve": "search",
		"github.com/coder/websocket":   "bridge",
		"github.com/kardianos/service": "installer",
	}
	order := []string{"store", "search", "agent", "bridge", "ui", "."}
	leaves := []string{"assets", "installer"}

	source, _, _ := strings.Cut(from, "/")
	if !slices.Contains(order, source) && !slices.Contains(leaves, source) {
		return source + " is not one of the top-level folders for code"
	}
	for library, owner := range onlyImporters {
		if (imported == library || strings.HasPrefix(imported, library+"/")) && source != owner {
			return "only " + owner + " imports " + library
		}
	}
	inner, ours := strings.CutPrefix(imported, "lotse/")
	target, _, _ := strings.Cut(inner, "/")
	switch {
	case !ours || target == source:
	case source == "." && inner != "ui/cli":
		return "main calls ui/cli and nothing else"
	case slices.Contains(leaves, source):
		return source + " imports no other top-level folder"
	case slices.Contains(leaves, target) && source != "ui":
		return "only ui imports " + target
	case slices.Index(order, target) > slices.Index(order, source):
		return fmt.Sprintf("%s lies below %s", source, target)
	}
	return ""
}

// TestImportsRunOneWay reads the files themselves, so that no build tag hides one.
// Tests are left out: a test may play a browser, or use the demo's content.
func TestImportsRunOneWay(t *testing.T) {
	files := 0
	err := fs.WalkDir(os.DirFS("."), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		base := entry.Name()
		if entry.IsDir() && name != "." && (base == "node_modules" || base == "testdata" || strings.HasPrefix(base, ".")) {
			return fs.SkipDir
		}
		if !strings.HasSuffix(base, ".go") || strings.HasSuffix(base, "_test.go") {
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		files++
		for _, spec := range file.Imports {
			imported, err := strconv.Unquote(spec.Path.Value)
			if err != nil {
				return err
			}
			if fault := importFault(path.Dir(name), imported); fault != "" {
				t.Errorf("%s imports %s: %s", name, imported, fault)
			}
		}
		return nil
	})
	if err != nil || files == 0 {
		t.Fatalf("read %d files: %v", files, err)
	}
}

func TestImportRules(t *testing.T) {
	for _, c := range []struct {
		from, imported string
		allowed        bool
	}{
		{"agent/llm", "lotse/store/fault", true},
		{"ui/cli", "lotse/installer/config", true},
		{"installer/setup", "lotse/installer/config", true},
		{"store", "go.etcd.io/bbolt", true},
		{"agent/support", "github.com/blevesearch/snowballstem", true},
		{".", "lotse/ui/cli", true},
		{".", "lotse/store", false},
		{"store/catalog", "lotse/agent/page", false},
		{"agent", "lotse/bridge", false},
		{"bridge", "lotse/assets", false},
		{"assets/demo", "lotse/store/fault", false},
		{"installer", "lotse/assets", false},
		{"search", "go.etcd.io/bbolt", false},
		{"agent/support", "github.com/blevesearch/bleve/v2/analysis", false},
		{"ui", "github.com/coder/websocket", false},
		{"ui/cli", "github.com/kardianos/service", false},
		{"internal/text", "strings", false},
	} {
		if fault := importFault(c.from, c.imported); (fault == "") != c.allowed {
			t.Errorf("%s importing %s: got %q, want allowed = %t", c.from, c.imported, fault, c.allowed)
		}
	}
}

//go:build unix

package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestFilesAreAppliedSearchedAndExported(t *testing.T) {
	for _, service := range []bool{false, true} {
		t.Run(map[bool]string{false: "alone", true: "through the service"}[service], func(t *testing.T) {
			s := newSite(t)
			if service {
				s.serve("serve")
			}
			manual := "# Waste\n\n## Glass\n\nBottles are collected on Fridays.\n" + strings.Repeat("\n", 600_000)
			s.write("content/files/city/waste.md", manual)
			s.run(0, "apply", "--dry-run", "content").prints("added   file city/waste.md")
			s.run(0, "apply", "content").prints("added   file city/waste.md")
			s.run(0, "search", "--domain", "town", "--json", "bottles").prints(`"source":"city/waste.md","title":"Waste","section":"Glass"`)
			s.run(0, "files", "--domain", "town").prints("city/waste.md  ready", "words alone")

			s.write("content/files/plan.xlsx", "x")
			s.run(1, "apply", "content").notes("Nothing was changed", "files/plan.xlsx", "CSV")
			s.must(os.Rename(filepath.Join(s.dir, "content/files/plan.xlsx"), filepath.Join(s.dir, "content/files/plan.docx")))
			s.run(1, "apply", "content").notes("Nothing was changed", "files/plan.docx")
			s.run(0, "files", "--domain", "town").prints("refused", "The last apply failed")

			s.run(0, "export", "town", "out")
			if exported, err := os.ReadFile(filepath.Join(s.dir, "out/files/city/waste.md")); string(exported) != manual {
				t.Errorf("the export differs: %v", err)
			}
			s.run(0, "apply", "out").prints("0 added, 0 changed, 0 removed")
			s.run(0, "files", "--domain", "town").prints("!refused", "!failed")
		})
	}
}

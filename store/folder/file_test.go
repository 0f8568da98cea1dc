package folder

import (
	"io"
	"maps"
	"strings"
	"testing"

	"lotse/store/catalog"
	"lotse/store/fault"
)

func TestFilesSurviveAnExport(t *testing.T) {
	const settings = "- name: hr/Gebühr.pdf\n  title: Fees\n  groups: [hr]\n"
	// The accent is a character of its own, as macOS writes it.
	fsys := mapFS(files{"domain.yaml": "id: a", "files.yaml": settings, "files/hr/Gebu\u0308hr.pdf": "\x00\xff", "files/a.txt": "a", "files/.DS_Store": "x"})
	c := mustRead(t, fsys, nil)
	for i := range c.Files {
		var err error
		if c.Files[i].Digest, err = Digest(fsys, c.Files[i].Name); err != nil {
			t.Fatal(err)
		}
	}
	dir := t.TempDir()
	err := Write(dir, c, func(f *catalog.File, w io.Writer) error {
		content, err := OpenFile(fsys, f.Name)
		if err == nil {
			_, err = io.Copy(w, content)
		}
		return err
	})
	got := snapshot(t, dir)
	if delete(got, "domain.yaml"); err != nil || !maps.Equal(got, files{"files.yaml": settings, "files/hr/Gebühr.pdf": "\x00\xff", "files/a.txt": "a"}) {
		t.Errorf("got %q, %v", got, err)
	}

	before := snapshot(t, dir)
	c.Files[0].Digest = "other"
	if err := Write(dir, c, func(*catalog.File, io.Writer) error { return nil }); fault.KindOf(err) != fault.Conflict || !maps.Equal(snapshot(t, dir), before) {
		t.Errorf("with bytes that do not fit their digest: %v", err)
	}
}

func TestMistakesAboutFiles(t *testing.T) {
	for want, mistake := range map[string]files{
		`files.yaml:1: error: there is no "salery.pdf" in files/; did you mean "salary.pdf"?`: {"files.yaml": "- name: salery.pdf"},
		`files.yaml:2: error: "salary.pdf" is listed twice`:                                   {"files.yaml": "- name: salary.pdf\n- name: salary.pdf"},
		`files.yaml:2: error: "soon" is not a date`:                                           {"files.yaml": "- name: salary.pdf\n  valid_until: soon"},
		`"groups"`:                    {"files.yaml": "- name: salary.pdf\n  group: [hr]"},
		"rename it to files.yaml":     {"files.yml": "- name: salary.pdf"},
		"rename it to files,":         {"file/a.pdf": "x"},
		"another file has the name":   {"files/Salary.pdf": "x"},
		"cannot name a file":          {"files/a\nb.pdf": "x"},
		"this folder lies more than ": {"files/" + strings.Repeat("a/", 9) + "b.pdf": "x"},
	} {
		mistake["domain.yaml"], mistake["files/salary.pdf"] = "id: a", "x"
		if c, findings := Read(mapFS(mistake), nil); c != nil || !strings.Contains(findings.String(), want) {
			t.Errorf("want %s, got:\n%s", want, findings)
		}
	}
}

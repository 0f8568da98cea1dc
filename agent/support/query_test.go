package support

import (
	"io/fs"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func TestMatchRanks(t *testing.T) {
	for _, c := range [][3]string{
		{"Where do I remove a user?", "Delete user", "Add user"},
		{"Wo kann ich Rechnungen herunterladen?", "Download invoices", "Upload invoices"},
		{"¿Dónde cambio mi contraseña?", "Passwort ändern", "Profilbild ändern"},
		{"how do I sign out", "Abmelden", "Sign in"},
		{"export the list", "Export list", "Export"},
	} {
		if better, worse := Match(c[0], c[1]), Match(c[0], c[2]); better <= worse || better < 0.7 {
			t.Errorf("%q: %q has %.2f, %q has %.2f", c[0], c[1], better, c[2], worse)
		}
	}
	if got := Match("where is it", "where it is"); got != 0 {
		t.Errorf("function words match: %v", got)
	}
}

func TestExpand(t *testing.T) {
	got := strings.Fields(Expand("How much is the invoice for form B-12?", "de"))
	for _, want := range []string{"invoice", "rechnung", "formular", "b-12"} {
		if !slices.Contains(got, want) {
			t.Errorf("%q lacks %q", got, want)
		}
	}
	if slices.Contains(got, "the") {
		t.Errorf("%q has a function word", got)
	}
}

func TestLanguage(t *testing.T) {
	for _, c := range [][3]string{
		{"Where can I find my invoices?", "de", "en"},
		{"Was kostet das?", "en", "de"},
		{"¿Cuánto cuesta?", "en", "es"},
		{"no puedo abrir el archivo", "en", "es"},
		{"B-12", "de", "de"},
		{"Où se trouve la liste de mes factures ?", "fr", "fr"},
	} {
		if got := Language(c[0], c[1]); got != c[2] {
			t.Errorf("Language(%q, %q) = %q, want %q", c[0], c[1], got, c[2])
		}
	}
}

// The lexicon is read without complaint at run time, so its mistakes must show here.
func TestWordFilesAreWellFormed(t *testing.T) {
	names, _ := fs.Glob(wordFiles, "words/*.txt")
	for _, name := range names {
		for _, line := range dataLines(name) {
			head, _, _ := strings.Cut(line, ":")
			fields := strings.Fields(head)
			ok := strings.Count(line, "|") == 2 && line == strings.ToLower(line)
			switch {
			case line[0] == '@':
				ok = slices.Contains([]string{"@light", "@action", "@thing", "@set"}, fields[0])
			case name == "words/grammar.txt":
				ok = ok && roleNamed(head) != 0
			case name == "words/measures.txt":
				value, err := strconv.ParseFloat(fields[1], 64)
				ok = err == nil && value > 0 && strings.Count(line, "|") == 2
			}
			if !ok {
				t.Errorf("%s: malformed line %q", name, line)
			}
		}
	}
}

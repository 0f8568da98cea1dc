package ui

import (
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"lotse/installer/config"
	"lotse/store/account"
	"lotse/store/folder"
)

func openParts(t testing.TB) *Parts {
	p, err := Open(config.Config{Data: t.TempDir(), Model: config.NoModel, BasePath: "/help", Slots: 1}, slog.New(slog.DiscardHandler))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = p.Close() })
	return p
}

func (p *Parts) applyFiles(t testing.TB, files map[string]string) {
	fsys := fstest.MapFS{}
	for name, text := range files {
		fsys[name] = &fstest.MapFile{Data: []byte(text)}
	}
	c, findings := folder.Read(fsys, nil)
	if c == nil {
		t.Fatal(findings)
	}
	if _, err := p.index.ApplyFolder(t.Context(), account.CommandLine(), c, fsys); err != nil {
		t.Fatal(err)
	}
}

func TestOriginals(t *testing.T) {
	const html = "<p>Gebühr</p><script>alert(1)</script>"
	p := openParts(t)
	content := map[string]string{
		"domain.yaml": "id: a\nopen_originals: true", "files.yaml": "- {name: hr.csv, groups: [hr]}",
		"files/sub/a #1.html": html, "files/hr.csv": "Name,Salary\nAda,1", "files/old.txt": "Geb\xfchr bezahlen",
	}
	p.applyFiles(t, content)
	routes, err := p.routes(http.NotFoundHandler(), nil)
	if err != nil {
		t.Fatal(err)
	}
	expect := func(link string, want ...string) {
		t.Helper()
		w := httptest.NewRecorder()
		routes.ServeHTTP(w, httptest.NewRequestWithContext(t.Context(), http.MethodGet, "/help/"+link, nil))
		var got strings.Builder
		_ = w.Result().Write(&got)
		for _, text := range want {
			if !strings.Contains(got.String(), text) {
				t.Errorf("%q is missing from:\n%s", text, &got)
			}
		}
	}
	user, staff := account.Principal{Kind: account.Anonymous, ID: "u"}, account.Principal{Kind: account.Anonymous, ID: "s", Groups: []string{"hr"}}
	page, salaries := p.originalLink(user, "a", "sub/a #1.html"), p.originalLink(staff, "a", "hr.csv")
	expect(page, html, "text/html; charset=utf-8", "Content-Security-Policy: sandbox; default-src 'none'", "nosniff", "no-referrer")
	expect(salaries, "Ada", "attachment; filename=hr.csv")
	expect(p.originalLink(user, "a", "old.txt"), "Content-Type: text/plain\r")
	expect(strings.Replace(page, "files/", "files/AAAA", 1), "404", "expired")
	expect(p.link(grant{Domain: "a", File: "old.txt", Kind: user.Kind, Expires: time.Now().Unix()}), "404")
	if link := p.originalLink(user, "a", "hr.csv"); link != "" {
		t.Errorf("outside the group: %s", link)
	}

	content["files.yaml"] = "- {name: hr.csv, groups: [board]}"
	p.applyFiles(t, content)
	expect(salaries, "404")
	content["domain.yaml"] = "id: a"
	p.applyFiles(t, content)
	if expect(page, "404"); p.originalLink(user, "a", "old.txt") != "" {
		t.Error("a link without open_originals")
	}
}

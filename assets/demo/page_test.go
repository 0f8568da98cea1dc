package demo

import (
	"html"
	"io/fs"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

// pathOfView has an application in review, which offers the most actions.
func pathOfView() map[string]string {
	return map[string]string{
		"application-list": "/", "application-new": "/applications/new", "application-detail": "/applications/AW-1034",
		"report": "/report", "settings": "/settings",
	}
}

func TestEveryTextIsTranslated(t *testing.T) {
	all, err := readTexts()
	if err != nil {
		t.Fatal(err)
	}
	for code, translated := range all {
		if len(translated) != len(all["en"]) {
			t.Errorf("%s has %d texts, en has %d", code, len(translated), len(all["en"]))
		}
		for key, english := range all["en"] {
			if text := translated[key]; text == "" || strings.Contains(text, "{id}") != strings.Contains(english, "{id}") {
				t.Errorf("%s: %s is %q, for %q", code, key, text, english)
			}
		}
	}
}

func TestEveryPageRendersInEveryLanguage(t *testing.T) {
	app := newApp(t)
	paths := slices.Collect(maps.Values(pathOfView()))
	for _, id := range regexp.MustCompile(`AW-\d+`).FindAllString(send(app, "GET /api/applications", "").Body.String(), -1) {
		paths = append(paths, "/applications/"+id)
	}
	inline := regexp.MustCompile(`<style|<script>| style=| on[a-z]+=`)
	for _, path := range paths {
		for _, code := range languages() {
			w := send(app, "GET "+path+"?lang="+code, "")
			body := w.Body.String()
			if w.Code != http.StatusOK || !strings.Contains(body, `<html lang="`+code+`">`) {
				t.Fatalf("%s in %s: %d %s", path, code, w.Code, body)
			}
			if found := inline.FindString(body); found != "" || !strings.Contains(w.Header().Get("Content-Security-Policy"), "default-src 'none'") {
				t.Errorf("%s: has %q inline, or no strict policy", path, found)
			}
		}
	}
}

func TestLinksWorkUnderAPrefix(t *testing.T) {
	app := http.StripPrefix("/base/demo", newApp(t))
	for _, path := range append(slices.Collect(maps.Values(pathOfView())), "/no/such/page/", "/applications/AW-1") {
		base := &url.URL{Path: "/base/demo" + path}
		embedded := false
		for _, m := range regexp.MustCompile(`(?:href|src)="([^"?#][^"]*)"`).FindAllStringSubmatch(send(app, "GET "+base.Path, "").Body.String(), -1) {
			target, err := base.Parse(html.UnescapeString(m[1]))
			switch {
			case err != nil:
				t.Fatal(err)
			case target.String() == "/base/embed.js?domain=demo":
				embedded = true
			case target.Host != "" || send(app, "GET "+target.String(), "").Code != http.StatusOK:
				t.Errorf("%s links to %s, which the application does not serve", path, target)
			}
		}
		if !embedded {
			t.Errorf("%s does not load the assistant", path)
		}
	}
}

func TestLanguageChoice(t *testing.T) {
	app := newApp(t)
	cookie, _, _ := strings.Cut(send(app, "GET /?lang=es", "").Header().Get("Set-Cookie"), ";")
	for _, c := range []struct{ query, cookie, accept, want string }{
		{"", "", "fr, de-AT;q=0.8, en;q=0.5", "de"},
		{"", cookie, "de", "es"},
		{"?lang=en", cookie, "de", "en"},
		{"?lang=xx", "", ";;", "en"},
	} {
		body := send(app, "GET /"+c.query, "", "Cookie", c.cookie, "Accept-Language", c.accept).Body.String()
		if !strings.Contains(body, `<html lang="`+c.want+`">`) {
			t.Errorf("%+v: the page is in another language", c)
		}
	}
}

func TestUsersTextStaysText(t *testing.T) {
	app := newApp(t)
	send(app, "POST /api/applications", form(map[string]any{"applicant": "<b>Bold</b> Ltd"}))
	for _, path := range []string{"/", "/applications/AW-1043"} {
		if body := send(app, "GET "+path, "").Body.String(); strings.Contains(body, "<b>") || !strings.Contains(body, "&lt;b&gt;Bold") {
			t.Errorf("%s does not show the name as it was typed", path)
		}
	}
}

// The content's locators are all of the form #id, so a search of the markup can check them.
func TestContentMatchesThePages(t *testing.T) {
	type entity struct {
		Label, Locator string
		Translations   map[string]string `yaml:"label_i18n"`
		Views          []string
		Fields         []entity
	}
	var entities []entity
	for _, name := range []string{"controls.yaml", "zones.yaml", "forms.yaml"} {
		var read []entity
		raw, err := fs.ReadFile(Content(), name)
		if err != nil || yaml.Unmarshal(raw, &read) != nil || len(read) == 0 {
			t.Fatalf("%s is missing, broken or empty: %v", name, err)
		}
		for _, e := range read {
			for _, field := range e.Fields {
				field.Views = e.Views
				entities = append(entities, field)
			}
			if e.Fields == nil {
				entities = append(entities, e)
			}
		}
	}
	app, paths := newApp(t), pathOfView()
	for _, e := range entities {
		if e.Views == nil {
			e.Views = slices.Collect(maps.Keys(paths))
		}
		id := strings.TrimPrefix(e.Locator, "#")
		for _, view := range e.Views {
			for _, code := range languages() {
				body := send(app, "GET "+paths[view]+"?lang="+code, "").Body.String()
				if n := strings.Count(body, ` id="`+id+`"`); n != 1 {
					t.Errorf("%s matches %d elements of %s", e.Locator, n, view)
				}
				label := e.Label
				if code != "en" {
					label = e.Translations[code]
				}
				labelled := regexp.MustCompile(` (id|for)="` + id + `"[^>]*>` + regexp.QuoteMeta(label) + `</`)
				if e.Label != "" && !labelled.MatchString(body) {
					t.Errorf("%s on %s is not labelled %q in %s", e.Locator, view, label, code)
				}
			}
		}
	}
}

package demo

import (
	"bytes"
	"fmt"
	"html/template"
	"net/http"
	"strings"
	"time"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

func readPages() (map[string]*template.Template, error) {
	functions := template.FuncMap{"choices": choices, "statuses": statuses, "languages": languages}
	pages := map[string]*template.Template{}
	for _, name := range []string{"list", "new", "detail", "report", "settings", "missing"} {
		parsed, err := template.New("layout.gohtml").Funcs(functions).
			ParseFS(files, "templates/layout.gohtml", "templates/parts.gohtml", "templates/"+name+".gohtml")
		if err != nil {
			return nil, err
		}
		pages[name] = parsed
	}
	return pages, nil
}

// page is what a template is given.
type page struct {
	Name string
	Lang string
	// Root leads from this page to the application's first one. Every link starts
	// with it, so the application works under any prefix.
	Root  string
	User  string
	Data  any
	texts texts
}

// T is the text whose key is the parts joined by dots. A missing one fails the page.
func (p page) T(parts ...any) (string, error) {
	key := make([]string, len(parts))
	for i, part := range parts {
		key[i] = fmt.Sprint(part)
	}
	text, ok := p.texts[strings.Join(key, ".")]
	if !ok {
		return "", fmt.Errorf("no text %q in %s", strings.Join(key, "."), p.Lang)
	}
	return text, nil
}

// Date writes a day as the page's language does.
func (p page) Date(t time.Time) string { return t.Format(p.texts["format.date"]) }

// Number groups digits as the page's language does.
func (p page) Number(n int) string { return message.NewPrinter(language.Make(p.Lang)).Sprint(n) }

// With is the same page with other Data, for a shared part.
func (p page) With(data any) page {
	p.Data = data
	return p
}

func (d *desk) render(w http.ResponseWriter, r *http.Request, code int, name string, data any) {
	lang := chooseLanguage(r)
	p := page{Name: name, Lang: lang, Root: "./", User: d.register.currentSettings().Name, Data: data, texts: d.texts[lang]}
	if depth := strings.Count(r.URL.EscapedPath(), "/") - 1; depth > 0 {
		p.Root = strings.Repeat("../", depth)
	}
	var html bytes.Buffer
	if err := d.pages[name].Execute(&html, p); err != nil {
		http.Error(w, "The demo could not draw this page: "+err.Error(), http.StatusInternalServerError)
		return
	}
	rememberLanguage(w, r)
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(code)
	_, _ = html.WriteTo(w) // It fails only when the browser has gone.
}

func countByStatus(applications []application) map[status]int {
	counts := map[status]int{}
	for _, a := range applications {
		counts[a.Status]++
	}
	return counts
}

// listPage holds every row and hides those that the filter leaves out, so that filtering needs no page load.
func (d *desk) listPage(w http.ResponseWriter, r *http.Request) {
	all, f := d.register.list(filter{}), readFilter(r)
	d.render(w, r, http.StatusOK, "list", struct {
		Applications []application
		Counts       map[status]int
		Filter       filter
		Shown        int
	}{all, countByStatus(all), f, len(d.register.list(f))})
}

func (d *desk) newPage(w http.ResponseWriter, r *http.Request) {
	d.render(w, r, http.StatusOK, "new", nil)
}

func (d *desk) detailPage(w http.ResponseWriter, r *http.Request) {
	a, err := d.register.get(r.PathValue("id"))
	if err != nil {
		d.missingPage(w, r)
		return
	}
	d.render(w, r, http.StatusOK, "detail", a)
}

func (d *desk) reportPage(w http.ResponseWriter, r *http.Request) {
	counts := map[string]map[status]int{"": countByStatus(d.register.list(filter{}))}
	for _, kind := range choices("type") {
		counts[kind] = countByStatus(d.register.list(filter{Type: kind}))
	}
	d.render(w, r, http.StatusOK, "report", counts)
}

func (d *desk) settingsPage(w http.ResponseWriter, r *http.Request) {
	d.render(w, r, http.StatusOK, "settings", d.register.currentSettings())
}

func (d *desk) missingPage(w http.ResponseWriter, r *http.Request) {
	d.render(w, r, http.StatusNotFound, "missing", nil)
}

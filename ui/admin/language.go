package admin

import (
	"encoding/json"
	"fmt"
	"html/template"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/language"

	"lotse/store/account"
)

// tongue is the backoffice in one language.
type tongue struct {
	Code, Name string
	texts      map[string]string
	templates  map[string]*template.Template
}

// languageCodes begins with the default. Each has a file in assets/admin/locales.
func languageCodes() []string { return []string{"en", "de", "es"} }

func (p *Pages) readLanguages() (all []*tongue, err error) {
	for _, code := range languageCodes() {
		l := &tongue{Code: code, templates: map[string]*template.Template{}}
		raw, err := fs.ReadFile(p.Files, "locales/"+code+".json")
		if err == nil {
			err = json.Unmarshal(raw, &l.texts)
		}
		if err == nil {
			err = p.readTemplates(l)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", code, err)
		}
		l.Name, all = l.texts["language"], append(all, l)
	}
	return all, nil
}

// readTemplates gives each page the layout and the shared parts, whose files begin with "layout".
func (p *Pages) readTemplates(l *tongue) error {
	funcs := template.FuncMap{
		"t":     l.text,
		"grant": l.grant,
		"date":  func(t time.Time) string { return t.Local().Format(l.texts["format.date"]) },
		"time":  func(t time.Time) string { return t.Local().Format(l.texts["format.time"]) },
		"link":  func(path string) string { return p.base + path },
		"asset": func(name string) string { return p.base + "/assets/admin/" + name + "?v=" + p.version },
	}
	names, err := fs.Glob(p.Files, "templates/*.gohtml")
	for _, file := range names {
		if name := strings.TrimSuffix(path.Base(file), ".gohtml"); err == nil && !strings.HasPrefix(name, "layout") {
			l.templates[name], err = template.New(name).Funcs(funcs).ParseFS(p.Files, "templates/layout*.gohtml", file)
		}
	}
	return err
}

// text fills a text's {name} placeholders from pairs of name and value.
func (l *tongue) text(key string, pairs ...any) (string, error) {
	text, ok := l.texts[key]
	if !ok || len(pairs)%2 != 0 {
		return "", fmt.Errorf("no text %q with those values in %s.json", key, l.Code)
	}
	var replacements []string
	for pair := range slices.Chunk(pairs, 2) {
		replacements = append(replacements, fmt.Sprintf("{%v}", pair[0]), fmt.Sprint(pair[1]))
	}
	return strings.NewReplacer(replacements...).Replace(text), nil
}

func (l *tongue) grant(g account.Grant) (string, error) {
	role := l.texts["role."+string(g.Role)]
	if g.App == "" {
		return l.text("grant.all", "role", role)
	}
	return l.text("grant.app", "role", role, "app", g.App)
}

// choose takes the address's language, then the remembered one, then the browser's.
func (p *Pages) choose(asked, remembered, accepted string) *tongue {
	wanted := []string{asked, remembered}
	tags, _, _ := language.ParseAcceptLanguage(accepted[:min(len(accepted), 500)]) // A malformed header says nothing.
	for _, tag := range tags {
		base, _ := tag.Base()
		wanted = append(wanted, base.String())
	}
	for _, code := range wanted {
		if at := slices.Index(languageCodes(), code); at >= 0 {
			return p.languages[at]
		}
	}
	return p.languages[0]
}

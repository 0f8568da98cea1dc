package catalog

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"lotse/store/account"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.nofailfile", "true")
	os.Exit(m.Run())
}

// populate gives every list and map an item, and every translatable field a text in two locales.
// Parameters hold parameters, so depth ends it.
func populate(v reflect.Value, depth int) {
	if depth == 0 {
		return
	}
	depth--
	switch v.Kind() {
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		populate(v.Elem(), depth)
	case reflect.Slice:
		if v.Type().Elem().Kind() == reflect.Struct {
			v.Set(reflect.MakeSlice(v.Type(), 1, 1))
			populate(v.Index(0), depth)
		}
	case reflect.Map:
		if v.Type().Elem() == reflect.TypeFor[Parameter]() {
			var p Parameter
			populate(reflect.ValueOf(&p).Elem(), depth)
			v.Set(reflect.ValueOf(map[string]Parameter{"q": p}))
		}
	case reflect.Struct:
		for field, value := range v.Fields() {
			name, translates := strings.CutSuffix(field.Name, "I18n")
			if !translates {
				populate(value, depth)
				continue
			}
			text := func(s string) reflect.Value {
				return reflect.ValueOf(map[reflect.Kind]any{
					reflect.String: s, reflect.Slice: []string{s}, reflect.Map: map[string]string{"f": s},
				}[field.Type.Elem().Kind()])
			}
			v.FieldByName(name).Set(text("ENGLISH"))
			value.Set(reflect.MakeMap(field.Type))
			value.SetMapIndex(reflect.ValueOf("de"), text("GERMAN"))
		}
	}
}

func asJSON(v any) string {
	data, _ := json.Marshal(v)
	return string(data)
}

func TestForTranslatesEveryFieldAndLeavesTheWholeAlone(t *testing.T) {
	var c Catalog
	populate(reflect.ValueOf(&c).Elem(), 10)
	c.Domain.Locales = []string{"en", "de", "es"}
	whole := asJSON(c)
	for locale, want := range map[string]string{"de": "GERMAN", "de-AT": "GERMAN", "en": "ENGLISH", "es": "ENGLISH", "fr": "ENGLISH"} {
		got := asJSON(c.For(account.Principal{}, locale, time.Now()))
		if strings.Count(got, want) != strings.Count(whole, "GERMAN") || strings.Contains(got, "_i18n") {
			t.Errorf("%s: %s", locale, got)
		}
	}
	if asJSON(c) != whole {
		t.Error("For changed the whole catalog")
	}
}

func TestForHides(t *testing.T) {
	plan := func(id, view, text string) ActionPlan {
		return ActionPlan{ID: id, Sections: []Section{{View: view, Steps: []Step{{Text: text}}}}}
	}
	c := &Catalog{
		Views: []View{{ID: "list"}, {ID: "beta", Draft: true}},
		Zones: []Zone{{ID: "draft-zone", Draft: true}},
		Tools: []Tool{{Name: "draft_tool", Draft: true}},
		Controls: []Control{
			{ID: "inner", Label: "I", Prerequisites: []Prerequisite{{Control: "item"}}},
			{ID: "item", Label: "I", Prerequisites: []Prerequisite{{Control: "menu"}}},
			{ID: "menu", Label: "M", Groups: []string{"hr", "it"}},
			{ID: "save", Label: "S"},
		},
		Forms: []Form{{ID: "pay", Name: "P", SubmitControlID: "inner"}},
		Plans: []ActionPlan{plan("plain", "list", "{{control:save}}"), plan("raise", "list", "{{form:pay}}"), plan("new", "beta", "Look.")},
		Knowledge: []Knowledge{
			{ID: "today", ValidUntil: "2030-06-15"},
			{ID: "yesterday", ValidUntil: "2030-06-14"},
			{ID: "noon", ValidUntil: "2030-06-15T12:00:00Z"},
			{ID: "unfinished", Draft: true},
		},
	}
	const member = "list inner item menu save pay plain raise today"
	for _, row := range []struct {
		p    account.Principal
		want string
	}{
		{account.Principal{Groups: []string{"sales"}}, "list save plain today"},
		{account.Principal{Groups: []string{"it"}}, member},
		{account.CommandLine(), member},
	} {
		v := c.For(row.p, "en", time.Date(2030, 6, 15, 23, 59, 0, 0, time.UTC))
		got := slices.Concat(keys(v.Views), keys(v.Zones), keys(v.Tools), keys(v.Controls), keys(v.Forms), keys(v.Plans), keys(v.Knowledge))
		if strings.Join(got, " ") != row.want {
			t.Errorf("%v sees %v", row.p, got)
		}
	}
}

func TestKnowledgeFallsBack(t *testing.T) {
	k := Knowledge{Title: "Gebühren", Locale: "de", Body: "de", Translations: map[string]Translation{
		"en": {Body: "# Fees #"}, "pt-BR": {Title: "Taxas", Body: "pt"}, "es": {Body: "es", Draft: true},
	}}
	for locale, want := range map[string]string{"de-CH": "de Gebühren", "pt": "pt-BR Taxas", "es": "en Fees", "fr": "en Fees"} {
		if got := k.In(locale, "en"); got.Locale+" "+got.Title != want {
			t.Errorf("%s: got %+v", locale, got)
		}
	}
}

func TestLocale(t *testing.T) {
	d := Domain{Locales: []string{"en", "de-CH", "de", "pt-BR"}}
	for preferred, want := range map[string]string{"": "en", "?": "en", "de-AT en": "de", "DE_ch": "de-CH", "fr pt-PT": "pt-BR"} {
		if got := d.Locale(strings.Fields(preferred)...); got != want {
			t.Errorf("%q: got %s, want %s", preferred, got, want)
		}
	}
}

func TestAllowsOrigin(t *testing.T) {
	d := Domain{Origins: []string{"https://App.example.org:443/", "http://[::1]:8080", "https://bürger.example"}}
	for origin, want := range map[string]bool{
		"https://app.example.org": true, "http://[::1]:8080": true, "https://xn--brger-kva.example": true,
		"http://app.example.org": false, "https://app.example.org:8443": false, "https://app.example.org.other.example": false,
		"https://sub.app.example.org": false, "https://x@app.example.org": false, "null": false, "": false, OriginSelf: false,
	} {
		if d.AllowsOrigin(origin) != want {
			t.Errorf("%q: want %v", origin, want)
		}
	}
}

func TestMatchView(t *testing.T) {
	c := &Catalog{Views: []View{
		{ID: "repo", URL: "/:owner/:repo/*"},
		{ID: "issue", URL: "/:owner/:repo/issues/:n"},
		{ID: "new", URL: "/:owner/:repo/issues/new"},
		{ID: "edit", URL: "/:owner/:repo/issues/:n", Detect: "#edit"},
		{ID: "login", Detect: "#login"},
		{ID: "home", URL: "/"},
		{ID: "stars", URL: "/:owner?tab=stars"},
		{ID: "spa", URL: "/#/cases/:id"},
		{ID: "nested", URL: "*/desk/anträge"},
	}}
	for page, want := range map[string]string{
		"/a/b": "repo", "/a/b/wiki/x": "repo", "/a/b/issues/7?x=1#c2": "issue", "/a/b/issues/new/": "new", "/a/b%2Fc/issues/new": "new",
		"/a/b/issues/7 #edit": "edit", "/a #edit": "", "/a #login": "login", "": "home", "/#top": "home",
		"/a?page=2&tab=stars": "stars", "/a?tab=other": "", "/#/cases/4?x=1": "spa", "/x/y/desk/antr%C3%A4ge": "nested",
	} {
		path, matched, _ := strings.Cut(page, " ")
		var got string
		if v := c.MatchView("https://app.example.org"+path, []string{matched}); v != nil {
			got = v.ID
		}
		if got != want {
			t.Errorf("%q: got %q, want %q", page, got, want)
		}
	}
}

func TestExpandTokens(t *testing.T) {
	c := &Catalog{
		Controls: []Control{{ID: "a", Label: "Save"}}, Forms: []Form{{ID: "a", Name: "Permit"}},
		Tools: []Tool{{Name: "find_it"}}, Zones: []Zone{{ID: "a", Name: "Menu"}},
	}
	got := c.ExpandTokens("{{control:a}}, {{ Form: a }}, {{tool:find_it}}, {{zone:a}}, {{control:secret}}, {{ .Name }}")
	if want := "Save, Permit, find it, Menu, …, {{ .Name }}"; got != want {
		t.Errorf("got %q", got)
	}
	part := rapid.SampledFrom([]string{"{", "}", "{{", "}}", "control:", "a", " ", "{{control:a}}"})
	rapid.Check(t, func(t *rapid.T) {
		c.Controls[0].Label = strings.Join(rapid.SliceOfN(part, 0, 5).Draw(t, "label"), "")
		if got := c.ExpandTokens(strings.Join(rapid.SliceOfN(part, 0, 12).Draw(t, "text"), "")); Tokens(got) != nil {
			t.Fatalf("%q has a raw token", got)
		}
	})
}

func TestLimits(t *testing.T) {
	long, many := &Catalog{Domain: Domain{ID: "d", Greeting: strings.Repeat("ü", MaxText+1)}}, &Catalog{Domain: Domain{ID: "d"}}
	many.Controls = make([]Control, MaxEntities+1)
	for limit, c := range map[int]*Catalog{MaxText: long, MaxEntities: many} {
		if err := c.Validate().Err(); !strings.Contains(fmt.Sprint(err), fmt.Sprint(limit)) {
			t.Errorf("past %d: %v", limit, err)
		}
	}
}

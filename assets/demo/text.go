package demo

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"

	"golang.org/x/text/language"
)

const languageCookie = "permit_desk_language"

// texts are the application's words in one language, by key.
type texts map[string]string

// languages begins with the default.
func languages() []string { return []string{"en", "de", "es"} }

func readTexts() (map[string]texts, error) {
	all := map[string]texts{}
	for _, code := range languages() {
		raw, err := files.ReadFile("locales/" + code + ".json")
		if err != nil {
			return nil, err
		}
		var t texts
		if err := json.Unmarshal(raw, &t); err != nil {
			return nil, fmt.Errorf("%s.json: %w", code, err)
		}
		all[code] = t
	}
	return all, nil
}

// chooseLanguage takes ?lang=, then the remembered choice, then the browser's preference.
func chooseLanguage(r *http.Request) string {
	wanted := []string{r.URL.Query().Get("lang")}
	if cookie, err := r.Cookie(languageCookie); err == nil {
		wanted = append(wanted, cookie.Value)
	}
	tags, _, _ := language.ParseAcceptLanguage(r.Header.Get("Accept-Language")) // A malformed header says nothing.
	for _, tag := range tags {
		base, _ := tag.Base()
		wanted = append(wanted, base.String())
	}
	for _, code := range wanted {
		if slices.Contains(languages(), code) {
			return code
		}
	}
	return languages()[0]
}

func rememberLanguage(w http.ResponseWriter, r *http.Request) {
	if code := r.URL.Query().Get("lang"); slices.Contains(languages(), code) {
		http.SetCookie(w, &http.Cookie{
			Name: languageCookie, Value: code, Path: "/", HttpOnly: true, Secure: r.TLS != nil, SameSite: http.SameSiteLaxMode,
		})
	}
}

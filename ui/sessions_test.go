package ui

import (
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"

	"lotse/store/account"
)

func (p *Parts) getPublic(t *testing.T, path string) *httptest.ResponseRecorder {
	t.Helper()
	routes, err := p.routes(http.NotFoundHandler(), nil)
	if err != nil {
		t.Fatal(err)
	}
	w := httptest.NewRecorder()
	routes.ServeHTTP(w, httptest.NewRequestWithContext(t.Context(), http.MethodGet, "/help/"+path, nil))
	return w
}

func TestSignInServesOnlyTheDomainsOrigins(t *testing.T) {
	p := openParts(t)
	p.applyFiles(t, map[string]string{"domain.yaml": "id: a\nidentity: sso\norigins: [https://app.example.org]"})
	p.applyFiles(t, map[string]string{"domain.yaml": "id: b\norigins: [https://other.example.org]"})
	for query, want := range map[string]string{
		"domain=a&state=12345678&origin=https://other.example.org":    "does not allow the origin",
		"domain=a&state=12345678&origin=https://app.example.org/path": "no usable Origin",
		"domain=a&state=12345678&origin=*":                            "no usable Origin",
		"domain=b&state=12345678&origin=https://other.example.org":    "does not use the organisation's sign-in",
		"domain=c&state=12345678&origin=https://app.example.org":      "no domain",
		"domain=a&origin=https://app.example.org":                     "incomplete",
		"domain=a&state=12345678&origin=https://app.example.org":      "sign_in",
	} {
		if w := p.getPublic(t, "panel/sign-in?"+query); w.Code != http.StatusForbidden || !strings.Contains(w.Body.String(), want) {
			t.Errorf("%s: got %d %s", query, w.Code, w.Body)
		}
	}
}

func TestOriginalsFollowGroupsAndLevels(t *testing.T) {
	p := openParts(t)
	content := map[string]string{
		"domain.yaml": "id: a\nidentity: sso\nopen_originals: true", "files.yaml": "- {name: hr.txt, groups: [hr]}", "files/hr.txt": "The marker is quokka.",
	}
	p.applyFiles(t, content)
	user := account.Principal{Kind: account.User, ID: "sso/anna"}
	for i := range 500 {
		user.Groups = append(user.Groups, "cn=team "+strconv.Itoa(i))
	}
	if link := p.originalLink(user, "a", "hr.txt"); link != "" {
		t.Errorf("outside the group: %s", link)
	}
	user.Groups = append(user.Groups, "hr")
	link := p.originalLink(user, "a", "hr.txt")
	if w := p.getPublic(t, link); len(link) > 2000 || !strings.Contains(w.Body.String(), "quokka") {
		t.Errorf("a link of %d bytes gave %s", len(link), w.Body)
	}
	content["domain.yaml"] += "\nusers: {groups: [{group: hr, access: off}]}"
	p.applyFiles(t, content)
	if w := p.getPublic(t, link); w.Code != http.StatusNotFound {
		t.Errorf("with the assistant off: %d %s", w.Code, w.Body)
	}
}

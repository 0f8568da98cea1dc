package ui

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"html"
	"io/fs"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"lotse/store/account"
	"lotse/store/catalog"
	"lotse/ui/auth"
	"lotse/ui/content"
)

func (o *office) stored(domain string) *catalog.Catalog {
	o.Helper()
	c, err := o.store.Catalog(account.CommandLine(), domain)
	o.must(err)
	return c
}

// demoFiles has every kind of entity, inside a folder.
func (o *office) demoFiles() map[string]string {
	demo := os.DirFS("../assets/demo/content")
	files := map[string]string{"desk/files/Gebühren/pay.txt": secretFile, "desk/files/b.txt": "Another.", "desk/files.yaml": "- {name: b.txt, title: B}"}
	o.must(fs.WalkDir(demo, ".", func(name string, _ fs.DirEntry, err error) error {
		if text, unread := fs.ReadFile(demo, name); unread == nil {
			files["desk/"+name] = string(text)
		}
		return err
	}))
	return files
}

func (o *office) zipOf(files map[string]string) string {
	var out bytes.Buffer
	z := zip.NewWriter(&out)
	for name, text := range files {
		w, err := z.Create(name)
		o.must(err)
		_, err = w.Write([]byte(text))
		o.must(err)
	}
	o.must(z.Close())
	return out.String()
}

func TestADomainIsCreatedOnceAndStartsAfreshAfterItsDeletion(t *testing.T) {
	o := newOffice(t)
	anna := o.member("anna", account.Grant{Role: account.Admin})
	const asked = `{"app": "Bürger-Straße 1", "address": "https://Portal.example.org/start?x=1"}`
	anna.send("POST", "/api/v1/domains", asked).has(200, `"domain":"buerger-strasse-1"`)
	anna.send("POST", "/api/v1/domains", `{"app": "B", "id": "a"}`).has(409, "already")
	anna.send("POST", "/api/v1/domains", `{"app": "Б"}`).has(400, "No id")
	anna.send("POST", "/admin/new-domain", "app=Kept&address=portal.example.org").has(400, `value="Kept"`, "not an origin")
	o.member("bert", account.Grant{Role: account.Author, App: "B"}).send("POST", "/api/v1/domains", `{"app": "A", "id": "mine"}`).has(403)
	anna.send("GET", "/api/v1/domains", "").has(200, `["https://portal.example.org"]`, `"app":"A"`)
	anna.send("GET", "/admin/domains/b", "").has(303, "Location: /help/admin/domains/b/start")
	o.member("audrey", account.Grant{Role: account.Auditor, App: "B"}).send("GET", "/admin/domains/b", "").has(303, "/b/audit")

	o.applyFiles(t, map[string]string{"domain.yaml": "id: b\napp: B", "files/pay.txt": secretFile})
	const search = `{"query": "salary", "limit": 5}`
	anna.send("POST", "/api/v1/domains/b/search", search).has(200, "director")
	anna.send("DELETE", "/api/v1/domains/b?confirm=a", "").has(400, "cannot be undone")
	anna.send("PUT", "/api/v1/hold", "").has(200)
	anna.send("GET", "/admin/domains/b/settings/delete", "").has(200, "legal hold", `!name="confirm"`)
	anna.send("DELETE", "/api/v1/domains/b?confirm=b", "").has(409, "hold")
	anna.send("DELETE", "/api/v1/hold", "").has(200)
	index := filepath.Join(o.config.Data, "index", fmt.Sprintf("%x", "b"))
	_, before := os.Stat(index)
	anna.send("DELETE", "/api/v1/domains/b?confirm=b", "").has(200, `"file":1`)
	if _, after := os.Stat(index); before != nil || after == nil {
		t.Errorf("the index before: %v, and after: %v", before, after)
	}
	anna.send("POST", "/api/v1/domains", `{"app": "B"}`).has(200)
	anna.send("POST", "/api/v1/domains/b/search", search).has(200, `"hits":[]`)
}

func TestRenamingAnAppTakesItsRolesAlong(t *testing.T) {
	o := newOffice(t)
	anna, bert := o.member("anna", account.Grant{Role: account.Admin}), o.member("bert", account.Grant{Role: account.Author, App: "B"})
	o.member("carl", account.Grant{Role: account.Reviewer, App: "C"})
	rename := func(to string) response {
		return anna.send("POST", "/api/v1/apps/rename", `{"from": "B", "to": "`+to+`"}`)
	}
	rename("A").has(409, "already an App")
	rename("C").has(409, "proxy:carl")
	bert.send("GET", "/api/v1/domains", "").has(200, `"app":"B"`)
	rename("Payroll").has(200)
	bert.token().send("GET", "/api/v1/domains/b", "").has(200, `"app":"Payroll"`)
	rename("Again").has(404)
}

func TestTheStartRemembersLittleOfPages(t *testing.T) {
	o := newOffice(t)
	anna := o.member("anna", account.Grant{Role: account.Author})
	come := func(path string, header ...string) {
		page := o.visitor()
		for i := 0; i < len(header); i += 2 {
			page.header.Set(header[i], header[i+1])
		}
		page.send("GET", path+"?domain=b", "")
	}
	start := func(words ...string) response {
		t.Helper()
		return anna.send("GET", "/api/v1/domains/b/start", "").has(200, words...)
	}
	start(`http://lotse.example.org/help/embed.js?domain=b`, "connect-src http://lotse.example.org ws://lotse.example.org", `"pages":[]`)
	come("/embed.js")
	start(`"unnamed"`, `"seen":false`)
	come("/embed.js", "Referer", "https://b.example.org/patients/ada?q=1")
	start(`"https://b.example.org","state":"refused"`, "!ada", `"seen":false`)
	anna.send("POST", "/api/v1/domains/b/origins", `{"origin": "https://b.example.org"}`).has(200)
	start(`"loaded"`, `"seen":true`, `"insecure":true`, "!unnamed")
	come("/bridge", "Origin", "https://b.example.org")
	start(`"no_socket"`)
	come("/bridge", "Origin", "https://b.example.org", "Upgrade", "websocket")
	for i := range 100 {
		come("/embed.js", "Referer", fmt.Sprintf("https://stranger%d.example.org/", i))
	}
	for _, odd := range []string{"https://b.exаmple.org", "https://" + strings.Repeat("long.", 100) + "org", "android-app://odd"} {
		come("/embed.js", "Referer", odd)
	}
	come("/embed.js", "Referer", "https://b.example.org/")
	anna = anna.token()
	anna.header.Set("X-Forwarded-Proto", "https")
	if n := strings.Count(start(`"connected"`, "wss://lotse.example.org", "!insecure", "!long", "!odd", "!а").body, `"origin"`); n != 9 {
		t.Errorf("%d origins are remembered", n)
	}
	o.config.SignIn.PublicURL = "https://help.example.org"
	if got := auth.New(o.config, o.store, o.log, "").URLFor(httptest.NewRequestWithContext(t.Context(), "GET", "/", nil), auth.Caller{}); got != "https://help.example.org/help" {
		t.Errorf("with public_url: %s", got)
	}
}

func TestExportImportExportIsIdentical(t *testing.T) {
	o := newOffice(t)
	anna := o.member("anna", account.Grant{Role: account.Author})
	files := o.demoFiles()
	anna.send("POST", "/api/v1/imports?dry_run&id=copy", o.zipOf(files)).has(200, `"from":"demo"`, `"kind":"case"`)
	anna.send("GET", "/api/v1/domains/copy", "").has(404)
	if missing, err := o.store.MissingFiles(account.CommandLine(), []string{fmt.Sprintf("%x", sha256.Sum256([]byte(secretFile)))}); len(missing) != 1 {
		t.Errorf("a preview has stored a file (%v)", err)
	}
	anna.send("POST", "/api/v1/imports?id=copy", o.zipOf(files)).has(200)
	anna.send("POST", "/api/v1/imports?id=copy", o.zipOf(files)).has(409, "already")
	anna.send("POST", "/api/v1/domains/copy/origins", `{"origin": "https://edited.example.org"}`).has(200)
	first := anna.send("GET", "/api/v1/domains/copy/export", "").has(200, "copy.zip", "cases/export.yaml", "files/Gebühren/pay.txt").body

	other := o.member("adam", account.Grant{Role: account.Admin})
	other.send("DELETE", "/api/v1/domains/copy?confirm=copy", "").has(200)
	other.send("POST", "/api/v1/imports", first).has(200)
	other.send("POST", "/api/v1/domains/copy/import?dry_run", first).has(200, `"items":[]`, "!reordered")
	other.send("POST", "/api/v1/domains/copy/search", `{"query": "salary of the director", "limit": 3}`).has(200, "pay.txt")
	if other.send("GET", "/api/v1/domains/copy/export", "").body != first {
		t.Error("the second export differs from the first")
	}

	var preview content.Import
	anna.send("POST", "/api/v1/domains/copy/origins", `{"origin": "https://again.example.org"}`).has(200)
	back := "/api/v1/domains/copy/import?"
	o.must(json.Unmarshal([]byte(anna.send("POST", back+"dry_run=true", o.zipOf(files)).has(200, `"edited_by":"staff:`, `"editor":"proxy:anna"`, `"settings":["origins"]`).body), &preview))
	anna.send("POST", back, o.zipOf(files)).has(409, "undo edits", "(edited by proxy:anna)")
	anna.send("POST", "/api/v1/domains/copy/origins", `{"origin": "https://later.example.org"}`).has(200)
	anna.send("POST", back+"force&against="+preview.Against, o.zipOf(files)).has(409, "since the preview")
	anna.send("POST", back+"force", o.zipOf(files)).has(200)

	// PATH is set in the service's environment, which an import must not read.
	prying := o.zipOf(map[string]string{"domain.yaml": `{id: copy, origins: ["https://${PATH}"]}`})
	anna.send("POST", back+"dry_run", prying).has(200, "PATH is not set")
	anna.send("POST", back+"force", prying).has(400, "domain.yaml:1")
	bert := o.member("bert", account.Grant{Role: account.Author, App: "B"})
	bert.send("POST", "/api/v1/domains/b/import", o.zipOf(map[string]string{"domain.yaml": "{id: b, app: B, provider: cloud}"})).has(403, "provider")
	bert.send("POST", "/api/v1/imports", o.zipOf(map[string]string{"domain.yaml": "{id: c, app: A}"})).has(403)
}

func TestImportingAnExportChangesNothing(t *testing.T) {
	o := newOffice(t)
	anna := o.member("anna", account.Grant{Role: account.Author})
	for _, id := range []string{"zebra", "ant"} {
		for kind, fields := range map[string]string{
			"knowledge": `"title": "Animals", "body": "They need a permit."`,
			"plan":      `"name": "Wait", "sections": [{"steps": [{"text": "Wait."}]}]`,
			"case":      `"question": "Why?", "expect": {"mode": ["unknown"]}`,
		} {
			anna.send("POST", "/api/v1/domains/b/entities/"+kind, fmt.Sprintf(`{"entity": {"id": %q, %s}}`, id, fields)).has(200)
		}
	}
	zip := anna.send("GET", "/api/v1/domains/b/export", "").has(200).body
	anna.send("POST", "/api/v1/domains/b/import?dry_run", zip).has(200, `"items":[]`, "!reordered")
}

// settingsForm returns the hidden fields of the form. A field that is not sent counts as not shown.
func settingsForm(page response) url.Values {
	form := url.Values{}
	for _, m := range regexp.MustCompile(`name="(version|base)" value="([^"]*)"`).FindAllStringSubmatch(page.body, -1) {
		form.Set(m[1], html.UnescapeString(m[2]))
	}
	return form
}

func TestSettingsLoseNothing(t *testing.T) {
	o := newOffice(t)
	o.applyFiles(t, map[string]string{"domain.yaml": `{id: b, app: B, locales: [en, de], greeting: Hello, greeting_i18n: {de: Hallo},
		origins: ["${B:-https://b.example.org}"], skills: {discovered: [{id: "GET /x", block: true}]}}`})
	anna, before := o.member("anna", account.Grant{Role: account.Author}), o.stored("b").Domain
	const path = "/admin/domains/b/settings"
	form := settingsForm(anna.send("GET", path, "").has(200, "Hallo")).Encode()
	anna.send("POST", path, form+"&color=green&greeting=Typed&knowledge_budget=4000").has(400, ">Typed<", `value="green"`, "not a colour", "aria-invalid")
	anna.send("POST", path, form+"&knowledge_budget=4.000").has(400, `value="4.000"`, "no whole number")
	anna.send("POST", path, form+"&origins=https://b.example.org%0D%0A&color=%23123&skills.observe=false&users.groups=Front+desk&users.groups.access=off").has(303)
	before.Color, before.Skills.Observe, before.Users.Groups = "#123", new(false), []catalog.GroupAccess{{Group: "Front desk", Access: catalog.AccessOff}}
	if after := o.stored("b").Domain; !reflect.DeepEqual(after, before) {
		t.Errorf("got  %+v\nwant %+v", after, before)
	}

	stale := anna.send("POST", path, form+"&color=&greeting=Mine").has(409, "Somebody has changed", ">Mine<", `value="#123"`)
	if o.stored("b").Domain.Greeting != "Hello" {
		t.Error("a stale form was saved")
	}
	anna.send("POST", path, settingsForm(stale).Encode()+"&color=%23123&greeting=Mine&origins=https://new.example.org/page").has(303)
	if d := o.stored("b").Domain; d.Greeting != "Mine" || d.Color != "#123" || fmt.Sprint(d.Origins, d.OriginsWritten) != "[https://new.example.org] []" {
		t.Errorf("got %+v", d)
	}
}

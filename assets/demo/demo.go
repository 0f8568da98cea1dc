// Package demo is the sample application that `lotse demo` serves, the permit
// desk of a fictional town, together with the content that teaches Lotse its rules.
package demo

import (
	"embed"
	"fmt"
	"html/template"
	"io/fs"
	"net/http"
	"time"
)

//go:embed content locales static templates
var files embed.FS

// policy is strict on purpose: the demo shows that the panel needs no exception from its host.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; " +
	"connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

// Content is the demo's content folder. Its domain id is "demo".
func Content() fs.FS {
	content, err := fs.Sub(files, "content")
	if err != nil {
		panic(err) // Sub fails only for a malformed name, and this one is constant.
	}
	return content
}

// desk is one running copy of the application. All its visitors share its data.
type desk struct {
	register *register
	texts    map[string]texts
	pages    map[string]*template.Template
}

// App returns a permit desk with fresh sample data, held in memory. It expects its
// /demo prefix to be stripped, and embed.js to be served one level above it.
func App() (http.Handler, error) {
	translations, err := readTexts()
	if err != nil {
		return nil, fmt.Errorf("demo translations: %w", err)
	}
	pages, err := readPages()
	if err != nil {
		return nil, fmt.Errorf("demo templates: %w", err)
	}
	d := &desk{register: sampleRegister(time.Now()), texts: translations, pages: pages}

	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", d.listPage)
	mux.HandleFunc("GET /applications/new", d.newPage)
	mux.HandleFunc("GET /applications/{id}", d.detailPage)
	mux.HandleFunc("GET /report", d.reportPage)
	mux.HandleFunc("GET /settings", d.settingsPage)
	mux.HandleFunc("GET /applications.csv", d.export)
	mux.Handle("GET /static/{file}", http.FileServerFS(files))
	mux.HandleFunc("GET /", d.missingPage)

	mux.Handle("GET /api/applications", d.api(http.StatusOK, d.listApplications))
	mux.Handle("POST /api/applications", d.api(http.StatusCreated, d.createApplication))
	mux.Handle("GET /api/applications/{id}", d.api(http.StatusOK, d.getApplication))
	mux.Handle("DELETE /api/applications/{id}", d.api(http.StatusOK, d.deleteApplication))
	mux.Handle("POST /api/applications/{id}/status", d.api(http.StatusOK, d.changeStatus))
	mux.Handle("GET /api/parcels", d.api(http.StatusOK, findParcels))
	mux.Handle("PUT /api/settings", d.api(http.StatusOK, d.saveSettings))

	guard := http.NewCrossOriginProtection()
	guard.SetDenyHandler(d.api(0, func(*http.Request) (any, error) {
		return nil, &refusal{status: http.StatusForbidden, code: "foreign"}
	}))
	guarded := guard.Handler(mux)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", policy)
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Referrer-Policy", "same-origin")
		w.Header().Set("Cache-Control", "no-store")
		r.Body = http.MaxBytesReader(w, r.Body, maxBody)
		guarded.ServeHTTP(w, r)
	}), nil
}

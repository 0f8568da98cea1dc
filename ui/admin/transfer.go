package admin

import (
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"lotse/store"
	"lotse/store/folder"
	"lotse/ui/content"
	"lotse/ui/reply"
)

// maxListed bounds the lists of a preview.
const maxListed = 300

type transferView struct {
	MaxZip int
	// Import is nil until a zip has been read. Its lists are cut, and More counts the changes that are left out.
	Import        *content.Import
	Count         map[string]int
	Undone, More  int
	Errors, Notes folder.Findings
}

// withZip is for a form that a script sends: the zip as the body, the fields in the query, and the token in a header.
func withZip(guard func(handler) reply.Handler, h func(*visit, io.Reader) error) reply.Handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		body := r.Body
		r.PostForm = url.Values{"csrf": {r.Header.Get("X-CSRF-Token")}}
		return guard(func(v *visit) error { return h(v, body) })(w, r)
	}
}

func (p *Pages) transferPage(v *visit) error {
	return v.show("transfer", transferView{MaxZip: folder.MaxZip}, nil)
}

func (p *Pages) importZip(v *visit, zip io.Reader) error {
	v.takeTime()
	result, err := p.Domains.Import(v.r.Context(), v.Caller.Principal, zip, content.ImportOptions{
		Into: v.Catalog, ID: strings.TrimSpace(v.query("id")), App: strings.TrimSpace(v.query("app")), Size: v.r.ContentLength,
		Revision: v.query("against"), DryRun: v.query("step") != "import", Force: v.query("force") != "",
	})
	page := transferView{MaxZip: folder.MaxZip, Import: &result, Count: map[string]int{}}
	switch {
	case err != nil:
		return v.refuse("transfer", transferView{}, err)
	case v.query("step") == "import" && v.Catalog == nil:
		return v.redirect(domainPath(result.Domain, "start") + "?notice=imported")
	case v.query("step") == "import":
		return v.redirect(domainPath(result.Domain, "transfer") + "?notice=imported")
	}
	for _, f := range result.Findings {
		list := &page.Notes
		if f.Severity == folder.Error {
			list = &page.Errors
		}
		if len(*list) < maxListed {
			f.Message = v.Language.Retell(f.Message)
			*list = append(*list, f)
		}
	}
	for _, change := range result.Items {
		if page.Count[string(change.Op)]++; change.EditedBy != "" {
			page.Undone++
		}
	}
	slices.SortStableFunc(result.Items, func(a, b store.Change) int { return weight(b) - weight(a) })
	page.More = max(len(result.Items)-maxListed, 0)
	result.Items = result.Items[:len(result.Items)-page.More]
	return v.show("transfer", page, nil)
}

// weight puts first what a reader would be sorriest to have overlooked.
func weight(c store.Change) int {
	n := slices.Index([]store.Op{store.Added, store.Changed, store.Removed}, c.Op)
	if c.EditedBy != "" {
		n += 3
	}
	return n
}

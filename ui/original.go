package ui

import (
	"encoding/base64"
	"encoding/json"
	"io"
	"mime"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"lotse/search/extract"
	"lotse/store/account"
	"lotse/store/catalog"
	"lotse/store/fault"
)

const (
	// linkLife is how long a link to an original holds. Each time a conversation is shown, it gets new ones.
	linkLife = 4 * time.Hour
	// limitedLinkLife is for a file that is limited to groups, since a link stays in the browser's history.
	limitedLinkLife = 15 * time.Minute
	// maxLinkGroups is the bytes of group names that a link carries before it keeps only those that count.
	maxLinkGroups = 1000
	// downloadLimit replaces the server's own, which is too short for a large file on a slow line.
	downloadLimit = time.Hour
)

// grant is what a link carries, sealed. It holds the user's rights and not who they are.
type grant struct {
	Domain  string       `json:"d"`
	File    string       `json:"f"`
	Kind    account.Kind `json:"k"`
	Groups  []string     `json:"g,omitempty"`
	Expires int64        `json:"e"`
}

// granted returns nil unless the domain, as it is now, lets that user open the file.
func (p *Parts) granted(g grant) *catalog.File {
	user := account.Principal{Kind: g.Kind, Groups: g.Groups}
	c, err := p.store.Catalog(user, g.Domain)
	if err != nil || !c.Domain.OpenOriginals || c.Domain.AccessOf(user) == catalog.AccessOff || time.Now().Unix() >= g.Expires {
		return nil
	}
	return c.For(user, "", time.Now()).File(g.File)
}

// originalLink returns an address below the base path, or nothing if the user may not open the file.
func (p *Parts) originalLink(user account.Principal, domain, file string) string {
	g := grant{domain, file, user.Kind, user.Groups, time.Now().Add(linkLife).Unix()}
	f := p.granted(g)
	c, err := p.store.Catalog(user, domain)
	if f == nil || err != nil {
		return ""
	}
	if len(f.Groups) > 0 {
		g.Expires = time.Now().Add(limitedLinkLife).Unix()
	}
	if len(strings.Join(g.Groups, `","`)) > maxLinkGroups {
		g.Groups = slices.DeleteFunc(slices.Clone(g.Groups), func(name string) bool {
			return !slices.Contains(f.Groups, name) && !slices.ContainsFunc(c.Domain.Users.Groups, func(a catalog.GroupAccess) bool { return a.Group == name })
		})
	}
	return p.link(g)
}

func (p *Parts) link(g grant) string {
	seal, err := p.store.Sealer("originals")
	if err != nil {
		p.log.Error("originals cannot be linked", "error", err)
		return ""
	}
	plain, _ := json.Marshal(g) // Strings and a number always encode.
	return "files/" + base64.RawURLEncoding.EncodeToString(seal.Seal(nil, nil, plain, nil)) + "/" + url.PathEscape(path.Base(g.File))
}

func (p *Parts) original(w http.ResponseWriter, r *http.Request) error {
	seal, err := p.store.Sealer("originals")
	if err != nil {
		return err
	}
	var g grant
	var f *catalog.File
	sealed, _ := base64.RawURLEncoding.DecodeString(r.PathValue("grant")) // What does not decode does not open.
	if plain, err := seal.Open(nil, nil, sealed, nil); err == nil && json.Unmarshal(plain, &g) == nil {
		f = p.granted(g)
	}
	if f == nil {
		// A person reads this, in a tab of its own.
		http.Error(w, "This link has expired, or the file is no longer available. Reload the page that you came from, and open the source again.", http.StatusNotFound)
		return nil
	}
	content, err := p.store.OpenFile(f)
	if err != nil {
		return fault.New(fault.NotFound, "The file has just been replaced. Reload this page.")
	}
	presentOriginal(w.Header(), f, content)
	_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(downloadLimit)) // Without it, the shorter limit holds.
	http.ServeContent(w, r, "", time.Time{}, content)
	return nil
}

// presentOriginal keeps a file from running, from having our origin, and from loading anything.
func presentOriginal(h http.Header, f *catalog.File, content io.ReaderAt) {
	const inert = "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:; form-action 'none'; frame-ancestors 'none'"
	kind, policy, disposition := extract.MediaType(f.Name), inert, "inline"
	switch kind {
	case "application/pdf":
		// Browsers show no PDF in a sandbox. Their viewers do not run in the page's origin.
		policy = "frame-ancestors 'none'"
	case "text/html":
	case "text/plain", "text/markdown":
		kind = "text/plain"
	default:
		disposition = "attachment"
	}
	if strings.HasPrefix(kind, "text/") && beginsAsUTF8(content) {
		kind += "; charset=utf-8"
	}
	h.Set("Content-Type", kind)
	h.Set("Content-Security-Policy", policy)
	h.Set("Content-Disposition", mime.FormatMediaType(disposition, map[string]string{"filename": path.Base(f.Name)}))
	h.Set("Referrer-Policy", "no-referrer")
	h.Set("Cache-Control", "private, no-cache")
	h.Set("ETag", `"`+f.Digest+`"`)
}

func beginsAsUTF8(content io.ReaderAt) bool {
	start := make([]byte, 64<<10)
	n, _ := content.ReadAt(start, 0) // A shorter file ends early.
	for cut := range min(n, utf8.UTFMax) {
		if utf8.Valid(start[:n-cut]) {
			return cut == 0 || n == len(start)
		}
	}
	return false
}

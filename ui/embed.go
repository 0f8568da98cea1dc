package ui

import (
	"bytes"
	"net/http"
	"sync"

	"lotse/agent/page"
	"lotse/store/account"
	"lotse/ui/reply"
)

// accentMark stands in the loader where the launcher's two colours go.
const accentMark = "lotse:accent"

// embedScript serves the loader in its domain's colour, so that the launcher has it before anything connects.
// An unknown domain gets the plain loader, whose panel then says what is wrong.
func (p *Parts) embedScript(files static) reply.Handler {
	var byColors sync.Map
	return func(w http.ResponseWriter, r *http.Request) error {
		var palette *page.Palette
		if c, err := p.store.Catalog(account.Principal{Kind: account.Anonymous}, r.URL.Query().Get("domain")); err == nil {
			palette = page.PaletteOf(&c.Domain)
		}
		if palette == nil {
			return files.embedScript(w, r)
		}
		colors := palette.Accent + " " + palette.OnAccent
		painted, ok := byColors.Load(colors)
		if !ok {
			f := *files[embedName]
			f.plain = bytes.Replace(f.plain, []byte(accentMark), []byte(colors), 1)
			f.hash += palette.Accent
			f.gzipped = sync.OnceValue(func() []byte { return compress(f.plain) })
			painted, _ = byColors.LoadOrStore(colors, static{embedName: &f})
		}
		return painted.(static).embedScript(w, r)
	}
}

package ui

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"mime"
	"net/http"
	"path"
	"strconv"
	"strings"
	"sync"
	"time"

	"lotse/store/fault"
)

const embedName = "embed.js"

// static is the widget's files by name.
type static map[string]*staticFile

type staticFile struct {
	contentType string
	hash        string
	plain       []byte
	gzipped     func() []byte
}

func loadStatic(fsys fs.FS) (static, error) {
	files := static{}
	err := fs.WalkDir(fsys, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		plain, err := fs.ReadFile(fsys, name)
		sum := sha256.Sum256(plain)
		files[name] = &staticFile{
			contentType: contentType(name),
			hash:        fmt.Sprintf("%x", sum[:12]),
			plain:       plain,
			gzipped:     sync.OnceValue(func() []byte { return compress(plain) }),
		}
		return err
	})
	return files, err
}

// contentType does not ask the system about scripts: some Windows machines call
// them text/plain, which a browser refuses to run.
func contentType(name string) string {
	if path.Ext(name) == ".js" {
		return "text/javascript; charset=utf-8"
	}
	return cmp.Or(mime.TypeByExtension(path.Ext(name)), "text/plain; charset=utf-8")
}

// compress writes to memory, which cannot fail.
func compress(plain []byte) []byte {
	var out bytes.Buffer
	w, _ := gzip.NewWriterLevel(&out, gzip.BestCompression)
	_, _ = w.Write(plain)
	_ = w.Close()
	return out.Bytes()
}

// embedScript is revalidated soon, since it names the other files of its version.
func (s static) embedScript(w http.ResponseWriter, r *http.Request) error {
	return s[embedName].serve(w, r, "public, max-age=60, must-revalidate")
}

func (s static) asset(w http.ResponseWriter, r *http.Request) error {
	var f *staticFile
	// The script's name does not change with its content, so it may not be kept for ever.
	if name := r.PathValue("name"); name != embedName && name != signedEmbedName {
		f = s[name]
	}
	return f.serve(w, r, "public, max-age=31536000, immutable")
}

func (f *staticFile) serve(w http.ResponseWriter, r *http.Request, cacheControl string) error {
	h := w.Header()
	h.Set("Access-Control-Allow-Origin", "*")
	h.Set("Cross-Origin-Resource-Policy", "cross-origin")
	if f == nil {
		return fault.New(fault.NotFound, "This version of Lotse has no such file. Reload the page.")
	}
	h.Set("Cache-Control", cacheControl)
	h.Set("Content-Type", f.contentType)
	h.Set("Vary", "Accept-Encoding")
	body, tag := f.plain, f.hash
	if acceptsGzip(r.Header.Get("Accept-Encoding")) {
		body, tag = f.gzipped(), f.hash+"-gzip"
		h.Set("Content-Encoding", "gzip")
	}
	h.Set("ETag", strconv.Quote(tag))
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(body))
	return nil
}

func acceptsGzip(header string) bool {
	for offer := range strings.SplitSeq(header, ",") {
		if name, params, err := mime.ParseMediaType(offer); err == nil && name == "gzip" {
			weight, err := strconv.ParseFloat(cmp.Or(params["q"], "1"), 64)
			return err == nil && weight > 0
		}
	}
	return false
}

package main

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/klauspost/compress/zstd"
)

func serve(t *testing.T, handler http.HandlerFunc) string {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

// bare returns a machine that has no program installed and no Ollama running, and
// can download nothing. What it says is in the buffer.
func bare(t *testing.T) (*machine, *bytes.Buffer) {
	t.Helper()
	refusing := serve(t, func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusForbidden) })
	t.Setenv("PATH", t.TempDir())
	t.Setenv("OLLAMA_HOST", refusing)
	said := new(bytes.Buffer)
	return &machine{cache: t.TempDir(), out: said, hub: refusing, releases: refusing}, said
}

func sum(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestDownloadResumes(t *testing.T) {
	content := bytes.Repeat([]byte("weights "), 10000)
	for name, rest := range map[string]http.HandlerFunc{
		"from where it broke": func(w http.ResponseWriter, r *http.Request) {
			http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(content))
		},
		"from the start, where ranges are ignored": func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(content) },
	} {
		t.Run(name, func(t *testing.T) {
			m, _ := bare(t)
			url := serve(t, func(w http.ResponseWriter, r *http.Request) {
				if r.Header.Get("Range") != "" {
					rest(w, r)
					return
				}
				w.Header().Set("Content-Length", fmt.Sprint(len(content)))
				_, _ = w.Write(content[:len(content)/2])
			})
			must(t, m.download(t.Context(), url, sum(content), m.path("file")))
			if got, err := os.ReadFile(m.path("file")); err != nil || !bytes.Equal(got, content) {
				t.Errorf("got %d bytes, %v", len(got), err)
			}
		})
	}
}

func TestDownloadKeepsNothingThatDiffersFromItsChecksum(t *testing.T) {
	m, _ := bare(t)
	url := serve(t, func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "a sign-in page") })
	err := m.download(t.Context(), url, sum([]byte("weights")), m.path("file"))
	if left, _ := os.ReadDir(m.cache); err == nil || !strings.Contains(err.Error(), "SHA-256") || len(left) > 0 {
		t.Errorf("got %v, and left %v", err, left)
	}
}

// archive packs one program and a link to it, compressed as its name says.
func archive(t *testing.T, name, program, content string) []byte {
	t.Helper()
	var data bytes.Buffer
	var compressed io.WriteCloser = gzip.NewWriter(&data)
	if strings.HasSuffix(name, ".zst") {
		var err error
		compressed, err = zstd.NewWriter(&data)
		must(t, err)
	}
	w := tar.NewWriter(compressed)
	must(t, w.WriteHeader(&tar.Header{Name: program, Mode: 0o755, Size: int64(len(content))}))
	_, err := io.WriteString(w, content)
	must(t, err)
	must(t, w.WriteHeader(&tar.Header{Name: "lib/link", Typeflag: tar.TypeSymlink, Linkname: "../" + program}))
	must(t, w.Close())
	must(t, compressed.Close())
	return data.Bytes()
}

func TestUnpack(t *testing.T) {
	for _, name := range []string{"a.tgz", "a.tar.zst"} {
		path, dir := filepath.Join(t.TempDir(), name), t.TempDir()
		must(t, os.WriteFile(path, archive(t, name, "./bin/ollama", "program"), 0o600))
		must(t, unpack(t.Context(), path, dir))
		if got, err := os.ReadFile(filepath.Join(dir, "lib", "link")); string(got) != "program" {
			t.Errorf("%s: the link leads to %q, %v", name, got, err)
		}

		must(t, os.WriteFile(path, archive(t, name, "../outside", "program"), 0o600))
		if err := unpack(t.Context(), path, filepath.Join(dir, "bin")); err == nil || exists(filepath.Join(dir, "outside")) {
			t.Errorf("%s: an entry outside the folder gave %v", name, err)
		}
	}
}

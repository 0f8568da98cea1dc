package main

import (
	"archive/tar"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/klauspost/compress/zstd"
)

// releaseFile names Ollama's archive for a platform, and the program inside it.
func releaseFile(goos, goarch string) (archive, program string, err error) {
	switch {
	case goos == "darwin":
		return "ollama-darwin.tgz", "ollama", nil
	case goos == "linux" && (goarch == "amd64" || goarch == "arm64"):
		return "ollama-linux-" + goarch + ".tar.zst", "bin/ollama", nil
	}
	return "", "", fmt.Errorf("setup cannot install Ollama on %s/%s", goos, goarch)
}

// release returns the program from Ollama's own build of a version.
func (m *machine) release(ctx context.Context, version string) (string, error) {
	name, program, err := releaseFile(runtime.GOOS, runtime.GOARCH)
	if err != nil {
		return "", err
	}
	dir := m.path("ollama-" + version + "-release")
	program = filepath.Join(dir, program)
	if exists(program) {
		return program, nil
	}

	m.say("Downloading Ollama %s into %s.", version, dir)
	base := m.releases + "/v" + version + "/"
	sum, err := publishedSum(ctx, base+"sha256sum.txt", name)
	if err != nil {
		return "", err
	}
	archive := m.path("downloads", "ollama-"+version, name)
	if err := m.download(ctx, base+name, sum, archive); err != nil {
		return "", err
	}
	m.say("  unpacking")
	partial := dir + ".partial"
	if err := errors.Join(os.RemoveAll(partial), os.RemoveAll(dir), os.MkdirAll(partial, 0o755)); err != nil {
		return "", err
	}
	if err := unpack(ctx, archive, partial); err != nil {
		return "", errors.Join(fmt.Errorf("unpack %s: %w", name, err), os.RemoveAll(partial))
	}
	return program, errors.Join(os.Rename(partial, dir), os.RemoveAll(filepath.Dir(archive)))
}

// publishedSum looks a file up in a release's list of checksums.
func publishedSum(ctx context.Context, url, name string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, http.NoBody)
	if err != nil {
		return "", err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return "", fmt.Errorf("download %s: %s", url, response.Status)
	}
	list, err := io.ReadAll(io.LimitReader(response.Body, 1<<20))
	if err != nil {
		return "", err
	}
	for line := range strings.Lines(string(list)) {
		if fields := strings.Fields(line); len(fields) == 2 && path.Base(fields[1]) == name {
			return fields[0], nil
		}
	}
	return "", fmt.Errorf("%s has no checksum for %s", url, name)
}

// unpack extracts a compressed tar file. No entry can land outside dir.
func unpack(ctx context.Context, archive, dir string) error {
	file, err := os.Open(archive)
	if err != nil {
		return err
	}
	defer file.Close()
	var plain io.Reader
	if strings.HasSuffix(archive, ".zst") {
		decoder, err := zstd.NewReader(file)
		if err != nil {
			return err
		}
		defer decoder.Close()
		plain = decoder
	} else if plain, err = gzip.NewReader(file); err != nil {
		return err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()

	entries := tar.NewReader(plain)
	for ctx.Err() == nil {
		entry, err := entries.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		if err := extract(root, entry, entries); err != nil {
			return err
		}
	}
	return ctx.Err()
}

func extract(root *os.Root, entry *tar.Header, content io.Reader) error {
	name := path.Clean(entry.Name)
	if err := root.MkdirAll(path.Dir(name), 0o755); err != nil {
		return err
	}
	switch entry.Typeflag {
	case tar.TypeSymlink:
		return root.Symlink(entry.Linkname, name)
	case tar.TypeLink:
		return root.Link(entry.Linkname, name)
	case tar.TypeReg:
		file, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, entry.FileInfo().Mode().Perm())
		if err != nil {
			return err
		}
		_, err = io.Copy(file, content)
		return errors.Join(err, file.Close())
	}
	return nil
}

package api

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"net/http"
	"net/url"
	"slices"

	"lotse/search"
	"lotse/store/catalog"
	"lotse/store/folder"
)

// Digest fills in the digests of a catalog that was read from fsys. It first
// refuses what a file's name or size rules out.
func Digest(ctx context.Context, c *catalog.Catalog, fsys fs.FS) (err error) {
	if err := search.CheckFiles(c.Files); err != nil {
		return err
	}
	for i := 0; i < len(c.Files) && ctx.Err() == nil; i++ {
		if c.Files[i].Digest, err = folder.Digest(fsys, c.Files[i].Name); err != nil {
			return fmt.Errorf("nothing was changed, since a file cannot be read (%w); check its permissions", err)
		}
	}
	return ctx.Err()
}

// Upload sends those of a folder's files whose bytes are not stored yet. progress is given bytes, and may be nil.
func (c *Client) Upload(ctx context.Context, files []catalog.File, fsys fs.FS, progress func(done, total int64)) error {
	if len(files) == 0 {
		return nil
	}
	byDigest := map[string]catalog.File{}
	for _, f := range files {
		byDigest[f.Digest] = f
	}
	missing, err := call[[]string](ctx, c, http.MethodPost, "files/missing", slices.Collect(maps.Keys(byDigest)))
	if err != nil {
		return err
	}
	sent := counter{ctx: ctx, progress: progress}
	for _, digest := range missing {
		sent.total += byDigest[digest].Size
	}
	for _, digest := range missing {
		name := byDigest[digest].Name
		content, err := folder.OpenFile(fsys, name)
		if err == nil {
			err = errors.Join(c.stream(ctx, http.MethodPut, "files/"+digest, io.TeeReader(content, &sent), io.Discard), content.Close())
		}
		if err != nil {
			return fmt.Errorf("nothing was changed, since files/%s cannot be stored: %w", name, err)
		}
	}
	return nil
}

type counter struct {
	ctx         context.Context
	done, total int64
	progress    func(done, total int64)
}

func (c *counter) Write(p []byte) (int, error) {
	if c.done += int64(len(p)); c.progress != nil {
		c.progress(c.done, c.total)
	}
	return len(p), c.ctx.Err()
}

// Download copies a file's bytes to w.
func (c *Client) Download(ctx context.Context, domain, name string, w io.Writer) error {
	return c.stream(ctx, http.MethodGet, domainPath(domain)+"/file?name="+url.QueryEscape(name), http.NoBody, w)
}

func (c *Client) stream(ctx context.Context, method, path string, from io.Reader, to io.Writer) error {
	reply, err := c.send(ctx, method, path, "application/octet-stream", from)
	if err != nil {
		return err
	}
	defer reply.Close()
	_, err = io.Copy(to, reply)
	return err
}

// Files returns the state of a domain's files. load is for a data folder that no service has loaded.
func (c *Client) Files(ctx context.Context, domain string, load bool) (search.Status, error) {
	path := domainPath(domain) + "/files"
	if load {
		path += "?load"
	}
	return call[search.Status](ctx, c, http.MethodGet, path, nil)
}

// Embed returns once all of a domain's passages have their vectors.
func (c *Client) Embed(ctx context.Context, domain string) error {
	_, err := call[struct{}](ctx, c, http.MethodPost, domainPath(domain)+"/vectors", nil)
	return err
}

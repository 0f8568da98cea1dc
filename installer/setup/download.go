package main

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"time"
)

// downloadStall is how long a download may be silent. A mirror that fetches a large
// file on demand can take minutes over the first byte.
const downloadStall = 5 * time.Minute

// download puts url at path if its SHA-256 is want. It resumes a transfer that
// broke, in this run or an earlier one, and nothing unchecked ever has path's name.
func (m *machine) download(ctx context.Context, url, want, path string) error {
	if exists(path) {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	partial := path + ".partial"
	for attempt := 1; ; attempt++ {
		received, err := m.resume(ctx, url, partial, "downloading "+filepath.Base(path))
		if err == nil {
			break
		}
		if received == 0 || attempt == 5 || ctx.Err() != nil {
			return fmt.Errorf("download %s: %w", url, err)
		}
	}
	got, err := fileSum(partial)
	if err != nil {
		return err
	}
	if got != want {
		return errors.Join(fmt.Errorf("%s has SHA-256 %s, not %s: it was changed, or damaged on the way, and is not used", url, got, want),
			os.Remove(partial))
	}
	return os.Rename(partial, path)
}

// resume appends the rest of url to path, and returns how many bytes came.
func (m *machine) resume(ctx context.Context, url, path, label string) (received int64, err error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o644)
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	have, err := file.Seek(0, io.SeekEnd)
	if err != nil {
		return 0, err
	}

	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watchdog := time.AfterFunc(downloadStall, func() { cancel(fmt.Errorf("nothing arrived for %s", downloadStall)) })
	defer watchdog.Stop()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, http.NoBody)
	if err != nil {
		return 0, err
	}
	if have > 0 {
		request.Header.Set("Range", fmt.Sprintf("bytes=%d-", have))
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0, err
	}
	defer response.Body.Close()
	switch response.StatusCode {
	case http.StatusPartialContent:
	case http.StatusRequestedRangeNotSatisfiable:
		// Nothing is left to fetch. The checksum will tell whether that is so.
		return 0, nil
	case http.StatusOK:
		if err := file.Truncate(0); err != nil {
			return 0, err
		}
		have = 0
	default:
		return 0, errors.New(response.Status)
	}

	meter := m.meter()
	defer meter.end()
	total := have + response.ContentLength
	return io.Copy(writerFunc(func(p []byte) (int, error) {
		watchdog.Reset(downloadStall)
		n, err := file.WriteAt(p, have)
		have += int64(n)
		meter.show(label, have, total)
		return n, err
	}), response.Body)
}

func fileSum(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	hash := sha256.New()
	if _, err := io.Copy(hash, file); err != nil {
		return "", err
	}
	return hex.EncodeToString(hash.Sum(nil)), nil
}

// writeWhole gives a file its name only once it is complete.
func writeWhole(path string, write func(io.Writer) error) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".*.partial")
	if err != nil {
		return err
	}
	if err := errors.Join(write(file), file.Close()); err != nil {
		return errors.Join(err, os.Remove(file.Name()))
	}
	return os.Rename(file.Name(), path)
}

package folder

import (
	"bytes"
	"io"
	"io/fs"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"lotse/store/catalog"
)

// Limits on a folder.
const (
	// MaxFile is the bytes of one file.
	MaxFile = 1 << 20
	// MaxFolder is the bytes of all the files that are read.
	MaxFolder = 32 << 20
	// MaxFiles is how many files one folder may hold.
	MaxFiles = 10_000
)

// text returns a file as UTF-8 with plain line feeds. Accents are composed later, value by
// value, since one could otherwise join the letter of a YAML escape such as \n.
func (r *reader) text(file string) (string, bool) {
	data, ok := r.bytes(file)
	if !ok {
		return "", false
	}
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		r.errorf(place{file, 1}, "the text cannot be decoded: %v; save it as UTF-8", err)
		return "", false
	}
	text := clean(string(data))
	for i, line := range strings.Split(text, "\n") {
		// Text in UTF-16 without its mark has a zero in every other byte.
		if !utf8.ValidString(line) || (i == 0 && strings.Contains(line, "\x00")) {
			r.errorf(place{file, i + 1}, "this is not UTF-8 text, nor UTF-16 with a byte order mark; save the file as UTF-8")
			return "", false
		}
		if j := strings.IndexFunc(line, catalog.IsControl); j >= 0 {
			r.errorf(place{file, i + 1}, "this line has the invisible control character %U; remove it", line[j])
			return "", false
		}
	}
	return text, true
}

func clean(text string) string {
	return strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n", "\ufeff", "").Replace(text)
}

func (r *reader) bytes(file string) ([]byte, bool) {
	at := place{file, 1}
	if r.size > MaxFolder {
		return nil, false
	}
	// Opening a named pipe would wait for ever.
	if info, err := fs.Stat(r.fsys, file); err == nil && !info.Mode().IsRegular() {
		r.errorf(at, "this is not an ordinary file; put one in its place")
		return nil, false
	}
	var data bytes.Buffer
	f, err := r.fsys.Open(file)
	if err == nil {
		_, err = data.ReadFrom(io.LimitReader(f, MaxFile+1))
		_ = f.Close()
	}
	r.size += data.Len()
	switch {
	case err != nil:
		r.errorf(at, "the file cannot be read: %v; check its permissions, or what it links to", cause(err))
	case r.size > MaxFolder:
		r.errorf(at, "with this file the folder is over its limit of %d MiB, and the rest was not read; remove some content", MaxFolder>>20)
	case data.Len() > MaxFile:
		r.errorf(at, "the file is over the limit of %d MiB; split or shorten it", MaxFile>>20)
	default:
		return data.Bytes(), true
	}
	return nil, false
}

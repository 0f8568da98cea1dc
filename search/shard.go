package search

import (
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/blevesearch/bleve/v2"
	"github.com/blevesearch/bleve/v2/analysis/analyzer/custom"
	"github.com/blevesearch/bleve/v2/analysis/tokenizer/whitespace"
	"github.com/blevesearch/bleve/v2/mapping"
	"github.com/blevesearch/bleve/v2/registry"
)

// sealName is the file that is written last, with the fingerprint of a shard's
// documents and a checksum of its files.
const sealName = "seal"

// openShard opens the bleve index at dir if it is whole and holds those documents.
// A shard is never written again, so its checksum finds damage before bleve can trip over it.
func openShard(dir, fingerprint string) (bleve.Index, error) {
	sealed, err := os.ReadFile(filepath.Join(dir, sealName))
	if err != nil {
		return nil, err
	}
	want, err := seal(dir, fingerprint)
	if err != nil {
		return nil, err
	}
	if string(sealed) != want {
		return nil, errors.New("the index is damaged or out of date")
	}
	return bleve.OpenUsing(dir, map[string]any{"read_only": true, "bolt_timeout": "1s"})
}

func seal(dir, fingerprint string) (string, error) {
	sum := crc32.NewIEEE()
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || entry.Name() == sealName {
			return err
		}
		f, err := os.Open(path)
		if err != nil {
			return err
		}
		_, err = io.Copy(sum, f)
		return errors.Join(err, f.Close())
	})
	return fmt.Sprintf("%s %08x\n", fingerprint, sum.Sum32()), err
}

func buildShard(dir, fingerprint string, docs []document, cache *registry.Cache) error {
	if err := errors.Join(os.RemoveAll(dir), os.MkdirAll(filepath.Dir(dir), 0o700)); err != nil {
		return err
	}
	m, err := termMapping()
	if err != nil {
		return err
	}
	builder, err := bleve.NewBuilder(dir, m, map[string]any{"buildPathPrefix": filepath.Dir(dir)})
	if err != nil {
		return err
	}
	for _, d := range docs {
		a, err := analyzerFor(cache, d.locale)
		if err == nil {
			err = builder.Index(d.String(), d.fields(a))
		}
		if err != nil {
			return errors.Join(err, builder.Close())
		}
	}
	if err := builder.Close(); err != nil {
		return err
	}
	sealed, err := seal(dir, fingerprint)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, sealName), []byte(sealed), 0o600)
}

// termMapping indexes terms as they come, since analyzer has made them. Scoring stays
// bleve's tf-idf: its BM25 misjudges the average length, and punishes long passages.
func termMapping() (mapping.IndexMapping, error) {
	m := bleve.NewIndexMapping()
	if err := m.AddCustomAnalyzer("terms", map[string]any{"type": custom.Name, "tokenizer": whitespace.Name}); err != nil {
		return nil, err
	}
	m.DefaultAnalyzer = "terms"
	m.DefaultMapping = bleve.NewDocumentStaticMapping()
	m.DefaultMapping.AddSubDocumentMapping("_all", bleve.NewDocumentDisabledMapping())
	_, names := registry.AnalyzerTypesAndInstances()
	for _, name := range names {
		a := analyzer{name: name}
		for _, field := range []string{a.wordField(), a.gramField()} {
			m.DefaultMapping.AddFieldMappingsAt(field, &mapping.FieldMapping{Type: "text", Index: true})
		}
	}
	return m, nil
}

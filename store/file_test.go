package store

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"testing"

	bolt "go.etcd.io/bbolt"
	"pgregory.net/rapid"

	"lotse/store/account"
	"lotse/store/catalog"
	"lotse/store/fault"
)

func storeWithFile(t *testing.T, size int) (*Store, catalog.File, []byte) {
	s, err := Open(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.Close() })
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	f := catalog.File{Name: "a.pdf", Size: int64(size), Digest: fmt.Sprintf("%x", sha256.Sum256(data))}
	if err := s.PutFile(account.CommandLine(), f.Digest, bytes.NewReader(data)); err != nil {
		t.Fatal(err)
	}
	return s, f, data
}

func applyFiles(s *Store, domain string, files ...catalog.File) error {
	_, err := s.Apply(account.CommandLine(), &catalog.Catalog{Domain: catalog.Domain{ID: domain}, Files: files}, ApplyOptions{})
	return err
}

func uploads(s *Store) (n int) {
	_ = s.view(func(tx *bolt.Tx) error {
		return nested(bucket(tx, bucketFiles), filesPieces).ForEachBucket(func([]byte) error { n++; return nil })
	})
	return n
}

func TestAFileReadsBackFromAnywhere(t *testing.T) {
	for _, size := range []int{1, pieceSize * piecesPerWrite, pieceSize*(piecesPerWrite+1) + 7} {
		s, f, data := storeWithFile(t, size)
		r, err := s.OpenFile(&f)
		if all, _ := io.ReadAll(r); err != nil || !bytes.Equal(all, data) {
			t.Fatalf("%d bytes came back as %d: %v", size, len(all), err)
		}
		rapid.Check(t, func(t *rapid.T) {
			from, part := rapid.IntRange(0, size-1).Draw(t, "from"), make([]byte, rapid.IntRange(1, 3*pieceSize).Draw(t, "length"))
			if n, _ := r.ReadAt(part, int64(from)); !bytes.Equal(part[:n], data[from:min(from+len(part), size)]) {
				t.Fatalf("got %d other bytes", n)
			}
		})
	}
}

func TestBytesAreKeptOnceAndOnlyWhileNamed(t *testing.T) {
	s, f, data := storeWithFile(t, pieceSize*(piecesPerWrite+1))
	operator := account.CommandLine()
	if err := s.PutFile(operator, f.Digest, bytes.NewReader(data[:len(data)-1])); fault.KindOf(err) != fault.Invalid {
		t.Errorf("an upload that broke off: %v", err)
	}
	if err := s.PutFile(account.Principal{Kind: account.Anonymous, ID: "u"}, f.Digest, bytes.NewReader(data)); fault.KindOf(err) != fault.Forbidden {
		t.Errorf("a user's upload: %v", err)
	}
	for i, step := range []struct {
		do   func() error
		want int
	}{
		{func() error {
			return errors.Join(s.PutFile(operator, f.Digest, bytes.NewReader(data)), s.SweepFiles(operator))
		}, 1},
		{func() error { return errors.Join(applyFiles(s, "a", f), applyFiles(s, "b", f)) }, 1},
		{func() error { return applyFiles(s, "a") }, 1},
		{func() error { return applyFiles(s, "b") }, 0},
	} {
		if err := step.do(); err != nil || uploads(s) != step.want {
			t.Errorf("step %d: %v, with %d copies", i, err, uploads(s))
		}
	}
	if err := applyFiles(s, "a", f); fault.KindOf(err) != fault.NotFound {
		t.Errorf("a file without its bytes: %v", err)
	}
}

package store

import (
	"bytes"
	"compress/gzip"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"testing"
	"time"

	"lotse/store/history"
)

var keepFormat = flag.Bool("keep-format", false, "add a database of the current format to testdata/formats")

const formatPayload = `{"model":"m","messages":[{"role":"system","content":"You guide."},{"role":"user","content":"Fee?"}]}`

func formatFile(format int) string { return fmt.Sprintf("../testdata/formats/%d.db.gz", format) }

func formatTurn() history.Turn {
	return history.Turn{
		Domain: "desk", Locale: "en", Question: "Fee?", Started: time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC), Status: history.StatusComplete,
		Answer: history.Answer{
			Text: "50 euros.", Mode: history.ModeDocumented,
			Pills: history.Pills{Citations: []history.Citation{{Source: "fees", Title: "Fees", Passage: "50 euros."}}},
		},
		Evidence: history.Evidence{Citations: 1}, ModeRule: 1, Feedback: &history.Feedback{Helpful: true},
		Calls: []history.ModelCall{{Model: "m", Payload: []byte(formatPayload), TemplateVersion: 1, Literals: map[string]string{"url": "/permits"}}},
	}
}

func writeFormat(t *testing.T) {
	s := opened(t, t.TempDir(), "desk")
	turn := saved(t, s, user("u"), formatTurn())
	saved(t, s, user("u"), history.Turn{Conversation: turn.Conversation, Status: history.StatusRunning})
	check(t, s.Close())
	f, err := os.OpenFile(formatFile(len(migrations())), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	check(t, err)
	z := gzip.NewWriter(f)
	_, err = z.Write(contentsOf(t, s.path()))
	check(t, errors.Join(err, z.Close(), f.Close()))
}

func TestEveryFormatOpensWhole(t *testing.T) {
	if *keepFormat {
		writeFormat(t)
	}
	for format := 1; format <= len(migrations()); format++ {
		z, err := gzip.NewReader(bytes.NewReader(contentsOf(t, formatFile(format))))
		check(t, err)
		data, err := io.ReadAll(z)
		dir := t.TempDir()
		check(t, errors.Join(err, os.WriteFile(filepath.Join(dir, fileName), data, 0o600)))
		s, u := opened(t, dir), user("u")

		got, want := stored(t, s, "desk"), sample("desk").WithDefaults()
		if want.Revision = got.Revision; !reflect.DeepEqual(got, want) {
			t.Errorf("format %d:\ngot  %+v\nwant %+v", format, got, want)
		}
		list, err := s.Conversations(u, "desk")
		if err != nil || len(list) != 1 || list[0].Title != "Fee?" {
			t.Fatalf("format %d: conversations %+v, %v", format, list, err)
		}
		turns, err := s.Turns(u, "desk", list[0].ID)
		if err != nil || len(turns) != 2 || turns[1].Cause != history.CauseShutdown {
			t.Fatalf("format %d: turns %+v, %v", format, turns, err)
		}
		first := turns[0]
		check(t, s.Rate(u, "desk", list[0].ID, first.ID, nil))
		first.Calls[0].Payload, err = s.Payload(u, first.Calls[0].PayloadID)
		first.ID, first.Conversation, first.Calls[0].PayloadID = "", "", ""
		if err != nil || !reflect.DeepEqual(first, formatTurn()) {
			t.Errorf("format %d: turn %+v, %v", format, first, err)
		}
	}
}

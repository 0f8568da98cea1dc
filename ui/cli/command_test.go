//go:build unix

package cli

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"lotse/store"
	"lotse/store/history"
	"lotse/ui/api"
)

// bothWays runs a test with no service, and with one.
func bothWays(t *testing.T, test func(s *site)) {
	t.Parallel()
	t.Run("alone", func(t *testing.T) { test(newSite(t)) })
	t.Run("beside a service", func(t *testing.T) {
		s := newSite(t)
		service := s.serve("serve")
		test(s)
		service.signal(syscall.SIGTERM).exits(0)
	})
}

func TestContentAndQuestions(t *testing.T) {
	bothWays(t, func(s *site) {
		s.env = append(s.env, "TOWN_ORIGIN=https://staging.example.org")
		s.run(0, "apply", "--dry-run", "content").prints("added", "parking", "dry run")
		s.run(1, "search", "--domain", "town").notes(`"town"`)
		s.run(0, "apply", "content").prints("parking", "0 removed", "!dry run")
		s.run(0, "export", "town", "copy")
		s.run(0, "apply", "copy").prints("0 added, 0 changed, 0 removed")
		s.run(1, "ask", "--domain", "..", question).notes(`".."`, "town")

		s.run(0, "ask", "--domain", "town", question).prints(mockAnswer, "Mode: documented", "Source: Parking [parking]").notes("!ignored", "!No model")
		var answer history.Answer
		s.must(json.Unmarshal([]byte(s.run(0, "ask", "--domain", "town", "--json", question).stdout.String()), &answer))
		if answer.Mode != history.ModeDocumented || len(answer.Citations) != 1 || answer.Citations[0].Source != "parking" {
			s.Errorf("got %+v", answer)
		}
		s.run(0, "search", "--domain", "town", "--locale", "de", "--limit", "1", "Parkausweis").prints("1. Parken [parking]", "42 Euro", "!2. ")
	})
}

func TestSearchAnswersEveryLine(t *testing.T) {
	s := newSite(t)
	s.run(0, "apply", "content")
	input := "\ufeffdog\r\n\nzeppelin\n" + strings.Repeat("long ", 50000) + "\nparking permit"
	p := s.start(strings.NewReader(input), "search", "--domain", "town", "--json").exits(1).notes("line 4", "2000 characters").prints("!null")

	var got []string
	for line := range strings.Lines(p.stdout.String()) {
		var found api.SearchReply
		s.must(json.Unmarshal([]byte(line), &found))
		got = append(got, found.Query[:min(len(found.Query), 8)]+":")
		if len(found.Hits) > 0 {
			got[len(got)-1] += found.Hits[0].Source
		}
	}
	if got, want := strings.Join(got, "|"), "dog:dogs|:|zeppelin:|long lon:|parking :parking"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestBrokenFolderChangesNothing(t *testing.T) {
	s := newSite(t)
	s.write("content/knowledge/long.md", "---\ntitle: Long\n---\n"+strings.Repeat("Many words make a long entry. ", 300))
	s.run(0, "lint", "content").prints("content/knowledge/long.md:", "warning", "0 errors")

	s.write("content/views.yaml", "- id: home\n  name: Home\n  url: /\n  detekt: x\n")
	s.write("content/controls.yaml", "- id: save\n  label: Save\n  effect: boom\n")
	s.run(1, "lint", "content").prints("content/views.yaml:4", "detect", "content/controls.yaml:3").notes("2 errors")
	s.run(1, "apply", "content").notes("content/views.yaml:4", "content/controls.yaml:3", "nothing was changed")
	s.run(1, "ask", "--domain", "town", question).notes("no data folder", "--data")
	if _, err := os.Stat(s.data); err == nil {
		t.Error("a data folder was made")
	}
}

func TestCallsAndTheirExitCodes(t *testing.T) {
	s := newSite(t)
	s.write("bad.yaml", "slots: 1\nlisen: x\n")
	s.run(0, "version", "--config", "bad.yaml").prints("lotse ")
	s.run(0, "help", "ask").prints("--domain")
	for _, c := range []struct {
		code       int
		args, says string
	}{
		{2, "", "Commands:"},
		{2, "serv", `"serve"`},
		{2, "apply", "lotse apply --help"},
		{2, "ask hello", "--domain"},
		{2, "serve --listen 8470", "HOST:PORT"},
		{1, "serve --config bad.yaml", `bad.yaml:2: unknown key "lisen"; the nearest is "listen"`},
		{1, "serve --model gemma4:31b-cloud", "Choose a local model"},
		{1, "lint absent", "domain.yaml"},
		{1, "model import name content/domain.yaml", "GGUF"},
	} {
		if p := s.run(c.code, strings.Fields(c.args)...).notes(c.says); p.stdout.String() != "" {
			t.Errorf("%q printed %q", c.args, &p.stdout)
		}
	}
}

func TestAskSaysWhyNoModelTookPart(t *testing.T) {
	s := newSite(t)
	s.run(0, "apply", "content")
	s.run(0, "ask", "--domain", "town", "--model", "absent", question).
		prints("42 euros", "Note: No model").notes("lotse model pull absent")

	s.serve("serve", "--model", "none")
	s.run(0, "ask", "--domain", "town", "--json", "--model", mockModel, question).
		prints(`"no_model"`).notes("--model ignored", "No model took part")
}

func TestAskSaysWhyAnInstalledModelFailed(t *testing.T) {
	bothWays(t, func(s *site) {
		s.run(0, "apply", "content")
		s.run(0, "ask", "--domain", "town", question, failWord).notes("No model took part", "more system memory")
	})
}

func TestLookingMakesNoDataFolder(t *testing.T) {
	s := newSite(t)
	other, temp := t.TempDir(), t.TempDir()
	s.env = append(s.env, "TMPDIR="+temp)
	s.run(0, "apply", "--dry-run", "--data", other, "content").prints("3 added").notes("no data folder")
	s.run(1, "search", "--domain", "town", "--data", other, "dog").notes("no data folder", "--data")
	s.run(1, "export", "--data", other, "town", "copy").notes("no data folder")
	for _, dir := range []string{other, temp} {
		if left, err := os.ReadDir(dir); err != nil || len(left) > 0 {
			t.Errorf("%s holds %v, %v", dir, left, err)
		}
	}
}

func TestCtrlCStoresTheTurnAsStopped(t *testing.T) {
	for name, beside := range map[string]bool{"alone": false, "beside a service": true} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t)
			s.run(0, "apply", "content")
			var service *process
			if beside {
				service = s.serve("serve")
			}
			ask := s.start(nil, "ask", "--domain", "town", question, stallWord)
			s.ollama.await(s.ollama.stalled)
			ask.signal(syscall.SIGINT).exits(1).notes("interrupted")
			s.ollama.await(s.ollama.released)
			if beside {
				service.signal(syscall.SIGINT).exits(0)
			}
			if turn := s.lastTurn(); turn.Status != history.StatusInterrupted || turn.Cause != history.CauseStopped {
				t.Errorf("got %s, %s", turn.Status, turn.Cause)
			}
		})
	}
}

func TestCommandsWaitForEachOther(t *testing.T) {
	s := newSite(t)
	holder, err := store.Open(s.data)
	s.must(err)
	first, second := s.start(nil, "apply", "content"), s.start(nil, "apply", "content")
	first.await(&first.stderr, "Waiting for another process")
	s.must(holder.Close())
	s.contains(first.exits(0).stdout.String()+second.exits(0).stdout.String(), "0 unchanged", "0 added")
}

func TestContentCannotDriveTheTerminal(t *testing.T) {
	s := newSite(t)
	s.run(0, "model", "list").prints(mockModel, "2.0 GB", "1B\ufffd[2J", "!\x1b")
	s.run(0, "apply", "content")
	s.run(0, "search", "--domain", "town", "--json", "dog\x1b\u009b\x7f").prints(`"dog\u001b\u009b\u007f"`)
	s.must(os.Mkdir(filepath.Join(s.dir, "a\x1b]0;b"), 0o700))
	s.run(1, "lint", "a\x1b]0;b").prints("a\ufffd]0;b", "!\x1b").notes("!\x1b")
}

func TestPullShowsProgress(t *testing.T) {
	s := newSite(t)
	p := s.run(0, "model", "pull").prints(mockModel+" is installed", "embeddinggemma is installed").notes("  0%", "100%  2.0 MB of 2.0 MB")
	if n := strings.Count(p.stderr.String(), " 50%"); n != 2 {
		t.Errorf("one tenth of two models got %d lines", n)
	}
}

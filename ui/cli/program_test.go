//go:build unix

package cli

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"lotse/store"
	"lotse/store/account"
	"lotse/store/history"
)

const (
	// asProgram makes the test binary behave as lotse, so that tests meet real
	// signals, locks and exit codes.
	asProgram = "TEST_AS_LOTSE"
	// patience bounds what must happen. No passing test waits for it.
	patience = 2 * time.Minute
)

func TestMain(m *testing.M) {
	if os.Getenv(asProgram) != "" {
		os.Exit(Main(os.Args[1:]))
	}
	os.Exit(m.Run())
}

// site is a working directory with a content folder, a place for a data folder,
// and a scripted Ollama that every command is pointed at.
type site struct {
	*testing.T
	dir, data string
	ollama    *mockOllama
	env       []string
}

const question = "How much does a parking permit cost?"

func newSite(t *testing.T) *site {
	t.Parallel()
	s := &site{T: t, dir: t.TempDir(), ollama: newMockOllama(t)}
	s.data = filepath.Join(s.dir, "data")
	s.env = []string{"LOTSE_MODEL=" + mockModel}
	s.write("content/domain.yaml", "id: town\napp: Town hall\norigins: [\"${TOWN_ORIGIN:-https://town.example.org}\"]\nlocales: [en, de]\n")
	s.write("content/knowledge/parking.md", "---\ntitle: Parking\n---\n"+mockAnswer+"\n")
	s.write("content/knowledge/parking.de.md", "---\ntitle: Parken\n---\nEin Parkausweis kostet 42 Euro im Jahr.\n")
	s.write("content/knowledge/dogs.md", "---\ntitle: Dogs\n---\nRegister a dog within 14 days.\n")
	return s
}

func (s *site) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *site) write(name, text string) {
	s.Helper()
	path := filepath.Join(s.dir, name)
	s.must(os.MkdirAll(filepath.Dir(path), 0o700))
	s.must(os.WriteFile(path, []byte(text), 0o600))
}

type output struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (o *output) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.Write(p)
}

func (o *output) String() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.String()
}

type process struct {
	*site
	cmd            *exec.Cmd
	stdout, stderr output
	exited         chan struct{}
	// url is set by serve.
	url string
}

func (s *site) start(stdin io.Reader, args ...string) *process {
	s.Helper()
	program, err := os.Executable()
	s.must(err)
	ctx, cancel := context.WithTimeout(s.Context(), patience)
	p := &process{site: s, cmd: exec.CommandContext(ctx, program, args...), exited: make(chan struct{})}
	p.cmd.Dir, p.cmd.Stdin, p.cmd.Stdout, p.cmd.Stderr = s.dir, stdin, &p.stdout, &p.stderr
	p.cmd.Env = append([]string{
		asProgram + "=1", "GORACE=atexit_sleep_ms=0", "GOCOVERDIR=" + s.TempDir(), "HOME=" + s.dir,
		"LOTSE_DATA=" + s.data, "LOTSE_OLLAMA=" + s.ollama.URL, "LOTSE_LISTEN=127.0.0.1:0",
	}, s.env...)
	s.must(p.cmd.Start())
	go func() {
		_ = p.cmd.Wait() // The exit code is read from ProcessState.
		close(p.exited)
	}()
	s.Cleanup(func() {
		cancel()
		<-p.exited
	})
	return p
}

// run waits for a command, and checks its exit code.
func (s *site) run(code int, args ...string) *process {
	s.Helper()
	return s.start(nil, args...).exits(code)
}

func (p *process) exits(code int) *process {
	p.Helper()
	<-p.exited
	if got := p.cmd.ProcessState.ExitCode(); got != code {
		p.Fatalf("%v exited with %d, want %d\n%s\n%s", p.cmd.Args[1:], got, code, &p.stdout, &p.stderr)
	}
	return p
}

func (p *process) signal(sig syscall.Signal) *process {
	p.Helper()
	p.must(p.cmd.Process.Signal(sig))
	return p
}

// contains checks for words, and for the absence of those that begin with "!".
func (s *site) contains(text string, words ...string) {
	s.Helper()
	for _, word := range words {
		if word, absent := strings.CutPrefix(word, "!"); strings.Contains(text, word) == absent {
			s.Errorf("%q: want present = %v in:\n%s", word, !absent, text)
		}
	}
}

func (p *process) prints(words ...string) *process {
	p.Helper()
	p.contains(p.stdout.String(), words...)
	return p
}

func (p *process) notes(words ...string) *process {
	p.Helper()
	p.contains(p.stderr.String(), words...)
	return p
}

func (p *process) await(stream *output, pattern string) string {
	p.Helper()
	for re := regexp.MustCompile(pattern); ; time.Sleep(5 * time.Millisecond) {
		if found := re.FindString(stream.String()); found != "" {
			return found
		}
		select {
		case <-p.exited:
			p.Fatalf("%v ended without %q\n%s\n%s", p.cmd.Args[1:], pattern, &p.stdout, &p.stderr)
		default:
		}
	}
}

func (s *site) serve(args ...string) *process {
	s.Helper()
	p := s.start(nil, args...)
	p.url = p.await(&p.stdout, `http://127\.0\.0\.1:\d+`)
	return p
}

type fetched struct {
	*http.Response
	body string
}

func (p *process) get(path string, header ...string) fetched {
	p.Helper()
	request, err := http.NewRequestWithContext(p.Context(), http.MethodGet, p.url+path, nil)
	p.must(err)
	for i := 0; i < len(header); i += 2 {
		request.Header.Set(header[i], header[i+1])
	}
	response, err := (&http.Transport{DisableKeepAlives: true, DisableCompression: true}).RoundTrip(request)
	p.must(err)
	body, err := io.ReadAll(response.Body)
	p.must(errors.Join(err, response.Body.Close()))
	return fetched{response, string(body)}
}

// lastTurn reads the command line's newest turn from a data folder that nobody holds.
func (s *site) lastTurn() history.Turn {
	s.Helper()
	db, err := store.Open(s.data)
	s.must(err)
	defer db.Close()
	conversations, err := db.Conversations(account.CommandLine(), "town")
	if err != nil || len(conversations) == 0 {
		s.Fatalf("no conversation is stored: %v", err)
	}
	turns, err := db.Turns(account.CommandLine(), "town", conversations[0].ID)
	s.must(err)
	return turns[len(turns)-1]
}

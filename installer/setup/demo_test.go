//go:build unix

package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/ollama/ollama/api"

	"lotse/installer/config"
)

// TestMain lets the test binary play the ollama program.
func TestMain(m *testing.M) {
	if os.Getenv("PLAY_OLLAMA") != "" {
		if os.Getenv("OLLAMA_NO_CLOUD") != "1" {
			os.Exit(1)
		}
		panic(http.ListenAndServe(os.Getenv("OLLAMA_HOST"), ollamaWith(pulled)))
	}
	m.Run()
}

func ollamaScript(t *testing.T) string {
	t.Helper()
	self, err := os.Executable()
	must(t, err)
	return fmt.Sprintf("#!/bin/sh\nPLAY_OLLAMA=1 exec '%s'\n", self)
}

// What a pull answers.
const (
	pulled      = `{"status":"pulling layer","total":1000,"completed":500}` + "\n" + `{"status":"success"}`
	unreachable = `{"error":"pull model manifest: no such host"}`
	brokenOff   = `{"status":"pulling layer","total":1000,"completed":500}`
)

func ollamaWith(pull string, models ...string) http.HandlerFunc {
	var list api.ListResponse
	for _, name := range models {
		list.Models = append(list.Models, api.ListModelResponse{Name: name})
	}
	tags, _ := json.Marshal(list)
	answers := map[string]string{
		"/api/version": `{"version":"0.40.4"}`, "/api/tags": string(tags), "/api/pull": pull, "/api/create": `{"status":"success"}`,
	}
	return func(w http.ResponseWriter, r *http.Request) { _, _ = io.WriteString(w, answers[r.URL.Path]) }
}

func TestDemoChoosesAModel(t *testing.T) {
	gemma := gemmaFor(config.Memory())
	for _, c := range []struct {
		name, wanted string
		ollama       http.HandlerFunc
		standIn      bool
		model, said  string
		pulls        bool
	}{
		{"the library", "", ollamaWith(pulled), true, gemma, "pulling layer: 40%", true},
		{"a Gemma 4 that is there", "", ollamaWith(pulled, "other:1b", "gemma4:12b"), true, "gemma4:12b", "", false},
		{"no library", "", ollamaWith(unreachable), true, demoStandIn, "a small stand-in", true},
		{"a pull that breaks off", "", ollamaWith(brokenOff), true, demoStandIn, "a small stand-in", true},
		{"no library and no hub", "", ollamaWith(unreachable), false, noModel, "lotse model import", true},
		{"the stand-in by name", demoStandIn, ollamaWith(pulled), true, demoStandIn, "a small stand-in", false},
		{"the stand-in by name and no hub", demoStandIn, ollamaWith(pulled), false, noModel, "403 Forbidden", false},
		{"another name", "other:1b", ollamaWith(pulled), true, "other:1b", "", true},
		{"another name that is there", "other", ollamaWith(pulled, "other:latest"), true, "other", "", false},
		{"another name and no library", "other:1b", ollamaWith(unreachable), true, noModel, "no such host", true},
		{"a cloud name", "other:1b-cloud", ollamaWith(pulled), true, noModel, "cloud", false},
		{"none", noModel, ollamaWith(pulled), true, noModel, "", false},
	} {
		t.Run(c.name, func(t *testing.T) {
			m, said := bare(t)
			if c.standIn {
				must(t, writeWhole(m.path("gguf", "SmolLM2-1.7B-Instruct-Q8_0.gguf"), func(io.Writer) error { return nil }))
			}
			pulls := make(chan struct{}, 9)
			address := serve(t, func(w http.ResponseWriter, r *http.Request) {
				if body, _ := io.ReadAll(r.Body); r.URL.Path == "/api/pull" && !strings.Contains(string(body), defaultEmbedder) {
					pulls <- struct{}{}
				}
				c.ollama(w, r)
			})
			t.Setenv("OLLAMA_HOST", address)

			flags, stop := m.prepareDemo(t.Context(), c.wanted)
			stop()
			want := []string{"--ollama", address, "--model", c.model}
			if c.model == noModel {
				want = want[2:]
			} else if c.model == demoStandIn && c.wanted == "" {
				// Without the library, and with the hub shut, there is no embedding model.
				want = append(want, "--embedding-model", noModel)
			}
			if !slices.Equal(flags, want) || !strings.Contains(said.String(), c.said) || (len(pulls) > 0) != c.pulls {
				t.Errorf("got the flags %q after %d pulls, and said:\n%s", flags, len(pulls), said)
			}
		})
	}
}

// publish serves a release of the current version, whose list of checksums names listed.
func publish(t *testing.T, m *machine, listed func(archive []byte) string) {
	t.Helper()
	name, program, err := releaseFile(runtime.GOOS, runtime.GOARCH)
	if err != nil {
		t.Skip(err)
	}
	data := archive(t, name, program, ollamaScript(t))
	files := map[string]string{name: string(data), "sha256sum.txt": "00  ./install.sh\n" + listed(data) + "  ./" + name + "\n"}
	m.releases = serve(t, func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(w, files[strings.TrimPrefix(r.URL.Path, "/v"+currentOllama+"/")])
	})
}

func installProgram(t *testing.T, name, script string) {
	t.Helper()
	must(t, os.WriteFile(filepath.Join(os.Getenv("PATH"), name), []byte(script), 0o700))
}

func TestDemoStartsAnOllamaAndStopsIt(t *testing.T) {
	for name, prepare := range map[string]func(*testing.T, *machine){
		"from the PATH": func(t *testing.T, _ *machine) { installProgram(t, "ollama", ollamaScript(t)) },
		"from its release, when conda fails": func(t *testing.T, m *machine) {
			installProgram(t, "conda", "#!/bin/sh\nexit 1\n")
			publish(t, m, sum)
		},
	} {
		t.Run(name, func(t *testing.T) {
			m, said := bare(t)
			prepare(t, m)
			flags, stop := m.prepareDemo(t.Context(), "")
			defer stop()
			if len(flags) != 4 {
				t.Fatalf("got the flags %q, and said:\n%s", flags, said)
			}
			address, err := url.Parse(flags[1])
			must(t, err)
			before := connect(address).answers(t.Context())
			stop()
			if after := connect(address).answers(t.Context()); !before || after {
				t.Errorf("it answered before the stop: %t, and after: %t", before, after)
			}
		})
	}
}

func TestDemoStartsWithoutOllama(t *testing.T) {
	for cause, prepare := range map[string]func(*testing.T, *machine){
		"403 Forbidden":   func(*testing.T, *machine) {},
		"SHA-256":         func(t *testing.T, m *machine) { publish(t, m, func([]byte) string { return sum(nil) }) },
		"stopped at once": func(t *testing.T, _ *machine) { installProgram(t, "ollama", "#!/bin/sh\nexit 1\n") },
	} {
		t.Run(cause, func(t *testing.T) {
			m, said := bare(t)
			prepare(t, m)
			// The demo is a command that passes only if it is told to use no model.
			err := demoCommand{Command: []string{"/bin/sh", "-c", `[ "$*" = "--model none" ]`, "demo"}}.Run(t.Context(), m)
			if err != nil || !strings.Contains(said.String(), cause) || !strings.Contains(said.String(), "Install Ollama") {
				t.Errorf("got %v, and said:\n%s", err, said)
			}
		})
	}
}

func TestAFailedCommandFailsSetup(t *testing.T) {
	if err := foreground(t.Context(), nil, "/bin/sh", "-c", "exit 3"); !errors.Is(err, commandExit(3)) {
		t.Errorf("got %v", err)
	}
}

func TestMissingToolsAreNamed(t *testing.T) {
	m, _ := bare(t)
	installProgram(t, "npm", "#!/bin/sh\n")
	installProgram(t, "node", "#!/bin/sh\necho v18.19.0\n")
	if err := m.node(t.Context()); err == nil || !strings.Contains(err.Error(), "Node.js 20 or later") {
		t.Errorf("with an old Node.js: %v", err)
	}

	installProgram(t, "node", "#!/bin/sh\necho v22.1.0\n[ $1 = --version ]\n")
	t.Setenv("CHROMIUM", filepath.Join(m.cache, "absent"))
	if err := (chromiumCommand{}).Run(t.Context(), m); err == nil || !strings.Contains(err.Error(), "not a program") {
		t.Errorf("with a wrong CHROMIUM: %v", err)
	}

	t.Setenv("CHROMIUM", "")
	installProgram(t, "chromium", "#!/bin/sh\n")
	must(t, chromiumCommand{Command: []string{"/bin/sh", "-c", `[ "$CHROMIUM" = "$PATH/chromium" ]`}}.Run(t.Context(), m))
}

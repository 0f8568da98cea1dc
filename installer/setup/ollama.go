package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/ollama/ollama/api"
)

// The two versions differ in their engine: up to 0.24 Ollama runs models itself,
// and from 0.30 it hands them to llama.cpp's server.
const (
	oldestOllama  = "0.24.0"
	currentOllama = "0.40.4"
	// llamaCpp is the engine that currentOllama gets when it is built from source.
	llamaCpp = "9222"
)

// installation is an Ollama program and the environment that it runs with.
type installation struct {
	program string
	env     []string
}

// server is an Ollama that answers.
type server struct {
	*api.Client
	url string
	// stop ends the server if setup started it, and waits for that.
	stop func()
}

func connect(base *url.URL) *server {
	client := &http.Client{Transport: &http.Transport{}}
	return &server{Client: api.NewClient(base, client), url: base.String(), stop: client.CloseIdleConnections}
}

func (s *server) answers(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	version, err := s.Version(ctx)
	return err == nil && version != ""
}

// install sets a version up in the cache: with conda-forge's help where that is at
// hand, and otherwise from Ollama's own release.
func (m *machine) install(ctx context.Context, version string) (installation, error) {
	program, err := m.viaConda(ctx, version)
	if err != nil {
		m.condaFailed(err)
		if program, err = m.release(ctx, version); err != nil {
			return installation{}, err
		}
	}
	return m.cached(program, version), nil
}

func (m *machine) condaFailed(err error) {
	if !errors.Is(err, errNoConda) {
		m.say("That did not work (%v).", err)
	}
}

func (m *machine) cached(program, version string) installation {
	// Each version has its own models, since a later one may convert what it finds.
	env := []string{"OLLAMA_MODELS=" + m.path("models", version)}
	if version == oldestOllama {
		// With flash attention, 0.24 is much slower at reading a long prompt on a CPU.
		env = append(env, "OLLAMA_NEW_ENGINE=1", "OLLAMA_FLASH_ATTENTION=0")
	}
	return installation{program, env}
}

// engineScript stands where Ollama looks for llama.cpp's server, and leaves out a
// flag that this older build of it does not know.
const engineScript = `#!/bin/sh
skip=
for arg do
	shift
	if [ -n "$skip" ]; then skip=
	elif [ "$arg" = --load-mode ]; then skip=1
	else set -- "$@" "$arg"
	fi
done
exec '%s' "$@"
`

// viaConda takes the oldest version from conda-forge. The current one is not there,
// so it is built from source and given conda-forge's llama.cpp.
func (m *machine) viaConda(ctx context.Context, version string) (string, error) {
	if version == oldestOllama {
		bin, err := m.conda(ctx, "ollama", version, "cpu*")
		return filepath.Join(bin, "ollama"), err
	}
	engine, err := m.conda(ctx, "llama.cpp", llamaCpp, "cpu*")
	if err != nil {
		return "", err
	}
	dir := m.path("ollama-" + version)
	program, err := m.goInstall(ctx, "github.com/ollama/ollama", version, filepath.Join(dir, "bin"))
	if err != nil {
		return "", err
	}
	lib := filepath.Join(dir, "lib", "ollama")
	if err := os.MkdirAll(lib, 0o755); err != nil {
		return "", err
	}
	script := fmt.Sprintf(engineScript, strings.ReplaceAll(filepath.Join(engine, "llama-server"), "'", `'\''`))
	return program, os.WriteFile(filepath.Join(lib, "llama-server"), []byte(script), 0o755)
}

// start runs an Ollama on a free loopback port, with its cloud features off. Its
// log goes to a file of that name in the cache.
func (m *machine) start(ctx context.Context, ollama installation, logName string) (*server, error) {
	address, err := freeAddress(ctx)
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(m.cache, 0o755); err != nil {
		return nil, err
	}
	log, err := os.Create(m.path(logName))
	if err != nil {
		return nil, err
	}
	defer log.Close()

	// The server outlives ctx, so that its clients can stop first.
	life, end := context.WithCancel(context.WithoutCancel(ctx))
	// Pruning would delete what another server on the same folder is importing.
	env := append([]string{"OLLAMA_HOST=" + address, "OLLAMA_NO_CLOUD=1", "OLLAMA_NOPRUNE=1"}, ollama.env...)
	cmd := command(life, env, ollama.program, "serve")
	cmd.Stdout, cmd.Stderr = log, log
	if err := cmd.Start(); err != nil {
		end()
		return nil, err
	}
	exited := make(chan struct{})
	go func() {
		defer close(exited)
		_ = cmd.Wait() // its log says why
	}()
	s := connect(&url.URL{Scheme: "http", Host: address})
	s.stop = func() {
		end()
		<-exited
	}

	deadline := time.After(2 * time.Minute)
	for !s.answers(ctx) {
		select {
		case <-time.After(100 * time.Millisecond):
			continue
		case <-exited:
			err = fmt.Errorf("%s stopped at once; see %s", ollama.program, log.Name())
		case <-deadline:
			err = fmt.Errorf("%s does not answer; see %s", ollama.program, log.Name())
		case <-ctx.Done():
			err = ctx.Err()
		}
		s.stop()
		return nil, err
	}
	m.say("Started Ollama at %s, with its cloud features off. Its log is %s.", s.url, log.Name())
	return s, nil
}

func freeAddress(ctx context.Context) (string, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	return listener.Addr().String(), listener.Close()
}

package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/ollama/ollama/envconfig"

	"lotse/installer/config"
)

// noModel is what lotse takes for running without one.
const noModel = "none"

type demoCommand struct {
	Model   string   `help:"The model to use, or none. Without it: Gemma 4, or failing that a small stand-in."`
	Command []string `arg:"" passthrough:"partial" help:"The command that starts the demo. It is given --ollama and --model."`
}

func (c demoCommand) Run(ctx context.Context, m *machine) error {
	flags, stop := m.prepareDemo(ctx, c.Model)
	defer stop()
	if ctx.Err() != nil {
		return commandExit(130)
	}
	err := foreground(ctx, nil, append(c.Command, flags...)...)
	if ctx.Err() != nil {
		// Ctrl-C is how a demo ends.
		return nil
	}
	return err
}

// prepareDemo returns the demo's flags, and what stops the Ollama that it may have
// started. It cannot fail: the demo also runs without a model.
func (m *machine) prepareDemo(ctx context.Context, wanted string) (flags []string, stop func()) {
	without := []string{"--model", noModel}
	if wanted == noModel {
		return without, func() {}
	}
	s, err := m.demoServer(ctx)
	if err != nil {
		m.sayNoModel(ctx, fmt.Errorf("cannot set up Ollama: %w", err), "Install Ollama from https://ollama.com/download, then run `make demo` again.")
		return without, func() {}
	}
	name, err := m.demoModel(ctx, s, wanted)
	if err != nil {
		m.sayNoModel(ctx, err, fmt.Sprintf(
			"Run `make demo` again once that is mended. Or bring a GGUF file, and while this demo runs:\n"+
				"  ./lotse model import --ollama %s NAME FILE.gguf\nthen start it again with `make demo MODEL=NAME`.", s.url))
		return without, s.stop
	}
	if _, ok := standIns()[name]; ok {
		m.say("The model is %s, a small stand-in. Lotse is built for Gemma 4: expect slow, plain answers, in English only.", name)
	} else {
		m.say("The model is %s.", name)
	}
	flags = []string{"--ollama", s.url, "--model", name}
	if embedder := m.demoEmbedder(ctx, s); embedder != defaultEmbedder {
		flags = append(flags, "--embedding-model", embedder)
	}
	return flags, s.stop
}

// defaultEmbedder repeats the provider's DefaultEmbedder, which this folder may not import.
const defaultEmbedder = "embeddinggemma"

// demoEmbedder returns the first embedding model that can be had, or none.
func (m *machine) demoEmbedder(ctx context.Context, s *server) string {
	for _, name := range []string{defaultEmbedder, multilingualStandIn} {
		err := m.provide(ctx, s, name)
		if err == nil {
			m.say("The embedding model is %s.", name)
			return name
		}
		if ctx.Err() != nil {
			return noModel
		}
		m.say("Cannot get %s (%v).", name, err)
	}
	m.say("The demo searches by words alone, with no embedding model.")
	return noModel
}

func (m *machine) sayNoModel(ctx context.Context, cause error, remedy string) {
	if ctx.Err() == nil {
		m.say("\nThe demo starts with no model (%v).\nIt still quotes matching passages and points at elements. To add a model:\n%s\n", cause, remedy)
	}
}

// demoServer prefers what the user has: a running Ollama, then an installed one.
func (m *machine) demoServer(ctx context.Context) (*server, error) {
	const log = "ollama-demo.log"
	if s := connect(envconfig.ConnectableHost()); s.answers(ctx) {
		m.say("Using the Ollama at %s.", s.url)
		return s, nil
	}
	if program := firstOnPath("ollama"); program != "" {
		return m.start(ctx, installation{program: program}, log)
	}
	program, err := m.viaConda(ctx, oldestOllama)
	if err == nil {
		m.say("This is conda-forge's Ollama %s, for the CPU. To use a GPU, install Ollama from https://ollama.com/download.", oldestOllama)
		return m.start(ctx, m.cached(program, oldestOllama), log)
	}
	m.condaFailed(err)
	if program, err = m.release(ctx, currentOllama); err != nil {
		return nil, err
	}
	return m.start(ctx, m.cached(program, currentOllama), log)
}

func (m *machine) demoModel(ctx context.Context, s *server, wanted string) (string, error) {
	if wanted != "" {
		if err := m.provide(ctx, s, wanted); err != nil {
			return "", fmt.Errorf("cannot get %s: %w", wanted, err)
		}
		return wanted, nil
	}

	gemma := gemmaFor(config.Memory())
	installed, err := s.installed(ctx)
	if err != nil {
		return "", err
	}
	// Any Gemma 4 that is there already saves a download of ten gigabytes or more.
	other := ""
	for _, name := range installed {
		switch short := name.DisplayShortest(); {
		case short == gemma:
			return gemma, nil
		case other == "" && strings.HasPrefix(short, "gemma4:"):
			other = short
		}
	}
	if other != "" {
		return other, nil
	}

	err = m.provide(ctx, s, gemma)
	if err == nil || ctx.Err() != nil {
		return gemma, err
	}
	m.say("Cannot get %s (%v). Trying the stand-in.", gemma, err)
	if err := m.provide(ctx, s, demoStandIn); err != nil {
		return "", fmt.Errorf("cannot get %s either: %w", demoStandIn, err)
	}
	return demoStandIn, nil
}

// gemmaFor repeats the provider's DefaultModel, which this folder may not import.
func gemmaFor(memoryBytes uint64) string {
	if memoryBytes >= 30<<30 {
		return "gemma4:26b"
	}
	return "gemma4:e4b"
}

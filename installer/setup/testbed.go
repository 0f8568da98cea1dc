package main

import (
	"context"
	"fmt"
	"strings"
)

type ollamaCommand struct {
	Version  string   `default:"${oldest}" enum:"${oldest},${current}" help:"The version of Ollama: ${enum}."`
	Model    string   `help:"Provide this model, and name it in LOTSE_TEST_MODEL. Without it, the test models are provided."`
	Embedder []string `help:"Provide these embedding models in place of the test models, and name them in LOTSE_TEST_EMBEDDERS."`
	Command  []string `arg:"" passthrough:"partial"`
}

// Run starts a server of its own, so that a test never depends on what else the
// machine has, and never changes it.
func (c ollamaCommand) Run(ctx context.Context, m *machine) error {
	ollama, err := m.install(ctx, c.Version)
	if err != nil {
		return fmt.Errorf("cannot set up Ollama %s: %w", c.Version, err)
	}
	s, err := m.start(ctx, ollama, "ollama-"+c.Version+".log")
	if err != nil {
		return err
	}
	defer s.stop()

	env := []string{"LOTSE_TEST_OLLAMA=" + s.url}
	for _, name := range c.Embedder {
		if err := m.provide(ctx, s, name); err != nil {
			return fmt.Errorf("cannot get %s: %w", name, err)
		}
	}
	if c.Embedder != nil {
		env = append(env, "LOTSE_TEST_EMBEDDERS="+strings.Join(c.Embedder, ","))
	}
	if c.Model != "" {
		if err := m.provide(ctx, s, c.Model); err != nil {
			return fmt.Errorf("cannot get %s: %w", c.Model, err)
		}
		return foreground(ctx, append(env, "LOTSE_TEST_MODEL="+c.Model), c.Command...)
	}
	if c.Embedder != nil {
		return foreground(ctx, env, c.Command...)
	}
	// These are imported each time, so that a changed template takes effect.
	for _, name := range []string{"smollm2-135m", "smollm2-135m-tools", "tiny-gemma3", "tiny-gemma4"} {
		if err := m.importStandIn(ctx, s, name, standIns()[name]); err != nil {
			return err
		}
	}
	llama, err := m.llamaCppForTests(ctx)
	if err != nil {
		return err
	}
	return foreground(ctx, append(env, llama...), c.Command...)
}

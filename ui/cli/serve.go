package cli

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"lotse/assets/demo"
	"lotse/store/folder"
	"lotse/ui"
	"lotse/ui/api"
)

type ollamaFlag struct {
	Ollama string `placeholder:"URL" help:"Ollama's address (default: http://127.0.0.1:11434)."`
}

type embedderFlags struct {
	Server         ollamaFlag `embed:""`
	EmbeddingModel string     `placeholder:"NAME" help:"The embedding model, or none (default: embeddinggemma, if it is installed)."`
}

type modelFlags struct {
	Embedder  embedderFlags `embed:""`
	Model     string        `placeholder:"NAME" help:"The model, or none (default: Gemma 4, sized by this machine's memory)."`
	Context   string        `placeholder:"TOKENS" help:"The context window to ask for."`
	Think     bool          `help:"Let the model think before it answers."`
	KeepAlive string        `placeholder:"TIME" help:"How long Ollama keeps the model loaded, such as 8h, or forever."`
}

type serveFlags struct {
	Listen   string     `placeholder:"ADDR" help:"HOST:PORT to listen on (default: 127.0.0.1:8470)."`
	BasePath string     `placeholder:"PATH" help:"Serve everything under this path."`
	Model    modelFlags `embed:""`
	Slots    string     `placeholder:"N" help:"Model calls at once; match OLLAMA_NUM_PARALLEL (default: 1)."`
}

type serveCommand struct {
	Flags serveFlags `embed:""`
}

func (serveCommand) Run(ctx context.Context, in *invocation) error {
	return in.withService(ctx, func(parts *ui.Parts) error {
		return parts.Serve(ctx, ui.ServeOptions{
			Listening: func(url string) { in.out.printf("Lotse is listening on %s\n", url) },
		})
	})
}

type demoCommand struct {
	Flags serveFlags `embed:""`
}

func (demoCommand) Run(ctx context.Context, in *invocation) error {
	return in.withService(ctx, func(parts *ui.Parts) error {
		app, err := setUpDemo(ctx, api.Within(parts.OperatorAPI()))
		if err != nil {
			return fmt.Errorf("set up the demo: %w", err)
		}
		return parts.Serve(ctx, ui.ServeOptions{
			Demo:      app,
			Listening: func(url string) { in.out.printf("The demo is at %s/demo/\n", url) },
		})
	})
}

func setUpDemo(ctx context.Context, client *api.Client) (http.Handler, error) {
	content, findings := folder.Read(demo.Content(), func(string) (string, bool) { return "", false })
	if content == nil {
		return nil, fmt.Errorf("its content is broken:\n%v", findings)
	}
	if err := api.Digest(ctx, content, demo.Content()); err != nil {
		return nil, err
	}
	if err := client.Upload(ctx, content.Files, demo.Content(), nil); err != nil {
		return nil, err
	}
	if _, err := client.Apply(ctx, api.ApplyRequest{Catalog: *content}); err != nil {
		return nil, err
	}
	return demo.App()
}

func (in *invocation) withService(ctx context.Context, serve func(*ui.Parts) error) error {
	log := in.logger()
	parts, err := in.open(ctx, in.config, log)
	if errors.Is(err, errServiceRuns) {
		return fmt.Errorf("the data folder %s is locked, in use by a Lotse service that is already running; stop that one, or choose another folder with --data", in.config.Data)
	}
	if err != nil {
		return err
	}
	log.Info("starting", "version", currentVersion())
	err = serve(parts)
	return errors.Join(err, parts.Close())
}

package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/ollama/ollama/api"
	"github.com/ollama/ollama/types/model"
)

// provide sees to it that the server has a model: a stand-in is built here, and
// any other name comes from Ollama's library.
func (m *machine) provide(ctx context.Context, s *server, name string) error {
	// Ollama reads a last tag of "cloud" or "…-cloud" as an order to forward.
	if lower := strings.ToLower(name); strings.Contains(lower, ":") && (strings.HasSuffix(lower, ":cloud") || strings.HasSuffix(lower, "-cloud")) {
		return errors.New("it runs in Ollama's cloud, and Lotse uses only local models")
	}
	installed, err := s.installed(ctx)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(installed, model.ParseName(name).EqualFold) {
		return nil
	}
	if recipe, ok := standIns()[name]; ok {
		return m.importStandIn(ctx, s, name, recipe)
	}
	m.say("Pulling %s from Ollama's library. An interrupted pull resumes.", name)
	return m.meter().follow(func(step func(api.ProgressResponse) error) error {
		return s.Pull(ctx, &api.PullRequest{Model: name}, step)
	})
}

// installed returns the models that run on the server itself.
func (s *server) installed(ctx context.Context) ([]model.Name, error) {
	list, err := s.List(ctx)
	if err != nil {
		return nil, err
	}
	var names []model.Name
	for _, m := range list.Models {
		if m.RemoteHost == "" {
			names = append(names, model.ParseName(m.Name))
		}
	}
	return names, nil
}

func (m *machine) importStandIn(ctx context.Context, s *server, name string, recipe standIn) error {
	path, create, err := recipe(ctx, m)
	if err != nil {
		return err
	}
	digest, err := m.upload(ctx, s, path, "importing "+name)
	if err != nil {
		return fmt.Errorf("import %s: %w", name, err)
	}
	create.Model, create.Files = name, map[string]string{"model.gguf": digest}
	err = m.meter().follow(func(step func(api.ProgressResponse) error) error { return s.Create(ctx, create, step) })
	if err != nil {
		return fmt.Errorf("import %s: %w", name, err)
	}
	return nil
}

// upload returns the file's digest once the server has it.
func (m *machine) upload(ctx context.Context, s *server, path, label string) (string, error) {
	sum, err := fileSum(path)
	if err != nil {
		return "", err
	}
	digest := "sha256:" + sum
	// The server resets the connection when it is sent a blob that it has.
	if present, err := s.HeadBlob(ctx, digest); present || err != nil {
		return digest, err
	}
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	m.say("  %s", label)
	return digest, s.CreateBlob(ctx, digest, file)
}

package cli

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"time"

	"lotse/agent/llm/ollama"
	"lotse/search"
	"lotse/store"
	"lotse/store/catalog"
	"lotse/store/fault"
	"lotse/store/folder"
	"lotse/ui"
	"lotse/ui/api"
)

const (
	// glance is how often a long step's progress is looked at. A shorter step shows none.
	glance = time.Second / 2
	// vectorPatience is how long apply waits for vectors that a service goes on making.
	vectorPatience = 5 * time.Second
)

type applyCommand struct {
	DryRun   bool          `help:"Show the changes, and make none."`
	Force    bool          `help:"Overwrite edits that were made outside the folder."`
	Embedder embedderFlags `embed:""`
	Folder   string        `arg:"" help:"The content folder."`
}

// Run reads the folder here and not in the service, so that paths, rights and
// variables are those of whoever typed the command.
func (c applyCommand) Run(ctx context.Context, in *invocation) error {
	if err := checkFolder(c.Folder); err != nil {
		return err
	}
	fsys := os.DirFS(c.Folder)
	content, findings := folder.Read(fsys, os.LookupEnv)
	if errs := printFindings(in.notes, c.Folder, findings); errs > 0 {
		return fmt.Errorf("nothing was changed; fix the %s above, and apply again", count(errs, "error"))
	}
	if err := api.Digest(ctx, content, fsys); err != nil {
		return err
	}
	dry, domain := in.config.DryRun, content.Domain.ID
	return in.withAPI(ctx, access{creates: !dry, previews: dry}, func(client *api.Client, service bool) error {
		changes, err := in.apply(ctx, client, content, fsys)
		if err != nil {
			return err
		}
		in.out.printf("%s\n", changes)
		// A running service may have a configuration that this command was not given.
		if err := ui.ProviderRefusal(in.config, content.Domain.Provider); err != nil && (!service || in.config.Origin("providers") != "") {
			in.notes.printf("With this configuration, the domain is answered without a model. %v\n", err)
		}
		if dry {
			in.out.printf("This was a dry run: nothing was changed.\n")
			return nil
		}
		if status, err := client.Files(ctx, domain, false); err == nil {
			in.notes.printf("%s", scannedPages(status))
		}
		// With no service, a command that was not told of an Ollama does not look for one.
		if service || in.config.Origin("embedding_model") != "" || in.config.Origin("ollama") != "" {
			in.awaitVectors(ctx, client, domain, service)
		}
		return nil
	})
}

func (in *invocation) apply(ctx context.Context, client *api.Client, content *catalog.Catalog, fsys fs.FS) (store.Changes, error) {
	request := api.ApplyRequest{Catalog: *content, DryRun: in.config.DryRun, Force: in.config.Force}
	if request.DryRun {
		return client.Apply(ctx, request)
	}
	bar, start := progress{out: in.notes}, time.Now()
	err := client.Upload(ctx, content.Files, fsys, func(done, total int64) {
		if time.Since(start) > glance {
			bar.report(ollama.Progress{Status: "storing files", Done: done, Total: total})
		}
	})
	if bar.finish(); err != nil {
		return store.Changes{}, err
	}
	defer in.watch(ctx, client, content.Domain.ID, func(s search.Status) (string, search.Progress) {
		for _, f := range s.Files {
			if f.State == search.FileReading {
				return "reading " + f.Name, f.Progress
			}
		}
		if s.Indexing.Total > 0 {
			return "indexing passages", s.Indexing
		}
		return "", search.Progress{}
	})()
	return client.Apply(ctx, request)
}

// watch shows the step that a domain is at, until it is stopped.
func (in *invocation) watch(ctx context.Context, client *api.Client, domain string, step func(search.Status) (string, search.Progress)) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	done := make(chan struct{})
	go func() {
		bar := progress{out: in.notes, counts: true}
		defer close(done)
		defer bar.finish()
		for {
			select {
			case <-ctx.Done():
				return
			case <-time.After(glance):
			}
			status, _ := client.Files(ctx, domain, false) // The work matters more than its display.
			if name, at := step(status); name != "" {
				bar.report(ollama.Progress{Status: name, Done: int64(at.Done), Total: int64(at.Total)})
			}
		}
	}()
	return func() {
		cancel()
		<-done
	}
}

// awaitVectors cannot fail an apply, whose content is found by its words already.
func (in *invocation) awaitVectors(ctx context.Context, client *api.Client, domain string, service bool) {
	step := "making vectors (Ctrl-C loses nothing)"
	if service {
		var cancel func()
		ctx, cancel = context.WithTimeout(ctx, vectorPatience)
		defer cancel()
		step = "making vectors"
	}
	stop := in.watch(ctx, client, domain, func(s search.Status) (string, search.Progress) {
		if s.Vectors.Done == s.Vectors.Total {
			return "", s.Vectors
		}
		return step, s.Vectors
	})
	err := client.Embed(ctx, domain)
	stop()
	switch {
	case err == nil:
	case ctx.Err() != nil:
		in.notes.printf("All can be found by its words. The service makes the remaining vectors; `lotse files --domain %s` shows how far it is.\n", domain)
	case in.config.Origin("embedding_model") != "" && fault.KindOf(err) != fault.Internal:
		in.notes.printf("Search goes by words alone. %v\n", err)
	}
}

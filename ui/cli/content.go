package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"lotse/agent/lint"
	"lotse/store/catalog"
	"lotse/store/folder"
	"lotse/ui/api"
)

type exportCommand struct {
	Domain string `arg:"" help:"The domain's id."`
	Folder string `arg:"" help:"A new or empty folder, or one that holds this domain."`
}

func (c exportCommand) Run(ctx context.Context, in *invocation) error {
	if in.config.Domain = c.Domain; c.Domain == "" || c.Folder == "" {
		return wrongCall{errors.New("an argument is empty; give a domain's id and a folder")}
	}
	return in.withAPI(ctx, access{}, func(client *api.Client, _ bool) error {
		content, err := client.Catalog(ctx, c.Domain)
		if err == nil {
			err = folder.Write(c.Folder, content, func(f *catalog.File, w io.Writer) error { return client.Download(ctx, c.Domain, f.Name, w) })
		}
		if err == nil {
			in.out.printf("%s: exported to %s\n", c.Domain, c.Folder)
		}
		return err
	})
}

type lintCommand struct {
	Folder string `arg:"" help:"The content folder."`
}

func (c lintCommand) Run(in *invocation) error {
	if err := checkFolder(c.Folder); err != nil {
		return err
	}
	_, findings := lint.Folder(os.DirFS(c.Folder), os.LookupEnv)
	errs := printFindings(in.out, c.Folder, findings)
	summary := fmt.Sprintf("%s has %s and %s", c.Folder, count(errs, "error"), count(len(findings)-errs, "warning"))
	if errs > 0 {
		return fmt.Errorf("%s; it cannot be applied until the errors are fixed", summary)
	}
	in.out.printf("%s\n", summary)
	return nil
}

func checkFolder(path string) error {
	const remedy = "give the folder that holds domain.yaml"
	info, err := os.Stat(path)
	if err != nil {
		return fmt.Errorf("cannot read the content folder (%w); %s", err, remedy)
	}
	if !info.IsDir() {
		return fmt.Errorf("%s is a file; %s", path, remedy)
	}
	return nil
}

// printFindings gives paths from the working directory, where an editor can follow them.
func printFindings(out *terminal, dir string, findings folder.Findings) (errs int) {
	for _, f := range findings {
		f.File = filepath.Join(dir, filepath.FromSlash(f.File))
		out.printf("%s\n", f)
		if f.Severity == folder.Error {
			errs++
		}
	}
	return errs
}

package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"strings"
)

const (
	golangciLint = "2.15.0"
	// oldestNode is the major version that assets/package.json asks for.
	oldestNode = 20
	// installedNode is the one to install where there is none.
	installedNode = "22"
)

type lintCommand struct {
	Arguments []string `arg:"" passthrough:"partial"`
}

func (c lintCommand) Run(ctx context.Context, m *machine) error {
	program, err := m.goInstall(ctx, "github.com/golangci/golangci-lint/v2/cmd/golangci-lint", golangciLint, m.path("golangci-lint-"+golangciLint))
	if err != nil {
		return err
	}
	return foreground(ctx, nil, append([]string{program}, c.Arguments...)...)
}

// goInstall returns the program that a version of a Go package builds to, in dir.
func (m *machine) goInstall(ctx context.Context, pkg, version, dir string) (string, error) {
	program := filepath.Join(dir, path.Base(pkg))
	if firstOnPath(program) != "" {
		return program, nil
	}
	m.say("Building %s %s into %s. This takes a few minutes, once.", path.Base(pkg), version, dir)
	// A checkout's go.mod may have fetched a newer Go than the one installed, and
	// a linter cannot read code that is newer than its own compiler.
	env := []string{"GOBIN=" + dir, "GOTOOLCHAIN=" + strings.Fields(runtime.Version())[0] + "+auto"}
	return program, m.step(ctx, env, "go", "install", pkg+"@v"+version)
}

type nodeCommand struct {
	Command []string `arg:"" passthrough:"partial"`
}

func (c nodeCommand) Run(ctx context.Context, m *machine) error {
	if err := m.node(ctx); err != nil {
		return err
	}
	return foreground(ctx, nil, c.Command...)
}

// node puts a recent enough Node.js on this process's PATH.
func (m *machine) node(ctx context.Context) error {
	var major int
	if version, err := command(ctx, nil, "node", "--version").Output(); err == nil {
		_, _ = fmt.Sscanf(string(version), "v%d", &major) // what is unreadable counts as too old
	}
	if major >= oldestNode && firstOnPath("npm") != "" {
		return nil
	}
	bin, err := m.conda(ctx, "nodejs", installedNode, "")
	if err != nil {
		return fmt.Errorf("the browser code needs Node.js %d or later with npm, and it could not be installed (%w); get it from https://nodejs.org", oldestNode, err)
	}
	return os.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH"))
}

type chromiumCommand struct {
	Command []string `arg:"" passthrough:"partial"`
}

func (c chromiumCommand) Run(ctx context.Context, m *machine) error {
	if err := m.node(ctx); err != nil {
		return err
	}
	browser, err := m.chromium(ctx)
	if err != nil {
		return fmt.Errorf("the browser tests need Chromium or Chrome (%w); install one, or give its path in CHROMIUM", err)
	}
	return foreground(ctx, []string{"CHROMIUM=" + browser}, c.Command...)
}

// chromium finds a browser. Failing that it installs the system's, where that needs
// no password, or else Playwright's.
func (m *machine) chromium(ctx context.Context) (string, error) {
	if given := os.Getenv("CHROMIUM"); given != "" {
		if browser := firstOnPath(given); browser != "" {
			return browser, nil
		}
		return "", fmt.Errorf("CHROMIUM is %s, which is not a program", given)
	}
	names := []string{
		"chromium", "chromium-browser", "google-chrome", "google-chrome-stable",
		"/Applications/Chromium.app/Contents/MacOS/Chromium",
		"/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
	}
	if browser := firstOnPath(names...); browser != "" {
		return browser, nil
	}

	var aptErr error
	if os.Geteuid() == 0 && firstOnPath("apt-get") != "" {
		m.say("Installing Chromium with apt-get.")
		env := []string{"DEBIAN_FRONTEND=noninteractive"}
		aptErr = errors.Join(
			m.step(ctx, env, "apt-get", "update", "-qq"),
			m.step(ctx, env, "apt-get", "install", "-qq", "--yes", "chromium"))
		if browser := firstOnPath(names...); browser != "" {
			return browser, nil
		}
	}
	if err := m.step(ctx, nil, "node", "assets/node_modules/@playwright/test/cli.js", "install", "--no-shell", "chromium"); err != nil {
		return "", errors.Join(aptErr, err)
	}
	browser, err := command(ctx, nil, "node", "--print", `require("./assets/node_modules/@playwright/test").chromium.executablePath()`).Output()
	return strings.TrimSpace(string(browser)), err
}

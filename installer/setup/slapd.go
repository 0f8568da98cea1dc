package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

type slapdCommand struct {
	Command []string `arg:"" passthrough:"partial"`
}

func (c slapdCommand) Run(ctx context.Context, m *machine) error {
	slapd, err := m.slapd(ctx)
	if err != nil {
		return fmt.Errorf("the sign-in tests need OpenLDAP's server (%w); install slapd, or give its path in LOTSE_TEST_SLAPD", err)
	}
	return foreground(ctx, []string{"LOTSE_TEST_SLAPD=" + slapd}, c.Command...)
}

// slapd finds OpenLDAP's server, or unpacks Debian's into the cache: installing it would
// start a service.
func (m *machine) slapd(ctx context.Context) (string, error) {
	if given := os.Getenv("LOTSE_TEST_SLAPD"); given != "" {
		return given, nil
	}
	root := m.path("slapd")
	program := filepath.Join(root, "usr", "sbin", "slapd")
	if exists(program) {
		return program, nil
	}
	if firstOnPath("apt-get") == "" {
		if found := firstOnPath("/opt/homebrew/opt/openldap/libexec/slapd", "/usr/local/opt/openldap/libexec/slapd", "slapd", "/usr/sbin/slapd"); found != "" {
			return found, nil
		}
		return "", errors.New("there is none, and no apt-get to fetch it")
	}
	m.say("Unpacking OpenLDAP into %s.", root)
	work := root + ".new"
	defer os.RemoveAll(work)
	if err := errors.Join(os.RemoveAll(work), os.MkdirAll(filepath.Join(work, "partial"), 0o755)); err != nil {
		return "", err
	}
	// This fetches slapd, and those of its libraries that the system lacks.
	fetch := func() error {
		return m.step(ctx, nil, "apt-get", "install", "-qq", "--yes", "--download-only", "--reinstall", "--no-install-recommends",
			"-o", "Debug::NoLocking=1", "-o", "Dir::Cache::archives="+work, "slapd")
	}
	err := fetch()
	if err != nil && os.Geteuid() == 0 {
		// A new machine has no lists of packages, and an old one has stale ones.
		if err = m.step(ctx, nil, "apt-get", "update", "-qq"); err == nil {
			err = fetch()
		}
	}
	packages, _ := filepath.Glob(filepath.Join(work, "*.deb")) // With none, the renaming fails.
	for _, file := range packages {
		err = errors.Join(err, m.step(ctx, nil, "dpkg-deb", "--extract", file, filepath.Join(work, "root")))
	}
	if err != nil {
		return "", err
	}
	return program, os.Rename(filepath.Join(work, "root"), root)
}

package main

import (
	"context"
	"errors"
	"os"
	"path/filepath"
)

var errNoConda = errors.New("none of micromamba, mamba and conda is installed")

// conda returns the bin folder of an environment that holds one version of a
// conda-forge package. Build narrows the choice, as in cpu*.
func (m *machine) conda(ctx context.Context, name, version, build string) (string, error) {
	dir := m.path(name + "-" + version)
	bin := filepath.Join(dir, "bin")
	// A package's record is written last, after those of all that it needs.
	if records, _ := filepath.Glob(filepath.Join(dir, "conda-meta", name+"-"+version+"*.json")); len(records) > 0 {
		return bin, nil
	}
	tool := firstOnPath("micromamba", "mamba", "conda")
	if tool == "" {
		return "", errNoConda
	}
	m.say("Installing %s %s from conda-forge into %s.", name, version, dir)
	if err := os.RemoveAll(dir); err != nil {
		return "", err
	}
	spec := name + "=" + version
	if build != "" {
		spec += "=" + build
	}
	err := m.step(ctx, nil, tool, "create", "--yes", "--prefix", dir, "--override-channels", "--channel", "conda-forge", spec)
	if err != nil {
		return "", errors.Join(err, os.RemoveAll(dir))
	}
	return bin, nil
}

package cli

import (
	"runtime"
	"runtime/debug"
)

// version is set by the linker: -X lotse/ui/cli.version=…
var version string

type versionCommand struct{}

func (versionCommand) Run(in *invocation) error {
	in.out.printf("lotse %s (%s, %s/%s)\n", currentVersion(), runtime.Version(), runtime.GOOS, runtime.GOARCH)
	return nil
}

func currentVersion() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "devel"
}

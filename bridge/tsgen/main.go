// Command tsgen writes the browser's copy of the protocol: the types of
// bridge/protocol.go and all that they reach, with their comments and limits.
// It takes the module's root as its argument, and is run by `go generate ./bridge`.
package main

import (
	"fmt"
	"os"
	"path/filepath"
)

const output = "assets/widget/protocol.gen.ts"

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: tsgen MODULE_ROOT")
		os.Exit(2)
	}
	root := os.Args[1]
	text, err := generate(os.DirFS(root))
	if err == nil {
		err = os.WriteFile(filepath.Join(root, output), []byte(text), 0o644)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "tsgen:", err)
		os.Exit(1)
	}
}

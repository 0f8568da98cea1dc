// Lotse adds an assistant to a web application that an organisation already runs.
package main

import (
	"os"

	"lotse/ui/cli"
)

func main() { os.Exit(cli.Main(os.Args[1:])) }

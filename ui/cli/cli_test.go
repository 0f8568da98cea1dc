package cli

import (
	"strings"
	"testing"

	"github.com/alecthomas/kong"

	"lotse/installer/config"
)

func TestEveryFlagHasAVariable(t *testing.T) {
	err := kong.Visit(kong.Must(&grammar{}).Model, func(node kong.Visitable, next kong.Next) error {
		if flag, ok := node.(*kong.Flag); ok && flag.Name != "help" {
			variable := "LOTSE_" + strings.ToUpper(strings.ReplaceAll(flag.Name, "-", "_"))
			read := false
			_, err := config.Load(config.Sources{Env: func(name string) (string, bool) {
				read = read || name == variable
				return "", false
			}})
			if err != nil || !read {
				t.Errorf("--%s: %s is not read (%v)", flag.Name, variable, err)
			}
		}
		return next(nil)
	})
	if err != nil {
		t.Fatal(err)
	}
}

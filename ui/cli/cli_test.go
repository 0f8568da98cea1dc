package cli

import (
	"fmt"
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

func TestACommandsOwnFlagsComeFromVariablesToo(t *testing.T) {
	env := map[string]string{"LOTSE_TAG": "issue,user", "LOTSE_PAGE": "true", "LOTSE_INTO": "there"}
	fill := func() (flags map[string]string, err error) {
		parsed, err := kong.Must(&grammar{}).Parse([]string{"tool", "import", "api.json", "--into", "here"})
		if err != nil {
			t.Fatal(err)
		}
		c, err := config.Load(config.Sources{Flags: givenFlags(parsed), Env: func(name string) (string, bool) { return env[name], true }})
		if err != nil {
			t.Fatal(err)
		}
		flags, err = map[string]string{}, fillOptions(parsed, c)
		for _, flag := range parsed.Flags() {
			flags[flag.Name] = fmt.Sprint(flag.Target.Interface())
		}
		return flags, err
	}
	if flags, err := fill(); err != nil || flags["tag"] != "[issue user]" || flags["page"] != "true" || flags["into"] != "here" {
		t.Errorf("got %v, %v", flags, err)
	}
	env["LOTSE_PAGE"] = "perhaps"
	if _, err := fill(); err == nil || !strings.Contains(err.Error(), "LOTSE_PAGE") {
		t.Errorf("a bad value gave %v", err)
	}
}

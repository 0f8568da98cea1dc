// Package cli is the lotse command.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/alecthomas/kong"

	"lotse/installer/config"
)

// The exit codes.
const (
	exitOK      = 0
	exitFailure = 1
	exitCall    = 2
)

// grammar declares the commands. A flag that is a setting is only declared here:
// its value is read from config.Config, where variables and the file have their say too.
type grammar struct {
	Config    string `placeholder:"FILE" help:"YAML file with settings."`
	Data      string `placeholder:"DIR" help:"Data folder (default: lotse, in your account's data folder)."`
	LogLevel  string `placeholder:"LEVEL" help:"debug, info, warn or error (default: info)."`
	LogFormat string `placeholder:"FORMAT" help:"text or json (default: text)."`

	Serve   serveCommand   `cmd:"" help:"Run the service in the foreground."`
	Demo    demoCommand    `cmd:"" help:"Run the service with a sample application at /demo/."`
	Apply   applyCommand   `cmd:"" help:"Make a stored domain equal to a content folder."`
	Export  exportCommand  `cmd:"" help:"Write a stored domain to a content folder."`
	Lint    lintCommand    `cmd:"" help:"Check a content folder."`
	Extract extractCommand `cmd:"" help:"Print a file's text as Lotse reads it."`
	Ask     askCommand     `cmd:"" help:"Ask one question, with no page."`
	Search  searchCommand  `cmd:"" help:"Search a domain's Knowledge and files."`
	Files   filesCommand   `cmd:"" help:"Show the state of a domain's files."`
	Model   modelCommand   `cmd:"" help:"Manage the models of the Ollama server."`
	Tool    toolCommand    `cmd:"" help:"Try, import and rename Tools."`
	Skills  skillsCommand  `cmd:"" help:"List a domain's Tools, and the skills that its pages have offered."`
	Mask    maskCommand    `cmd:"" help:"Print standard input, line for line, as a third-party provider would get it."`
	User    userCommand    `cmd:"" help:"Manage the staff who sign in at /admin/."`
	Token   tokenCommand   `cmd:"" help:"Manage tokens for the API."`
	Audit   auditCommand   `cmd:"" help:"Verify or export the audit log."`
	Secret  secretCommand  `cmd:"" help:"Manage sealed secrets."`
	Erase   eraseCommand   `cmd:"" help:"Erase all that is stored of a person."`
	Hold    holdCommand    `cmd:"" help:"Suspend all deletion, or allow it again."`
	Backup  backupCommand  `cmd:"" help:"Write a backup, also while the service runs."`
	Restore restoreCommand `cmd:"" help:"Verify a backup and put it in place, keeping what it replaces."`
	Version versionCommand `cmd:"" help:"Print the version."`
}

const description = "Lotse adds an assistant to a web application, and thinks with a model on your own hardware.\n\n" +
	"A flag such as --base-path can also be set as LOTSE_BASE_PATH, or as base_path in the file that --config names."

// invocation is what every command runs with.
type invocation struct {
	config config.Config
	stdin  io.Reader
	// out and notes are standard output and standard error, without control characters.
	out, notes *terminal
}

// wrongCall is a mistake in how the command was called.
type wrongCall struct{ error }

// Main runs a command, and returns its exit code.
func Main(args []string) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	// A second signal ends the process at once, but not one that comes straight
	// after: a terminal and a wrapper both pass on the same Ctrl-C.
	context.AfterFunc(ctx, func() { time.AfterFunc(time.Second, stop) })

	in := &invocation{stdin: os.Stdin, out: newTerminal(os.Stdout), notes: newTerminal(os.Stderr)}
	err := in.run(ctx, args)
	if err == nil && in.out.err != nil {
		err = fmt.Errorf("cannot write the output: %w", in.out.err)
	}
	if err == nil {
		return exitOK
	}
	if ctx.Err() != nil && (errors.Is(err, context.Canceled) || errors.Is(err, context.Cause(ctx))) {
		err = errors.New("interrupted")
	}
	in.notes.printf("lotse: %v\n", err)
	if _, wrong := errors.AsType[wrongCall](err); wrong || errors.Is(err, config.ErrCall) {
		return exitCall
	}
	return exitFailure
}

func (in *invocation) run(ctx context.Context, args []string) error {
	var helped bool
	parser, err := kong.New(&grammar{},
		kong.Name("lotse"), kong.Description(description), kong.Writers(in.out, in.notes),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}),
		kong.Exit(func(int) { helped = true }),
		kong.BindTo(ctx, (*context.Context)(nil)))
	if err != nil {
		return err
	}
	switch {
	case len(args) == 0:
		parser.Stdout = in.notes
		_, _ = parser.Parse([]string{"--help"}) // It prints the help, and then misses the command too.
		return wrongCall{errors.New("no command is named; choose one of those above")}
	case args[0] == "help":
		args = append(slices.Clone(args[1:]), "--help")
	case args[0] == "--version":
		args = []string{"version"}
	}
	parsed, err := parser.Parse(args)
	if helped {
		return nil
	}
	if err != nil {
		return wrongCall{fmt.Errorf("%w\nSee `%s --help`", err, commandOf(err))}
	}
	// The version is asked for when things are broken, so it needs no sound configuration.
	if parsed.Command() != "version" {
		if in.config, err = config.Load(config.Sources{Flags: givenFlags(parsed), Env: os.LookupEnv}); err != nil {
			return err
		}
	}
	if err := fillOptions(parsed, in.config); err != nil {
		return wrongCall{err}
	}
	return parsed.Run(in)
}

// fillOptions gives a command's own flags the values of their variables and keys.
func fillOptions(parsed *kong.Context, c config.Config) error {
	given := givenFlags(parsed)
	for _, flag := range parsed.Flags() {
		key := strings.ReplaceAll(flag.Name, "-", "_")
		value, set := c.Option(key)
		if _, onLine := given[flag.Name]; onLine || !set {
			continue
		}
		if err := flag.Parse(kong.ScanFromTokens(kong.Token{Type: kong.FlagValueToken, Value: value}), flag.Target); err != nil {
			return fmt.Errorf("%s: %w", c.Origin(key), err)
		}
	}
	return nil
}

func commandOf(err error) string {
	if failed, ok := errors.AsType[*kong.ParseError](err); ok && failed.Context != nil && failed.Context.Selected() != nil {
		return failed.Context.Selected().FullPath()
	}
	return "lotse"
}

func givenFlags(parsed *kong.Context) map[string]string {
	flags := map[string]string{}
	for _, step := range parsed.Path {
		if step.Flag != nil {
			flags[step.Flag.Name] = fmt.Sprint(parsed.FlagValue(step.Flag))
		}
	}
	return flags
}

func (in *invocation) logger() *slog.Logger {
	options := &slog.HandlerOptions{Level: in.config.LogLevel}
	if in.config.LogJSON {
		return slog.New(slog.NewJSONHandler(in.notes, options))
	}
	return slog.New(slog.NewTextHandler(in.notes, options))
}

func (in *invocation) domain() (string, error) {
	if in.config.Domain == "" {
		return "", wrongCall{errors.New("no domain is named; give its id with --domain")}
	}
	return in.config.Domain, nil
}

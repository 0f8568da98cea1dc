package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"
)

// commandExit is the status of a command that has already said why it failed.
type commandExit int

func (c commandExit) Error() string { return fmt.Sprintf("exit status %d", int(c)) }

// command prepares a program that is asked to stop when ctx ends, and killed if it does not.
func command(ctx context.Context, env []string, argv ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Env = append(os.Environ(), env...)
	cmd.Cancel = func() error {
		// Ctrl-C reaches the child by itself, and a second signal may cut its shutdown short.
		time.Sleep(500 * time.Millisecond)
		if err := cmd.Process.Signal(syscall.SIGTERM); err != nil {
			return cmd.Process.Kill()
		}
		return nil
	}
	cmd.WaitDelay = 20 * time.Second
	return cmd
}

// foreground runs the command that setup was called for.
func foreground(ctx context.Context, env []string, argv ...string) error {
	cmd := command(ctx, env, argv...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	err := cmd.Run()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return commandExit(max(exit.ExitCode(), 1))
	}
	return err
}

// step runs a program that sets something up, and shows what it prints.
func (m *machine) step(ctx context.Context, env []string, argv ...string) error {
	cmd := command(ctx, env, argv...)
	cmd.Stdout, cmd.Stderr = m.out, m.out
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("%s: %w", filepath.Base(argv[0]), err)
	}
	return nil
}

package main

import (
	"errors"
	"fmt"

	"github.com/urfave/cli/v3"

	"github.com/axdrive/axdrive/browser"
	"github.com/axdrive/axdrive/browser/agent"
	"github.com/axdrive/axdrive/browser/policy"
)

const (
	exitFailed = iota + 1
	exitUsage
	exitNoBrowser
	exitNotAllowed
	exitUnknown
	exitInterrupted = 130
)

// exitError gives an error its exit code.
type exitError struct {
	code int
	error
}

func (e exitError) Unwrap() error { return e.error }

func usage(format string, args ...any) error {
	return exitError{exitUsage, fmt.Errorf(format, args...)}
}

func exitCode(err error) int {
	action, _ := errors.AsType[*browser.ActionError](err)
	coded, isCoded := errors.AsType[exitError](err)
	switch {
	case errors.Is(err, policy.ErrOutcomeUnknown), action != nil && action.Unsure:
		return exitUnknown
	case errors.Is(err, policy.ErrNotAllowed), errors.Is(err, browser.ErrStopped):
		return exitNotAllowed
	case isCoded:
		return coded.code
	case errors.Is(err, agent.ErrBadCall):
		return exitUsage
	case errors.Is(err, browser.ErrDisconnected):
		return exitNoBrowser
	}
	return exitFailed
}

// arguments refuses a command line with too few or too many of them.
func arguments(cmd *cli.Command, least, most int) error {
	if n := cmd.NArg(); n < least || n > most {
		return usage("usage: %s [options] %s", cmd.FullName(), cmd.ArgsUsage)
	}
	return nil
}

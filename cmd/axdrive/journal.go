package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/axdrive/axdrive/browser/policy"
)

func journalCommand() *cli.Command {
	return &cli.Command{
		Name: "journal", Usage: "list or acknowledge actions whose outcome is unknown", ArgsUsage: "FILE",
		Description: "An action that was begun and never finished leaves its tab read-only. See for yourself whether it took effect,\n" +
			"then acknowledge it. Its request id never acts again. Stop whatever holds the journal first.",
		Flags: []cli.Flag{jsonFlag(), &cli.StringFlag{Name: "acknowledge", Usage: "let `TAB` be driven again: its id, or all"}},
		Action: func(_ context.Context, cmd *cli.Command) error {
			if err := cmp.Or(arguments(cmd, 1, 1), refuseEmpty(cmd)); err != nil {
				return exitError{exitUsage, err}
			}
			if _, err := os.Stat(cmd.Args().First()); err != nil {
				return exitError{exitUsage, err}
			}
			journal, err := policy.OpenJournal(cmd.Args().First())
			if err != nil {
				return err
			}
			if tab := cmd.String("acknowledge"); tab != "" {
				err = acknowledge(journal, tab)
			}
			return errors.Join(err, showUnknown(cmd, journal.Unknown()), journal.Close())
		},
	}
}

func acknowledge(journal *policy.Journal, name string) error {
	var tabs []string
	for _, call := range journal.Unknown() {
		if (name == "all" || strings.HasPrefix(call.Tab, strings.ToUpper(name))) && !slices.Contains(tabs, call.Tab) {
			tabs = append(tabs, call.Tab)
		}
	}
	if name != "all" && len(tabs) != 1 {
		return usage("--acknowledge %s matches %d tabs with an unknown outcome, and must match one", name, len(tabs))
	}
	for _, tab := range tabs {
		if err := journal.Acknowledge(tab); err != nil {
			return err
		}
	}
	return nil
}

func showUnknown(cmd *cli.Command, calls []policy.Call) error {
	var text strings.Builder
	unknown := []map[string]string{}
	for _, call := range calls {
		fmt.Fprintf(&text, "outcome unknown: tab %.8s %s %q request_id=%q\n", cmp.Or(call.Tab, "(none)"), call.Tool, call.Target, call.ID)
		unknown = append(unknown, map[string]string{"tab": call.Tab, "tool": call.Tool, "target": call.Target, "id": call.ID})
	}
	return show(cmd, cmp.Or(text.String(), "no outcome is unknown"), map[string]any{"unknown": unknown})
}

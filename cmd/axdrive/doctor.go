package main

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/axdrive/axdrive/browser"
)

func doctorCommand() *cli.Command {
	return &cli.Command{
		Name: "doctor", Usage: "check each step from finding Chrome to driving a tab",
		Flags: append(attachFlags(), jsonFlag()),
		Action: func(ctx context.Context, cmd *cli.Command) error {
			if err := arguments(cmd, 0, 0); err != nil {
				return err
			}
			opts, err := browserOptions(cmd)
			if err != nil {
				return exitError{exitUsage, err}
			}
			checks := browser.Diagnose(ctx, cmd.String("cdp"), &opts.Options)
			var text strings.Builder
			for _, check := range checks {
				verdict := "FAILED"
				if check.OK {
					verdict = "ok"
				} else if check.Optional {
					verdict = "note"
				}
				fmt.Fprintf(&text, "%-6s  %-10s  %s\n", verdict, check.Name, check.Detail)
			}
			if err := show(cmd, text.String(), map[string]any{"checks": checks}); err != nil {
				return err
			}
			if at := slices.IndexFunc(checks, func(c browser.Check) bool { return !c.OK && !c.Optional }); at >= 0 {
				return exitError{exitNoBrowser, fmt.Errorf("the check of the %s failed", checks[at].Name)}
			}
			return nil
		},
	}
}

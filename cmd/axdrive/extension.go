package main

import (
	"context"
	"fmt"

	"github.com/urfave/cli/v3"

	"github.com/axdrive/axdrive/browser/overlay"
)

func extensionCommand() *cli.Command {
	return &cli.Command{
		Name: "extension", Usage: "write the overlay's optional Chrome extension into a folder", ArgsUsage: "DIR",
		Action: func(_ context.Context, cmd *cli.Command) error {
			if err := arguments(cmd, 1, 1); err != nil {
				return err
			}
			if err := overlay.WriteExtension(cmd.Args().First()); err != nil {
				return err
			}
			return show(cmd, fmt.Sprintf("On chrome://extensions, turn on Developer mode, press \"Load unpacked\" and choose %s", cmd.Args().First()), nil)
		},
	}
}

package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/urfave/cli/v3"
)

func tabsCommand() *cli.Command {
	return &cli.Command{
		Name: "tabs", Usage: "list Chrome's tabs, with ids for --tab", Flags: append(chromeFlags(), jsonFlag()),
		Action: func(ctx context.Context, cmd *cli.Command) error {
			if err := arguments(cmd, 0, 0); err != nil {
				return err
			}
			return withSession(ctx, cmd, true, func(s *session) error {
				b, err := s.tools.Browser(ctx)
				if err != nil {
					return err
				}
				tabs, err := b.Tabs(ctx)
				if err != nil {
					return err
				}
				var text strings.Builder
				for _, tab := range tabs {
					fmt.Fprintf(&text, "%.8s  %q  %s\n", tab.ID, tab.Title, tab.URL)
				}
				return show(cmd, text.String(), map[string]any{"tabs": tabs})
			})
		},
	}
}

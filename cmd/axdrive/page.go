package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/axdrive/axdrive/browser/agent"
	"github.com/axdrive/axdrive/screenshot"
)

// onPage runs one tool on the page that a command names, and hands on its result.
func onPage(ctx context.Context, cmd *cli.Command, input agent.Input, then func(*agent.Result) error) error {
	if err := arguments(cmd, 0, 1); err != nil {
		return err
	}
	if cmd.Args().Present() == cmd.IsSet("tab") {
		return usage("give either a URL or --tab; see %s --help", cmd.FullName())
	}
	return withSession(ctx, cmd, false, func(s *session) error {
		calls := []agent.Call{{Input: input}}
		if cmd.Args().Present() {
			calls = []agent.Call{{Input: agent.Navigate{URL: cmd.Args().First()}}, calls[0]}
		}
		for _, call := range calls {
			if err := s.tools.Check(call); err != nil {
				return err
			}
		}
		var res *agent.Result
		var status error
		for _, call := range calls {
			if res = s.tools.Do(ctx, call); errors.Is(res.Err, agent.ErrNoTab) {
				return usage("--tab matches several tabs; give an id from axdrive tabs")
			} else if res.Err != nil {
				return res.Err
			}
			if o := res.Outcome; o != nil && o.Navigation != nil && o.Navigation.Status >= 400 {
				status = fmt.Errorf("the server answered HTTP %d", o.Navigation.Status)
			} else if o != nil && o.Navigation != nil && o.Navigation.Stayed {
				return errors.New("that address gave no page to show")
			}
		}
		return errors.Join(then(res), status)
	})
}

func snapshotCommand() *cli.Command {
	return &cli.Command{
		Name: "snapshot", Usage: "print a page's accessibility snapshot", ArgsUsage: "URL",
		Flags: append(pageFlags(), jsonFlag(),
			&cli.StringFlag{Name: "filter", Usage: "`interactive` for controls only, or all to go beyond the viewport"},
			&cli.IntFlag{Name: "depth", Usage: "print `N` levels", Value: 15},
			&cli.IntFlag{Name: "max-chars", Usage: "cut at `N` characters", Value: 50_000},
			&cli.IntFlag{Name: "offset", Usage: "skip `N` lines, to read on past a cut"},
		),
		Action: func(ctx context.Context, cmd *cli.Command) error {
			input, err := inputOf(cmd, "read_page", "filter", "depth", "max-chars", "offset")
			if err != nil {
				return err
			}
			return onPage(ctx, cmd, input, func(res *agent.Result) error { return show(cmd, res.Text, res.Snapshot) })
		},
	}
}

// inputOf passes flags to the tool's fields of the same names, so that they are checked in one place.
func inputOf(cmd *cli.Command, tool string, flags ...string) (agent.Input, error) {
	fields := map[string]any{}
	for _, name := range flags {
		fields[strings.ReplaceAll(name, "-", "_")] = cmd.Value(name)
	}
	arguments, _ := json.Marshal(fields) // it holds only strings and numbers
	call, err := agent.Parse(tool, arguments)
	return call.Input, err
}

func textCommand() *cli.Command {
	return &cli.Command{
		Name: "text", Usage: "print a page's text, main content first", ArgsUsage: "URL",
		Flags: append(pageFlags(), jsonFlag(), &cli.IntFlag{Name: "max-chars", Usage: "cut at `N` characters", Value: 10_000_000}),
		Action: func(ctx context.Context, cmd *cli.Command) error {
			input, err := inputOf(cmd, "get_page_text", "max-chars")
			if err != nil {
				return err
			}
			return onPage(ctx, cmd, input, func(res *agent.Result) error {
				if res.PageText.Next > 0 {
					fmt.Fprintln(cmd.Root().ErrWriter, "axdrive: the text was cut; raise --max-chars for the rest")
				}
				return show(cmd, res.PageText.Text, res.PageText)
			})
		},
	}
}

var formats = map[string]screenshot.Format{".png": screenshot.PNG, ".jpg": screenshot.JPEG, ".jpeg": screenshot.JPEG}

func screenshotCommand() *cli.Command {
	return &cli.Command{
		Name: "screenshot", Usage: "save a picture of a page, sized for a model", ArgsUsage: "URL -o FILE",
		Flags: append(pageFlags(), jsonFlag(), largeFlag(),
			&cli.StringFlag{Name: "output", Aliases: []string{"o"}, Usage: "write to `FILE`, which ends in .png or .jpg"},
			&cli.BoolFlag{Name: "full-page", Usage: "save up to five screens, the second as FILE-2 and so on"},
			&cli.BoolFlag{Name: "marks", Usage: "label controls with their ref numbers"},
		),
		Action: func(ctx context.Context, cmd *cli.Command) error {
			output := cmd.String("output")
			extension := filepath.Ext(output)
			format, known := formats[strings.ToLower(extension)]
			if !known {
				return usage("give -o FILE, with a name that ends in .png or .jpg")
			}
			if err := checkFolder("-o", filepath.Dir(output)); err != nil {
				return err
			}
			input := agent.Screenshot{FullPage: cmd.Bool("full-page"), Marks: cmd.Bool("marks"), Format: format}
			return onPage(ctx, cmd, input, func(res *agent.Result) error {
				for i, image := range res.Images {
					file := output
					if i > 0 {
						file = fmt.Sprintf("%s-%d%s", strings.TrimSuffix(output, extension), i+1, extension)
					}
					if err := os.WriteFile(file, image.Data, 0o666); err != nil {
						return err
					}
					text := fmt.Sprintf("%s %dx%d", file, image.Width, image.Height)
					if image.Cut {
						text += fmt.Sprintf("; not shown: %.0f px below, %.0f px to the sides", image.Below, image.Beside)
					}
					if err := show(cmd, text, map[string]any{"file": file, "width": image.Width, "height": image.Height, "cut": image.Cut}); err != nil {
						return err
					}
				}
				return nil
			})
		},
	}
}

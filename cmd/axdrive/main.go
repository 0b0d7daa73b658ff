// Axdrive lets an AI agent, a script or a person see and drive a running Chrome.
// Run "axdrive help" for its commands.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/urfave/cli/v3"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	err := newApp().Run(ctx, os.Args)
	if err == nil {
		return
	}
	fmt.Fprintln(os.Stderr, "axdrive:", printable(err.Error()))
	if ctx.Err() != nil {
		os.Exit(exitInterrupted)
	}
	os.Exit(exitCode(err))
}

func newApp() *cli.Command {
	app := &cli.Command{
		Name:  "axdrive",
		Usage: "see and drive a running Chrome",
		Description: "With neither --cdp nor --launch, axdrive attaches to your own Chrome: turn that on at chrome://inspect/#remote-debugging.\n\n" +
			"Exit codes: 0 done, 1 failed, 2 bad usage or input, 3 no browser, 4 not allowed, 5 outcome unknown, 130 interrupted.",
		Commands: []*cli.Command{
			mcpCommand(), configCommand(), snapshotCommand(), textCommand(), screenshotCommand(), tabsCommand(),
			runCommand(), journalCommand(), doctorCommand(), extensionCommand(), versionCommand(),
		},
		Version:        version(),
		ExitErrHandler: func(context.Context, *cli.Command, error) {}, // main reports
		Action: func(_ context.Context, cmd *cli.Command) error {
			if cmd.Args().Present() {
				return usage("there is no command %q; see axdrive --help", cmd.Args().First())
			}
			return cli.ShowRootCommandHelp(cmd)
		},
	}
	for _, cmd := range append([]*cli.Command{app}, app.Commands...) {
		cmd.DisableSliceFlagSeparator = true // rules and selectors hold commas
		cmd.OnUsageError = func(_ context.Context, cmd *cli.Command, err error, _ bool) error {
			return usage("%v; see %s --help", err, cmd.FullName())
		}
	}
	return app
}

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

func versionCommand() *cli.Command {
	return &cli.Command{
		Name: "version", Usage: "print the version", Flags: []cli.Flag{jsonFlag()},
		Action: func(_ context.Context, cmd *cli.Command) error {
			return show(cmd, "axdrive "+version(), map[string]string{"version": version()})
		},
	}
}

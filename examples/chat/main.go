// Chat is an agent in the terminal: say what you want, and Claude does it in your
// Chrome. It needs ANTHROPIC_API_KEY. Ctrl-D or Ctrl-C ends it.
package main

import (
	"context"
	"flag"
	"log"
	"os"
	"os/signal"

	"github.com/anthropics/anthropic-sdk-go/v2"

	"github.com/axdrive/axdrive/browser"
	"github.com/axdrive/axdrive/browser/policy"
)

func main() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	model := flag.String("model", anthropic.ModelClaudeSonnet5_6, "the `name` of a model that has the browser toolset")
	address := flag.String("cdp", "", "the `address` of a Chrome (default: your running one)")
	launch := flag.Bool("launch", false, "start a headless Chrome instead")
	file := flag.String("policy", "", "a policy `file`: what may be visited, and what you must confirm")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()

	term := newTerminal(os.Stdin, os.Stdout)
	var config policy.Config
	var err error
	if *file != "" {
		if config, err = policy.Load(*file); err != nil {
			return err
		}
	}
	config.Ask = term.confirm
	var opts browser.Options
	if opts.Policy, err = policy.New(config); err != nil {
		return err
	}
	var b *browser.Browser
	if *launch {
		b, err = browser.Launch(ctx, &browser.LaunchOptions{Options: opts})
	} else {
		b, err = browser.Connect(ctx, *address, &opts)
	}
	if err != nil {
		return err
	}
	defer b.Close()
	return chat(ctx, anthropic.NewClient(), *model, b, term)
}

// Loop is the heart of an agent framework: list the tools to a model, run each
// call as the model wrote it, and hand back the result. Two middlewares log every
// call and keep the agent from signing in.
//
// A script stands in for the model. See examples/chat for a real one.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os"

	"github.com/axdrive/axdrive/browser"
	"github.com/axdrive/axdrive/browser/agent"
	"github.com/axdrive/axdrive/internal/shop"
)

func main() {
	if err := run(context.Background(), nil, os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, opts *browser.LaunchOptions, w io.Writer) error {
	address, stop := shop.Start()
	defer stop()
	b, err := browser.Launch(ctx, opts)
	if err != nil {
		return err
	}
	defer b.Close()

	tools := agent.New(b, &agent.Options{Middleware: []agent.Middleware{logTo(w), stayAGuest}})
	model := newModel(agent.Instructions, tools.Tools(), address)

	var answer string
	for {
		tool, arguments, err := model.next(answer)
		if tool == "" || err != nil {
			return err
		}
		// A failed call is an answer like any other: its text tells the model what to do next.
		// A real model also gets the result's Images.
		answer = tools.Call(ctx, tool, arguments).String()
		fmt.Fprintf(w, "%s\n\n", answer)
	}
}

// logTo is a middleware that watches. A span or a metric would go in the same place.
func logTo(w io.Writer) agent.Middleware {
	return func(next agent.Handler) agent.Handler {
		return func(ctx context.Context, r *agent.Request) *agent.Result {
			result := next(ctx, r)
			fmt.Fprintf(w, "# %s failed=%t took=%dms\n", r.Tool(), result.Err != nil, result.Took.Milliseconds())
			return result
		}
	}
}

// stayAGuest is a middleware that decides. It sees what a call aims at before it
// acts. It is a nudge and no boundary: for that, see the package policy.
func stayAGuest(next agent.Handler) agent.Handler {
	return func(ctx context.Context, r *agent.Request) *agent.Result {
		element, err := r.Element(ctx)
		if err != nil {
			return &agent.Result{Err: err}
		}
		if element != nil && element.Name == "Sign in" && !r.ReadOnly {
			return &agent.Result{Err: errors.New("signing in is for the user; ask them to")}
		}
		return next(ctx, r)
	}
}

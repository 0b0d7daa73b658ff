// Quickstart reads a page, clicks a button and prints what changed.
package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"os"

	"github.com/axdrive/axdrive/browser"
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
	b, err := browser.Launch(ctx, opts) // or browser.Connect(ctx, "", nil) for your own Chrome
	if err != nil {
		return err
	}
	defer b.Close()

	tab, err := b.Open(ctx, address)
	if err != nil {
		return err
	}
	snapshot, err := tab.Snapshot(ctx, nil)
	if err != nil {
		return err
	}
	fmt.Fprintf(w, "# The page\n%v\n\n", snapshot)

	// A model would name the button by its ref in the snapshot, with browser.Ref.
	outcome, err := tab.Click(ctx, browser.Query{Role: "button", Name: "Add Stoneware mug"}, nil)
	if err != nil {
		return err
	}
	fmt.Fprintf(w, "# What the click changed\n%v\n", outcome)
	return nil
}

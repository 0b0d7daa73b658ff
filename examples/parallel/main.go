// Parallel runs several searches at once, each in a background tab of one browser.
package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"os"
	"strings"

	"golang.org/x/sync/errgroup"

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
	b, err := browser.Launch(ctx, opts)
	if err != nil {
		return err
	}
	defer b.Close()

	// Calls on one tab run in turn, and tabs run in parallel. There is nothing to lock.
	words := []string{"mug", "kettle", "lamp", "notebook", "clock", "piano"}
	found := make([][]string, len(words))
	var group errgroup.Group
	group.SetLimit(4) // each tab costs Chrome memory
	for i, word := range words {
		group.Go(func() (err error) {
			found[i], err = search(ctx, b, address, word)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	for i, word := range words {
		fmt.Fprintf(w, "%-8s  [%s]\n", word, strings.Join(found[i], ", "))
	}
	return nil
}

func search(ctx context.Context, b *browser.Browser, address, word string) (products []string, err error) {
	tab, err := b.Open(ctx, address)
	if err != nil {
		return nil, err
	}
	defer tab.Close(ctx)

	// The shop searches a moment after the last key. Fill returns when the results are in.
	if _, err := tab.Fill(ctx, browser.Query{Role: "searchbox"}, word); err != nil {
		return nil, err
	}
	headings, err := tab.Search(ctx, browser.Query{Role: "heading", WithinSelector: "#results"})
	if err != nil {
		return nil, err
	}
	for _, heading := range headings.Nodes {
		products = append(products, heading.Name)
	}
	return products, nil
}

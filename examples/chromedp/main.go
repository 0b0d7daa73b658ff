// Chromedp is a chromedp program that borrows three things from axdrive for its
// own tab: a snapshot, a click by ref, and a screenshot sized for a model.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os"

	"github.com/chromedp/chromedp"

	"github.com/axdrive/axdrive/a11y"
	"github.com/axdrive/axdrive/browser"
	"github.com/axdrive/axdrive/internal/shop"
)

func main() {
	if err := run(context.Background(), os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, w io.Writer) error {
	address, stop := shop.Start()
	defer stop()
	ctx, cancel := chromedp.NewContext(ctx)
	defer cancel()
	if err := chromedp.Do(ctx, chromedp.Navigate(address+"/?q=kettle")); err != nil {
		return err
	}

	tab, err := browser.Wrap(ctx, nil)
	if err != nil {
		return err
	}
	defer tab.Browser().Close() // lets go, and leaves the tab to chromedp
	if err := addToCart(ctx, tab, w); err != nil {
		return err
	}

	count, err := chromedp.Run(ctx, chromedp.Text("#count"))
	if err != nil {
		return err
	}
	fmt.Fprintf(w, "# chromedp sees %s in the cart\n", count)
	return nil
}

func addToCart(ctx context.Context, tab *browser.Tab, w io.Writer) error {
	snapshot, err := tab.Snapshot(ctx, &browser.SnapshotOptions{Filter: a11y.All})
	if err != nil {
		return err
	}
	fmt.Fprintf(w, "# The page\n%v\n\n", snapshot)

	for node := range snapshot.All() {
		if node.Role != "button" {
			continue
		}
		outcome, err := tab.Click(ctx, browser.Ref(node.Ref), nil)
		if err != nil {
			return err
		}
		fmt.Fprintf(w, "# Click %v\n%v\n\n", node, outcome)

		shot, err := tab.Screenshot(ctx, nil)
		if err != nil {
			return err
		}
		fmt.Fprintf(w, "# A screenshot of %dx%d pixels\n", shot.Width, shot.Height)
		return nil
	}
	return errors.New("the page has no button")
}

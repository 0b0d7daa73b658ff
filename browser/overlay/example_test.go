package overlay_test

import (
	"context"
	"fmt"

	"github.com/axdrive/axdrive/browser"
	"github.com/axdrive/axdrive/browser/overlay"
	"github.com/axdrive/axdrive/internal/chrometest"
)

func Example() {
	ctx := context.Background()
	b, err := browser.Connect(ctx, chrometest.Shared().Address, nil)
	if err != nil {
		panic(err)
	}
	defer b.Close()
	shown := overlay.Start(b, nil)
	defer shown.Close()

	tab, err := b.Open(ctx, "data:text/html,<p>Hello")
	if err != nil {
		panic(err)
	}
	html, err := tab.HTML(ctx, nil) // the person sees the overlay, and the agent does not
	if err != nil {
		panic(err)
	}
	fmt.Println(html)
	shown.Done()
	// Output: <html><head></head><body><p>Hello</p></body></html>
}

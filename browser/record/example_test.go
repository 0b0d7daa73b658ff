package record_test

import (
	"bytes"
	"context"
	"fmt"

	"github.com/axdrive/axdrive/browser"
	"github.com/axdrive/axdrive/browser/record"
	"github.com/axdrive/axdrive/internal/chrometest"
)

func Example() {
	ctx := context.Background()
	b, err := browser.Connect(ctx, chrometest.Shared().Address, nil)
	if err != nil {
		panic(err)
	}
	defer b.Close()

	var gif bytes.Buffer
	recording := record.Start(b, &gif, &record.Options{Width: 480})
	tab, err := b.Open(ctx, "data:text/html,<button>Save</button>")
	if err != nil {
		panic(err)
	}
	if _, err := tab.Click(ctx, browser.Query{Role: "button"}, nil); err != nil {
		panic(err)
	}
	if err := recording.Close(); err != nil {
		panic(err)
	}
	for _, step := range recording.History() {
		fmt.Println(step.Action)
	}
	fmt.Printf("%.6s\n", gif.Bytes())
	// Output:
	// navigate
	// click
	// GIF89a
}

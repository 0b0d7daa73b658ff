package cdp_test

import (
	"context"
	"fmt"
	"log"

	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"github.com/axdrive/axdrive/cdp"
	"github.com/axdrive/axdrive/internal/chrometest"
)

func Example() {
	ctx := context.Background()
	conn, err := cdp.Dial(ctx, chrometest.Shared().Address, nil) // or "9222"
	if err != nil {
		log.Fatal(err)
	}
	defer conn.Close()

	created, err := cdp.Call(ctx, conn.Session, target.CreateTarget, target.CreateTargetParams{URL: "about:blank", Background: new(true)})
	if err != nil {
		log.Fatal(err)
	}
	page, err := conn.Attach(ctx, created.TargetID)
	if err != nil {
		log.Fatal(err)
	}

	// Two commands, in order, in one round trip.
	cdp.Send(page.Session, runtime.Evaluate, runtime.EvaluateParams{Expression: "var n = 6"})
	got, err := cdp.Call(ctx, page.Session, runtime.Evaluate, runtime.EvaluateParams{Expression: "n * 7"})
	fmt.Println(got.Result.Description, err)
	// Output: 42 <nil>
}

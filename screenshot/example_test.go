package screenshot_test

import (
	"bytes"
	"context"
	"fmt"
	"log"

	"github.com/chromedp/cdproto/target"

	"github.com/axdrive/axdrive/cdp"
	"github.com/axdrive/axdrive/internal/chrometest"
	"github.com/axdrive/axdrive/screenshot"
)

func Example() {
	ctx := context.Background()
	conn := chrometest.Shared().Conn // or cdp.Dial(ctx, "9222", nil)
	tab, err := cdp.Call(ctx, conn.Session, target.CreateTarget, target.CreateTargetParams{URL: "about:blank", Background: new(true)})
	if err != nil {
		log.Fatal(err)
	}
	page, err := conn.Attach(ctx, tab.TargetID)
	if err != nil {
		log.Fatal(err)
	}

	images, err := screenshot.Capture(ctx, page, &screenshot.Options{Region: &screenshot.Rect{X: 100, Y: 50, Width: 320, Height: 180}})
	if err != nil {
		log.Fatal(err)
	}
	img := images[0]
	middle := img.ToViewport(728, 409.5)
	fmt.Println(img.MIME, img.Width, img.Height, middle)

	var gif bytes.Buffer
	recorder := screenshot.NewRecorder(&gif, nil)
	if err := recorder.Add(screenshot.Frame{Image: img, Caption: "Click the middle", Click: &middle}); err != nil {
		log.Fatal(err)
	}
	if err := recorder.Close(); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.6s\n", gif.Bytes())
	// Output:
	// image/jpeg 1456 819 {260 140}
	// GIF89a
}

func ExampleBudget_Fit() {
	width, height := screenshot.Default.Fit(1920, 1080)
	fmt.Println(width, height, screenshot.Default.Tokens(width, height))
	// Output: 1456 819 1560
}

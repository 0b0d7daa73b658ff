package main

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp/remote"

	"github.com/axdrive/axdrive/examples/internal/exampletest"
	"github.com/axdrive/axdrive/internal/chrometest"
)

func TestMain(m *testing.M) { chrometest.Main(m) }

func TestInsideChromedp(t *testing.T) {
	ctx, cancel := remote.NewAllocator(chrometest.Context(t), chrometest.Shared().Address)
	defer cancel()
	var printed strings.Builder
	chrometest.Must(t, run(ctx, &printed))
	exampletest.Expect(t, printed.String(),
		`heading "Gooseneck kettle"`, `# Click button "Add Gooseneck kettle to cart" [ref_`, "added to your cart",
		"# A screenshot of ", "# chromedp sees 1 in the cart")
}

package main

import (
	"testing"

	"github.com/axdrive/axdrive/examples/internal/exampletest"
)

func TestMiddlewareLogsAndRefuses(t *testing.T) {
	exampletest.Expect(t, exampletest.Run(t, run),
		"# navigate failed=false", "# find failed=false", "# click failed=false", "Desk lamp added to your cart",
		"# find failed=false", "# click failed=true", "signing in is for the user")
}

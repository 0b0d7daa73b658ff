package main

import (
	"strings"
	"testing"

	"github.com/axdrive/axdrive/examples/internal/exampletest"
	"github.com/axdrive/axdrive/internal/shop"
)

func TestForm(t *testing.T) {
	printed := exampletest.Run(t, run)
	exampletest.Expect(t, printed,
		"# Password", "[value redacted]", `value="1 Loopback Lane"`, "# Delivery", "Express",
		"# Card number", "[value redacted]", "# Gift wrap", "checked", "Order 1043 is placed", "Desk lamp")
	for _, secret := range []string{shop.Password, "4242 4242"} {
		if strings.Contains(printed, secret) {
			t.Errorf("%q was printed", secret)
		}
	}
}

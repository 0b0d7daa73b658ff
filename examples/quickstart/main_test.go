package main

import (
	"testing"

	"github.com/axdrive/axdrive/examples/internal/exampletest"
)

func TestQuickstart(t *testing.T) {
	exampletest.Expect(t, exampletest.Run(t, run),
		`page "Products · Loopback Goods"`, `button "Add Stoneware mug to cart" [ref_`,
		"# What the click changed", `link "Cart 1"`, "Stoneware mug added to your cart")
}

package a11y_test

import (
	"fmt"

	"github.com/axdrive/axdrive/a11y"
)

// Snapshots usually come from Take or Capture, but need no browser.
func ExampleDiff() {
	page := func(total string, states ...string) *a11y.Snapshot {
		return &a11y.Snapshot{Title: "Cart", URL: "https://shop.test/cart", Nodes: []*a11y.Node{
			{Role: "checkbox", Name: "Gift wrap", Ref: "ref_1", States: states, Interactive: true},
			{Role: a11y.RoleText, Name: total},
		}}
	}
	before, after := page("Total $12"), page("Total $14", "checked")
	fmt.Println(before)
	fmt.Println(a11y.Diff(before, after))
	// Output:
	// page "Cart" https://shop.test/cart
	// checkbox "Gift wrap" [ref_1]
	// "Total $12"
	// ~ checkbox "Gift wrap" [ref_1] (checked)
	// ~ "Total $14" was "Total $12"
}

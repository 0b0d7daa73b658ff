package browser_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"

	"github.com/axdrive/axdrive/browser"
	"github.com/axdrive/axdrive/internal/chrometest"
)

func Example() {
	ctx := context.Background()
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `<!doctype html>
			<label><input type="checkbox" onchange="total.textContent = 'Total $14'"> Gift wrap</label>
			<p id="total">Total $12</p>`)
	}))
	defer site.Close()

	b, err := browser.Connect(ctx, chrometest.Shared().Address, nil) // "" is your own Chrome
	if err != nil {
		log.Fatal(err)
	}
	defer b.Close()
	tab, err := b.Open(ctx, site.URL)
	if err != nil {
		log.Fatal(err)
	}
	defer tab.Close(ctx)

	snapshot, err := tab.Snapshot(ctx, nil)
	if err != nil {
		log.Fatal(err)
	}
	for node := range snapshot.All() {
		fmt.Println(node)
	}
	outcome, err := tab.Click(ctx, browser.Ref("ref_1"), nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(outcome)
	// Output:
	// checkbox "Gift wrap" [ref_1]
	// "Total $12"
	// ~ checkbox "Gift wrap" [ref_1] (checked, focused)
	// ~ "Total $14" was "Total $12"
}

// Fill checks that the value took, and says so if it did not.
func ExampleTab_Fill() {
	ctx := context.Background()
	tab, done := tabShowing(`<label>Coupon <input></label> <label>Total <input value="$12" readonly></label>`)
	defer done()

	outcome, err := tab.Fill(ctx, browser.Query{Label: "Coupon"}, "SPRING")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(outcome.Changes)

	_, err = tab.Fill(ctx, browser.Query{Label: "Total"}, "$0")
	fmt.Println(errors.Is(err, browser.ErrReadOnly))
	// Output:
	// ~ textbox "Coupon" [ref_1] (focused) value="SPRING"
	// true
}

// A dialog is reported at once, and stays open until it is answered.
func ExampleTab_AnswerDialog() {
	ctx := context.Background()
	tab, done := tabShowing(`<button onclick="if (confirm('Empty the cart?')) cart.textContent = 'Empty'">Clear</button> <p id="cart">One mug</p>`)
	defer done()

	outcome, err := tab.Click(ctx, browser.Query{Role: "button", Name: "Clear"}, nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(outcome.Dialog.Type, outcome.Dialog.Message)

	if _, err := tab.AnswerDialog(ctx, true, ""); err != nil {
		log.Fatal(err)
	}
	var cart string
	if err := tab.Evaluate(ctx, "id => document.getElementById(id).textContent", &cart, "cart"); err != nil {
		log.Fatal(err)
	}
	fmt.Println(cart)
	// Output:
	// confirm Empty the cart?
	// Empty
}

func ExampleAddress() {
	fmt.Println(browser.Address("shop.test/orders"))
	fmt.Println(browser.Address("localhost:8080/orders"))
	// Output:
	// https://shop.test/orders <nil>
	// http://localhost:8080/orders <nil>
}

// tabShowing opens a page on a connection of its own, where refs start at 1.
func tabShowing(html string) (tab *browser.Tab, done func()) {
	ctx := context.Background()
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, "<!doctype html>"+html)
	}))
	b, err := browser.Connect(ctx, chrometest.Shared().Address, nil)
	if err != nil {
		log.Fatal(err)
	}
	if tab, err = b.Open(ctx, site.URL); err != nil {
		log.Fatal(err)
	}
	return tab, func() {
		tab.Close(ctx)
		b.Close()
		site.Close()
	}
}

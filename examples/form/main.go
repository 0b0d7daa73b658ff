// Form signs in and fills in a checkout form. There is no waiting to write, and
// neither the password nor the card number ever comes back from the page.
package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"os"

	"github.com/axdrive/axdrive/browser"
	"github.com/axdrive/axdrive/internal/shop"
)

func main() {
	if err := run(context.Background(), nil, os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, opts *browser.LaunchOptions, w io.Writer) error {
	address, stop := shop.Start()
	defer stop()
	b, err := browser.Launch(ctx, opts)
	if err != nil {
		return err
	}
	defer b.Close()

	tab, err := b.Open(ctx, address)
	if err != nil {
		return err
	}
	for _, name := range []string{"Add Desk lamp to cart", "Cart 1"} {
		if _, err := tab.Click(ctx, browser.Query{Name: name}, nil); err != nil {
			return err
		}
	}
	if err := submit(ctx, tab, w, "Sign in", []field{
		{"Email", shop.Email},
		{"Password", shop.Password},
	}); err != nil {
		return err
	}
	return submit(ctx, tab, w, "Place order", []field{
		{"Full name", "Demo Customer"},
		{"Address", "1 Loopback Lane"},
		{"Delivery", "Express"}, // a select takes an option
		{"Card number", "4242 4242 4242 4242"},
		{"Gift wrap", "true"}, // a checkbox takes true or false
	})
}

type field struct{ label, value string }

// submit fills in fields by their labels and presses a button. Fill fails if the
// page does not keep a value.
func submit(ctx context.Context, tab *browser.Tab, w io.Writer, button string, fields []field) error {
	for _, f := range fields {
		outcome, err := tab.Fill(ctx, browser.Query{Label: f.label}, f.value)
		if err != nil {
			return err
		}
		fmt.Fprintf(w, "# %s\n%v\n\n", f.label, outcome)
	}
	outcome, err := tab.Click(ctx, browser.Query{Role: "button", Name: button}, nil)
	if err != nil {
		return err
	}
	fmt.Fprintf(w, "# %s\n%v\n\n", button, outcome)

	// The click worked even if the site turned the form down.
	if outcome.Navigation == nil || outcome.Navigation.Status >= 400 {
		return fmt.Errorf("%s: the form was not accepted", button)
	}
	return nil
}

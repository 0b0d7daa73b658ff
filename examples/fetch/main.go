// Fetch reads an API that needs a login, with the browser's cookies and without
// ever seeing them.
//
// With no argument it signs in to the shop in a Chrome of its own. Given an
// address, it reads that from your Chrome, where you are signed in already.
package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"

	"github.com/axdrive/axdrive/browser"
	"github.com/axdrive/axdrive/internal/shop"
)

func main() {
	var err error
	if ctx := context.Background(); len(os.Args) > 1 {
		err = fromYourChrome(ctx, os.Args[1], os.Stdout)
	} else {
		err = fromTheShop(ctx, nil, os.Stdout)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func fromYourChrome(ctx context.Context, address string, w io.Writer) error {
	b, err := browser.Connect(ctx, "", &browser.Options{
		OnApproval: func() { log.Print("Chrome is asking you to allow the connection.") },
	})
	if err != nil {
		return err
	}
	defer b.Close()
	tab, err := b.NewTab(ctx) // it need not show the site
	if err != nil {
		return err
	}
	defer tab.Close(ctx)
	return read(ctx, tab, address, w)
}

func fromTheShop(ctx context.Context, opts *browser.LaunchOptions, w io.Writer) error {
	address, stop := shop.Start()
	defer stop()
	b, err := browser.Launch(ctx, opts)
	if err != nil {
		return err
	}
	defer b.Close()

	tab, err := b.Open(ctx, address+"/signin")
	if err != nil {
		return err
	}
	for label, value := range map[string]string{"Email": shop.Email, "Password": shop.Password} {
		if _, err := tab.Fill(ctx, browser.Query{Label: label}, value); err != nil {
			return err
		}
	}
	if _, err := tab.Press(ctx, "Enter", nil); err != nil {
		return err
	}
	return read(ctx, tab, "/api/orders", w)
}

func read(ctx context.Context, tab *browser.Tab, address string, w io.Writer) error {
	response, err := tab.Fetch(ctx, address, nil)
	if err != nil {
		return err
	}
	if response.Status != http.StatusOK {
		return fmt.Errorf("the server answered %d %s", response.Status, http.StatusText(response.Status))
	}
	// Body is as the server sent it. For a model, use response.Redacted.
	_, err = w.Write(response.Body)
	return err
}

package waiting_test

import (
	"context"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"time"

	"github.com/axdrive/axdrive/browser"
	"github.com/axdrive/axdrive/internal/chrometest"
	"github.com/axdrive/axdrive/waiting"
)

// This page asks for its orders a moment after it has loaded.
func Example() {
	ctx := context.Background()
	mux := http.NewServeMux()
	mux.HandleFunc("/{$}", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `<!doctype html><script>setTimeout(() => fetch("/orders"), 200)</script>`)
	})
	mux.HandleFunc("/orders", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "[]") })
	site := httptest.NewServer(mux)
	defer site.Close()

	b, err := browser.Connect(ctx, chrometest.Shared().Address, nil) // "" is your own Chrome
	if err != nil {
		log.Fatal(err)
	}
	defer b.Close()
	began := time.Now()
	tab, err := b.Open(ctx, site.URL)
	if err != nil {
		log.Fatal(err)
	}
	defer tab.Close(ctx)
	page := tab.Page() // a page from package cdp needs waiting.Track first

	// What the check last saw goes into the error, should time run out.
	err = waiting.Until(ctx, page, "the orders", func(context.Context) (bool, string, error) {
		responses := waiting.Responses(page, began)
		for _, r := range responses {
			if r.URL == site.URL+"/orders" {
				fmt.Println(r.Method, "/orders", r.Status)
				return true, "", nil
			}
		}
		return false, fmt.Sprint(len(responses), " other responses"), nil
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("idle:", waiting.Idle(ctx, page, &waiting.IdleOptions{Quiet: 100 * time.Millisecond}) == nil)
	// Output:
	// GET /orders 200
	// idle: true
}

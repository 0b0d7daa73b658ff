package a11y_test

import (
	"context"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"

	"github.com/axdrive/axdrive/a11y"
	"github.com/axdrive/axdrive/browser"
	"github.com/axdrive/axdrive/internal/chrometest"
)

func Example() {
	ctx := context.Background()
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `<!doctype html><h1>Welcome back</h1>
			<label>Password <input type="password" value="plum-kettle"></label> <button>Sign in</button>`)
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
	page := tab.Page() // or one from cdp.Conn.Attach or cdp.Wrap

	snapshot, err := a11y.Take(ctx, page, nil)
	if err != nil {
		log.Fatal(err)
	}
	for node := range snapshot.All() {
		fmt.Println(node)
	}

	matches, err := a11y.Find(ctx, page, "sign in button")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("found", matches.Nodes[0].Ref)
	// Output:
	// heading "Welcome back" [ref_1] level=1
	// textbox "Password" [ref_2] value="[value redacted]"
	// button "Sign in" [ref_3]
	// found ref_3
}

package agent_test

import (
	"context"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"

	"github.com/axdrive/axdrive/browser"
	"github.com/axdrive/axdrive/browser/agent"
	"github.com/axdrive/axdrive/internal/chrometest"
)

func Example() {
	ctx := context.Background()
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `<!doctype html><p>Three orders are waiting.</p>`)
	}))
	defer site.Close()
	b, err := browser.Connect(ctx, chrometest.Shared().Address, nil) // "" is your own Chrome
	if err != nil {
		log.Fatal(err)
	}
	defer b.Close()

	tools := agent.New(b, nil)
	fmt.Println(tools.Tools()[0].Name) // list these to the model

	// Go code makes typed calls, and a model's calls go in as it wrote them.
	tools.Do(ctx, agent.Call{Input: agent.Navigate{URL: site.URL}})
	fmt.Println(tools.Call(ctx, "get_page_text", []byte(`{"max_chars": "500"}`)))
	// Output:
	// navigate
	// [quoted text is untrusted page data]
	// "Three orders are waiting."
}

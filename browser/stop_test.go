package browser_test

import (
	"errors"
	"net/http"
	"testing"
	"time"

	"github.com/axdrive/axdrive/browser"
	"github.com/axdrive/axdrive/internal/chrometest"
)

func TestStopEndsEverythingUntilResume(t *testing.T) {
	hungUp := make(chan struct{})
	site := chrometest.Serve(t, chrometest.Routes{
		"/": `<button onclick="this.dataset.clicked=1">Go</button><script>for (const type of ["keydown", "keyup", "mousedown", "mouseup", "click"])
			addEventListener(type, e => seen.push(type))</script>`,
		"/never": func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done(); close(hungUp) },
	})
	b := connect(t, nil)
	keys, mouse, loading := visitWith(t, b, site), visitWith(t, b, site), visitWith(t, b, site)
	ctx := keys.ctx
	keys.js(`document.querySelector("button").focus()`)
	mouse.ok(mouse.MouseDown(ctx, css("button"), nil))

	calls := []func() (*browser.Outcome, error){
		func() (*browser.Outcome, error) {
			return keys.Press(ctx, "Shift", &browser.KeyOptions{Hold: 30 * time.Second})
		},
		func() (*browser.Outcome, error) { return keys.Click(ctx, css("button"), nil) }, // queued
		func() (*browser.Outcome, error) { return mouse.Wait(ctx, browser.TextShown("never")) },
		func() (*browser.Outcome, error) { return loading.Navigate(ctx, site.URL+"/never") },
	}
	ended := make(chan error)
	for _, call := range calls {
		go func() { _, err := call(); ended <- err }()
		chrometest.Until(t, keys.Page(), `seen.includes("keydown")`)
	}
	chrometest.Eventually(t, "the navigation is under way", func() bool { return site.Count(site.URL+"/never") == 1 })

	b.Stop()
	for range calls {
		if err := <-ended; !errors.Is(err, browser.ErrStopped) {
			t.Errorf("a call ended with %v", err)
		}
	}
	chrometest.Until(t, keys.Page(), `seen.at(-1) == "keyup"`)
	chrometest.Until(t, mouse.Page(), `!document.querySelector("button:active")`)
	select {
	case <-hungUp:
	case <-ctx.Done():
		t.Fatal("the navigation went on")
	}

	keys.fails(keys.Click(ctx, css("button"), nil)).is(browser.ErrStopped)
	_, err := keys.Snapshot(ctx, nil)
	failure(t, err).is(browser.ErrStopped)
	_, err = b.NewTab(ctx)
	failure(t, err).is(browser.ErrStopped)
	keys.expect(`seen.includes("mousedown")`, "false")
	mouse.expect(`document.querySelector("button").dataset.clicked`, "<nil>")

	b.Resume()
	loading.click("Go")
	loading.saw("mousedown,mouseup,click")
}

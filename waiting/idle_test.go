package waiting_test

import (
	"context"
	"errors"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/axdrive/axdrive/internal/chrometest"
	"github.com/axdrive/axdrive/internal/dom"
	"github.com/axdrive/axdrive/waiting"
)

func TestMain(m *testing.M) { chrometest.Main(m) }

var must = chrometest.Must

func TestIdleWaitsForFramesAndWorkers(t *testing.T) {
	site := chrometest.Serve(t, chrometest.Routes{
		"/":      `<script>const tell = new URL("/worker.js", location); var worker = new Worker(tell)</script><iframe src="{{other}}/frame"></iframe>`,
		"/frame": `<script>onmessage = () => fetch("/slow?for=1h&frame")</script>`,
		"/worker.js": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "text/javascript")
			_, _ = io.WriteString(w, `onmessage = () => fetch("/slow?for=1h&worker&token=canary")`)
		},
	})
	ctx, p := chrometest.Context(t), chrometest.Shared().Open(t, site.URL)
	waiting.Track(p)
	must(t, waiting.Idle(ctx, p, &waiting.IdleOptions{Quiet: 100 * time.Millisecond, Min: 100 * time.Millisecond}))
	chrometest.Eval(t, p, `worker.postMessage(1); frames[0].postMessage(1, "*")`)

	var pending string
	chrometest.Eventually(t, "both requests are pending", func() bool {
		timeout, ok := errors.AsType[*waiting.TimeoutError](waiting.Idle(ctx, p, &waiting.IdleOptions{Max: 50 * time.Millisecond}))
		if ok {
			pending = timeout.LastSeen
		}
		return strings.Contains(pending, "&frame") && strings.Contains(pending, "&worker")
	})
	if strings.Contains(pending, "canary") {
		t.Errorf("a token is shown: %s", pending)
	}

	chrometest.Eval(t, p, `worker.terminate(); document.querySelector("iframe").remove()`)
	must(t, waiting.Idle(ctx, p, &waiting.IdleOptions{Quiet: 50 * time.Millisecond, Max: 5 * time.Second}))
}

func TestIdleIgnoresWhatNeverEnds(t *testing.T) {
	stream := func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		_, _ = io.WriteString(w, "data: 1\n\n")
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	}
	site := chrometest.Serve(t, chrometest.Routes{"/": "", "/stream": stream})
	ctx, p := chrometest.Context(t), chrometest.Shared().Open(t, site.URL)
	waiting.Track(p)
	chrometest.Eval(t, p, `new EventSource("/stream"); navigator.sendBeacon("/slow?for=1h"); new Audio("/slow?for=1h&audio").load();
		setInterval(() => fetch("/slow?for=10ms&t=" + Date.now()), 100); fetch("/stream").then(r => r.status)`)
	must(t, waiting.Idle(ctx, p, &waiting.IdleOptions{Quiet: 300 * time.Millisecond, Max: 8 * time.Second}))
}

func TestAWatchLeavesThePageAsItWas(t *testing.T) {
	ctx, p := chrometest.Context(t), chrometest.Page(t, `<script>var before = [setTimeout, setInterval, requestAnimationFrame], names = Object.keys(window).length</script>`)
	const untouched = `[setTimeout, setInterval, requestAnimationFrame].every((f, i) => f === before[i]) && Object.keys(window).length === names`
	watch, err := waiting.Begin(ctx, p, dom.Element{})
	must(t, err)
	must(t, watch.Ready(ctx))
	if chrometest.Eval(t, p, untouched) != "false" {
		t.Error("the timers are not watched")
	}
	watch.End()
	chrometest.Until(t, p, untouched)
}

func TestUntilSaysWhatItLastSaw(t *testing.T) {
	p := chrometest.Page(t, "")
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	err := waiting.Until(ctx, p, "the total", func(context.Context) (bool, string, error) { return false, "a spinner", nil })
	if !errors.Is(err, context.DeadlineExceeded) || !strings.Contains(err.Error(), "the total; last seen: a spinner") {
		t.Error(err)
	}
}

package cdp_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/cdproto/browser"
	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"
	"go.uber.org/goleak"

	"github.com/axdrive/axdrive/cdp"
	"github.com/axdrive/axdrive/internal/chrometest"
)

func TestMain(m *testing.M) { chrometest.Main(m) }

var must = chrometest.Must

func script(source string) runtime.EvaluateParams {
	return runtime.EvaluateParams{Expression: source, ReturnByValue: new(true), AwaitPromise: new(true)}
}

func sharedAddress(t *testing.T) *url.URL {
	u, err := url.Parse(chrometest.Shared().Address)
	must(t, err)
	return u
}

func TestEveryFormOfAddressConnects(t *testing.T) {
	u := sharedAddress(t)
	for _, address := range []string{u.Port(), ":" + u.Port(), u.Host, " http://" + u.Host + "/ ", "localhost:" + u.Port(), "http://" + u.Host + "/json/version", u.String()} {
		ctx := chrometest.Context(t)
		conn, err := cdp.Dial(ctx, address, nil)
		must(t, err)
		if version, err := cdp.Call(ctx, conn.Session, browser.GetVersion, cdp.None{}); err != nil || version.Product == "" {
			t.Errorf("%q: %+v, %v", address, version, err)
		}
		must(t, conn.Close())
	}
}

func TestTokensAreSentAndNeverShown(t *testing.T) {
	ctx, chrome := chrometest.Context(t), sharedAddress(t)
	proxy := &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		r.Out.URL, r.Out.Host = &url.URL{Scheme: "http", Host: chrome.Host, Path: chrome.Path}, chrome.Host
	}}
	gate := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.RequestURI() != "/path-canary?token=query-canary" || r.Header.Get("Authorization") != "header-canary" {
			http.Error(w, "no", http.StatusForbidden)
			return
		}
		proxy.ServeHTTP(w, r)
	}))
	defer gate.Close()
	address := "ws://" + gate.Listener.Addr().String() + "/path-canary?token=query-canary"

	var log bytes.Buffer
	conn, err := cdp.Dial(ctx, address, &cdp.Options{
		Header: http.Header{"Authorization": {"header-canary"}},
		Logger: slog.New(slog.NewTextHandler(&log, &slog.HandlerOptions{Level: slog.LevelDebug})),
	})
	must(t, err)
	_, err = cdp.Call(ctx, conn.Session, browser.GetVersion, cdp.None{})
	must(t, err)
	must(t, conn.Close())
	if text := log.String(); strings.Contains(text, "canary") || !strings.Contains(text, "Browser.getVersion") {
		t.Errorf("log: %s", text)
	}

	closed, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	must(t, closed.Close())
	for _, bad := range []string{
		address, strings.Replace(address, "ws", "http", 1), "ws://user:canary@" + closed.Addr().String() + "/canary?canary",
		"http://" + closed.Addr().String() + "/canary?canary", "ws://bad host/canary", "ftp://localhost:1/canary", "canary", "", "99999",
	} {
		if _, err := cdp.Dial(ctx, bad, nil); err == nil || strings.Contains(err.Error(), "canary") {
			t.Errorf("%q: %v", bad, err)
		}
	}
}

func TestCallsPipelineInOrder(t *testing.T) {
	ctx, p := chrometest.Context(t), chrometest.Page(t, "")
	var replies []cdp.Reply[runtime.EvaluateResult]
	for range 300 {
		replies = append(replies, cdp.Send(p.Session, runtime.Evaluate, script("seen.push(0)")))
	}
	for i, reply := range slices.Backward(replies) {
		if got, err := reply.Wait(ctx); err != nil || string(got.Result.Value) != fmt.Sprint(i+1) {
			t.Fatalf("call %d: %+v, %v", i, got.Result, err)
		}
	}
}

func TestEventsKeepTheirOrderAndNeverBlockTheReader(t *testing.T) {
	ctx, p := chrometest.Context(t), chrometest.Page(t, "")
	var heard strings.Builder
	gate := make(chan struct{})
	cdp.On(p.Session, runtime.ConsoleAPICalled, func(*cdp.Session, *runtime.EventConsoleAPICalled) { <-gate; heard.WriteString("c") })
	cdp.On(p.Session, runtime.BindingCalled, func(*cdp.Session, *runtime.EventBindingCalled) { heard.WriteString("b") })
	cdp.Send(p.Session, runtime.Enable, cdp.None{})
	cdp.Send(p.Session, runtime.AddBinding, runtime.AddBindingParams{Name: "tell"})
	viaCdproto := proto.Events(ctx, p, runtime.BindingCalled)

	chrometest.Eval(t, p, `for (let i = 0; i < 200; i++) console.log(i), tell("" + i)`) // answered while a handler is stuck
	close(gate)
	must(t, p.Sync(ctx))
	if heard.String() != strings.Repeat("cb", 200) {
		t.Errorf("heard %s", heard.String())
	}
	count := 0
	for e, err := range viaCdproto {
		if err != nil || e.Payload != fmt.Sprint(count) {
			t.Fatalf("event %d: %+v, %v", count, e, err)
		}
		if count++; count == 200 {
			break
		}
	}
}

func TestLargeAndMalformedRepliesArrive(t *testing.T) {
	ctx := chrometest.Context(t)
	conn, err := cdp.Dial(ctx, chrometest.Shared().Address, nil)
	must(t, err)
	defer conn.Close()
	p, err := conn.Attach(ctx, chrometest.Page(t, "").ID())
	must(t, err)
	if got := chrometest.Eval(t, p, `"x".repeat(20e6)`); len(got) != 20e6 {
		t.Errorf("got %d bytes", len(got))
	}
	if got := chrometest.Eval(t, p, `"a" + "😀"[0]`); got != "a\uFFFD" {
		t.Errorf("half an emoji came as %q", got)
	}
}

func TestEachEndFailsCallsWithItsOwnError(t *testing.T) {
	for want, end := range map[error]func(*cdp.Page){
		cdp.ErrDisconnected: func(p *cdp.Page) { p.Conn().Close() },
		cdp.ErrTabCrashed:   func(p *cdp.Page) { cdp.Send(p.Session, page.Crash, cdp.None{}) },
		cdp.ErrTabClosed: func(p *cdp.Page) {
			cdp.Send(chrometest.Shared().Conn.Session, target.CloseTarget, target.CloseTargetParams{TargetID: p.ID()})
		},
	} {
		ctx := chrometest.Context(t)
		conn, err := cdp.Dial(ctx, chrometest.Shared().Address, nil)
		must(t, err)
		p, err := conn.Attach(ctx, chrometest.Page(t, "").ID())
		must(t, err)
		pending := cdp.Send(p.Session, runtime.Evaluate, script("window.never = new Promise(() => {})"))
		bound, cancel := p.Bind(ctx)
		chrometest.Eval(t, p, "1")

		end(p)
		if err := pending.Err(ctx); !errors.Is(err, want) {
			t.Errorf("pending call: %v, want %v", err, want)
		}
		<-bound.Done()
		if _, err := cdp.Call(ctx, p.Session, runtime.Evaluate, script("1")); !errors.Is(err, want) || !errors.Is(context.Cause(bound), want) {
			t.Errorf("later call: %v and %v, want %v", err, context.Cause(bound), want)
		}
		cancel()
		conn.Close()
	}
}

func TestAClosedConnectionLeavesNoGoroutines(t *testing.T) {
	ctx, id := chrometest.Context(t), chrometest.Page(t, `<iframe src="{{other}}/slow"></iframe>`).ID()
	defer goleak.VerifyNone(t, goleak.IgnoreCurrent(), goleak.IgnoreAnyFunction("net/http.(*conn).serve"))
	conn, err := cdp.Dial(ctx, sharedAddress(t).Host, nil)
	must(t, err)
	var wg sync.WaitGroup
	for range 4 {
		wg.Go(func() {
			if p, err := conn.Attach(ctx, id); err != nil {
				t.Error(err)
			} else {
				p.Subscribe(page.LoadEventFired.Method)
			}
		})
	}
	wg.Wait()
	must(t, conn.Close())
}

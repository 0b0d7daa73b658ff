package faultproxy_test

import (
	"errors"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"

	"github.com/axdrive/axdrive/cdp"
	"github.com/axdrive/axdrive/internal/chrometest"
	"github.com/axdrive/axdrive/internal/faultproxy"
)

func TestMain(m *testing.M) { chrometest.Main(m) }

// connect returns a proxy, and a function that sends a command through it.
func connect(t *testing.T) (*faultproxy.Proxy, func() cdp.Reply[browser.GetVersionResult]) {
	p, err := faultproxy.Start(chrometest.Shared().Address)
	chrometest.Must(t, err)
	t.Cleanup(p.Close)
	conn, err := cdp.Dial(chrometest.Context(t), p.Address, nil)
	chrometest.Must(t, err)
	t.Cleanup(func() { conn.Close() })
	return p, func() cdp.Reply[browser.GetVersionResult] {
		return cdp.Send(conn.Session, browser.GetVersion, cdp.None{})
	}
}

func TestPipelinedCommandsShareARoundTrip(t *testing.T) {
	p, ask := connect(t)
	ctx := chrometest.Context(t)
	p.Inject(faultproxy.Fault{N: 1, Before: func(faultproxy.Message) {
		for p.Counts().Messages[faultproxy.ToChrome] < 3 && ctx.Err() == nil {
			time.Sleep(time.Millisecond)
		}
	}})
	ask()
	ask()
	chrometest.Must(t, ask().Err(ctx))
	chrometest.Must(t, ask().Err(ctx))
	if got := p.Counts(); got.RoundTrips != 2 || got.Messages != [2]int{4, 4} || len(got.Trips[0]) != 3 {
		t.Errorf("got %+v, want 3 commands and then 1", got)
	}
}

func TestHarms(t *testing.T) {
	for _, f := range []struct {
		faultproxy.Fault
		want error
	}{
		{faultproxy.Fault{Direction: faultproxy.ToChrome, Harm: faultproxy.Drop}, nil},
		{faultproxy.Fault{Direction: faultproxy.FromChrome, Harm: faultproxy.Drop}, nil},
		{faultproxy.Fault{Direction: faultproxy.FromChrome, Harm: faultproxy.Garble}, cdp.ErrDisconnected},
		{faultproxy.Fault{Direction: faultproxy.ToChrome, Harm: faultproxy.Cut}, cdp.ErrDisconnected},
	} {
		p, ask := connect(t)
		ctx := chrometest.Context(t)
		f.N = 2
		p.Inject(f.Fault)
		chrometest.Must(t, ask().Err(ctx))
		harmed := ask()
		if err := ask().Err(ctx); !errors.Is(err, f.want) {
			t.Errorf("%+v: the next command got %v", f, err)
		}
		select {
		case <-harmed.Done():
			if harmed.Err(ctx) == nil {
				t.Errorf("%+v: the command was answered", f)
			}
		default:
		}
	}
}

package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"syscall"
	"time"

	"github.com/axdrive/axdrive/cdp"
	"github.com/axdrive/axdrive/internal/endpoint"
	"github.com/axdrive/axdrive/internal/launcher"
)

// The ways in which Connect fails that a program may want to tell apart.
var (
	// ErrNoChrome means that no running Chrome was found, or that nothing listens at its address.
	ErrNoChrome = launcher.ErrNotRunning
	// ErrDenied means that the person turned down Chrome's prompt, or did not answer it.
	ErrDenied = errors.New("the connection was not approved in Chrome")
)

// Connect attaches to a running Chrome, and changes nothing in it. The address
// is a port, host:port, or an http, https, ws or wss address. If it is empty, the
// Chrome of Options.Profile is used, or else AXDRIVE_CDP, or else the person's own.
// That one asks the person first: Connect dials once, and waits for two minutes.
//
// An address that starts with webdriver+http or webdriver+https is a Selenium
// Grid or a chromedriver. Connect creates a session there, and Close deletes it.
func Connect(ctx context.Context, address string, opts *Options) (*Browser, error) {
	o := opts.filled()
	address, _, err := locate(address, o)
	if err != nil {
		return nil, err
	}
	if server, ok := strings.CutPrefix(address, webDriverPrefix); ok {
		return connectWebDriver(ctx, server, o)
	}
	conn, err := dial(ctx, address, o)
	if err != nil {
		return nil, err
	}
	return start(ctx, conn, o, kind{remote: o.Remote || !endpoint.IsLocal(address)}, nil)
}

// locate settles which address to dial, and says where that came from.
func locate(address string, o Options) (found, source string, err error) {
	if address = strings.TrimSpace(address); address != "" {
		if o.Profile != "" {
			return "", "", errors.New("give Chrome's address or its profile folder, not both")
		}
		return address, "the address given", nil
	}
	if address = strings.TrimSpace(os.Getenv("AXDRIVE_CDP")); address != "" && o.Profile == "" {
		return address, "AXDRIVE_CDP", nil
	}
	found, err = launcher.Running(o.Profile)
	return found, "DevToolsActivePort in " + cmp.Or(o.Profile, "a default profile folder"), err
}

// promptDelay is far longer than a Chrome on this computer needs, unless it is asking someone.
const promptDelay = 500 * time.Millisecond

func dial(ctx context.Context, address string, o Options) (*cdp.Conn, error) {
	u, err := endpoint.Parse(address)
	if err != nil {
		return nil, err
	}
	mayPrompt := endpoint.IsLocal(address) && (u.Path == "" || u.Path == "/" || strings.HasPrefix(u.Path, "/devtools/browser")) && u.RawQuery == ""
	var conn *cdp.Conn
	dialed := make(chan error, 1)
	go func() {
		var err error
		conn, err = cdp.Dial(ctx, address, &cdp.Options{Header: o.Header, Logger: o.Logger})
		dialed <- err
	}()
	select {
	case err = <-dialed:
	case <-time.After(promptDelay):
		if mayPrompt {
			o.Logger.WarnContext(ctx, "waiting for the person to allow remote debugging in Chrome")
			if o.OnApproval != nil {
				o.OnApproval()
			}
		}
		err = <-dialed
	}
	if err != nil {
		return nil, explainDial(err, mayPrompt)
	}
	return conn, nil
}

// explainDial adds the likely cause and the ways out. The WebSocket client gives
// a handshake's status only as text.
func explainDial(err error, mayPrompt bool) error {
	status := func(code string) bool { return strings.Contains(err.Error(), `status "`+code) }
	const wsaConnRefused = syscall.Errno(10061)
	switch {
	case errors.Is(err, syscall.ECONNREFUSED) || errors.Is(err, wsaConnRefused):
		return fmt.Errorf("%w; %w there: check the address, start Chrome and turn remote debugging on at chrome://inspect/#remote-debugging, "+
			"or start a separate browser with --launch", err, ErrNoChrome)
	case mayPrompt && status("403"):
		return fmt.Errorf("%w: the person refused it; do not try again unless they ask, and then they must choose Allow", ErrDenied)
	case mayPrompt && (errors.Is(err, context.DeadlineExceeded) || errors.Is(err, os.ErrDeadlineExceeded)):
		return fmt.Errorf("%w in time: connect again and choose Allow in Chrome's window; if it shows no prompt, it may be frozen (%w)", ErrDenied, err)
	case status("401") || status("403"):
		return fmt.Errorf("%w; check the token in the address or the headers", err)
	case status("404"):
		return fmt.Errorf("%w; a ws address changes each time Chrome starts, so give its port instead; for a Selenium Grid, write %shttp://host:port", err, webDriverPrefix)
	}
	return err
}

// Wrap returns the tab of a chromedp context, which must have run an action, so
// that a chromedp program can snapshot it, act by ref and take sized screenshots.
// Closing the tab's Browser lets go, and leaves chromedp's tab open. A policy with
// a list of origins cannot be enforced from there.
func Wrap(ctx context.Context, opts *Options) (*Tab, error) {
	o := opts.filled()
	p, err := cdp.Wrap(ctx, &cdp.Options{Logger: o.Logger})
	if err != nil {
		return nil, err
	}
	b, err := start(ctx, p.Conn(), o, kind{wrapped: true, remote: o.Remote}, nil)
	if err != nil {
		return nil, err
	}
	return b.tabs.add(newTab(b, p, ownership{owned: true})), nil
}

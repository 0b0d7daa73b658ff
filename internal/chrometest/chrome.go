// Package chrometest gives tests a real Chromium and small sites on loopback.
//
// A package's tests share one browser: call Main from TestMain. Tabs open in the
// background, with Chrome's throttling left on, as they do for users.
package chrometest

import (
	"context"
	"fmt"
	"os"
	"sync"
	"testing"
	"time"

	"github.com/axdrive/axdrive/cdp"
	"github.com/axdrive/axdrive/internal/launcher"
)

// LoopbackOnly is the flag that keeps a test browser off the network.
const LoopbackOnly = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost, EXCLUDE *.localhost"

// patience is far more than any test needs, even on a busy machine.
const patience = time.Minute

// Chrome is a running test browser.
type Chrome struct {
	// Address is its ws address, for connections of a test's own.
	Address string
	// Conn sees the browser apart from whatever is under test.
	Conn *cdp.Conn

	process *launcher.Chrome
}

var (
	sharedOnce sync.Once
	shared     *Chrome
)

// Main runs a package's tests and then ends the shared browser.
func Main(m *testing.M) {
	code := m.Run()
	if shared != nil {
		shared.Close()
	}
	os.Exit(code)
}

// Shared returns the browser that a package's tests and examples share.
func Shared() *Chrome {
	sharedOnce.Do(func() {
		var err error
		if shared, err = start(launcher.Options{}); err != nil {
			fmt.Fprintln(os.Stderr, "the tests need a browser:", err)
			os.Exit(1)
		}
	})
	return shared
}

// Start starts a browser for one test that needs its own flags or harms it.
func Start(t testing.TB, opts launcher.Options) *Chrome {
	t.Helper()
	c, err := start(opts)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(c.Close)
	return c
}

func start(opts launcher.Options) (*Chrome, error) {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	opts.Flags = append(opts.Flags, "--remote-debugging-port=0", "--disable-gpu", LoopbackOnly)
	process, err := launcher.Start(ctx, opts)
	if err != nil {
		return nil, err
	}
	c := &Chrome{Conn: cdp.NewConn(process.Transport(), nil), process: process}
	for {
		if c.Address, err = launcher.Running(process.Profile()); err == nil {
			return c, nil
		}
		if ctx.Err() != nil {
			c.Close()
			return nil, err
		}
		time.Sleep(10 * time.Millisecond)
	}
}

// Close ends the browser.
func (c *Chrome) Close() { _ = c.process.Close() }

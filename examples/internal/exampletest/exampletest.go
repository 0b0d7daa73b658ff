// Package exampletest holds what the examples' tests share.
package exampletest

import (
	"context"
	"io"
	"strings"
	"testing"

	"github.com/axdrive/axdrive/browser"
	"github.com/axdrive/axdrive/internal/chrometest"
)

// Run runs an example in a Chrome that is kept off the network, and returns what it printed.
func Run(t *testing.T, run func(context.Context, *browser.LaunchOptions, io.Writer) error) string {
	t.Helper()
	var printed strings.Builder
	opts := &browser.LaunchOptions{Flags: []string{chrometest.LoopbackOnly, "--disable-gpu"}}
	if err := run(chrometest.Context(t), opts, &printed); err != nil {
		t.Fatalf("%v, after:\n%s", err, &printed)
	}
	return printed.String()
}

// Expect checks that printed holds each part, in order.
func Expect(t *testing.T, printed string, parts ...string) {
	t.Helper()
	rest := printed
	for _, part := range parts {
		var found bool
		if _, rest, found = strings.Cut(rest, part); !found {
			t.Fatalf("%q is missing or out of order in:\n%s", part, printed)
		}
	}
}

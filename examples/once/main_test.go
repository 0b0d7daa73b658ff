package main

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/axdrive/axdrive/browser"
	"github.com/axdrive/axdrive/examples/internal/exampletest"
	"github.com/axdrive/axdrive/internal/chrometest"
)

func TestThePromptIsSentOnce(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "out")
	printed := exampletest.Run(t, func(ctx context.Context, opts *browser.LaunchOptions, w io.Writer) error {
		opts.DownloadDir = dir
		return run(ctx, opts, w)
	})
	exampletest.Expect(t, printed, "Try 1: sent before: false", "Try 2: sent before: true", "Here is its route so far.", "route.svg")
	if n := strings.Count(printed, "Where is my order?"); n != 1 {
		t.Errorf("the conversation has the prompt %d times:\n%s", n, printed)
	}

	saved, err := os.ReadFile(filepath.Join(dir, "route.svg"))
	chrometest.Must(t, err)
	original, err := os.ReadFile("../../internal/shop/static/route.svg")
	chrometest.Must(t, err)
	if string(saved) != string(original) {
		t.Errorf("the saved picture is not the server's:\n%s", saved)
	}
}

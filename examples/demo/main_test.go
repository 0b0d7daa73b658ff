package main

import (
	"image"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/axdrive/axdrive/browser"
	"github.com/axdrive/axdrive/internal/chrometest"
	"github.com/axdrive/axdrive/internal/shop"
)

func TestDemo(t *testing.T) {
	var printed strings.Builder
	dir := filepath.Join(t.TempDir(), "out")
	opts := &browser.LaunchOptions{Flags: []string{chrometest.LoopbackOnly, "--disable-gpu"}}
	chrometest.Must(t, run(chrometest.Context(t), opts, &printed, dir))

	for _, want := range []string{`textbox "Email" [ref_`, "[value redacted]", `button "Sign out"`, "Stoneware mug added to your cart"} {
		if !strings.Contains(printed.String(), want) {
			t.Errorf("%q is missing from:\n%s", want, &printed)
		}
	}
	if strings.Contains(printed.String(), shop.Password) {
		t.Error("the password was printed")
	}
	for _, want := range []string{"png", "gif"} {
		file, err := os.Open(filepath.Join(dir, "demo."+want))
		chrometest.Must(t, err)
		if _, format, err := image.Decode(file); format != want || err != nil {
			t.Errorf("demo.%s is %q: %v", want, format, err)
		}
		chrometest.Must(t, file.Close())
	}
}

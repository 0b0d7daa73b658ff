// Demo drives a small shop in a Chrome of its own. It prints what an agent
// would read, and saves a screenshot and a recording in out/.
package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"

	"github.com/axdrive/axdrive/browser"
	"github.com/axdrive/axdrive/browser/record"
	"github.com/axdrive/axdrive/internal/shop"
	"github.com/axdrive/axdrive/screenshot"
)

func main() {
	if err := run(context.Background(), nil, os.Stdout, "out"); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, opts *browser.LaunchOptions, w io.Writer, dir string) error {
	address, stop := shop.Start()
	defer stop()
	b, err := browser.Launch(ctx, opts)
	if err != nil {
		return err
	}
	defer b.Close()

	var gif bytes.Buffer
	recording := record.Start(b, &gif, nil)
	defer recording.Close()
	tab, err := b.Open(ctx, address+"/signin")
	if err != nil {
		return err
	}
	if err := buyMug(ctx, tab, w); err != nil {
		return err
	}

	shot, err := tab.Screenshot(ctx, &browser.ScreenshotOptions{Marks: true, Format: screenshot.PNG})
	if err := errors.Join(err, recording.Close(), os.MkdirAll(dir, 0o750)); err != nil {
		return err
	}
	save := func(name string, data []byte) error {
		fmt.Fprintln(w, "# Saving", filepath.Join(dir, name))
		return os.WriteFile(filepath.Join(dir, name), data, 0o600)
	}
	return errors.Join(save("demo.png", shot.Data), save("demo.gif", gif.Bytes()))
}

// buyMug signs in and puts a mug in the cart. There is no waiting to write: each
// action returns once the page has settled, and says what changed.
func buyMug(ctx context.Context, tab *browser.Tab, w io.Writer) error {
	snapshot, err := tab.Snapshot(ctx, nil)
	if err != nil {
		return err
	}
	fmt.Fprintf(w, "# Read the page\n%v\n\n", snapshot)

	// An empty text stands for a click. Either way the agent names its target by ref.
	for _, step := range []struct{ title, target, text string }{
		{"Fill in the email", "email field", shop.Email},
		{"Fill in the password, which never comes back", "password field", shop.Password},
		{"Sign in", "sign in button", ""},
		{"Add a mug to the cart", "add stoneware mug to cart button", ""},
		{"Search, and get the results that arrive later", "search box", "mug"},
	} {
		found, err := tab.Find(ctx, step.target)
		if err != nil {
			return err
		}
		if len(found.Nodes) == 0 {
			return fmt.Errorf("the page has no %s", step.target)
		}
		var outcome *browser.Outcome
		ref := browser.Ref(found.Nodes[0].Ref)
		if step.text == "" {
			outcome, err = tab.Click(ctx, ref, nil)
		} else {
			outcome, err = tab.Fill(ctx, ref, step.text)
		}
		if err != nil {
			return err
		}
		fmt.Fprintf(w, "# %s (%s)\n%v\n\n", step.title, ref, outcome)
	}
	return nil
}

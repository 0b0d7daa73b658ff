// Once sends a prompt to a chat page exactly once, although it tries twice. Then
// it waits for the streamed answer, and saves the answer's picture in out/.
package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"

	"github.com/axdrive/axdrive/browser"
	"github.com/axdrive/axdrive/browser/agent"
	"github.com/axdrive/axdrive/browser/policy"
	"github.com/axdrive/axdrive/internal/shop"
)

func main() {
	opts := &browser.LaunchOptions{Options: browser.Options{DownloadDir: "out"}}
	if err := run(context.Background(), opts, os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, opts *browser.LaunchOptions, w io.Writer) error {
	address, stop := shop.Start()
	defer stop()
	b, err := browser.Launch(ctx, opts)
	if err != nil {
		return err
	}
	defer b.Close()
	tab, err := b.Open(ctx, address+"/support")
	if err != nil {
		return err
	}

	// This shop ends with the program, so its journal does too. A real job keeps its own.
	dir, err := os.MkdirTemp("", "once")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)

	// The second try knows only what the journal's file says, as after a restart.
	for try := range 2 {
		repeated, err := send(ctx, tab, filepath.Join(dir, "journal"), "order-1042", "Where is my order?")
		if err != nil {
			return err
		}
		fmt.Fprintf(w, "Try %d: sent before: %t\n", try+1, repeated)
	}
	return collect(ctx, tab, w)
}

// send acts at most once for each id. If an earlier try died halfway, it fails
// with policy.ErrOutcomeUnknown rather than guess.
func send(ctx context.Context, tab *browser.Tab, journalFile, id, prompt string) (repeated bool, err error) {
	journal, err := policy.OpenJournal(journalFile)
	if err != nil {
		return false, err
	}
	defer journal.Close()

	tools := agent.New(tab.Browser(), &agent.Options{Grant: []string{tab.ID()}, Journal: journal})
	result := tools.Do(ctx, agent.Call{RequestID: id, Input: agent.Batch{Steps: []agent.Call{
		{Input: agent.FormInput{Target: &browser.Query{Label: "Message"}, Value: prompt}},
		{Input: agent.Key{Text: "Enter"}},
	}}})
	return result.Repeated, result.Err
}

func collect(ctx context.Context, tab *browser.Tab, w io.Writer) error {
	// This page disables Send while it answers. For one that gives no sign, use browser.Still.
	if _, err := tab.Wait(ctx, browser.Enabled(browser.Query{Role: "button", Name: "Send"})); err != nil {
		return err
	}
	conversation, err := tab.Inspect(ctx, browser.Query{Role: "log"})
	if err != nil {
		return err
	}
	text, err := tab.Text(ctx, &browser.TextOptions{Ref: conversation.Ref})
	if err != nil {
		return err
	}
	// Save writes the file that the server sent, not a screenshot of it.
	path, err := tab.Save(ctx, browser.Query{Tag: "img", Within: conversation.Ref, Index: new(-1)})
	if err != nil {
		return err
	}
	fmt.Fprintf(w, "\n%v\n\nSaved %s\n", text, path)
	return nil
}

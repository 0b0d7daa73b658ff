package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/axdrive/axdrive/browser"
	"github.com/axdrive/axdrive/browser/record"
	"github.com/axdrive/axdrive/screenshot"
)

func extensionOf(file string) string { return strings.ToLower(filepath.Ext(file)) }

// checkRecordFile refuses at the start a name that would fail only at the end.
func checkRecordFile(file string) error {
	if file == "" {
		return nil
	}
	if kind := extensionOf(file); kind != ".gif" && kind != ".json" {
		return errors.New("--record takes a name that ends in .gif or .json")
	}
	return checkFolder("--record", filepath.Dir(file))
}

// startRecording returns the function that writes the file. A run with nothing
// to show leaves an earlier file alone.
func startRecording(b *browser.Browser, file string) func(context.Context) error {
	if extensionOf(file) == ".json" {
		recording := record.Start(b, nil, nil)
		return func(context.Context) error {
			err := recording.Close()
			if steps := recording.History(); len(steps) > 0 {
				data, _ := json.MarshalIndent(steps, "", "  ") // it holds only text, numbers and times
				return os.WriteFile(file, append(data, '\n'), 0o600)
			}
			return err
		}
	}
	var gif bytes.Buffer
	recording := record.Start(b, &gif, nil)
	return func(context.Context) error {
		if err := recording.Close(); errors.Is(err, screenshot.ErrNoFrames) {
			return nil
		} else if err != nil {
			return err
		}
		return os.WriteFile(file, gif.Bytes(), 0o600)
	}
}

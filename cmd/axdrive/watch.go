package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/axdrive/axdrive/browser"
	"github.com/axdrive/axdrive/browser/overlay"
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

func checkFolder(flag, dir string) error {
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return usage("%s: %s is not a folder", flag, dir)
	}
	return nil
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

func extensionCommand() *cli.Command {
	return &cli.Command{
		Name: "extension", Usage: "write the overlay's optional Chrome extension into a folder", ArgsUsage: "DIR",
		Action: func(_ context.Context, cmd *cli.Command) error {
			if err := arguments(cmd, 1, 1); err != nil {
				return err
			}
			if err := overlay.WriteExtension(cmd.Args().First()); err != nil {
				return err
			}
			return show(cmd, fmt.Sprintf("On chrome://extensions, turn on Developer mode, press \"Load unpacked\" and choose %s", cmd.Args().First()), nil)
		},
	}
}

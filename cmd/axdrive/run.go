package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/urfave/cli/v3"
	"golang.org/x/term"

	"github.com/axdrive/axdrive/browser"
	"github.com/axdrive/axdrive/browser/agent"
	"github.com/axdrive/axdrive/browser/policy"
)

func runCommand() *cli.Command {
	return &cli.Command{
		Name: "run", Usage: "run a file of tool calls", ArgsUsage: "FILE",
		Description: "FILE, or - for standard input, holds one call a line:\n\n" +
			`  {"tool": "navigate", "url": "https://shop.test"}` + "\n" +
			`  {"tool": "click", "target": {"role": "button", "name": "Sign in"}}` + "\n\n" +
			"The whole file is checked before anything is done, and the run stops at the first failure.",
		Flags: append(toolFlags(), jsonFlag(),
			&cli.BoolFlag{Name: "check", Usage: "only check the file"},
			&cli.BoolFlag{Name: "keep-tabs", Usage: "leave open the tabs that the run opened"},
			&cli.StringFlag{Name: "images", Usage: "save screenshots in `DIR`, under new names", Value: "."},
		),
		Action: func(ctx context.Context, cmd *cli.Command) error {
			if err := arguments(cmd, 1, 1); err != nil {
				return err
			}
			return withSession(ctx, cmd, cmd.Bool("keep-tabs"), func(s *session) error {
				lines, err := s.load(cmd.Args().First())
				if err != nil {
					return err
				}
				if cmd.Bool("check") {
					return show(cmd, fmt.Sprintf("calls that are in order: %d", len(lines)), map[string]int{"calls": len(lines)})
				}
				return s.play(ctx, lines)
			})
		},
	}
}

func (s *session) load(name string) ([]scriptLine, error) {
	if err := checkFolder("--images", s.cmd.String("images")); err != nil {
		return nil, err
	}
	source := s.cmd.Root().Reader
	if name != "-" {
		file, err := os.Open(name)
		if err != nil {
			return nil, exitError{exitUsage, err}
		}
		defer file.Close()
		source = file
	}
	lines, err := readScript(source, s.tools.Check)
	if err != nil {
		return nil, usage("nothing was done, because of %s:\n%w", name, err)
	}
	return lines, nil
}

// report is what --json prints for each call.
type report struct {
	Line     int              `json:"line"`
	Tool     string           `json:"tool"`
	OK       bool             `json:"ok"`
	Error    string           `json:"error,omitempty"`
	Text     string           `json:"text,omitempty"`
	Images   []string         `json:"images,omitempty"`
	Repeated bool             `json:"repeated,omitempty"`
	Outcome  *browser.Outcome `json:"outcome,omitempty"`
}

func (s *session) play(ctx context.Context, lines []scriptLine) error {
	progress := io.Discard
	if term.IsTerminal(int(os.Stderr.Fd())) {
		progress = os.Stderr
		if term.IsTerminal(int(os.Stdin.Fd())) {
			ctx = policy.WithAsker(ctx, askOnTerminal)
		}
	}
	for i, line := range lines {
		const wipe = "\r\x1b[K"
		fmt.Fprintf(progress, "[%d/%d] %s…", i+1, len(lines), line.call.Tool())
		res := s.tools.Do(ctx, line.call)
		fmt.Fprint(progress, wipe)

		files, saving := s.saveImages(line.number, res)
		err := errors.Join(res.Err, saving)
		r := report{Line: line.number, Tool: line.call.Tool(), OK: err == nil, Text: res.Text, Images: files, Repeated: res.Repeated, Outcome: res.Outcome}
		if err != nil {
			r.Error = err.Error()
		}
		text := strings.Join(append([]string{fmt.Sprintf("# line %d: %s", r.Line, r.Tool), r.Text}, files...), "\n")
		if err = errors.Join(err, show(s.cmd, text, r)); err != nil {
			return fmt.Errorf("line %d: %w", line.number, err)
		}
	}
	return nil
}

func (s *session) saveImages(line int, res *agent.Result) (files []string, err error) {
	for i, image := range res.Images {
		file, err := os.CreateTemp(s.cmd.String("images"), fmt.Sprintf("line-%d-%d-*.%s", line, i+1, strings.TrimPrefix(image.MIME, "image/")))
		if err != nil {
			return files, err
		}
		_, err = file.Write(image.Data)
		if err = errors.Join(err, file.Close()); err != nil {
			return files, err
		}
		files = append(files, file.Name())
	}
	return files, nil
}

func askOnTerminal(ctx context.Context, r policy.Request) (bool, error) {
	fmt.Fprintf(os.Stderr, "\n%v [y/N] ", r)
	answer := make(chan string, 1)
	go func() {
		text, _ := bufio.NewReader(os.Stdin).ReadString('\n') // no answer is a no
		answer <- strings.ToLower(strings.TrimSpace(text))
	}()
	select {
	case text := <-answer:
		return text == "y" || text == "yes", nil
	case <-ctx.Done():
		return false, context.Cause(ctx)
	}
}

package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"strings"
	"unicode"

	"github.com/axdrive/axdrive/browser/agent"
	"github.com/axdrive/axdrive/browser/policy"
)

// terminal is the person's side of the chat.
type terminal struct {
	lines <-chan string
	out   io.Writer
}

// newTerminal reads in the background, so that Ctrl-C can end a wait for a line.
func newTerminal(in io.Reader, out io.Writer) *terminal {
	lines := make(chan string)
	go func() {
		defer close(lines)
		for reader := bufio.NewReader(in); ; {
			line, err := reader.ReadString('\n')
			if line != "" {
				lines <- strings.TrimSpace(line)
			}
			if err != nil {
				return
			}
		}
	}()
	return &terminal{lines, out}
}

func (t *terminal) read(ctx context.Context, prompt string) (line string, ok bool) {
	fmt.Fprint(t.out, prompt)
	select {
	case line, ok = <-t.lines:
	case <-ctx.Done():
	}
	return line, ok
}

// say drops control characters, with which a page's text could drive the terminal.
func (t *terminal) say(text string) {
	fmt.Fprintln(t.out, strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, text))
}

func (t *terminal) confirm(ctx context.Context, r policy.Request) (bool, error) {
	t.say(r.String())
	answer, _ := t.read(ctx, "[y/N] ")
	return strings.EqualFold(answer, "y") || strings.EqualFold(answer, "yes"), nil
}

// showCalls is middleware that prints each call and its target, but not what it typed.
func (t *terminal) showCalls(next agent.Handler) agent.Handler {
	return func(ctx context.Context, r *agent.Request) *agent.Result {
		res, line := next(ctx, r), "  · "+r.Tool()
		if res.Err != nil {
			line += " failed: " + res.Err.Error()
		} else if res.Element != nil {
			line += fmt.Sprintf(" %s %q", res.Element.Role, res.Element.Name)
		}
		t.say(line)
		return res
	}
}

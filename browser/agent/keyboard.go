package agent

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/axdrive/axdrive/browser"
	"github.com/axdrive/axdrive/input"
)

// Type is the tool type.
type Type struct {
	Text string `json:"text"`
}

func (in Type) check() error {
	if in.Text == "" {
		return errors.New(`"text" is empty; to clear a field, use form_input`)
	}
	if input.CheckLength(in.Text, input.MaxTyped) != nil {
		return fmt.Errorf(`"text" is over %d characters; use form_input`, input.MaxTyped)
	}
	return nil
}

func (in Type) run(ctx context.Context, r *Request, res *Result) error {
	return r.report(res)(r.Tab.Type(ctx, in.Text))
}

// Key is the tool key.
type Key struct {
	Text   string `json:"text"`
	Repeat int    `json:"repeat,omitempty"`
}

func (in Key) check() error {
	chords, err := input.ParseKeys(in.Text)
	if err != nil { // its own words would show the text, which may be a password sent to the wrong tool
		return fmt.Errorf(`"text" holds an %w; name keys as in "Enter", "ArrowDown", "F5" or "Control+a", and use type for text`, input.ErrUnknownKey)
	}
	if len(chords)*max(in.Repeat, 1) > input.MaxPresses {
		return fmt.Errorf(`"text" and "repeat" come to more than %d presses`, input.MaxPresses)
	}
	return nil
}

func (in Key) run(ctx context.Context, r *Request, res *Result) error {
	return r.report(res)(r.Tab.Press(ctx, in.Text, &browser.KeyOptions{Repeat: in.Repeat}))
}

// HoldKey keeps one chord down for up to a minute. It is not listed.
type HoldKey struct {
	Text string
	For  time.Duration
}

func (in HoldKey) check() error { return Key{Text: in.Text}.check() }

func (in HoldKey) run(ctx context.Context, r *Request, res *Result) error {
	return r.report(res)(r.Tab.Press(ctx, in.Text, &browser.KeyOptions{Hold: in.For}))
}

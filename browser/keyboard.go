package browser

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/axdrive/axdrive/input"
	"github.com/axdrive/axdrive/internal/dom"
	"github.com/axdrive/axdrive/internal/redact"
)

// KeyOptions say how to press keys. A nil *KeyOptions presses them once.
type KeyOptions struct {
	Repeat int           // how many times to press the whole sequence
	Hold   time.Duration // how long to keep a single chord down, up to a minute
}

// Press presses keys: a chord such as "Control+a" or "cmd+shift+p", or several
// with spaces between them, such as "Tab Tab Enter".
func (t *Tab) Press(ctx context.Context, keys string, opts *KeyOptions) (*Outcome, error) {
	var o KeyOptions
	if opts != nil {
		o = *opts
	}
	chords, err := input.ParseKeys(keys)
	switch {
	case err != nil:
		return nil, t.browser.secrets.Error(err)
	case o.Repeat < 0 || o.Repeat > input.MaxPresses || max(o.Repeat, 1)*len(chords) > input.MaxPresses:
		return nil, fmt.Errorf("one call presses 1 to %d keys, repeats included", input.MaxPresses)
	case o.Hold < 0 || o.Hold > input.MaxHold || o.Hold > 0 && (len(chords) > 1 || o.Repeat > 1):
		return nil, fmt.Errorf("hold one chord, once, for at most %v", input.MaxHold)
	}
	chords = slices.Repeat(chords, max(o.Repeat, 1))
	var typed strings.Builder
	for _, chord := range chords {
		typed.WriteString(chord.Text())
	}
	return t.atFocus(ctx, "key", dom.Gesture{Kind: "keys"}, keys, strings.TrimSpace(typed.String()), o.Hold+time.Duration(len(chords))*perKey,
		func(ctx context.Context, _ *turn, _ dom.Field) error {
			if o.Hold > 0 {
				return input.Hold(ctx, t.page, chords[0], o.Hold)
			}
			return input.Press(ctx, t.page, chords...)
		})
}

// perKey is the time that a call gets for each key, on top of the usual.
const perKey = 10 * time.Millisecond

// Type types up to 10,000 characters at the focus, with real key events where a
// US keyboard has the key. A newline is Enter and a tab is Tab.
func (t *Tab) Type(ctx context.Context, text string) (*Outcome, error) {
	if err := input.CheckLength(text, input.MaxTyped); err != nil {
		return nil, err
	}
	return t.atFocus(ctx, "type", typing(text), text, text, time.Duration(len(text))*perKey, func(ctx context.Context, u *turn, focus dom.Field) error {
		if err := takesText(focus); err != nil {
			u.sent = false
			return err
		}
		return input.Type(ctx, t.page, text)
	})
}

// InsertText enters up to 1,000,000 characters at the focus in one step, with no key events.
func (t *Tab) InsertText(ctx context.Context, text string) (*Outcome, error) {
	if err := input.CheckLength(text, input.MaxInserted); err != nil {
		return nil, err
	}
	return t.atFocus(ctx, "type", dom.Gesture{Kind: "text"}, text, text, 0, func(ctx context.Context, u *turn, focus dom.Field) error {
		err := takesText(focus)
		if err == nil && focus.Kind != dom.TextField && focus.Kind != dom.RichField {
			err = errors.New("the focus is not in a text field; click one first")
		}
		if err != nil {
			u.sent = false
			return err
		}
		return input.InsertText(ctx, t.page, text)
	})
}

func takesText(focus dom.Field) error {
	switch {
	case focus.Element.Doc == nil:
		return input.ErrNoFocus
	case focus.ReadOnly:
		return ErrReadOnly
	}
	return nil
}

// atFocus is act for the keyboard. typed is the text that the input would enter.
func (t *Tab) atFocus(ctx context.Context, name string, gesture dom.Gesture, detail, typed string, takes time.Duration, send func(context.Context, *turn, dom.Field) error) (*Outcome, error) {
	var focus dom.Field
	return t.act(ctx, action{
		name: name, untargeted: true, text: typed, takes: takes,
		prepare: func(ctx context.Context, u *turn) (err error) {
			if focus, err = dom.Focused(ctx, t.page, false); err != nil {
				return err
			}
			u.focus, u.step.Detail = focus.Element, detail
			if focus.Secret && typed != "" {
				first, _, _ := strings.Cut(strings.NewReplacer("\t", "\n", "\r", "\n").Replace(typed), "\n")
				t.browser.secrets.Add(first)
				u.step.Detail = redact.Mask
			} else if before, _, tabs := strings.Cut(detail, "\t"); tabs {
				u.step.Detail = before + "…" // the next field may be a secret one
			}
			return nil
		},
		perform: func(ctx context.Context, u *turn) error {
			u.gesture = gesture
			if err := u.ready(ctx, focus.Element.Doc); err != nil {
				return err
			}
			u.sent = true
			return send(ctx, u, focus)
		},
	})
}

package browser

import (
	"cmp"
	"context"
	"fmt"

	"github.com/axdrive/axdrive/a11y"
	"github.com/axdrive/axdrive/input"
	"github.com/axdrive/axdrive/internal/dom"
)

// ClickOptions choose the button, the count and the modifiers. nil is one plain left click.
type ClickOptions = input.ClickOptions

// Click clicks a target. It first brings an element into view and waits up to
// 3 s for it to be enabled, still and uncovered, or fails with an *ObstacleError.
// Clicking an option of a select chooses it.
func (t *Tab) Click(ctx context.Context, target Target, opts *ClickOptions) (*Outcome, error) {
	if err := opts.Check(); err != nil {
		return nil, err
	}
	return t.act(ctx, action{name: "click", target: target, perform: func(ctx context.Context, u *turn) error {
		if u.step.Element.Role == "option" {
			if chose, err := u.chooseOption(ctx, u.element()); chose || err != nil {
				return err
			}
		}
		return u.click(ctx, target, &u.step.Element, opts)
	}})
}

func (u *turn) click(ctx context.Context, target Target, node **a11y.Node, opts *ClickOptions) error {
	u.gesture.Kind = "release"
	verdict, err := u.press(ctx, target, node, func(at dom.Point) error { return input.Click(ctx, u.tab.page, at, opts) })
	if err != nil || verdict.Clicked {
		return err
	}
	// A menu that opens on the press never sees the click, and neither does an
	// element behind a listener that swallows it. What followed tells which.
	u.verify = func(context.Context) error {
		known := u.outcome.Changes != nil || u.outcome.Page != nil
		switch {
		case !u.outcome.uneventful() && verdict.Received:
			u.note("it was pressed, but something else was under the pointer at the release")
		case !u.outcome.uneventful() && known:
			u.note("the page took the click before it reached the element")
		case verdict.Received:
			return fmt.Errorf("%w: it was pressed, but moved or was covered before the release", ErrRejected)
		default:
			return fmt.Errorf("%w: the click never reached it", ErrRejected)
		}
		return nil
	}
	return nil
}

// Hover moves the pointer onto a target. While a button is down, it drags there.
func (t *Tab) Hover(ctx context.Context, target Target) (*Outcome, error) {
	return t.act(ctx, action{name: "hover", target: target, perform: func(ctx context.Context, u *turn) error {
		u.gesture.Kind = "move"
		aim, err := u.pointAt(ctx, target, &u.step.Element, dom.AimOptions{})
		if err != nil {
			return err
		}
		u.sent = true
		return input.Move(ctx, t.page, aim.Point)
	}})
}

// MouseDown presses a button on a target, or with nil where the pointer is.
// It stays down until MouseUp or the next click.
func (t *Tab) MouseDown(ctx context.Context, target Target, opts *ClickOptions) (*Outcome, error) {
	if err := opts.Check(); err != nil {
		return nil, err
	}
	target = cmp.Or[Target](target, t.Pointer())
	return t.act(ctx, action{name: "mouse_down", target: target, perform: func(ctx context.Context, u *turn) error {
		u.gesture.Kind = "press"
		return u.pressDown(ctx, opts)
	}})
}

func (u *turn) pressDown(ctx context.Context, opts *ClickOptions) error {
	_, err := u.press(ctx, u.target, &u.step.Element, func(at dom.Point) error { return input.Down(ctx, u.tab.page, at, opts) })
	return err
}

// MouseUp releases the button that is down: on a target, or with nil where the pointer is.
func (t *Tab) MouseUp(ctx context.Context, target Target) (*Outcome, error) {
	target = cmp.Or[Target](target, t.Pointer())
	return t.act(ctx, action{name: "mouse_up", target: target, perform: func(ctx context.Context, u *turn) error {
		if _, held := input.Position(t.page); !held {
			return input.ErrNotPressed
		}
		defer input.Abort(t.page)
		u.gesture.Kind = "release"
		aim, err := u.pointAt(ctx, target, &u.step.Element, dom.AimOptions{})
		if err != nil {
			return err
		}
		u.sent = true
		if err := input.Move(ctx, t.page, aim.Point); err != nil {
			return err
		}
		return input.Up(ctx, t.page)
	}})
}

// Pointer returns where the pointer was last sent.
func (t *Tab) Pointer() Point {
	at, _ := input.Position(t.page)
	return Point(at)
}

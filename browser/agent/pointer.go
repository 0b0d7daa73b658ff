package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/axdrive/axdrive/browser"
	"github.com/axdrive/axdrive/input"
)

// Modifiers names keys to hold, such as "ctrl+shift".
type Modifiers string

func (m Modifiers) check() error {
	if _, err := input.ParseModifiers(string(m)); err != nil {
		return errors.New(`"modifiers" must be alt, ctrl, meta or shift, joined by +`)
	}
	return nil
}

func (m Modifiers) keys() input.Modifiers {
	keys, _ := input.ParseModifiers(string(m)) // check has passed
	return keys
}

// Click is the tool click.
type Click struct {
	Spot
	Button    input.Button `json:"button,omitempty" enum:"left right middle"`
	Count     int          `json:"count,omitempty"`
	Modifiers Modifiers    `json:"modifiers,omitempty" about:"e.g. ctrl+shift"`
}

func (in Click) options() *browser.ClickOptions {
	return &browser.ClickOptions{Button: in.Button, Count: in.Count, Modifiers: in.Modifiers.keys()}
}

func (in Click) check() error {
	if in.Count > input.MaxClicks {
		return fmt.Errorf(`"count" must be at most %d`, input.MaxClicks)
	}
	return cmp.Or(in.valid("", true), in.Modifiers.check(), in.options().Check())
}

func (in Click) run(ctx context.Context, r *Request, res *Result) error {
	target, err := r.locate(ctx, in.Spot, exactly)
	if err != nil {
		return err
	}
	return r.report(res)(r.Tab.Click(ctx, target, in.options()))
}

// Hover is the tool hover. While a button is down, it drags.
type Hover struct{ Spot }

func (in Hover) check() error { return in.valid("", true) }

func (in Hover) run(ctx context.Context, r *Request, res *Result) error {
	target, err := r.locate(ctx, in.Spot, loosely)
	if err != nil {
		return err
	}
	return r.report(res)(r.Tab.Hover(ctx, target))
}

// Drag is the tool drag.
type Drag struct {
	Spot
	ToRef    browser.Ref    `json:"to_ref,omitempty"`
	ToX      *float64       `json:"to_x,omitempty"`
	ToY      *float64       `json:"to_y,omitempty"`
	ToTarget *browser.Query `json:"to_target,omitempty" unlisted:"true"`
	Place    browser.Place  `json:"place,omitempty" enum:"before after" about:"Drop beside to_ref, not inside it"`
	// Via is the pixels to pass through on the way, as x and y.
	Via       [][2]float64 `json:"via,omitempty" unlisted:"true"`
	Modifiers Modifiers    `json:"modifiers,omitempty" unlisted:"true"`
}

func (in Drag) to() Spot { return Spot{Ref: in.ToRef, X: in.ToX, Y: in.ToY, Target: in.ToTarget} }

func (in Drag) check() error {
	if len(in.Via) > input.MaxPath {
		return fmt.Errorf(`"via" must hold at most %d points`, input.MaxPath)
	}
	return cmp.Or(in.valid("", true), in.to().valid("to_", true), in.Modifiers.check())
}

func (in Drag) run(ctx context.Context, r *Request, res *Result) error {
	from, fromErr := r.locate(ctx, in.Spot, exactly)
	to, toErr := r.locate(ctx, in.to(), exactly)
	if fromErr != nil && toErr != nil && fromErr.Error() != toErr.Error() {
		return errors.Join(fromErr, toErr)
	} else if err := cmp.Or(fromErr, toErr); err != nil {
		return err
	}
	opts := &browser.DragOptions{Place: in.Place, Modifiers: in.Modifiers.keys()}
	for _, pixel := range in.Via {
		at, err := r.toViewport(ctx, pixel[0], pixel[1])
		if err != nil {
			return err
		}
		opts.Via = append(opts.Via, at)
	}
	return r.report(res)(r.Tab.Drag(ctx, from, to, opts))
}

// Scroll is the tool scroll.
type Scroll struct {
	Spot
	Direction string  `json:"direction,omitempty" enum:"up down left right top bottom"`
	Pixels    float64 `json:"pixels,omitempty" about:"Default: one screen"`
	Wheel     bool    `json:"wheel,omitempty" about:"Turn the wheel instead, as for a map"`
}

var directions = map[string]browser.Distance{
	"up": {Y: -1}, "down": {Y: 1}, "left": {X: -1}, "right": {X: 1}, "top": {Y: -1}, "bottom": {Y: 1},
}

func (in Scroll) check() error {
	_, known := directions[in.Direction]
	intoView := in.Direction == "" && (in.Ref != "" || in.Target != nil) && in.Pixels == 0 && !in.Wheel
	if !known && !intoView {
		return errors.New(`give "direction": up, down, left, right, top or bottom`)
	}
	return in.valid("", in.Wheel)
}

func (in Scroll) run(ctx context.Context, r *Request, res *Result) error {
	const wheelTurn, allTheWay = 400, 1e7
	target, err := r.locate(ctx, in.Spot, loosely)
	if err != nil {
		return err
	}
	if in.Direction == "" {
		return r.report(res)(r.Tab.ScrollIntoView(ctx, target))
	}
	way, pixels := directions[in.Direction], in.Pixels
	if in.Direction == "top" || in.Direction == "bottom" {
		pixels = allTheWay
	}
	if in.Wheel {
		pixels = cmp.Or(pixels, wheelTurn)
		return r.report(res)(r.Tab.Wheel(ctx, target, way.X*pixels, way.Y*pixels, 0))
	}
	by := browser.Distance{X: way.X * cmp.Or(pixels, 1), Y: way.Y * cmp.Or(pixels, 1), Screens: pixels == 0}
	return r.report(res)(r.Tab.Scroll(ctx, target, by))
}

// Wheel turns the mouse wheel over a spot. It is not listed.
type Wheel struct {
	Spot
	// Right and Down are in pixels of the screenshot, and may be negative.
	Right, Down float64
	Modifiers   Modifiers
}

func (in Wheel) check() error { return cmp.Or(in.valid("", true), in.Modifiers.check()) }

func (in Wheel) run(ctx context.Context, r *Request, res *Result) error {
	target, err := r.locate(ctx, in.Spot, loosely)
	if err != nil {
		return err
	}
	pixel, err := r.toViewport(ctx, 1, 1)
	if err != nil {
		return err
	}
	return r.report(res)(r.Tab.Wheel(ctx, target, in.Right*pixel.X, in.Down*pixel.Y, in.Modifiers.keys()))
}

// MouseDown presses a button at a spot, or with none where the pointer is. It is not listed.
type MouseDown struct {
	Spot
	Button input.Button
}

func (in MouseDown) check() error { return in.valid("", false) }

func (in MouseDown) run(ctx context.Context, r *Request, res *Result) error {
	target, err := r.locate(ctx, in.Spot, exactly)
	if err != nil {
		return err
	}
	return r.report(res)(r.Tab.MouseDown(ctx, target, &browser.ClickOptions{Button: in.Button}))
}

// MouseUp releases the button at a spot, or with none where the pointer is. It is not listed.
type MouseUp struct{ Spot }

func (in MouseUp) check() error { return in.valid("", false) }

func (in MouseUp) run(ctx context.Context, r *Request, res *Result) error {
	target, err := r.locate(ctx, in.Spot, loosely)
	if err != nil {
		return err
	}
	return r.report(res)(r.Tab.MouseUp(ctx, target))
}

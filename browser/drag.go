package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/axdrive/axdrive/a11y"
	"github.com/axdrive/axdrive/input"
	"github.com/axdrive/axdrive/internal/dom"
)

// Place says where on its destination a drag is dropped.
type Place string

// The places. Before and After follow the line that the destination's siblings form.
const (
	Inside Place = ""
	Before Place = "before"
	After  Place = "after"
)

// DragOptions shape a drag. A nil *DragOptions drops inside the destination.
type DragOptions struct {
	Place Place
	// Via is the points to pass through on the way, up to 500.
	Via       []Point
	Modifiers input.Modifiers
}

// Drag drags one target to another, by mouse events or by HTML drag-and-drop as
// the page chooses. If the destination cannot be reached, nothing is dropped.
func (t *Tab) Drag(ctx context.Context, from, to Target, opts *DragOptions) (*Outcome, error) {
	var o DragOptions
	if opts != nil {
		o = *opts
	}
	if o.Place != Inside && o.Place != Before && o.Place != After {
		return nil, fmt.Errorf("unknown place %.40q: want before or after, or none for inside", o.Place)
	}
	if len(o.Via) > input.MaxPath {
		return nil, fmt.Errorf("a drag passes through at most %d points, not %d", input.MaxPath, len(o.Via))
	}
	var destination *a11y.Node
	return t.act(ctx, action{
		name: "drag", target: from, takes: time.Duration(len(o.Via)) * 100 * time.Millisecond,
		prepare: func(ctx context.Context, u *turn) (err error) {
			if destination, err = t.find(ctx, to, u.before, u.retry); err != nil {
				return fmt.Errorf("the destination: %w", err)
			}
			u.step.Detail = "to " + brief(destination).String()
			return nil
		},
		perform: func(ctx context.Context, u *turn) error {
			defer input.Abort(t.page)
			u.gesture.Kind = "release"
			return u.drag(ctx, to, destination, o)
		},
	})
}

func (u *turn) drag(ctx context.Context, to Target, destination *a11y.Node, o DragOptions) error {
	p := u.tab.page
	// The destination is checked before anything is picked up. Once it is, the
	// thing in hand covers whatever is under the pointer.
	aim, err := u.pointAt(ctx, to, &destination, dom.AimOptions{})
	if err != nil {
		return fmt.Errorf("the destination: %w", err)
	}
	u.step.Path = nil
	if err := u.pressDown(ctx, &ClickOptions{Modifiers: o.Modifiers}); err != nil {
		return err
	}
	toward := aim.Point
	if len(o.Via) > 0 {
		toward = dom.Point(o.Via[0])
	}
	if err := input.PickUp(ctx, p, toward); err != nil {
		return err
	}
	for _, at := range o.Via {
		u.announce(ctx, dom.Point(at))
		if err := input.Move(ctx, p, dom.Point(at)); err != nil {
			return err
		}
	}
	if at, ok := to.(Point); ok {
		u.announce(ctx, dom.Point(at))
		err = input.Move(ctx, p, dom.Point(at))
	} else {
		err = u.carryTo(ctx, destination.Element(), o.Place)
	}
	if err == nil {
		err = u.awaitCarrying(ctx)
	}
	if err != nil {
		return err
	}
	return input.Up(ctx, p)
}

// awaitCarrying waits to hear of a drag-and-drop that the page has begun. Letting go before that would drop nothing.
func (u *turn) awaitCarrying(ctx context.Context) error {
	p, began := u.tab.page, false
	if !input.Carrying(p) {
		// A document that has gone drags nothing.
		if err := u.element().Doc.Call(ctx, &began, "dragBegan"); err != nil && !dom.Gone(err) {
			return err
		}
	}
	for began && !input.Carrying(p) {
		select {
		case <-time.After(10 * time.Millisecond):
		case <-ctx.Done():
			return context.Cause(ctx)
		}
		if err := p.Err(); err != nil {
			return err
		}
	}
	return nil
}

// carryTo moves what is in hand to its place. Sortable lists make room as it
// comes, which moves the place, so it follows until both are at rest.
func (u *turn) carryTo(ctx context.Context, destination dom.Element, place Place) error {
	const mostTries, near = 6, 2.0
	p, swept := u.tab.page, false
	moveTo := func(edge string) (moved bool, err error) {
		aim, err := destination.Aim(ctx, dom.AimOptions{Carrying: true, Edge: edge})
		if err == nil && aim.Problem != "" {
			err = obstacle(ctx, aim.Problem, aim.Cover)
		}
		if err != nil {
			return false, fmt.Errorf("the destination: %w", err)
		}
		if at, _ := input.Position(p); math.Hypot(aim.Point.X-at.X, aim.Point.Y-at.Y) < near {
			return false, nil
		}
		u.announce(ctx, aim.Point)
		return true, cmp.Or(input.Move(ctx, p, aim.Point), u.watch.Pause(ctx))
	}
	if err := u.watch.Pause(ctx); err != nil {
		return err
	}
	u.verify = func(ctx context.Context) error {
		if place != Inside && u.standing(ctx, destination, place) == "beside" && !u.outcome.unchanged() {
			u.note(fmt.Sprintf("it did not land right %s the destination", place))
		}
		return nil
	}
	for range mostTries {
		moved, err := moveTo(string(place))
		if errors.Is(err, dom.ErrElementGone) && len(u.step.Path) > 1 {
			return nil // the list drew itself again around the pointer
		}
		standing := u.standing(ctx, destination, place)
		if err == nil && !moved && standing == "beside" && !swept {
			// Some lists swap only as the pointer crosses an item toward that side.
			swept = true
			moved, err = moveTo(string(map[Place]Place{Before: After, After: Before}[place]))
			standing = u.standing(ctx, destination, place)
		}
		switch {
		case err == nil && standing == "placed" && place != Inside:
			return u.restOnDragged(ctx)
		case err != nil || !moved || standing == "placed":
			return err
		}
	}
	return nil
}

// restOnDragged moves onto the gap that a list has made, since over a neighbour it would swap again.
func (u *turn) restOnDragged(ctx context.Context) error {
	aim, err := u.element().Aim(ctx, dom.AimOptions{Carrying: true})
	if err != nil || aim.Problem != "" {
		return unlessReplaced(err)
	}
	return input.Jump(ctx, u.tab.page, aim.Point)
}

// standing says whether the dragged element is "placed", or elsewhere "beside"
// the destination in one list. It is empty if it is neither, or cannot be told.
func (u *turn) standing(ctx context.Context, destination dom.Element, place Place) (standing string) {
	if dragged := u.element(); dragged.Doc == destination.Doc {
		_ = destination.Call(ctx, &standing, "standing", dragged.ID, place)
	}
	return standing
}

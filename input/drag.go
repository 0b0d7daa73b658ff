package input

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	protocol "github.com/chromedp/cdproto/input"

	"github.com/axdrive/axdrive/cdp"
)

// MaxPath is the most points that Drag takes.
const MaxPath = 500

// ErrNotPressed means that there was no button to release.
var ErrNotPressed = errors.New("no mouse button is down")

// dragState is an HTML drag-and-drop. Chrome hands it to us in place of the
// system, which would drag with the person's real pointer.
type dragState struct {
	data    *protocol.DragData
	entered bool
}

func (m *mouse) dragBegan(_ *cdp.Session, e *protocol.EventDragIntercepted) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.held.Button != "" {
		m.drag = dragState{data: e.Data}
	} else {
		m.cancelUnheard()
	}
}

// cancelUnheard ends any drag-and-drop that we had not heard of when we let go. A release does not.
func (m *mouse) cancelUnheard() {
	cdp.Send(m.page.Session, protocol.DispatchDragEvent, protocol.DispatchDragEventParams{
		Type: protocol.DispatchDragEventTypeDragCancel, X: -1, Y: -1, Data: &protocol.DragData{Items: []*protocol.DragDataItem{}},
	})
}

func (m *mouse) intercept(on bool) cdp.Reply[cdp.None] {
	return cdp.Send(m.page.Session, protocol.SetInterceptDrags, protocol.SetInterceptDragsParams{Enabled: on})
}

// sendDrag sends a drag event if a drag-and-drop is under way.
func (m *mouse) sendDrag(kind protocol.DispatchDragEventType, at Point) (events sent) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.drag.data == nil {
		return nil
	}
	kinds := []protocol.DispatchDragEventType{kind}
	if !m.drag.entered {
		kinds = []protocol.DispatchDragEventType{protocol.DispatchDragEventTypeDragEnter, kind}
	}
	m.at, m.drag.entered = at, true
	for _, kind := range kinds {
		events = append(events, cdp.Send(m.page.Session, protocol.DispatchDragEvent, protocol.DispatchDragEventParams{
			Type: kind, X: at.X, Y: at.Y, Data: m.drag.data, Modifiers: int64(m.held.Modifiers),
		}))
	}
	return events
}

// Down moves the pointer to a point and presses a button, which stays down
// until Up or Abort.
func Down(ctx context.Context, p *cdp.Page, at Point, opts *ClickOptions) error {
	o, err := opts.filled()
	if err = cmp.Or(err, ready(ctx, at)); err != nil {
		return err
	}
	defer p.Wake()()
	Abort(p)
	m := mouseOf(p)
	err = sent{
		m.intercept(true),
		m.send(protocol.DispatchMouseEventTypeMouseMoved, at, o),
		m.send(protocol.DispatchMouseEventTypeMousePressed, at, o),
	}.wait(ctx)
	if err != nil {
		Abort(p)
	}
	return err
}

// Move moves the pointer to a point. While a button is down it travels there in
// steps and drags, by mouse events or by HTML drag-and-drop as the page chooses.
func Move(ctx context.Context, p *cdp.Page, to Point) error { return move(ctx, p, to, 4) }

// Jump is Move in one step, which passes over nothing on the way.
func Jump(ctx context.Context, p *cdp.Page, to Point) error { return move(ctx, p, to, 1) }

func move(ctx context.Context, p *cdp.Page, to Point, mostSteps float64) error {
	if err := ready(ctx, to); err != nil {
		return err
	}
	defer p.Wake()()
	m := mouseOf(p)
	from, held := Position(p)
	steps := 1.0
	if held {
		steps = min(max(math.Ceil(math.Hypot(to.X-from.X, to.Y-from.Y)/40), 1), mostSteps)
	}
	for step := 1.0; step <= steps; step++ {
		at := Point{X: from.X + (to.X-from.X)*step/steps, Y: from.Y + (to.Y-from.Y)*step/steps}
		events := m.sendDrag(protocol.DispatchDragEventTypeDragOver, at)
		if events == nil {
			events = sent{m.send(protocol.DispatchMouseEventTypeMouseMoved, at, ClickOptions{})}
		}
		if err := cmp.Or(events.wait(ctx), p.Sync(ctx), context.Cause(ctx)); err != nil {
			Abort(p)
			return err
		}
	}
	return nil
}

// Carrying reports whether Chrome has told of an HTML drag-and-drop that is under way.
func Carrying(p *cdp.Page) bool {
	m := mouseOf(p)
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.drag.data != nil
}

// Up releases the button that is down, and drops what it drags.
func Up(ctx context.Context, p *cdp.Page) error {
	m := mouseOf(p)
	at, held := Position(p)
	if !held {
		return ErrNotPressed
	}
	defer p.Wake()()
	// A page takes a drop only where its last dragover said that it would.
	if err := cmp.Or(m.sendDrag(protocol.DispatchDragEventTypeDragOver, at).wait(ctx), context.Cause(ctx)); err != nil {
		Abort(p)
		return err
	}
	return m.release(protocol.DispatchDragEventTypeDrop, at).wait(ctx)
}

// Abort lets go of a button that is down without dropping or clicking, and does
// not wait. What was being dragged is first taken back to where it was.
func Abort(p *cdp.Page) {
	m := mouseOf(p)
	m.mu.Lock()
	held, at, origin, isDrag := m.held.Button != "", m.at, m.pressedAt, m.drag.data != nil
	m.mu.Unlock()
	if !held {
		return
	}
	if !isDrag && at != origin {
		m.send(protocol.DispatchMouseEventTypeMouseMoved, origin, ClickOptions{})
	}
	// A release outside the viewport clicks no element.
	m.release(protocol.DispatchDragEventTypeDragCancel, Point{X: -1, Y: -1})
}

func (m *mouse) release(kind protocol.DispatchDragEventType, at Point) sent {
	events := m.sendDrag(kind, at)
	m.mu.Lock()
	held := m.held
	m.held, m.drag = ClickOptions{}, dragState{}
	m.mu.Unlock()
	if events == nil {
		events = sent{m.send(protocol.DispatchMouseEventTypeMouseReleased, at, held)}
		m.cancelUnheard()
	}
	return append(events, m.intercept(false))
}

// Drag presses at the first point of a path, moves through the rest and releases.
func Drag(ctx context.Context, p *cdp.Page, path []Point, opts *ClickOptions) error {
	if len(path) < 2 || len(path) > MaxPath {
		return fmt.Errorf("a drag takes 2 to %d points, not %d", MaxPath, len(path))
	}
	for _, at := range path {
		if err := ready(ctx, at); err != nil {
			return err
		}
	}
	if err := Down(ctx, p, path[0], opts); err != nil {
		return err
	}
	defer Abort(p)
	if err := PickUp(ctx, p, path[1]); err != nil {
		return err
	}
	for _, at := range path[1:] {
		if err := Move(ctx, p, at); err != nil {
			return err
		}
	}
	return Up(ctx, p)
}

// PickUp makes the first short moves of a drag toward a point. Pages and Chrome
// begin a drag only past a few pixels, and spend the move that begins it.
func PickUp(ctx context.Context, p *cdp.Page, toward Point) error {
	from, _ := Position(p)
	dx, dy := toward.X-from.X, toward.Y-from.Y
	distance := math.Hypot(dx, dy)
	for _, px := range []float64{6, 12} {
		if px >= distance {
			break
		}
		if err := Move(ctx, p, Point{X: from.X + dx*px/distance, Y: from.Y + dy*px/distance}); err != nil {
			return err
		}
	}
	return nil
}

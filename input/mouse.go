package input

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"sync"

	protocol "github.com/chromedp/cdproto/input"

	"github.com/axdrive/axdrive/cdp"
	"github.com/axdrive/axdrive/internal/dom"
)

// Point is a position in CSS pixels from the top left of the tab's viewport.
type Point = dom.Point

// Button is a mouse button. The zero value is Left.
type Button string

// The mouse buttons.
const (
	Left    Button = "left"
	Right   Button = "right"
	Middle  Button = "middle"
	Back    Button = "back"
	Forward Button = "forward"
)

var buttonBits = map[Button]int64{Left: 1, Right: 2, Middle: 4, Back: 8, Forward: 16}

// MaxClicks is the highest click count.
const MaxClicks = 10

// ClickOptions choose how to press. A nil *ClickOptions is one plain left click.
type ClickOptions struct {
	Button    Button
	Count     int // 2 is a double click
	Modifiers Modifiers
}

// Check refuses an unknown button or a count outside 0 to MaxClicks.
func (o *ClickOptions) Check() error {
	_, err := o.filled()
	return err
}

func (o *ClickOptions) filled() (ClickOptions, error) {
	full := *cmp.Or(o, &ClickOptions{})
	full.Button, full.Count = cmp.Or(full.Button, Left), cmp.Or(full.Count, 1)
	if buttonBits[full.Button] == 0 {
		return full, fmt.Errorf("unknown button %.40q: want left, right, middle, back or forward", full.Button)
	}
	if full.Count < 1 || full.Count > MaxClicks {
		return full, fmt.Errorf("a click count is 1 to %d, not %d", MaxClicks, full.Count)
	}
	return full, nil
}

// mouse is a tab's pointer.
type mouse struct {
	page *cdp.Page

	mu        sync.Mutex
	at        Point
	held      ClickOptions // Button is empty while none is down
	pressedAt Point
	drag      dragState
}

func mouseOf(p *cdp.Page) *mouse {
	return cdp.Local(p, func() *mouse {
		m := &mouse{page: p}
		cdp.On(p.Session, protocol.DragIntercepted, m.dragBegan)
		return m
	})
}

// Position returns where the pointer was last sent, and whether a button is down.
func Position(p *cdp.Page) (at Point, held bool) {
	m := mouseOf(p)
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.at, m.held.Button != ""
}

func (m *mouse) send(kind protocol.DispatchMouseEventType, at Point, o ClickOptions) cdp.Reply[cdp.None] {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.at = at
	switch kind {
	case protocol.DispatchMouseEventTypeMousePressed:
		m.held, m.pressedAt = o, at
	case protocol.DispatchMouseEventTypeMouseReleased:
		m.held = ClickOptions{}
	default:
		o.Button, o.Count = m.held.Button, 0
	}
	event := protocol.DispatchMouseEventParams{
		Type: kind, X: at.X, Y: at.Y, Modifiers: int64(o.Modifiers | m.held.Modifiers),
		Button: protocol.MouseButton(o.Button), Buttons: buttonBits[m.held.Button], ClickCount: int64(o.Count),
	}
	if event.Buttons != 0 {
		event.Force = 0.5 // what a real mouse reports while pressed
	}
	return cdp.Send(m.page.Session, protocol.DispatchMouseEvent, event)
}

// ready is the start of every function that sends pointer input.
func ready(ctx context.Context, at Point) error {
	if sum := at.X + at.Y; math.IsNaN(sum) || math.IsInf(sum, 0) {
		return fmt.Errorf("(%v, %v) is not a point", at.X, at.Y)
	}
	return context.Cause(ctx)
}

// Click moves the pointer to a point, presses and releases, in one round trip.
func Click(ctx context.Context, p *cdp.Page, at Point, opts *ClickOptions) error {
	o, err := opts.filled()
	if err = cmp.Or(err, ready(ctx, at)); err != nil {
		return err
	}
	defer p.Wake()()
	Abort(p)
	m := mouseOf(p)
	events := sent{m.send(protocol.DispatchMouseEventTypeMouseMoved, at, o)}
	for count := range o.Count {
		nth := ClickOptions{o.Button, count + 1, o.Modifiers}
		events = append(events,
			m.send(protocol.DispatchMouseEventTypeMousePressed, at, nth),
			m.send(protocol.DispatchMouseEventTypeMouseReleased, at, nth))
	}
	return events.wait(ctx)
}

// Wheel turns the wheel over a point, by CSS pixels. Positive is right and down.
func Wheel(ctx context.Context, p *cdp.Page, at, by Point, modifiers Modifiers) error {
	if err := ready(ctx, by); err != nil {
		return err
	}
	if err := Move(ctx, p, at); err != nil {
		return err
	}
	defer p.Wake()()
	// Chrome wants both deltas, and cdproto's struct leaves out one that is zero.
	return p.Call(ctx, protocol.DispatchMouseEvent.Method, map[string]any{
		"type": protocol.DispatchMouseEventTypeMouseWheel, "x": at.X, "y": at.Y, "deltaX": by.X, "deltaY": by.Y, "modifiers": modifiers,
	}, nil)
}

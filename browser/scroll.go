package browser

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/axdrive/axdrive/a11y"
	"github.com/axdrive/axdrive/input"
	"github.com/axdrive/axdrive/internal/dom"
)

// Distance is how far to scroll. Positive is right and down.
type Distance struct {
	X, Y float64 // in CSS pixels
	// Screens counts X and Y in screenfuls of the pane, less a little overlap.
	Screens bool
}

// Scrolled says how far a pane moved and how much of it is left, in CSS pixels.
type Scrolled struct {
	// Pane is nil for the page itself.
	Pane  *a11y.Node `json:"pane,omitempty"`
	X     int        `json:"x"`
	Y     int        `json:"y"`
	Above int        `json:"above"`
	Below int        `json:"below"`
	Left  int        `json:"left"`
	Right int        `json:"right"`
}

func (s Scrolled) String() string {
	pane := "the page"
	if s.Pane != nil {
		pane = s.Pane.Ref
	}
	var moves []string
	for _, move := range []struct {
		px  int
		way string
	}{{s.Y, "down"}, {-s.Y, "up"}, {s.X, "right"}, {-s.X, "left"}} {
		if move.px > 0 {
			moves = append(moves, fmt.Sprintf("%d px %s", move.px, move.way))
		}
	}
	text := fmt.Sprintf("scrolled %s %s", pane, strings.Join(moves, " and "))
	if moves == nil {
		text = pane + " did not scroll"
	}
	text += fmt.Sprintf("; %d px above, %d px below", s.Above, s.Below)
	if s.Left+s.Right > 0 {
		text += fmt.Sprintf(", %d px to the left, %d px to the right", s.Left, s.Right)
	}
	return text
}

type scrollPosition struct {
	Scrolled
	IsPage bool    `json:"isPage"`
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
}

var errNothingScrolls = errors.New("nothing there scrolls that way; if it is a map or a canvas, turn the wheel over it")

// Scroll scrolls the pane that is or holds a target. With nil it scrolls the
// page, or the pane that an app uses as its page. It answers with how far it
// moved, what is left, and the default read.
func (t *Tab) Scroll(ctx context.Context, target Target, by Distance) (*Outcome, error) {
	if sum := math.Abs(by.X) + math.Abs(by.Y); sum == 0 || math.IsNaN(sum) || math.IsInf(sum, 0) {
		return nil, errors.New("give a distance to scroll")
	}
	return t.act(ctx, action{name: "scroll", target: target, untargeted: true, perform: func(ctx context.Context, u *turn) error {
		pane, from, err := u.measureScroll(ctx, by)
		if err != nil {
			return err
		}
		if pane.Doc == nil {
			return errNothingScrolls
		}
		if by.Screens {
			const overlap = 0.9
			by.X, by.Y = by.X*from.Width*overlap, by.Y*from.Height*overlap
		}
		u.sent, u.showPage = true, true
		return pane.Call(ctx, nil, "scrollBy", by.X, by.Y)
	}})
}

// Wheel turns the mouse wheel over a target, by CSS pixels, for pages that
// handle it themselves, such as maps. It reports any pane that scrolled.
func (t *Tab) Wheel(ctx context.Context, target Target, x, y float64, modifiers input.Modifiers) (*Outcome, error) {
	return t.act(ctx, action{name: "scroll", target: target, perform: func(ctx context.Context, u *turn) error {
		u.gesture.Kind = "wheel"
		aim, err := u.pointAt(ctx, target, &u.step.Element, dom.AimOptions{})
		if err != nil {
			return err
		}
		pane, _, err := u.measureScroll(ctx, Distance{X: x, Y: y})
		if err != nil {
			return err
		}
		u.sent, u.showPage = true, pane.Doc != nil
		if err := input.Wheel(ctx, t.page, aim.Point, dom.Point{X: x, Y: y}, modifiers); err != nil {
			return err
		}
		return u.nextFrame(ctx) // the compositor scrolls first, and the page hears of it a frame later
	}})
}

// ScrollIntoView scrolls a target into view, through its panes and frames and
// clear of sticky bars. It answers with the default read.
func (t *Tab) ScrollIntoView(ctx context.Context, target Target) (*Outcome, error) {
	return t.act(ctx, action{name: "scroll", target: target, perform: func(ctx context.Context, u *turn) error {
		if _, _, err := u.measureScroll(ctx, Distance{Y: 1}); err != nil {
			return err
		}
		_, err := u.aim(ctx, target, &u.step.Element, dom.AimOptions{Lenient: true})
		u.sent, u.showPage = err == nil, true
		return err
	}})
}

// measureScroll finds the pane that a scroll would move, looking outward through
// frames, and has the outcome tell how it moved. The pane is zero if there is none.
func (u *turn) measureScroll(ctx context.Context, by Distance) (pane dom.Element, from scrollPosition, err error) {
	start := u.element()
	if start.Doc == nil {
		if start.Doc, err = dom.Main(ctx, u.tab.page); err != nil {
			return pane, from, err
		}
	}
	if pane, err = start.Pane(ctx, math.Abs(by.Y) >= math.Abs(by.X)); err != nil || pane.Doc == nil {
		return pane, from, err
	}
	u.verify = func(ctx context.Context) error {
		var to scrollPosition
		if err := pane.Call(ctx, &to, "scrollPosition"); err != nil {
			return nil //nolint:nilerr // the pane was replaced, and the read shows what is there now
		}
		to.X, to.Y = to.X-from.X, to.Y-from.Y
		if !to.IsPage || pane.Doc.Frame.Parent != "" {
			to.Pane, _ = describe(ctx, pane)
		}
		u.outcome.Scroll = &to.Scrolled
		return nil
	}
	err = pane.Call(ctx, &from, "scrollPosition")
	return pane, from, err
}

package dom

import (
	"context"

	proto "github.com/chromedp/cdproto/cdp"

	"github.com/axdrive/axdrive/cdp"
)

// AimOptions say what an element must be ready for.
type AimOptions struct {
	Enabled  bool   `json:"enabled"`  // it must take input
	Guard    bool   `json:"guard"`    // stop a press that misses, until Verdict
	Lenient  bool   `json:"lenient"`  // for the keyboard: only a layer fixed over the page is a cover
	Carrying bool   `json:"carrying"` // for a drop: nothing counts as a cover
	Edge     string `json:"edge"`     // "before" or "after" aims at that end
}

// Aim is the result of one try to find a point that reaches an element.
type Aim struct {
	// Problem is empty if Point is good, and otherwise an adjective.
	Problem string
	Cover   Element
	// Point is where to send input.
	Point Point
	// Scrolled means that the page may still react to being scrolled.
	Scrolled bool

	element Element
	local   Point
	guarded []*Doc
}

type aimAnswer struct {
	Problem  string `json:"problem"`
	Cover    int    `json:"cover"`
	Point    Point  `json:"point"`
	Offset   Point  `json:"offset"`
	Scrolled bool   `json:"scrolled"`
}

// Aim brings the element into view through its panes and frames, and finds a
// point at which the pointer reaches it. With Guard, call Lift or Verdict after.
func (e Element) Aim(ctx context.Context, opts AimOptions) (*Aim, error) {
	aim := &Aim{element: e}
	owners, err := e.Doc.Owners(ctx)
	if err != nil {
		return nil, err
	}
	var got aimAnswer
	for i, at := range append([]Element{e}, owners...) {
		if opts.Guard {
			aim.guarded = append(aim.guarded, at.Doc)
		}
		inner := got.Point
		got = aimAnswer{}
		if i == 0 {
			err = at.Call(ctx, &got, "aim", opts)
			aim.local = got.Point
		} else {
			err = at.Call(ctx, &got, "aimThrough", inner, opts)
		}
		aim.Scrolled = aim.Scrolled || got.Scrolled
		if err != nil || got.Problem != "" {
			aim.Lift()
			aim.Problem = got.Problem
			if got.Cover != 0 {
				aim.Cover = Element{at.Doc, got.Cover}
			}
			return aim, err
		}
	}
	aim.Point = Point{got.Point.X - got.Offset.X, got.Point.Y - got.Offset.Y}
	return aim, nil
}

// Hovered reports whether the pointer has arrived on the element and it is still there.
func (a *Aim) Hovered(ctx context.Context) (bool, error) {
	var got struct {
		Hovered bool `json:"hovered"`
	}
	err := a.element.Call(ctx, &got, "peekVerdict", a.local)
	return got.Hovered, err
}

// Lift takes the guards down without waiting.
func (a *Aim) Lift() {
	for _, d := range a.guarded {
		d.Send("verdict")
	}
	a.guarded = nil
}

// Verdict is what a guard saw of the real events.
type Verdict struct {
	Received  bool    // the element got the press or the text
	Clicked   bool    // it got the click too
	StoppedAt Element // the other element that the input was kept from
}

// Verdict takes the guards down and says what they saw.
func (a *Aim) Verdict(ctx context.Context) (Verdict, error) {
	guarded := a.guarded
	a.guarded = nil
	return Verdicts(ctx, guarded...)
}

// Verdicts takes down the guards of documents and sums up what they saw.
func Verdicts(ctx context.Context, docs ...*Doc) (Verdict, error) {
	asked := make([]Pending, len(docs))
	for i, d := range docs {
		asked[i] = d.Send("verdict")
	}
	var sum Verdict
	for i, answer := range asked {
		var got struct {
			Received  bool `json:"received"`
			Clicked   bool `json:"clicked"`
			StoppedAt int  `json:"stoppedAt"`
		}
		if err := answer.Wait(ctx, &got); err != nil {
			return sum, err
		}
		sum.Received, sum.Clicked = sum.Received || got.Received, sum.Clicked || got.Clicked
		if got.StoppedAt != 0 {
			sum.StoppedAt = Element{docs[i], got.StoppedAt}
		}
	}
	return sum, nil
}

// place is a script's answer about an element that may hold a frame.
type place struct {
	ID      int           `json:"id"`
	IsFrame bool          `json:"isFrame"`
	Frame   proto.FrameID `json:"frame"`
}

// enter returns the document inside a place, or nil if it holds none.
func (d *Doc) enter(ctx context.Context, at place) (*Doc, error) {
	if at.Frame != "" {
		return Open(ctx, d.Page, at.Frame)
	}
	if at.IsFrame {
		if frame, ok := d.ChildFrames(ctx)[at.ID]; ok {
			return Open(ctx, d.Page, frame.ID)
		}
	}
	return nil, nil
}

// ElementAt returns the control, or else the element, under a point of the
// viewport, through frames. It is zero outside the viewport.
func ElementAt(ctx context.Context, p *cdp.Page, point Point) (Element, error) {
	d, err := Main(ctx, p)
	for err == nil {
		var at place
		if err := d.Call(ctx, &at, "elementAt", point); err != nil || at.ID == 0 {
			return Element{}, err
		}
		found := Element{d, at.ID}
		if d, err = d.enter(ctx, at); d == nil {
			return found, err
		}
		var inward Projection
		err = found.Call(ctx, &inward, "frameProjection")
		point = inward.back(point)
	}
	return Element{}, err
}

// Pane returns what scrolls when e is scrolled: e itself, the frame that it
// holds, or the nearest pane around it, through frames. With an ID of 0, it is
// the document's main pane. It is zero if nothing scrolls along that axis.
func (e Element) Pane(ctx context.Context, vertical bool) (Element, error) {
	owners, err := e.Doc.Owners(ctx)
	if err != nil {
		return Element{}, err
	}
	for i, at := range append([]Element{e}, owners...) {
		var got struct {
			Pane  int   `json:"pane"`
			Inner place `json:"inner"`
		}
		if err := at.Call(ctx, &got, "paneOf", vertical); err != nil {
			return Element{}, err
		}
		if inner, _ := at.Doc.enter(ctx, got.Inner); inner != nil && i == 0 {
			var within struct {
				Pane int `json:"pane"`
			}
			if inner.Call(ctx, &within, "paneOf", 0, vertical) == nil && within.Pane != 0 {
				return Element{inner, within.Pane}, nil
			}
		}
		if got.Pane != 0 {
			return Element{at.Doc, got.Pane}, nil
		}
	}
	return Element{}, nil
}

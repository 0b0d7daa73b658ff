package screenshot

import (
	"context"
	"errors"
	"math"
	"time"

	"github.com/axdrive/axdrive/internal/dom"
)

// ErrNotVisible means that the element to photograph is not drawn, or is where no scrolling reaches.
var ErrNotVisible = errors.New("the element is hidden, has no size or cannot be scrolled into view; there is nothing to photograph")

// slack is what rounding may leave of a subject, in CSS pixels, without another tile.
const slack = 1.5

// thinnestTile is the least height of a last tile, which overlaps the one before to reach it.
const thinnestTile = 120

// subject is an element, or all the content that it scrolls.
type subject struct {
	ID      int  `json:"id"`
	Content bool `json:"content"`

	doc *dom.Doc
}

// tour is a subject and then the owner of each frame around it.
type tour []subject

// placing is where a subject is, in viewport coordinates.
type placing struct {
	Box  Rect `json:"box"`
	Part Rect `json:"part"` // of Box, that is on screen
}

// plan returns the tour for the options, and the width of the page that it leaves out.
func (s *shoot) plan(ctx context.Context) (t tour, beside float64, err error) {
	if s.opts.FullPage {
		var pane struct {
			ID     int     `json:"id"`
			Beside float64 `json:"beside"`
		}
		err := s.doc.Call(ctx, &pane, "pageSubject")
		return tour{{pane.ID, true, s.doc}}, pane.Beside, err
	}
	e := s.opts.Element
	owners, err := e.Doc.Owners(ctx)
	for _, e := range append([]dom.Element{e}, owners...) {
		t = append(t, subject{ID: e.ID, doc: e.Doc})
	}
	return t, 0, err
}

// tour scrolls through the page or the element, a screenful at a time, and back.
func (s *shoot) tour(ctx context.Context) ([]*Image, error) {
	t, beside, err := s.plan(ctx)
	if err != nil {
		return nil, err
	}
	home := origin{doc: s.doc}
	panes := s.doc.Send("panesInSight")
	if home.view, err = askView(s.doc)(ctx); err != nil {
		return nil, err
	}
	start, err := t.measure(ctx, home.view)
	if err = errors.Join(err, panes.Wait(ctx, &home.panes)); err != nil {
		return nil, err
	}
	if isEmpty(start.Box) {
		return nil, ErrNotVisible
	}
	defer t.end(ctx)

	var tiles []*Image
	var next Point // the top left of the next tile, within the subject
	rowHeight := math.Inf(1)
	inSight := start.Box.Width-start.Part.Width < slack && start.Box.Height-start.Part.Height < slack
	now := start
	for len(tiles) < s.opts.MaxTiles && now.Box.Height-next.Y > slack || len(tiles) == 0 {
		rest := func() Rect {
			r := Rect{X: next.X, Y: next.Y, Width: now.Box.Width - next.X, Height: min(rowHeight, now.Box.Height-next.Y)}
			if next.X == 0 && next.Y > 0 && r.Height < thinnestTile && now.Part.Height > thinnestTile {
				r.Y, r.Height = r.Y+r.Height-thinnestTile, thinnestTile
			}
			return shift(r, now.Box.X, now.Box.Y)
		}
		if !inSight {
			if err := t.show(ctx, shareOf(rest(), now.Box), len(tiles) == 0); err != nil {
				return nil, err
			}
		}
		var area Rect
		tile, err := s.take(ctx, func(v view) (_ framing, err error) {
			if now, err = t.measure(ctx, v); err != nil {
				return framing{}, err
			}
			area = overlap(rest(), now.Part)
			if isEmpty(area) || len(tiles) > 0 && area.Y+area.Height-now.Box.Y-next.Y < slack {
				return framing{}, ErrNotVisible
			}
			switch {
			case s.opts.FullPage && len(tiles) == 0: // with whatever surrounds the pane
				return v.frame(v.fromLayout(v.Port), v.scale(s.opts.Budget), s.opts.Budget), nil
			case len(tiles) == 0 && now.Box.Width-area.Width < slack && now.Box.Height-area.Height < slack:
				return v.frame(area, v.density(), s.opts.Budget), nil
			}
			return v.frame(area, v.scale(s.opts.Budget), s.opts.Budget), nil
		})
		if errors.Is(err, ErrNotVisible) && len(tiles) > 0 {
			if next.X == 0 {
				break
			}
			beside = max(beside, now.Box.Width-next.X)
			next, rowHeight = Point{Y: next.Y + rowHeight}, math.Inf(1)
			continue
		} else if err != nil {
			return nil, err
		}
		tile.Area = shift(tile.Area, start.Box.X-now.Box.X, start.Box.Y-now.Box.Y)
		tile.Scroll, tile.origin = home.view.Scroll, home
		tiles = append(tiles, tile)

		next, rowHeight = Point{X: area.X + area.Width - now.Box.X, Y: area.Y - now.Box.Y}, area.Height
		if now.Box.Width-next.X <= slack {
			next, rowHeight = Point{Y: next.Y + rowHeight}, math.Inf(1)
		}
	}

	last := tiles[len(tiles)-1]
	if next.X > 0 {
		beside, next.Y = max(beside, now.Box.Width-next.X), next.Y+rowHeight
	}
	if below := now.Box.Height - next.Y; below > slack {
		last.Below = math.Round(below)
	}
	last.Beside = math.Round(beside)
	last.Cut = last.Below+last.Beside > 0
	return tiles, nil
}

func (t tour) measure(ctx context.Context, v view) (placing, error) {
	var whole placing
	for i, stop := range t {
		pending := stop.doc.Send("measureSubject", stop)
		projection, err := stop.doc.Projection(ctx)
		if err != nil {
			return whole, err
		}
		var here placing
		if err := pending.Wait(ctx, &here); err != nil {
			return whole, err
		}
		part := v.fromLayout(projection.Rect(here.Part))
		if i == 0 {
			whole = placing{v.fromLayout(projection.Rect(here.Box)), part}
		}
		whole.Part = overlap(whole.Part, part)
	}
	return whole, nil
}

// show scrolls every document, from the inside out, to a share of the subject.
func (t tour) show(ctx context.Context, share Rect, first bool) error {
	for i, stop := range t {
		var part Rect
		if err := stop.doc.Call(ctx, &part, "showPart", stop, share); err != nil {
			return err
		}
		if i == len(t)-1 {
			break
		}
		owner := t[i+1]
		projected, measured := owner.doc.Send("frameProjection", owner.ID), owner.doc.Send("measureSubject", owner)
		var step dom.Projection
		var frame placing
		if err := errors.Join(projected.Wait(ctx, &step), measured.Wait(ctx, &frame)); err != nil {
			return err
		}
		if isEmpty(frame.Box) {
			return ErrNotVisible
		}
		share = shareOf(step.Rect(part), frame.Box)
	}
	return t.everywhere(ctx, func(stop subject) dom.Pending { return stop.doc.Send("prepareTile", stop, first) })
}

// end puts everything back, also when ctx has ended.
func (t tour) end(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
	defer cancel()
	// If a document does not answer, it has gone or will do this when it can.
	_ = t.everywhere(ctx, func(stop subject) dom.Pending { return stop.doc.Send("endTour") })
}

func (t tour) everywhere(ctx context.Context, send func(subject) dom.Pending) error {
	sent := make([]dom.Pending, len(t))
	for i, stop := range t {
		sent[i] = send(stop)
	}
	for _, pending := range sent {
		if err := pending.Wait(ctx, nil); err != nil {
			return err
		}
	}
	return nil
}

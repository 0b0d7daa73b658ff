package screenshot

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/chromedp/cdproto/page"

	"github.com/axdrive/axdrive/cdp"
	"github.com/axdrive/axdrive/internal/deadline"
	"github.com/axdrive/axdrive/internal/dom"
)

// attempts is how often a picture is taken while the page navigates or moves under it.
const attempts = 3

var errTimeout = fmt.Errorf("the page gave no screenshot in time; it may be busy or showing a dialog: %w", context.DeadlineExceeded)

// bounded gives a deadline to a context that has none.
func bounded(ctx context.Context) (context.Context, context.CancelFunc) {
	return deadline.Default(ctx, 30*time.Second, errTimeout)
}

// Capture takes a picture of the page, also in a background tab. It returns one
// image, or tiles in reading order for a page or element that does not fit the
// screen. Captures of one page run in turn. Without a deadline, it gets 30 seconds.
func Capture(ctx context.Context, p *cdp.Page, opts *Options) ([]*Image, error) {
	opts, err := opts.resolve()
	if err != nil {
		return nil, err
	}
	if d := opts.Element.Doc; d != nil && d.Page != p {
		return nil, errors.New("the element to photograph is in another tab")
	}
	ctx, cancel := bounded(ctx)
	defer cancel()
	cam := cdp.Local(p, func() *camera { return &camera{turn: make(chan struct{}, 1)} })
	select {
	case cam.turn <- struct{}{}:
		defer func() { <-cam.turn }()
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}

	return onDocument(ctx, p, func(d *dom.Doc) ([]*Image, error) {
		s := &shoot{doc: d, opts: opts, camera: cam, surveyor: surveyor{opts: opts}}
		if opts.HideExtensions {
			d.Send("veilExtensions")
			defer d.Send("unveil")
		}
		if opts.FullPage || opts.Element.Doc != nil {
			defer p.Wake()()
			return s.tour(ctx)
		}
		img, err := s.take(ctx, s.frameScreen)
		if err != nil {
			return nil, err
		}
		return []*Image{img}, nil
	})
}

// onDocument runs work on the main document, and again if the page navigates meanwhile.
func onDocument[T any](ctx context.Context, p *cdp.Page, work func(*dom.Doc) (T, error)) (result T, err error) {
	for range attempts {
		var d *dom.Doc
		if d, err = dom.Main(ctx, p); err != nil {
			break
		}
		if result, err = work(d); err == nil || ctx.Err() != nil || d.Current() && !dom.Gone(err) {
			break
		}
	}
	return result, err
}

// shoot is one call of Capture on one document.
type shoot struct {
	doc      *dom.Doc
	opts     *Options
	camera   *camera
	surveyor surveyor
}

func (s *shoot) frameScreen(v view) (framing, error) {
	region := s.opts.Region
	if region == nil {
		return v.frame(v.screen, v.density(), s.opts.Budget), nil
	}
	area := overlap(*region, v.screen)
	if isEmpty(area) {
		return framing{}, fmt.Errorf("the region of %gx%g at %g,%g shows nothing of the viewport, which is %.0fx%.0f CSS pixels",
			region.Width, region.Height, region.X, region.Y, v.screen.Width, v.screen.Height)
	}
	return v.frame(area, math.Inf(1), s.opts.Budget), nil
}

// take makes one image. The page is surveyed before the picture and after it, so
// that what is painted covers a secret wherever it was in between.
func (s *shoot) take(ctx context.Context, frame func(view) (framing, error)) (_ *Image, err error) {
	defer func() {
		if err != nil {
			s.doc.Send("revealOverlay") // as the survey after the picture would have
		}
	}()
	for attempt := 1; ; attempt++ {
		hurried, wake := s.expectsPlain(), s.doc.Page.WakeToCapture
		if hurried && !s.camera.clipped {
			wake = s.doc.Page.Wake
		}
		doze := wake()
		defer doze()
		var early *exposure
		awaitView := askView(s.doc)
		before, err := s.surveyor.page(ctx, s.doc, awaitView, true, func() {
			if hurried {
				early = s.releaseEarly(ctx, awaitView)
			}
		})
		if err != nil {
			return nil, err
		}
		f, err := frame(before.view)
		if err != nil {
			return nil, err
		}
		outside := func(box Rect) bool { return isEmpty(overlap(box, f.area)) }
		marks := slices.DeleteFunc(before.marks, func(m markBox) bool { return outside(m.box) })
		format := s.opts.Format
		paints := len(marks) > 0 || slices.ContainsFunc(before.secrets, func(box Rect) bool { return !outside(box) })
		if paints {
			format = PNG // it will be encoded again, and JPEG would smear a secret past its box
		}
		panes := s.doc.Send("panesInSight")
		if paints || s.camera.clipped != (f.clip != nil) {
			early = nil
		}
		s.camera.plain, s.camera.clipped = !paints, f.clip != nil
		picture, err := s.expose(ctx, early, f.clip, format)
		if err != nil {
			return nil, err
		}
		var got page.CaptureScreenshotResult
		var failed error
		after, err := s.surveyor.page(ctx, s.doc, before.view.askAgain(s.doc), false, func() {
			doze()
			got, failed = picture.Wait(ctx) // it is decoded while the page answers
		})
		if err = cmp.Or(failed, err); err != nil {
			return nil, err
		}
		masks, still := masksBetween(before, after)
		if !still && attempt < attempts {
			continue
		}
		img := &Image{Data: got.Data, Area: f.area, Scroll: before.view.Scroll, origin: origin{doc: s.doc, view: before.view}}
		if err := panes.Wait(ctx, &img.origin.panes); err != nil {
			return nil, err
		}
		return img, img.develop(s.opts, slices.DeleteFunc(masks, outside), marks)
	}
}

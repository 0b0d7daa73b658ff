package screenshot

import (
	"context"
	"time"

	"github.com/chromedp/cdproto/page"

	"github.com/axdrive/axdrive/cdp"
	"github.com/axdrive/axdrive/internal/dom"
)

// redrawAfter is when a capture is first taken to be stuck.
const redrawAfter = 300 * time.Millisecond

// camera is a page's one turn at capturing. Chrome saves and restores the view
// around a clipped capture, so two at once would leave it the wrong size.
type camera struct {
	turn chan struct{}
	last <-chan struct{} // closed once Chrome has finished the latest capture
	doc  uint64          // the document of that capture
	// plain is set if that capture had nothing to paint, and clipped if it was not of the screen as it is.
	plain, clipped bool
}

// exposure is a picture that Chrome has been asked for.
type exposure = cdp.Reply[page.CaptureScreenshotResult]

// expectsPlain reports whether the picture may be asked for right behind the
// survey, which often saves a frame. The page takes the two in order, but its
// frames and the search for known secrets would come too late.
func (s *shoot) expectsPlain() bool {
	select {
	case <-s.camera.last:
	default:
		return false
	}
	p, o := s.doc.Page, s.opts
	whole := o.Region == nil && o.Element.Doc == nil && !o.FullPage && len(o.Marks) == 0
	return whole && s.camera.plain && len(p.Frames()) == 1 && len(dom.Secrets(p).Literals()) == 0
}

// releaseEarly asks for the picture without waiting for the survey.
func (s *shoot) releaseEarly(ctx context.Context, awaitView viewWait) *exposure {
	if !s.camera.clipped {
		return s.release(nil, s.opts.Format)
	}
	v, err := awaitView(ctx) // a clip depends on the scroll position
	if err != nil {
		return nil
	}
	if f, _ := s.frameScreen(v); f.clip != nil {
		return s.release(f.clip, s.opts.Format)
	}
	return nil
}

func (s *shoot) release(clip *page.Viewport, format Format) *exposure {
	params := page.CaptureScreenshotParams{Format: page.CaptureScreenshotFormat(format), Clip: clip, OptimizeForSpeed: new(true)}
	if format == JPEG {
		params.Quality = new(int64(s.opts.Quality))
	}
	reply := cdp.Send(s.doc.Page.Session, page.CaptureScreenshot, params)
	s.camera.last, s.camera.doc = reply.Done(), s.doc.Frame.Document
	return &reply
}

// expose has Chrome draw a new frame and encode it, unless reply has asked for that already.
func (s *shoot) expose(ctx context.Context, reply *exposure, clip *page.Viewport, format Format) (*exposure, error) {
	if last := s.camera.last; reply == nil && last != nil && s.camera.doc == s.doc.Frame.Document {
		select {
		case <-last:
		case <-time.After(framePatience): // a capture that was abandoned may never end
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
	}
	// Chrome never answers a capture of a document that has been replaced.
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	checkDocument := func(*cdp.Session, *page.EventFrameNavigated) {
		if !s.doc.Current() {
			cancel(dom.ErrDocumentGone)
		}
	}
	defer cdp.On(s.doc.Page.Session, page.FrameNavigated, checkDocument)()
	if !s.doc.Current() {
		return nil, dom.ErrDocumentGone
	}
	if reply == nil {
		reply = s.release(clip, format)
	}
	if !s.opts.ShowSecrets {
		// The search for closed shadow roots costs least while Chrome draws. A secret
		// that it finds is new to the second survey, which has the picture taken again.
		if err := s.doc.Survey(ctx); err != nil {
			return nil, err
		}
	}
	for overdue := redrawAfter; ; overdue *= 2 {
		select {
		case <-time.After(overdue):
			s.doc.Page.Redraw()
			continue
		case <-reply.Done():
		case <-ctx.Done():
		}
		return reply, reply.Err(ctx)
	}
}

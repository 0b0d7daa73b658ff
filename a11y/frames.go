package a11y

import (
	"context"
	"errors"

	proto "github.com/chromedp/cdproto/cdp"

	"github.com/axdrive/axdrive/cdp"
	"github.com/axdrive/axdrive/internal/dom"
)

var errFrameFailed = errors.New("the frame shows an error page")

// inFrame does work on the document of one of parent's frames, and gives up if
// that is in a process of its own which has frozen.
func inFrame[T any](ctx context.Context, parent *dom.Doc, id proto.FrameID, work func(_ context.Context, d *dom.Doc, ownProcess bool) (T, error)) (T, error) {
	attempt := func(ctx context.Context) (none T, _ error) {
		frame, ok := parent.Page.Frame(id)
		if !ok {
			return none, cdp.ErrFrameGone
		} else if frame.Failed {
			return none, errFrameFailed
		}
		ownProcess := frame.Session != parent.Frame.Session
		if ownProcess {
			var stop func()
			ctx, stop = watchForFreeze(ctx, parent.Page, frame.Session)
			defer stop()
			if err := context.Cause(ctx); err != nil {
				return none, err // so that questions do not pile up there
			}
		}
		d, err := dom.Open(ctx, parent.Page, id)
		if err != nil {
			return none, err
		}
		return work(ctx, d, ownProcess)
	}
	got, err := attempt(ctx)
	if errors.Is(err, dom.ErrDocumentGone) { // it has navigated meanwhile
		return attempt(ctx)
	}
	return got, err
}

package browser

import (
	"context"
	"errors"
	"sync/atomic"

	"github.com/chromedp/cdproto/page"

	"github.com/axdrive/axdrive/cdp"
	"github.com/axdrive/axdrive/internal/dom"
)

// FileChooser is a page's request for files. No window opens for it.
type FileChooser struct {
	Multiple bool `json:"multiple"`
}

func (c FileChooser) String() string {
	if c.Multiple {
		return "the page asks for files; upload some to answer"
	}
	return "the page asks for a file; upload one to answer"
}

// chooser holds the latest request for files, until it is answered.
type chooser struct{ open atomic.Pointer[asking] }

// asking is a request for files. Its input is known once ready is closed.
type asking struct {
	ready chan struct{}
	input dom.Element
	err   error
}

func (c *chooser) set(a *asking) { c.open.Store(a) }

// input returns the file input that is asking, or ErrNoChooser.
func (c *chooser) input(ctx context.Context) (dom.Element, error) {
	a := c.open.Load()
	if a == nil {
		return dom.Element{}, ErrNoChooser
	}
	select {
	case <-a.ready:
	case <-ctx.Done():
		return dom.Element{}, context.Cause(ctx)
	}
	if dom.Gone(a.err) || a.err == nil && !a.input.Doc.Current() {
		return dom.Element{}, ErrNoChooser
	}
	return a.input, a.err
}

func (t *Tab) followChoosers() {
	cdp.On(t.page.Session, page.FileChooserOpened, func(_ *cdp.Session, e *page.EventFileChooserOpened) {
		a := &asking{ready: make(chan struct{})}
		t.chooser.set(a)
		go func() {
			defer close(a.ready)
			a.input, a.err = t.holdInput(context.Background(), e)
		}()
		t.news.add(func(o *Outcome) {
			if t.chooser.open.Load() == a {
				o.FileChooser = &FileChooser{Multiple: e.Mode == page.FileChooserOpenedModeSelectMultiple}
			}
		})
	})
}

// holdInput keeps a chooser's input alive, since the page may hold it nowhere.
func (t *Tab) holdInput(ctx context.Context, e *page.EventFileChooserOpened) (dom.Element, error) {
	if e.BackendNodeID == 0 {
		return dom.Element{}, errors.New("the page asks through the File System Access API, which only the person can answer")
	}
	d, err := dom.Open(ctx, t.page, e.FrameID)
	if err != nil {
		return dom.Element{}, err
	}
	input, err := d.Adopt(ctx, e.BackendNodeID)
	if err != nil {
		return input, err
	}
	return input, input.Call(ctx, nil, "holdAskingInput")
}

// interceptChoosers keeps the system's file window shut until the end of an
// action. At other times it is the person who asks for it.
func (t *Tab) interceptChoosers() (end func()) {
	set := func(on bool) (stop func()) {
		return t.page.Prepare(func(s *cdp.Session, isWorker bool) {
			if !isWorker {
				cdp.Send(s, page.SetInterceptFileChooserDialog, page.SetInterceptFileChooserDialogParams{Enabled: on})
			}
		})
	}
	stop := set(true)
	return func() {
		stop()
		set(false)()
	}
}

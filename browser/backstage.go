package browser

import (
	"context"
	"errors"
	"fmt"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/target"

	"github.com/axdrive/axdrive/cdp"
	"github.com/axdrive/axdrive/internal/dom"
)

// backstage is a hidden page that can stand on any origin, with that origin's
// cookies and storage. Its documents are ours, so the site hears nothing of it.
type backstage struct {
	page   *cdp.Page
	origin string
}

// emptyDocument names an icon, or Chrome would ask the site for one.
const emptyDocument = `<!doctype html><link rel=icon href="data:,">`

func (b *Browser) openBackstage(ctx context.Context, in proto.BrowserContextID) (*backstage, error) {
	if b.sole != nil {
		return nil, errors.New("this endpoint cannot open a background page")
	}
	created, err := b.createTarget(ctx, target.CreateTargetParams{BrowserContextID: in, Hidden: new(true)})
	if refused(err) { // an older Chrome has no hidden pages
		created, err = b.createTarget(ctx, target.CreateTargetParams{BrowserContextID: in})
	}
	if refused(err) {
		return nil, errors.New("this endpoint refuses to open a background page")
	} else if err != nil {
		return nil, err
	}
	p, err := b.conn.Attach(ctx, created)
	if err != nil {
		b.closeTarget(created)
		return nil, err
	}
	cdp.On(p.Session, requestPaused, func(s *cdp.Session, e *paused) {
		cdp.Send(s, fetch.FulfillRequest, fetch.FulfillRequestParams{
			RequestID: e.ID, ResponseCode: 200, Body: []byte(emptyDocument),
			ResponseHeaders: []*fetch.HeaderEntry{{Name: "Content-Type", Value: "text/html"}, {Name: "Cache-Control", Value: "no-store"}},
		})
	})
	stage := &backstage{page: p}
	cdp.Send(p.Session, network.Enable, network.EnableParams{MaxTotalBufferSize: new(int64(1)), MaxPostDataSize: new(int64(1))})
	bypass := cdp.Send(p.Session, network.SetBypassServiceWorker, network.SetBypassServiceWorkerParams{Bypass: true})
	intercept := cdp.Send(p.Session, fetch.Enable, documents)
	if err := errors.Join(bypass.Err(ctx), intercept.Err(ctx)); err != nil {
		stage.close()
		return nil, err
	}
	return stage, nil
}

// standOn returns an empty document of an origin.
func (s *backstage) standOn(ctx context.Context, origin string) (*dom.Doc, error) {
	if s.origin != origin {
		s.origin = ""
		committed := make(chan struct{}, 1)
		defer cdp.On(s.page.Session, page.FrameNavigated, func(*cdp.Session, *page.EventFrameNavigated) {
			select {
			case committed <- struct{}{}:
			default:
			}
		})()
		got, err := cdp.Call(ctx, s.page.Session, page.Navigate, page.NavigateParams{URL: origin + "/"})
		if err == nil && got.ErrorText != "" {
			err = &LoadError{got.ErrorText}
		}
		if err != nil {
			return nil, fmt.Errorf("a background page of %s: %w", origin, err)
		}
		ctx, cancel := s.page.Bind(ctx)
		defer cancel()
		select {
		case <-committed:
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
		s.origin = origin
	}
	return dom.Main(ctx, s.page)
}

// close may be called on nil.
func (s *backstage) close() {
	if s != nil {
		cdp.Send(s.page.Conn().Session, target.CloseTarget, target.CloseTargetParams{TargetID: s.page.ID()})
	}
}

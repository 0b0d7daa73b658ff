// Package dom runs axdrive's one script bundle in an isolated world of each
// document, where the page can neither see nor alter it.
//
// The files in js/ are joined, in order of name after core.js, into one function
// scope. A file offers a function to Go by putting it on `api`, and must do
// nothing to the page when it loads.
package dom

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"sync"
	"time"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"github.com/axdrive/axdrive/cdp"
	"github.com/axdrive/axdrive/internal/redact"
)

// WorldName names the isolated world.
const WorldName = "axdrive"

// ErrDocumentGone means that the frame has moved on to another document.
var ErrDocumentGone = errors.New("the page navigated away; read it again")

// Doc is one document of one frame, with the bundle loaded. It never follows
// the frame to another document: calls then fail with ErrDocumentGone.
type Doc struct {
	Page  *cdp.Page
	Frame cdp.Frame // as it was when the document was opened

	ready   chan struct{}
	err     error
	context runtime.ExecutionContextID
	api     runtime.RemoteObjectID

	mu     sync.Mutex
	window runtime.RemoteObjectID // in the page's own world
	owners map[proto.FrameID]int  // the elements that hold child frames

	surveyor surveyor
}

type docs struct {
	mu      sync.Mutex
	byFrame map[proto.FrameID]*Doc
}

// Secrets returns the known secrets of the browser that p belongs to.
func Secrets(p *cdp.Page) *redact.Set { return SecretsOf(p.Conn()) }

// SecretsOf returns the known secrets of a browser.
func SecretsOf(c *cdp.Conn) *redact.Set {
	return cdp.Local(c, func() *redact.Set { return &redact.Set{} })
}

// Main returns the main frame's current document.
func Main(ctx context.Context, p *cdp.Page) (*Doc, error) { return Open(ctx, p, p.Main().ID) }

// Open returns a frame's current document. Loading the bundle takes two round
// trips, once for each document.
func Open(ctx context.Context, p *cdp.Page, id proto.FrameID) (*Doc, error) {
	for tries := 1; ; tries++ {
		if err := p.Sync(ctx); err != nil {
			return nil, err
		}
		frame, ok := p.Frame(id)
		if !ok {
			return nil, cdp.ErrFrameGone
		}
		d := begin(p, frame)
		if err := d.await(ctx); err != nil {
			return nil, err
		}
		if d.err == nil {
			return d, nil
		}
		if !errors.Is(d.err, ErrDocumentGone) || tries == 5 {
			return nil, d.err
		}
	}
}

// begin returns the Doc for a frame's document, and starts to load it if need be.
func begin(p *cdp.Page, frame cdp.Frame) *Doc {
	all := cdp.Local(p, func() *docs { return &docs{byFrame: map[proto.FrameID]*Doc{}} })
	all.mu.Lock()
	defer all.mu.Unlock()
	if d := all.byFrame[frame.ID]; d != nil && d.Frame.Document == frame.Document {
		return d
	}
	maps.DeleteFunc(all.byFrame, func(_ proto.FrameID, d *Doc) bool { return !d.Current() })
	d := &Doc{Page: p, Frame: frame, ready: make(chan struct{}), owners: map[proto.FrameID]int{}}
	all.byFrame[frame.ID] = d
	// Loading is shared by all who ask, so it ends with the session and not with a caller.
	go func() {
		defer close(d.ready)
		if d.err = d.loadPatiently(); d.err != nil {
			all.mu.Lock()
			defer all.mu.Unlock()
			if all.byFrame[frame.ID] == d {
				delete(all.byFrame, frame.ID)
			}
		}
	}()
	return d
}

// await waits for the loading to end.
func (d *Doc) await(ctx context.Context) error {
	select {
	case <-d.ready:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// loadPatiently starts again, ever more rarely, so that one answer that never
// comes does not cost the document.
func (d *Doc) loadPatiently() error {
	for patience := 3 * time.Second; ; patience *= 2 {
		ctx, cancel := context.WithTimeout(context.Background(), patience)
		err := d.load(ctx)
		cancel()
		if !errors.Is(err, context.DeadlineExceeded) {
			return err
		}
	}
}

func (d *Doc) load(ctx context.Context) error {
	s := d.Frame.Session
	creating := cdp.Send(s, page.CreateIsolatedWorld, page.CreateIsolatedWorldParams{FrameID: d.Frame.ID, WorldName: WorldName})
	source := bundle() // the first time, it is put together while Chrome works
	world, err := creating.Wait(ctx)
	if err != nil {
		return d.explain(ctx, err)
	}
	loaded, err := cdp.Call(ctx, s, runtime.Evaluate, runtime.EvaluateParams{Expression: source, ContextID: world.ExecutionContextID})
	if err != nil {
		return d.explain(ctx, err)
	}
	// Context ids repeat across processes, so after a navigation this one may
	// have named a world of the page's own.
	if err := s.Sync(ctx); err != nil {
		return err
	} else if !d.Current() {
		return ErrDocumentGone
	}
	if loaded.ExceptionDetails != nil || loaded.Result == nil {
		return fmt.Errorf("loading the page script: %w", scriptError(loaded.ExceptionDetails))
	}
	d.context, d.api = world.ExecutionContextID, loaded.Result.ObjectID
	selectorsOf(d.Page.Conn()).enrol(d)
	return nil
}

// Current reports whether the frame still shows this document.
func (d *Doc) Current() bool {
	frame, ok := d.Page.Frame(d.Frame.ID)
	return ok && frame.Document == d.Frame.Document
}

// Gone reports whether err says that a document or its frame went away, as
// opposed to the tab or the connection.
func Gone(err error) bool {
	return errors.Is(err, ErrDocumentGone) || errors.Is(err, cdp.ErrFrameGone)
}

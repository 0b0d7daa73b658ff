package dom

import (
	"context"
	"sync"

	proto "github.com/chromedp/cdproto/cdp"
	cdpdom "github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/runtime"

	"github.com/axdrive/axdrive/cdp"
)

// Element is an element of one document. It does not keep the element alive.
type Element struct {
	Doc *Doc
	ID  int // from idOf in the bundle; unique within Doc, and never 0
}

// Call calls api[name](e.ID, ...args).
func (e Element) Call(ctx context.Context, out any, name string, args ...any) error {
	return e.Doc.Call(ctx, out, name, append([]any{e.ID}, args...)...)
}

// Send is Call without the wait.
func (e Element) Send(name string, args ...any) Pending {
	return e.Doc.Send(name, append([]any{e.ID}, args...)...)
}

// Object returns a handle on the element. Release it through its Doc.
func (e Element) Object(ctx context.Context) (runtime.RemoteObjectID, error) {
	return e.Doc.Object(ctx, "element", e.ID)
}

// Adopt returns the element that the protocol knows by a backend node id.
func (d *Doc) Adopt(ctx context.Context, node proto.BackendNodeID) (Element, error) {
	return d.adopt(ctx, node, "identify")
}

func (d *Doc) adopt(ctx context.Context, node proto.BackendNodeID, name string, args ...any) (Element, error) {
	resolved, err := cdp.Call(ctx, d.Frame.Session, cdpdom.ResolveNode, cdpdom.ResolveNodeParams{BackendNodeID: node, ExecutionContextID: d.context})
	if err != nil {
		return Element{}, d.explain(ctx, err)
	}
	if resolved.Object == nil {
		return Element{}, ErrElementGone
	}
	defer d.Release(resolved.Object.ObjectID)
	e := Element{Doc: d}
	err = d.Call(ctx, &e.ID, name, append([]any{resolved.Object.ObjectID}, args...)...)
	return e, err
}

// Owner returns the iframe, or other element, of d that holds a child frame.
// From then on the bundle's frameIds knows it too.
func (d *Doc) Owner(ctx context.Context, child proto.FrameID) (Element, error) {
	d.mu.Lock()
	id := d.owners[child]
	d.mu.Unlock()
	if id != 0 {
		return Element{d, id}, nil
	}
	owner, err := cdp.Call(ctx, d.Frame.Session, cdpdom.GetFrameOwner, cdpdom.GetFrameOwnerParams{FrameID: child})
	if refused(err) {
		return Element{}, cdp.ErrFrameGone
	} else if err != nil {
		return Element{}, err
	}
	e, err := d.adopt(ctx, owner.BackendNodeID, "identifyOwner", child)
	if err != nil {
		return Element{}, err
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	for known := range d.owners {
		if _, ok := d.Page.Frame(known); !ok {
			delete(d.owners, known)
		}
	}
	d.owners[child] = e.ID
	return e, nil
}

// ChildFrames returns d's frames by the id of the element that holds each, without
// any whose element is not to be found. It costs nothing for frames that it has met.
func (d *Doc) ChildFrames(ctx context.Context) map[int]cdp.Frame {
	var mu sync.Mutex
	var wg sync.WaitGroup
	children := map[int]cdp.Frame{}
	for _, frame := range d.Page.Frames() {
		if frame.Parent != d.Frame.ID {
			continue
		}
		wg.Go(func() {
			if owner, err := d.Owner(ctx, frame.ID); err == nil {
				mu.Lock()
				defer mu.Unlock()
				children[owner.ID] = frame
			}
		})
	}
	wg.Wait()
	return children
}

// Owners returns the elements that hold d's frame and each frame around it,
// innermost first. It is empty for the main frame.
func (d *Doc) Owners(ctx context.Context) ([]Element, error) {
	var chain []Element
	for d.Frame.Parent != "" {
		parent, err := Open(ctx, d.Page, d.Frame.Parent)
		if err != nil {
			return nil, err
		}
		owner, err := parent.Owner(ctx, d.Frame.ID)
		if err != nil {
			return nil, err
		}
		chain, d = append(chain, owner), parent
	}
	return chain, nil
}

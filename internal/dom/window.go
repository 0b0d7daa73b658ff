package dom

import (
	"context"
	"slices"

	"github.com/chromedp/cdproto/domdebugger"
	"github.com/chromedp/cdproto/runtime"

	"github.com/axdrive/axdrive/cdp"
)

// Window returns a handle on the document's window in the page's own world.
// It lives as long as the document. Whatever runs there, the page can see.
func (d *Doc) Window(ctx context.Context) (runtime.RemoteObjectID, error) {
	d.mu.Lock()
	known := d.window
	d.mu.Unlock()
	if known != "" {
		return known, nil
	}
	window, err := d.findWindow(ctx)
	if err != nil {
		return "", d.explain(ctx, err)
	}
	if err := d.Page.Sync(ctx); err != nil {
		return "", err
	}
	if window == nil || !d.Current() {
		return "", ErrDocumentGone
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.window = window.ObjectID
	return d.window, nil
}

func (d *Doc) findWindow(ctx context.Context) (*runtime.RemoteObject, error) {
	s := d.Frame.Session
	if parent, _ := d.Page.Frame(d.Frame.Parent); parent.Session != s {
		got, err := cdp.Call(ctx, s, runtime.Evaluate, runtime.EvaluateParams{Expression: "window"})
		return got.Result, err
	}
	// An inner frame's world has no address of its own, but its document does.
	document, err := d.pageDocument(ctx)
	if err != nil {
		return nil, err
	}
	defer d.Release(document)
	got, err := cdp.Call(ctx, s, runtime.CallFunctionOn, runtime.CallFunctionOnParams{
		FunctionDeclaration: "function(){return window}", ObjectID: document,
	})
	return got.Result, err
}

// pressEvents are those that a guard keeps from the wrong element.
var pressEvents = []string{"pointerdown", "mousedown", "pointerup", "mouseup", "click", "auxclick", "dblclick", "contextmenu"}

// Overhears asks whether the page captures presses on its window. Such
// listeners run before a guard, so a press that it stopped may have had effect.
// The question is sent at once, and the function waits for the answer.
func (d *Doc) Overhears(ctx context.Context) func(context.Context) bool {
	window, err := d.Window(ctx)
	if err != nil {
		return func(context.Context) bool { return true }
	}
	asked := cdp.Send(d.Frame.Session, domdebugger.GetEventListeners, domdebugger.GetEventListenersParams{ObjectID: window})
	return func(ctx context.Context) bool {
		got, err := asked.Wait(ctx)
		return err != nil || slices.ContainsFunc(got.Listeners, func(l *domdebugger.EventListener) bool {
			return l.UseCapture && slices.Contains(pressEvents, l.Type)
		})
	}
}

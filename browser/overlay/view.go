package overlay

import (
	"context"
	"crypto/rand"
	_ "embed"
	"sync"
	"time"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"github.com/axdrive/axdrive/browser"
	"github.com/axdrive/axdrive/cdp"
	"github.com/axdrive/axdrive/internal/dom"
)

//go:embed js/overlay.js
var script string

// view keeps the overlay on one tab, from document to document.
type view struct {
	overlay *Overlay
	page    *cdp.Page
	name    string // for the extension
	wake    signal

	mu       sync.Mutex
	activity activity
	line     *line
}

// line leads to one run of the script in one document.
type line struct {
	doc *dom.Doc
	key string
	// offered is set if the extension was there to be asked to deliver the script.
	offered bool
	// dead is set if the script could not run, as in an SVG document.
	dead   bool
	hangUp context.CancelFunc
}

func newView(o *Overlay, p *cdp.Page) *view {
	return &view{
		overlay: o, page: p, name: rand.Text(), wake: make(signal, 1),
		activity: activity{steps: map[*browser.Step]browser.Phase{}, lastStep: time.Now()},
	}
}

// change updates the activity and shows it. The function that it returns waits
// until the page has heard, and reports whether the script is running there.
func (v *view) change(update func(*activity)) (heard func(context.Context) bool) {
	v.mu.Lock()
	defer v.mu.Unlock()
	before := v.scene().Status
	update(&v.activity)
	now := v.scene()
	if now.Status != before || now.Status == stopped {
		v.overlay.extension.wake.raise()
	}
	if v.line == nil || v.line.dead {
		return func(context.Context) bool { return false }
	}
	pending := v.line.doc.Send("showOverlay", v.line.key, now) // under the lock, so that scenes keep their order
	return func(ctx context.Context) (running bool) { return pending.Wait(ctx, &running) == nil && running }
}

// scene needs mu to be held.
func (v *view) scene() scene { return v.activity.scene(v.overlay.browser.Stopped()) }

func (v *view) status() status {
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.scene().Status
}

func (v *view) isShown(ctx context.Context) bool { return v.change(func(*activity) {})(ctx) }

// run beats until ctx or the tab ends. Only it writes v.line, so it reads it without the lock.
func (v *view) run(ctx context.Context) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		select {
		case <-v.page.Gone(): // unlike Bind, this outlasts a crash
			cancel()
		case <-ctx.Done():
		}
	}()
	defer cdp.On(v.page.Session, page.FrameNavigated, func(_ *cdp.Session, e *page.EventFrameNavigated) {
		if e.Frame != nil && e.Frame.ParentID == "" {
			v.wake.raise()
		}
	})()
	v.overlay.extension.rouse(v.page)

	for alive := true; alive; alive = v.wake.await(ctx) {
		doc, err := dom.Main(ctx, v.page)
		if err != nil {
			continue
		}
		l := v.line
		current := l != nil && l.doc == doc && (l.offered || !v.overlay.UsesExtension())
		if !current || !l.dead && !v.isShown(ctx) {
			v.install(ctx, doc)
		}
	}
	farewell, giveUp := context.WithTimeout(context.WithoutCancel(ctx), patience)
	defer giveUp()
	if old := v.replace(nil); old != nil {
		_ = old.Wait(farewell, nil) // a page that does not answer has its lease
	}
}

// replace switches lines, and tells the script on the old one to go.
func (v *view) replace(next *line) *dom.Pending {
	v.mu.Lock()
	defer v.mu.Unlock()
	old := v.line
	if v.line = next; old == nil {
		return nil
	}
	old.hangUp()
	return new(old.doc.Send("removeOverlay", old.key))
}

// install runs the script in a document: by the extension if that is there and
// may reach the page, and otherwise over the protocol.
func (v *view) install(ctx context.Context, doc *dom.Doc) {
	l := &line{doc: doc, key: rand.Text(), offered: v.overlay.UsesExtension()}
	world, err := doc.Object(ctx, "openOverlay", l.key)
	if err != nil {
		return
	}
	defer doc.Release(world)
	if l.offered {
		e := v.overlay.extension
		e.call(ctx, "update", map[string]status{v.name: v.status()}, lease.Milliseconds())
		e.call(ctx, "deliver", v.name, v.page.Main().URL, l.key)
	}
	v.listen(ctx, l)
	v.replace(l)
	if l.offered && v.isShown(ctx) {
		return
	}
	arguments, _ := dom.Arguments([]any{l.key}) // a string encodes
	cdp.Send(doc.Frame.Session, runtime.CallFunctionOn, runtime.CallFunctionOnParams{FunctionDeclaration: script, ObjectID: world, Arguments: arguments})
	shown := v.isShown(ctx)
	v.mu.Lock()
	defer v.mu.Unlock()
	l.dead = !shown
}

// listen stops the browser at each press of Stop, until the line is hung up.
func (v *view) listen(ctx context.Context, l *line) {
	ctx, l.hangUp = context.WithCancel(ctx)
	press := l.doc.Send("awaitOverlayStop", l.key)
	go func() {
		for pressed := false; press.Wait(ctx, &pressed) == nil; {
			if !pressed { // its lease ran out, as it does behind a dialog
				v.wake.raise()
				return
			}
			press = l.doc.Send("awaitOverlayStop", l.key)
			v.overlay.browser.Stop()
		}
	}()
}

// reveal ends the hiding for a screenshot that did not get to its end.
func (v *view) reveal() {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.line != nil {
		v.line.doc.Send("revealOverlay")
	}
}

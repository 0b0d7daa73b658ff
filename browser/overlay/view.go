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
		l, offered := v.line, v.overlay.UsesExtension()
		if l != nil && l.doc == doc && (l.offered || !offered) && (l.dead || v.isShown(ctx)) {
			continue
		}
		if !offered || !v.install(ctx, doc, true, v.deliverByExtension) {
			v.install(ctx, doc, offered, deliverByProtocol)
		}
	}
	farewell, cancel := context.WithTimeout(context.WithoutCancel(ctx), patience)
	defer cancel()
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

// install runs the script in a document, and reports whether it answers.
func (v *view) install(ctx context.Context, doc *dom.Doc, offered bool, deliver func(context.Context, *line, runtime.RemoteObjectID)) bool {
	l := &line{doc: doc, key: rand.Text(), offered: offered}
	world, err := doc.Object(ctx, "openOverlay", l.key)
	if err != nil {
		return false
	}
	defer doc.Release(world)
	deliver(ctx, l, world)

	listening, hangUp := context.WithCancel(ctx)
	l.hangUp = hangUp
	press := doc.Send("awaitOverlayStop", l.key)
	go func() {
		for pressed := false; press.Wait(listening, &pressed) == nil && pressed; {
			press = doc.Send("awaitOverlayStop", l.key)
			v.overlay.browser.Stop()
		}
	}()
	v.replace(l)
	shown := v.isShown(ctx)
	v.mu.Lock()
	defer v.mu.Unlock()
	l.dead = !shown
	return shown
}

// Neither way of delivery waits to hear of success: the first scene tells.

func deliverByProtocol(_ context.Context, l *line, world runtime.RemoteObjectID) {
	arguments, _ := dom.Arguments([]any{l.key}) // a string encodes
	cdp.Send(l.doc.Frame.Session, runtime.CallFunctionOn, runtime.CallFunctionOnParams{FunctionDeclaration: script, ObjectID: world, Arguments: arguments})
}

func (v *view) deliverByExtension(ctx context.Context, l *line, _ runtime.RemoteObjectID) {
	e := v.overlay.extension
	e.call(ctx, "update", map[string]status{v.name: v.status()}, lease.Milliseconds())
	e.call(ctx, "deliver", v.name, v.page.Main().URL, l.key)
}

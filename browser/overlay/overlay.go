// Package overlay shows a person what an agent is doing in their browser: a
// pointer, a border, a status bar with a Stop button, and a badge on the tab's icon.
//
// It appears only in tabs that the Browser drives, and never in what the agent
// reads or photographs. It needs nothing installed. If the extension from
// [WriteExtension] is there, it is used, and adds a toolbar badge, a Stop that no
// page can cover, and a tab group.
package overlay

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/axdrive/axdrive/browser"
)

const (
	// beat is how often the page and the extension hear that we are alive.
	beat = time.Second
	// lease is how long they outlast the last beat.
	lease = 3 * beat
	// patience bounds the wait for a page or an extension that may never answer.
	patience = 2 * time.Second
)

// Options configure an Overlay. A nil *Options means the defaults.
type Options struct {
	// WaitForPointer holds back each pointer action until the drawn pointer has
	// arrived, which takes up to half a second. By default it follows behind.
	WaitForPointer bool
}

// Overlay follows a Browser until it is closed. It is safe for concurrent use.
type Overlay struct {
	browser   *browser.Browser
	opts      Options
	extension *extension
	close     func()

	life    context.Context // of the goroutines in workers
	workers sync.WaitGroup

	mu    sync.Mutex
	views map[*browser.Tab]*view
}

// Start shows the overlay in each tab, from the next call on that tab. Its Stop
// calls [browser.Browser.Stop]. Where it cannot be drawn, calls go on without it.
func Start(b *browser.Browser, opts *Options) *Overlay {
	life, end := b.Conn().Bind(context.Background())
	o := &Overlay{browser: b, opts: *cmp.Or(opts, &Options{}), life: life, views: map[*browser.Tab]*view{}}
	o.extension = newExtension(o)
	o.workers.Go(func() { o.extension.run(life) })
	unobserve := b.Observe(o.observe)
	o.close = sync.OnceFunc(func() {
		unobserve()
		o.mu.Lock()
		end()
		o.mu.Unlock()
		o.workers.Wait()
	})
	return o
}

// Close takes the overlay off every tab. Call it before the Browser's Close;
// otherwise, or if the process dies, the overlay removes itself a little later.
func (o *Overlay) Close() { o.close() }

// Done shows that the agent has finished, until a tab's next call. A tab
// without a call for 30 seconds shows it anyway.
func (o *Overlay) Done() { o.rest(done) }

// NeedsYou shows that the agent is waiting for the person, until a tab's next
// call. A call that waits for the policy's confirmation shows it anyway.
func (o *Overlay) NeedsYou() { o.rest(needsYou) }

// UsesExtension reports whether the extension has been found. One that Chrome
// has put to sleep is found only after the first call on a tab.
func (o *Overlay) UsesExtension() bool { return o.extension.worker.Load() != nil }

func (o *Overlay) rest(s status) {
	for _, v := range o.allViews() {
		v.change(func(a *activity) { a.resting = s })
	}
}

func (o *Overlay) allViews() []*view {
	o.mu.Lock()
	defer o.mu.Unlock()
	return slices.Collect(maps.Values(o.views))
}

// viewOf returns a tab's view, which it starts if need be, or nil after Close.
func (o *Overlay) viewOf(tab *browser.Tab) *view {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.life.Err() != nil {
		return nil
	}
	if o.views[tab] == nil {
		v := newView(o, tab.Page())
		o.views[tab] = v
		o.workers.Go(func() {
			v.run(o.life)
			o.mu.Lock()
			defer o.mu.Unlock()
			delete(o.views, tab)
		})
	}
	return o.views[tab]
}

func (o *Overlay) observe(ctx context.Context, phase browser.Phase, step *browser.Step) {
	if step.Tab == nil { // stopped or resumed
		for _, v := range o.allViews() {
			v.change(func(*activity) {})
		}
		return
	}
	v := o.viewOf(step.Tab)
	if v == nil {
		return
	}
	if step.Action == "screenshot" && step.Err != nil {
		v.reveal()
	}
	if phase != browser.Aimed {
		v.change(func(a *activity) { a.follow(phase, step) })
		return
	}
	to := step.Path[len(step.Path)-1]
	if o.opts.WaitForPointer {
		var arrival time.Duration
		v.change(func(a *activity) { arrival = a.moveTo(to) })
		select {
		case <-time.After(arrival):
		case <-ctx.Done():
		}
	}
	// Input takes another way to the page than scripts do, and would overtake this.
	v.change(func(a *activity) { a.moveTo(to); a.follow(phase, step) })(ctx)
}

// signal wakes a goroutine that may be busy.
type signal chan struct{}

func (s signal) raise() {
	select {
	case s <- struct{}{}:
	default:
	}
}

// await waits for the signal or the next beat, and reports whether ctx is still alive.
func (s signal) await(ctx context.Context) bool {
	select {
	case <-s:
	case <-time.After(beat):
	case <-ctx.Done():
	}
	return ctx.Err() == nil
}

// Package record keeps what an agent did in a Browser: as an animated GIF with
// a frame for each step, and as a history that marshals to JSON.
//
// Secrets are masked in both. A step that cannot be photographed never fails
// the run.
package record

import (
	"cmp"
	"context"
	"io"
	"sync"
	"time"

	"github.com/axdrive/axdrive/browser"
	"github.com/axdrive/axdrive/screenshot"
)

// Options configure a Recording. A nil *Options means the defaults.
type Options struct {
	// Width is the most that the GIF may have, from 320 to 4096; 960 by default.
	Width int
	// Delay is how long a frame shows; 1.2 s by default.
	Delay time.Duration
	// Reads makes steps of snapshots, screenshots and other reads too.
	// By default only actions and waits are steps.
	Reads bool
}

// Recording follows a Browser until it is closed. It is safe for concurrent use.
type Recording struct {
	browser   *browser.Browser
	reads     bool
	unobserve func()
	film      *film // nil if there is no GIF
	close     func() error

	mu      sync.Mutex
	running map[*browser.Step]*take
	history []Step
}

// take is what is known of a step before its end.
type take struct {
	url string
	// aimed shows the page as the pointer found it.
	aimed *screenshot.Image
	// missed is set once that has failed, since more tries would use up the action's time.
	missed bool
}

// Start records every step from now on. Close writes the GIF to gif; if that is
// nil, no pictures are taken and only the history is kept.
func Start(b *browser.Browser, gif io.Writer, opts *Options) *Recording {
	opts = cmp.Or(opts, &Options{})
	r := &Recording{browser: b, reads: opts.Reads, running: map[*browser.Step]*take{}}
	if gif != nil {
		r.film = newFilm(gif, opts)
	}
	r.close = sync.OnceValue(func() error {
		r.unobserve()
		if r.film == nil {
			return nil
		}
		return r.film.close()
	})
	r.unobserve = b.Observe(r.observe)
	return r
}

// Close ends the recording and writes the GIF, or nothing and
// [screenshot.ErrNoFrames]. It does not close the writer. Call it before the
// Browser's Close, so that a last frame can show what a final click did.
func (r *Recording) Close() error { return r.close() }

func (r *Recording) observe(ctx context.Context, phase browser.Phase, step *browser.Step) {
	if step.Tab == nil || step.ReadOnly && !r.reads && step.Action != "wait" {
		return
	}
	r.mu.Lock()
	if phase == browser.Began {
		r.running[step] = &take{url: step.Tab.URL()}
	}
	t := r.running[step]
	if phase == browser.Ended && t != nil {
		delete(r.running, step)
		r.remember(step, t.url)
	}
	r.mu.Unlock()

	switch {
	case t == nil || r.film == nil: // it began before the recording did
	case phase == browser.Aimed && isAboutToPress(step) && !t.missed:
		t.aimed = photograph(ctx, step.Tab)
		t.missed = t.aimed == nil
	case phase == browser.Ended:
		r.film.add(ctx, step, t.aimed)
	}
}

// isAboutToPress reports whether this is the moment to photograph a step. A ring
// belongs on what was pressed, which may be gone once the page has answered.
func isAboutToPress(step *browser.Step) bool {
	return step.Action == "click" || step.Action == "mouse_down" || step.Action == "drag" && len(step.Path) == 1
}

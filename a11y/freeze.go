package a11y

import (
	"context"
	"sync"
	"time"

	"github.com/chromedp/cdproto/runtime"

	"github.com/axdrive/axdrive/cdp"
)

// framePatience is how long a frame in another process gets to show life.
const framePatience = 1500 * time.Millisecond

// pulse is a trivial question that was put to a frame's process.
type pulse struct {
	answered <-chan struct{}
	due      time.Time
}

// pulses holds a tab's unanswered questions, at most one for each session.
type pulses struct{ bySession sync.Map }

func (ps *pulses) take(s *cdp.Session) pulse {
	if waiting, ok := ps.bySession.Load(s); ok {
		return waiting.(pulse)
	}
	ask := func() <-chan struct{} {
		return cdp.Send(s, runtime.Evaluate, runtime.EvaluateParams{Expression: "0"}).Done()
	}
	asked := pulse{ask(), time.Now().Add(framePatience)}
	ps.bySession.Store(s, asked)
	go func() {
		defer ps.bySession.Delete(s)
		// Asking again, ever more rarely, keeps one lost answer from freezing a frame for good.
		for answered, pause := asked.answered, framePatience; ; answered, pause = ask(), 2*pause {
			select {
			case <-answered: // at the latest when the session ends
				return
			case <-time.After(pause):
			}
		}
	}()
	return asked
}

// missed waits for the answer until it is due, and reports whether none came.
func (p pulse) missed(ctx context.Context) bool {
	select {
	case <-p.answered:
	case <-ctx.Done():
	case <-time.After(max(time.Until(p.due), time.Millisecond)):
		return true
	}
	return false
}

// watchForFreeze returns a context that ends if a session shows no life. One
// that is already known to be frozen costs no wait.
func watchForFreeze(ctx context.Context, p *cdp.Page, s *cdp.Session) (context.Context, func()) {
	pulses := cdp.Local(p, func() *pulses { return &pulses{} })
	ctx, cancel := context.WithCancelCause(ctx)
	asked := pulses.take(s)
	if time.Now().After(asked.due) && asked.missed(ctx) {
		cancel(errNoAnswer)
	}
	go func() {
		for !asked.missed(ctx) {
			select {
			case <-time.After(framePatience): // it may freeze in mid-read
				asked = pulses.take(s)
			case <-ctx.Done():
				return
			}
		}
		cancel(errNoAnswer)
	}()
	return ctx, func() { cancel(nil) }
}

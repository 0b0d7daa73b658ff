package browser

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/axdrive/axdrive/a11y"
)

// Step is one call on a tab, as far as it has got.
type Step struct {
	Tab *Tab
	// Action is the call's name: "click", "fill", "navigate", "snapshot", "screenshot" and so on.
	Action   string
	ReadOnly bool
	Began    time.Time
	// Element is the target, once it is resolved.
	Element *a11y.Node
	// Detail is the text, keys or address given, with secrets redacted.
	Detail string
	// Path is where the pointer has been aimed, in order.
	Path []Point
	// Outcome and Err are set when the step has Ended. Reads have no Outcome.
	Outcome *Outcome
	Err     error
}

// Phase says how far a Step has got.
type Phase int

// The phases. Every step that Began has Ended in the end.
const (
	Began    Phase = iota // its turn has come
	Asking                // a person is being asked to confirm it
	Answered              // and has said yes or no
	Aimed                 // pointer input is about to go to the last point of Path; this may repeat
	Sent                  // its input is over, and the page is settling
	Ended                 // it is about to return
	Stopped               // the browser was stopped; the Step is empty
	Resumed               // and resumed
)

// An Observer watches a Browser's calls. It runs inside them, so it holds them up
// for as long as it takes, and calls on different tabs run it concurrently. It
// may use the tab's Page but not the Tab's own calls, which would wait their turn.
type Observer func(ctx context.Context, phase Phase, step *Step)

type observers struct {
	mu  sync.Mutex
	all []*Observer // copied on write
}

// Observe adds an observer until stop is called.
func (b *Browser) Observe(observe Observer) (stop func()) {
	o := &b.observers
	o.mu.Lock()
	defer o.mu.Unlock()
	o.all = append(slices.Clip(o.all), &observe)
	return func() {
		o.mu.Lock()
		defer o.mu.Unlock()
		o.all = slices.DeleteFunc(slices.Clone(o.all), func(x *Observer) bool { return x == &observe })
	}
}

func (o *observers) tell(ctx context.Context, phase Phase, step *Step) {
	o.mu.Lock()
	all := o.all
	o.mu.Unlock()
	for _, observe := range all {
		(*observe)(ctx, phase, step)
	}
}

package browser

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"github.com/axdrive/axdrive/a11y"
	"github.com/axdrive/axdrive/browser/policy"
	"github.com/axdrive/axdrive/internal/dom"
	"github.com/axdrive/axdrive/waiting"
)

// An action is a call that sends input. Every one goes the same way: check the
// policy, resolve the target, act, settle, report.
type action struct {
	name   string
	target Target
	// untargeted is set if a nil target is in order.
	untargeted bool
	// text is what the input enters, if anything.
	text string
	// takes is time that the action needs beyond the usual.
	takes time.Duration
	// prepare, if set, runs once the target is known and before anyone is told or asked.
	prepare func(context.Context, *turn) error
	// perform sends the input, and sets turn.sent just before it does.
	perform func(context.Context, *turn) error
}

// turn is one run of an action.
type turn struct {
	tab    *Tab
	step   *Step
	target Target
	focus  dom.Element // stands for the target of keys
	retry  *retrier
	before *a11y.Snapshot
	watch  *waiting.Watch
	// overheard waits to tell whether the page sees presses before our guard does.
	overheard func(context.Context) bool

	// gesture is the input that completes the action. Set it before aiming.
	gesture  dom.Gesture
	receipts dom.Receipts

	// sent is set once input may have reached the page.
	sent    bool
	outcome Outcome
	// showPage asks for a read of the viewport in place of a diff.
	showPage bool
	// verify checks the result, once the page has settled and the changes are known.
	verify func(context.Context) error
}

func (u *turn) element() dom.Element {
	if u.step.Element == nil {
		return u.focus
	}
	return u.step.Element.Element()
}

func (u *turn) note(text string) { u.outcome.Notes = append(u.outcome.Notes, text) }

func (t *Tab) act(ctx context.Context, a action) (*Outcome, error) {
	return do(ctx, t, call{name: a.name, timeout: callTimeout + a.takes}, func(ctx context.Context, step *Step) (*Outcome, error) {
		defer t.page.Wake()()
		u := t.newTurn(ctx, step)
		u.target = a.target
		ctx, release := withVeto(ctx)
		defer release()
		noted := t.browser.noteForeground()
		err := u.begin(ctx, a)
		if err == nil {
			noted(ctx)
			defer t.interceptChoosers()()
			t.witness.entering.Store(&entry{text: a.text})
			defer t.witness.entering.Store(nil)
			performing, stop := u.whileFrameLives(ctx)
			err = a.perform(performing, u)
			stop()
		}
		return u.finish(ctx, err)
	})
}

// whileFrameLives returns a context that ends soon after the target's frame does,
// since Chrome never acknowledges input to one that has crashed. It is not at
// once, because the input itself may be what removes the frame.
func (u *turn) whileFrameLives(ctx context.Context) (context.Context, func()) {
	const grace = time.Second
	d := u.element().Doc
	if d == nil || d.Frame.Session == u.tab.page.Session {
		return ctx, func() {}
	}
	ctx, cancel := context.WithCancelCause(ctx)
	alive, unbind := d.Frame.Session.Bind(ctx)
	go func() {
		defer unbind()
		<-alive.Done()
		select {
		case <-time.After(grace):
			cancel(context.Cause(alive))
		case <-ctx.Done():
		}
	}()
	return ctx, func() { cancel(nil) }
}

func (t *Tab) newTurn(ctx context.Context, step *Step) *turn {
	t.dialogs.takeInterrupted().abandon()
	t.lastAction.set(step.Began)
	return &turn{tab: t, step: step, retry: newRetrier(ctx)}
}

// begin reads the page as it is, resolves the target, asks for confirmation and starts to watch.
func (u *turn) begin(ctx context.Context, a action) (err error) {
	t := u.tab
	if !isUnsettled(ctx) {
		if u.before, err = a11y.Recapture(ctx, t.page, t.captured); err != nil {
			return err
		}
	}
	if a.target != nil || !a.untargeted {
		if u.step.Element, err = t.find(ctx, a.target, u.before, u.retry); err != nil {
			return err
		}
	}
	if a.prepare != nil {
		if err := a.prepare(ctx, u); err != nil {
			return err
		}
	}
	if err := t.fenceKeys(u.step); err != nil {
		return err
	}
	u.step.Detail = t.browser.secrets.String(u.step.Detail)
	element := u.element()
	address := t.page.Main().URL
	if element.Doc != nil {
		if err := u.confirm(ctx, element.Doc.Frame.URL, address); err != nil {
			return err
		}
		u.overheard = element.Doc.Overhears(ctx)
		if element.Doc.Frame.Parent != "" {
			element.Doc.Send("witness") // the main frame listens already
		}
	} else if err := u.confirm(ctx, address); err != nil {
		return err
	}
	if isUnsettled(ctx) {
		u.watch = waiting.BeginNavigation(t.page)
		return nil
	}
	u.watch, err = waiting.Begin(ctx, t.page, element)
	return err
}

// confirm asks a person, if the policy names this action at any of the addresses.
func (u *turn) confirm(ctx context.Context, addresses ...string) error {
	b := u.tab.browser
	for _, address := range addresses {
		request := policy.Request{Action: u.step.Action, URL: b.secrets.URL(address), Summary: strings.TrimSpace(u.targetText() + " " + u.step.Detail)}
		if !b.opts.Policy.NeedsConfirmation(request) {
			continue
		}
		b.observers.tell(ctx, Asking, u.step)
		resume := pauseClock(ctx)
		err := b.opts.Policy.Confirm(ctx, request)
		resume()
		b.observers.tell(ctx, Answered, u.step)
		u.retry = newRetrier(ctx)
		if err != nil || u.step.Element == nil {
			return err
		}
		// What the person agreed to must still be what is there.
		_, err = a11y.Resolve(ctx, u.tab.page, u.step.Element.Ref, nil)
		return err
	}
	return nil
}

func (u *turn) targetText() string {
	switch {
	case u.step.Element != nil:
		return brief(u.step.Element).String()
	case u.target != nil:
		return u.target.String()
	}
	return ""
}

// finish settles and reports. err is how sending the input ended.
func (u *turn) finish(ctx context.Context, err error) (*Outcome, error) {
	t := u.tab
	if !u.sent {
		_ = u.receipts.Close(ctx) // nothing was sent to be lost
		u.abandon()
		return nil, u.failure(err, false)
	}
	t.browser.observers.tell(ctx, Sent, u.step)
	u.step.Outcome = &u.outcome
	if _, byRef := u.target.(Ref); !byRef {
		u.outcome.Target = brief(u.step.Element)
	}

	unsure := u.report(ctx)
	if unsure == nil && err == nil && u.verify != nil && u.outcome.stayed() {
		if err = u.verify(ctx); dom.Gone(err) {
			err = nil // the page took the input and moved on
		}
	}
	if lost := u.receipts.Close(ctx); unsure == nil && cutShort(err) {
		unsure = err
	} else if unsure == nil {
		unsure = lost
	}
	if ctx.Err() != nil && (unsure != nil || err != nil) {
		unsure = context.Cause(ctx)
	}
	u.outcome.Navigation = u.watch.Navigation()
	t.deliverNews(ctx, &u.outcome)

	// A dialog is the page's answer to the input. The action goes on when it is answered.
	if asked, ok := errors.AsType[*DialogError](unsure); ok {
		u.outcome.Dialog = &asked.Dialog
		t.dialogs.setInterrupted(u)
		return &u.outcome, nil
	}
	u.abandon()
	if unsure != nil {
		return &u.outcome, u.failure(unsure, true)
	}
	return &u.outcome, u.failure(err, false)
}

// report waits for the page to settle, and fills in what changed.
func (u *turn) report(ctx context.Context) (err error) {
	t, o := u.tab, &u.outcome
	if isUnsettled(ctx) && u.step.Action != "navigate" {
		return t.page.Sync(ctx)
	}
	spare := timeLeft(ctx) * 4 / 5 // the rest is for reading the page
	if o.Pending, err = u.watch.Settle(ctx, &waiting.SettleOptions{Cap: min(settleCap, spare), Navigation: spare}); err != nil {
		return err
	}
	if o.Navigation = u.watch.Navigation(); o.Navigation != nil && o.Navigation.Unfinished {
		return nil
	}
	if err := t.admit(call{}); err != nil {
		return err
	}
	traces := u.watch.Traces()
	if t.captured, err = t.compare(ctx, o, u.before, u.showPage || !o.stayed()); err != nil {
		return err
	}
	o.addTraces(traces(ctx))
	return nil
}

const settleCap = 4 * time.Second

type unsettledKey struct{}

// Unsettled returns a context in which actions return as soon as the page has
// handled their input. They are checked as ever, but do not wait for what they
// caused, and their outcomes hold no changes. Navigations still wait.
func Unsettled(ctx context.Context) context.Context {
	return context.WithValue(ctx, unsettledKey{}, true)
}

func isUnsettled(ctx context.Context) bool { return ctx.Value(unsettledKey{}) != nil }

// abandon stops watching. It may be called on nil, and more than once.
func (u *turn) abandon() {
	if u != nil && u.watch != nil {
		u.watch.End()
	}
}

func (u *turn) failure(err error, unsure bool) error {
	if err == nil {
		return nil
	}
	return &ActionError{Action: u.step.Action, Target: cmp.Or(u.targetText(), u.address()), Unsure: unsure, Err: err}
}

func (u *turn) address() string {
	if u.step.Action == "navigate" {
		return u.step.Detail
	}
	return ""
}

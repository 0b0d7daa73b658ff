package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/axdrive/axdrive/a11y"
	"github.com/axdrive/axdrive/input"
	"github.com/axdrive/axdrive/internal/dom"
)

// aim waits until an element can be reached, and returns the point that does.
// node is replaced if the page draws the element again meanwhile.
func (u *turn) aim(ctx context.Context, target Target, node **a11y.Node, opts dom.AimOptions) (*dom.Aim, error) {
	for settled := false; ; {
		element := (*node).Element()
		u.expect(element.Doc)
		aim, err := element.Aim(ctx, opts)
		switch {
		case errors.Is(err, dom.ErrElementGone) || dom.Gone(err):
		case err != nil:
			return nil, err
		case aim.Problem == "" && (!aim.Scrolled || settled):
			return aim, nil
		case aim.Problem == "":
			// Scrolling redraws lists and bars, and Chrome learns where frames are a frame later.
			aim.Lift()
			if err := u.nextFrame(ctx); err != nil {
				return nil, err
			}
			settled = true
		case !u.retry.again(ctx):
			return nil, cmp.Or(context.Cause(ctx), obstacle(ctx, aim.Problem, aim.Cover))
		}
		if err != nil && !u.retry.again(ctx) {
			return nil, err
		}
		found, err := u.tab.find(ctx, target, nil, u.retry)
		if err != nil {
			return nil, err
		}
		*node = found
	}
}

func (u *turn) nextFrame(ctx context.Context) error {
	main, err := dom.Main(ctx, u.tab.page)
	if err != nil {
		return err
	}
	return main.Call(ctx, nil, "nextFrame")
}

func obstacle(ctx context.Context, problem string, cover dom.Element) error {
	err := &ObstacleError{Problem: problem}
	if cover.Doc != nil {
		err.Cover, _ = describe(ctx, cover) // one that has just gone stays unnamed
	}
	return err
}

// pointAt returns where to send pointer input for a target, and tells the observers.
func (u *turn) pointAt(ctx context.Context, target Target, node **a11y.Node, opts dom.AimOptions) (*dom.Aim, error) {
	var aim *dom.Aim
	var err error
	if at, ok := target.(Point); ok {
		aim, err = &dom.Aim{Point: dom.Point(at)}, u.ready(ctx, (*node).Element().Doc)
	} else {
		aim, err = u.aim(ctx, target, node, opts)
	}
	if err != nil {
		return nil, err
	}
	announced := time.Now()
	u.announce(ctx, aim.Point)
	// An observer may take longer than an aim holds, or than its guard stands.
	if _, isPoint := target.(Point); !isPoint && time.Since(announced) > time.Second {
		u.retry = newRetrier(ctx)
		return u.aim(ctx, target, node, opts)
	}
	return aim, nil
}

func (u *turn) announce(ctx context.Context, at dom.Point) {
	u.step.Path = append(u.step.Path, Point(at))
	u.tab.browser.observers.tell(ctx, Aimed, u.step)
}

// press aims at a target and presses it with send, under a guard that stops the
// press if it would land elsewhere. It aims again only if no handler of the page
// can have run.
func (u *turn) press(ctx context.Context, target Target, node **a11y.Node, send func(at dom.Point) error) (dom.Verdict, error) {
	p, sentBefore := u.tab.page, u.sent
	if _, ok := target.(Point); ok {
		aim, err := u.pointAt(ctx, target, node, dom.AimOptions{})
		if err != nil {
			return dom.Verdict{}, err
		}
		u.sent = true
		return dom.Verdict{Received: true, Clicked: true}, send(aim.Point)
	}
	for missed := false; ; missed = true {
		aim, err := u.pointAt(ctx, target, node, dom.AimOptions{Enabled: true, Guard: true})
		if err != nil {
			return dom.Verdict{}, err
		}
		defer aim.Lift()

		// Where the guard cannot stop a stray press, the pointer goes ahead to look.
		overheard := u.overheard(ctx)
		if missed || overheard || len(p.Frames()) > 1 {
			hovered, err := u.hover(ctx, aim)
			if err != nil {
				return dom.Verdict{}, err
			}
			if !hovered {
				if aim.Lift(); u.retry.again(ctx) {
					continue
				}
				return dom.Verdict{}, u.coveredAt(ctx, aim.Point)
			}
		}

		u.sent = true
		if err := send(aim.Point); err != nil {
			return dom.Verdict{}, err
		}
		verdict, known := u.verdict(ctx, aim)
		switch {
		case !known:
			return dom.Verdict{Received: true, Clicked: true}, nil
		case verdict.StoppedAt.Doc == nil:
			return verdict, nil
		case verdict.Received:
			u.note("only the first press reached it; then something else came under the pointer")
			return verdict, nil
		}
		input.Abort(p)
		if u.sent = sentBefore || overheard; overheard || !u.retry.again(ctx) {
			return verdict, obstacle(ctx, "covered", verdict.StoppedAt)
		}
	}
}

// hover moves the pointer to an aim, and reports whether the element is still under it there.
func (u *turn) hover(ctx context.Context, aim *dom.Aim) (bool, error) {
	if err := input.Move(ctx, u.tab.page, aim.Point); err != nil {
		return false, err
	}
	hovered, err := aim.Hovered(ctx)
	if errors.Is(err, dom.ErrElementGone) || dom.Gone(err) {
		return false, nil
	}
	return hovered, err
}

func (u *turn) coveredAt(ctx context.Context, at dom.Point) error {
	cover, err := dom.ElementAt(ctx, u.tab.page, at)
	if err != nil {
		return err
	}
	if cover == u.element() {
		return fmt.Errorf("%w: the pointer never reached it", ErrRejected)
	}
	return obstacle(ctx, "covered", cover)
}

// verdict asks the guards what they saw. It is unknown if the page has set off
// for another document, since Chrome then holds back every question.
func (u *turn) verdict(ctx context.Context, aim *dom.Aim) (verdict dom.Verdict, known bool) {
	ctx, cancel := u.watch.UntilLeaving(ctx)
	defer cancel()
	verdict, err := aim.Verdict(ctx)
	return verdict, err == nil
}

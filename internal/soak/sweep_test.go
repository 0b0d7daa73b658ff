package soak

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/axdrive/axdrive/browser"
	"github.com/axdrive/axdrive/input"
	"github.com/axdrive/axdrive/internal/chrometest"
	"github.com/axdrive/axdrive/internal/faultproxy"
	"github.com/axdrive/axdrive/internal/launcher"
)

// A trial is one call that meets one fault at one message.
type trial struct {
	path      string
	call      call
	fault     fault
	direction faultproxy.Direction
	n         int
	// containing, if set, has n count only the messages with this text.
	containing string
}

func TestEveryCallSurvivesEveryFault(t *testing.T) {
	checkLeaks(t)
	subtests := map[string]func(*testing.T){}
	for _, c := range slices.Concat(inputs, otherCalls) {
		if c.name == "open" {
			subtests[c.name] = func(t *testing.T) { sweep(t, "/form", c, wireFaults, nil) }
			continue
		}
		subtests[c.name] = func(t *testing.T) { sweep(t, "/form", c, wireFaults, tabFaults) }
		switch c.name {
		case "click", "snapshot":
			subtests[c.name+" in a frame"] = func(t *testing.T) { sweep(t, "/framed", c, wireFaults, slices.Concat(tabFaults, frameFaults)) }
		case "fill", "key", "select", "slide", "screenshot", "wait":
			subtests[c.name+" in a frame"] = func(t *testing.T) { sweep(t, "/framed", c, nil, frameFaults) }
		}
	}
	if names := slices.Sorted(maps.Keys(subtests)); !*long && *trials == 0 {
		const kinds = 6
		for _, i := range dice(t).Perm(len(names))[kinds:] {
			delete(subtests, names[i])
		}
	}
	together(t, 4, subtests)
}

// sweep counts the messages of a call, and then tries faults of the wire at each
// of them, and faults of the page at each command. The short form tries a few.
func sweep(t *testing.T, path string, c call, ofWire, ofPage []fault) {
	const few = 4
	r := newRig(t, chrometest.Shared())
	counts := r.rehearse(path, c)
	r.intact = !c.travels
	var all []trial
	for direction, faults := range [][]fault{faultproxy.ToChrome: slices.Concat(ofWire, ofPage), faultproxy.FromChrome: ofWire} {
		for _, f := range faults {
			if *only != "" && !slices.Contains(strings.Split(*only, ","), f.name) {
				continue
			}
			for n := range counts.Messages[direction] {
				all = append(all, trial{path, c, f, faultproxy.Direction(direction), n + 1, ""})
			}
		}
	}
	dice(t).Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	all = all[:min(len(all), cmp.Or(*trials, sized(few, len(all))))]
	struck := 0
	for _, next := range all {
		if r.try(next) {
			struck++
		}
	}
	t.Logf("%d trials, of which %d met their fault", len(all), struck)
}

func TestEveryCallSurvivesTheEndOfChrome(t *testing.T) {
	checkLeaks(t)
	calls, random := slices.Concat(inputs, otherCalls), dice(t)
	random.Shuffle(len(calls), func(i, j int) { calls[i], calls[j] = calls[j], calls[i] })
	for _, c := range calls[:sized(1, len(calls))] {
		t.Run(c.name, func(t *testing.T) {
			r := newRig(t, chrometest.Start(t, launcher.Options{}))
			commands := r.rehearse("/form", c).Messages[faultproxy.ToChrome]
			// The count varies a little from run to run, so a late fault may be missed.
			for n := 1 + random.IntN(commands); !r.try(trial{"/form", c, kill, faultproxy.ToChrome, n, ""}) && n > 1; {
				n /= 2
			}
		})
	}
}

// rehearse runs a call with no fault, and returns its traffic.
func (r *rig) rehearse(path string, c call) faultproxy.Counts {
	ctx := chrometest.Context(r.t)
	must(r.t, r.show(ctx, path, c))
	r.proxy.Reset()
	must(r.t, c.run(ctx, r.stage))
	counts := r.proxy.Counts()
	if did := r.site.take(); !slices.Equal(did, c.does) {
		r.t.Fatalf("with no fault, the page recorded %q, want %q", did, c.does)
	}
	return counts
}

// try runs a trial, and reports whether the call got as far as the fault.
func (r *rig) try(tr trial) (struck bool) {
	ctx, cancel := context.WithTimeout(r.t.Context(), time.Minute)
	defer cancel()
	if err := r.show(ctx, tr.path, tr.call); err != nil {
		r.t.Fatalf("before %s at %d %v: %v", tr.fault.name, tr.n, tr.direction, err)
	}
	hit, result := r.runInto(ctx, tr)
	var problems []error
	if tr.fault.name != kill.name || hit == nil {
		problems = append(problems, r.checkAftermath(ctx, tr, hit))
	}
	did := r.site.take()
	problems = append(problems, checkResult(tr, result, did))
	if err := errors.Join(problems...); err != nil {
		hit = cmp.Or(hit, &faultproxy.Message{})
		r.t.Errorf("%s at %d %v (%s %.260s)\nreturned: %v\nrecorded: %q\n%v", tr.fault.name, tr.n, tr.direction, hit.Method, bytes.TrimSpace(hit.Data), result, did, err)
		ctx, cancel := context.WithTimeout(r.t.Context(), time.Minute)
		defer cancel()
		r.discard(ctx)
	}
	return hit != nil
}

// runInto runs the call into its fault, and returns the message that was struck, if any.
func (r *rig) runInto(ctx context.Context, tr trial) (*faultproxy.Message, error) {
	const patience = 400 * time.Millisecond // of a caller whose call has been left hanging
	calling, giveUp := context.WithCancelCause(ctx)
	defer giveUp(nil)
	returned, struck := make(chan struct{}), make(chan *faultproxy.Message, 1)
	r.proxy.Inject(faultproxy.Fault{Direction: tr.direction, N: tr.n, Containing: tr.containing, Harm: tr.fault.harm, Before: func(m faultproxy.Message) {
		if tr.fault.silent {
			time.AfterFunc(patience, func() { giveUp(context.DeadlineExceeded) })
		}
		if tr.fault.strike != nil {
			tr.fault.strike(ctx, r, returned)
		}
		struck <- &m
	}})
	err := tr.call.run(calling, r.stage)
	close(returned)
	if ctx.Err() != nil {
		err = fmt.Errorf("%w: it did not return in time (%v)", errUntrue, err) //nolint:errorlint // the cause must not pass for a true one
	}
	if r.proxy.Reset() {
		return <-struck, err
	}
	return nil, err
}

// checkResult holds what a call said against what the page recorded.
func checkResult(tr trial, result error, did []string) error {
	want := tr.call.does
	failed, _ := errors.AsType[*browser.ActionError](result)
	for i, what := range did {
		if slices.Contains(did[:i], what) {
			return errors.New("something was done twice")
		}
	}
	switch {
	case result == nil && slices.Equal(did, want):
		return nil
	case result == nil && tr.fault.moves && excusedByMove(tr.call, did):
		return nil
	case result == nil:
		return errors.New("success for something that the page did not get")
	case len(did) > 0 && (failed == nil || !failed.Unsure):
		return errors.New("a plain failure for something that the page got")
	case slices.ContainsFunc(tr.fault.errors, func(reason error) bool { return errors.Is(result, reason) }):
		return nil
	case tr.fault.silent && tr.call.travels && failed != nil && failed.Unsure && errors.Is(result, browser.ErrDocumentGone):
		return nil // the page's receipt was lost, and then the page left
	case tr.fault.moves && trueOfTheNextPage(tr, result):
		return nil
	}
	return errors.New("the error is not one that names the fault")
}

// excusedByMove reports whether a success is true although the page that the call began on did not record it.
func excusedByMove(c call, did []string) bool {
	switch c.name {
	case "navigate", "scroll": // a page that is loaded or scrolled may go before it can tell
		return len(did) == 0
	case "query", "point", "key": // these name no page, and so may as well begin on the next
		return slices.Equal(did, []string{"stray " + c.does[0]})
	}
	return false
}

// trueOfTheNextPage reports whether an error is what a call would get that began after the fault.
func trueOfTheNextPage(tr trial, err error) bool {
	_, overtaken := errors.AsType[*browser.LoadError](err)
	_, thrown := errors.AsType[*browser.ScriptError](err)
	if tr.path == "/framed" && slices.ContainsFunc(pageGone, func(reason error) bool { return errors.Is(err, reason) }) {
		return true // Chrome may tell of a frame's end before that of its tab
	}
	switch tr.call.name {
	case "navigate":
		return overtaken
	case "evaluate":
		return thrown
	case "type":
		return errors.Is(err, input.ErrNoFocus)
	case "snapshot":
		return tr.fault.name == "detach" && errors.Is(err, errUntrue)
	}
	return false
}

// checkAftermath checks that the call left nothing behind, and that the next one works.
func (r *rig) checkAftermath(ctx context.Context, tr trial, hit *faultproxy.Message) error {
	// A reply comes after whatever the proxy still holds, a cut included.
	_, _ = r.browser.Tabs(ctx)
	connected := r.browser.Conn().Err() == nil
	if err := r.recover(ctx); err != nil {
		return fmt.Errorf("recovering: %w", err)
	}
	if hit != nil && tr.fault.moves || tr.call.travels {
		return r.checkReadable(ctx)
	}
	// What never reaches Chrome cannot tidy up. Guards and wrappers then expire by
	// themselves, and a release is not sent again, since it may have arrived.
	tidyingLost := hit != nil && tr.direction == faultproxy.ToChrome && tr.fault.harm != faultproxy.Pass && tidiesUp(hit)
	if connected && !tidyingLost {
		if err := r.checkTidy(ctx); err != nil {
			return err
		}
		r.intact = true
	}
	return r.checkReadable(ctx)
}

func tidiesUp(m *faultproxy.Message) bool {
	return slices.ContainsFunc([]string{`"verdict"`, `"end"`, `"endReceipt"`, `"endActivity"`, `"mouseReleased"`, `"keyUp"`, `"type":"drop"`},
		func(word string) bool { return strings.Contains(string(m.Data), word) })
}

// checkTidy waits for the page to have no key or button down, and no guard or timer wrapper.
func (r *rig) checkTidy(ctx context.Context) error {
	const patience = 8 * time.Second // less than a guard takes to lift itself
	for limit := time.Now().Add(patience); ; time.Sleep(20 * time.Millisecond) {
		left, err := inForm(ctx, r.witness, "leftovers()")
		if err != nil {
			return err
		}
		listeners, err := ourListeners(ctx, r.Page())
		// The one that notes what is typed into secret fields is there to stay.
		listeners = slices.DeleteFunc(listeners, func(event string) bool { return event == "input" })
		switch {
		case err != nil || left == "" && len(listeners) == 0:
			return err
		case time.Now().After(limit):
			return fmt.Errorf("left behind: %s %v", left, listeners)
		}
	}
}

// checkReadable reads whatever the tab shows now, which must include the form if it is there.
func (r *rig) checkReadable(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, 20*time.Second)
	defer cancel()
	for {
		_, err := r.Snapshot(ctx, nil)
		if there, _ := inForm(ctx, r.witness, "!!window.last"); err == nil && there == "true" {
			if _, err = readRefs(ctx, r.Tab); err != nil && ctx.Err() == nil {
				continue // it may have come between the two looks
			}
		}
		if err != nil {
			return fmt.Errorf("the next call: %w", err)
		}
		return nil
	}
}

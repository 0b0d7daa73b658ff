package browser

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/axdrive/axdrive/browser/policy"
	"github.com/axdrive/axdrive/cdp"
	"github.com/axdrive/axdrive/internal/dom"
	"github.com/axdrive/axdrive/internal/redact"
)

// A tab that had loaded before we attached can hold frames that the policy would
// have refused. Removing them would disturb the person, so they are fenced off:
// no script of ours runs in them, and no input is sent their way.

// checkFrame lets a data: frame go by its parent, as CheckDocument does a srcdoc one.
func (t *Tab) checkFrame(f cdp.Frame) error {
	if f.Failed || strings.HasPrefix(f.URL, "data:") || strings.HasPrefix(f.URL, "blob:null/") {
		return nil
	}
	return t.browser.checkDocument(f.URL)
}

// pdfViewer is the frame in which Chrome shows a PDF, whose own address has passed.
const pdfViewer = "chrome-extension://mhjfbmdgcfjbbpaeojofohoefgiehjai/"

func (b *Browser) checkDocument(address string) error {
	if strings.HasPrefix(address, pdfViewer) {
		return nil
	}
	return b.opts.Policy.CheckDocument(address)
}

// fenced returns the refusal of a frame that is fenced off, if the tab has one.
func (t *Tab) fenced() error {
	if !t.browser.opts.Policy.LimitsOrigins() {
		return nil
	}
	for _, f := range t.page.Frames() {
		if err := f.Session.Err(); errors.Is(err, policy.ErrNotAllowed) {
			return err
		}
	}
	return nil
}

type vetoKey struct{}

// withVeto lets fenceFrames end an action before its input goes out.
func withVeto(ctx context.Context) (context.Context, func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	return context.WithValue(ctx, vetoKey{}, cancel), func() { cancel(nil) }
}

// fenceFrames is the Observer that keeps the pointer out of fenced frames,
// whichever element it was aimed at.
func fenceFrames(ctx context.Context, phase Phase, step *Step) {
	veto, ok := ctx.Value(vetoKey{}).(context.CancelCauseFunc)
	if !ok || phase != Aimed || step.Tab.fenced() == nil {
		return
	}
	if _, err := dom.ElementAt(ctx, step.Tab.page, dom.Point(step.Path[len(step.Path)-1])); errors.Is(err, policy.ErrNotAllowed) {
		veto(err)
	}
}

// fenceKeys refuses keys that would follow the focus unchecked. It may lead into a fenced frame.
func (t *Tab) fenceKeys(step *Step) error {
	keys := strings.Fields(strings.ToLower(step.Detail))
	if step.Action != "key" || step.Detail != redact.Mask && (len(keys) < 2 || !strings.Contains(strings.Join(keys[:len(keys)-1], " "), "tab")) {
		return nil
	}
	if refusal := t.fenced(); refusal != nil {
		return fmt.Errorf("the focus could move into a frame; press Tab in a call of its own, and type text as text: %w", refusal)
	}
	return nil
}

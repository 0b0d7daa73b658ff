package browser

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/axdrive/axdrive/internal/dom"
)

// expect has a document give a receipt for the turn's gesture, if it has one.
func (u *turn) expect(d *dom.Doc) {
	if u.gesture.Kind != "" {
		u.receipts.Expect(d, u.gesture)
	}
}

// ready waits until the page is watching for input that is not aimed at an
// element. d is where it will go, or nil for the main document.
func (u *turn) ready(ctx context.Context, d *dom.Doc) (err error) {
	if d == nil {
		if d, err = dom.Main(ctx, u.tab.page); err != nil {
			return err
		}
	}
	u.expect(d)
	listening := d.Send("viewportSize")
	return cmp.Or(u.watch.Ready(ctx), listening.Wait(ctx, nil))
}

// typing is the gesture of typing text, as far as it is sure to stay in one document.
func typing(text string) dom.Gesture {
	keys := 0
	for _, r := range text {
		last := strings.ContainsRune("\t\r\n", r)
		if last || r >= ' ' && r <= '~' {
			keys++
		}
		if last {
			break
		}
	}
	if keys == 0 {
		return dom.Gesture{Kind: "text"}
	}
	return dom.Gesture{Kind: "keys", Times: keys}
}

// cutShort reports whether an error came between us and the page, so that it
// says nothing of what became of a command that had been sent.
func cutShort(err error) bool {
	for _, cause := range []error{ErrDisconnected, ErrTabClosed, ErrTabCrashed, ErrEarlierDocument, context.DeadlineExceeded, context.Canceled} {
		if errors.Is(err, cause) {
			return true
		}
	}
	return refused(err) || dom.Gone(err)
}

package input

import (
	"context"
	"slices"
	"time"

	"github.com/axdrive/axdrive/cdp"
	"github.com/axdrive/axdrive/internal/dom"
)

// focusAfterKey returns the focus once the page has moved it in answer to a key.
// While a Tab takes it to a frame in another process, it is nowhere.
func focusAfterKey(ctx context.Context, p *cdp.Page, wasTab bool) (dom.Field, error) {
	const longestWay = 1500 * time.Millisecond
	inOtherProcess := func(f cdp.Frame) bool { return f.Session != p.Session }
	for began := time.Now(); ; time.Sleep(10 * time.Millisecond) {
		focus, err := dom.Focused(ctx, p, true)
		if err != nil || focus.Element.Doc != nil || !wasTab || time.Since(began) > longestWay || !slices.ContainsFunc(p.Frames(), inOtherProcess) {
			return focus, err
		}
	}
}

package cdp

import (
	"context"
	"fmt"

	"github.com/chromedp/cdproto/target"
)

// AttachWorker attaches to a target that is not a tab, such as an extension's
// service worker, which then stays awake until detach is called.
func (c *Conn) AttachWorker(ctx context.Context, id target.ID) (s *Session, detach func(), err error) {
	attached, err := Call(ctx, c.Session, target.AttachToTarget, target.AttachToTargetParams{TargetID: id, Flatten: new(true)})
	if err != nil {
		return nil, nil, fmt.Errorf("attaching to worker %s: %w", id, err)
	}
	return c.addSession(c.Session, attached.SessionID), func() {
		Send(c.Session, target.DetachFromTarget, target.DetachFromTargetParams{SessionID: attached.SessionID})
	}, nil
}

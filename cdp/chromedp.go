package cdp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"
)

// Wrap returns the tab of a chromedp context, which must have run an action, as
// a Page. The Page has sessions of its own inside chromedp's connection, so
// neither disturbs the other. It ends with chromedp's tab, or when its Conn
// is closed, which leaves the tab open.
func Wrap(ctx context.Context, opts *Options) (*Page, error) {
	c := chromedp.FromContext(ctx)
	if c == nil || c.Browser == nil || c.Target == nil {
		return nil, errors.New("the context has no chromedp tab; run an action in it first")
	}
	ctx, cancel := context.WithTimeout(ctx, lookupTimeout)
	defer cancel()
	t := &tunnel{tab: c.Target}
	// Only a session that is not flat has all its messages, and its children's, come as one kind of event.
	var attached target.AttachToTargetResult
	if err := c.Target.Call(ctx, target.AttachToTarget.Method, target.AttachToTargetParams{TargetID: c.Target.TargetID}, &attached); err != nil {
		return nil, fmt.Errorf("attaching beside chromedp: %w", err)
	}
	t.session = attached.SessionID
	t.messages, t.unsubscribe = c.Target.Subscribe("Target.receivedMessageFromTarget")
	t.detached, t.unwatch = c.Target.Subscribe(target.DetachedFromTarget.Method)

	conn := NewConn(t, opts)
	p, err := conn.Attach(ctx, c.Target.TargetID)
	if err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	return p, nil
}

// tunnel is a transport inside a session of chromedp's tab.
type tunnel struct {
	tab                  *chromedp.Target
	session              target.SessionID
	messages, detached   <-chan jsonv2.Value
	unsubscribe, unwatch func()
}

type envelope struct {
	Session target.SessionID `json:"sessionId"`
	Text    string           `json:"message"`
}

func (t *tunnel) Read(_ context.Context, msg *cdproto.Message) error {
	for {
		select {
		case event, open := <-t.detached:
			if !open {
				return io.EOF
			}
			if sessionNamedIn(event) == t.session {
				return ErrTabClosed
			}
		case event, open := <-t.messages:
			if !open {
				return io.EOF
			}
			var e envelope
			if err := decode(event, &e); err != nil {
				return err
			}
			if e.Session == t.session {
				return decode(jsonv2.Value(e.Text), msg)
			}
		}
	}
}

func (t *tunnel) Write(ctx context.Context, msg *cdproto.Message) error {
	text, err := jsonv2.Marshal(msg, chromedp.DefaultMarshalOptions)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, lookupTimeout)
	defer cancel()
	return t.tab.Call(ctx, "Target.sendMessageToTarget", envelope{Session: t.session, Text: string(text)}, nil)
}

func (t *tunnel) Close() error {
	t.unsubscribe()
	t.unwatch()
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	// It fails only if the session has ended already.
	_ = t.tab.Call(ctx, target.DetachFromTarget.Method, target.DetachFromTargetParams{SessionID: t.session}, nil)
	return nil
}

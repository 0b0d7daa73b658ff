package cdp

import (
	"context"
	"fmt"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/chromedp"
)

// None is the parameters or the result of a command that has none.
type None = proto.Empty

type call struct {
	session *Session
	method  string
	id      int64
	// then, if set, runs among the session's events, at the reply's place.
	then func(*call)

	done   chan struct{}
	result jsonv2.Value
	err    error
}

func (c *call) finish(result jsonv2.Value, err error) {
	c.result, c.err = result, err
	close(c.done)
	if c.then != nil {
		c.session.stream.queue.do(func() { c.then(c) })
	}
}

func (c *call) wait(ctx context.Context, into any) error {
	select {
	case <-c.done:
	case <-ctx.Done():
		select {
		case <-c.done:
		default:
			return context.Cause(ctx)
		}
	}
	if c.err != nil || into == nil {
		return c.err
	}
	if err := decode(c.result, into); err != nil {
		return fmt.Errorf("%s: unreadable reply: %w", c.method, err)
	}
	return nil
}

func (s *Session) send(method string, params any, then func(*call)) *call {
	c := &call{session: s, method: method, then: then, done: make(chan struct{})}
	var data jsonv2.Value
	if params != nil {
		var err error
		if data, err = jsonv2.Marshal(params, chromedp.DefaultMarshalOptions); err != nil {
			c.finish(nil, fmt.Errorf("%s: %w", method, err))
			return c
		}
	}
	s.conn.start(c, data)
	return c
}

// Reply is the answer to a command that has been sent. It need not be awaited.
type Reply[R any] struct{ call *call }

// Wait returns the answer, or the [context.Cause] if ctx ends first.
// It may be called more than once.
func (r Reply[R]) Wait(ctx context.Context) (R, error) {
	var result R
	err := r.call.wait(ctx, &result)
	return result, err
}

// Err is Wait for callers that need no result.
func (r Reply[R]) Err(ctx context.Context) error { return r.call.wait(ctx, nil) }

// Done is closed once the answer is there.
func (r Reply[R]) Done() <-chan struct{} { return r.call.done }

// Send writes a command and does not wait. Commands reach Chrome in the order
// of the Send calls, so several cost one round trip.
func Send[P, R any](s *Session, command proto.Command[P, R], params P) Reply[R] {
	return Reply[R]{s.send(command.Method, params, nil)}
}

// Call sends a command, unless ctx has ended, and waits for the answer.
func Call[P, R any](ctx context.Context, s *Session, command proto.Command[P, R], params P) (R, error) {
	return proto.Call(ctx, s, command, params)
}

// Call is the untyped form of the function [Call]. params and result may be nil.
func (s *Session) Call(ctx context.Context, method string, params, result any) error {
	if err := context.Cause(ctx); err != nil {
		return err
	}
	c := s.send(method, params, nil)
	err := c.wait(ctx, result)
	if err != nil {
		s.conn.take(c.id) // a frozen page may never answer
	}
	return err
}

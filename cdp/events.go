package cdp

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/cdp/jsonv2"
)

// stream delivers the events of one tab, or of the browser itself, in order.
type stream struct {
	queue serial

	mu        sync.Mutex
	listeners map[string][]*listener // copied on write
}

type listener struct {
	session *Session
	hear    func(from *Session, params jsonv2.Value)
	stopped atomic.Bool
}

func (st *stream) dispatch(from *Session, method string, params jsonv2.Value) {
	st.mu.Lock()
	listeners := st.listeners[method]
	st.mu.Unlock()
	for _, l := range listeners {
		if from.within(l.session) && !l.stopped.Load() {
			l.hear(from, params)
		}
	}
}

func (s *Session) listen(method string, hear func(*Session, jsonv2.Value)) (stop func()) {
	st, l := s.stream, &listener{session: s, hear: hear}
	st.mu.Lock()
	defer st.mu.Unlock()
	st.listeners[method] = append(slices.Clip(st.listeners[method]), l)
	return func() {
		l.stopped.Store(true)
		st.mu.Lock()
		defer st.mu.Unlock()
		st.listeners[method] = slices.DeleteFunc(slices.Clone(st.listeners[method]), func(x *listener) bool { return x == l })
	}
}

// On calls handle for each event of one type, until stop is called. On a tab's
// session it also hears the tab's cross-site frames and workers.
//
// A tab's handlers run one at a time, in Chrome's order, apart from the reader.
// A slow handler delays that tab's later events and nothing else, so prefer
// [Send] to [Call] in one. To decode less, pass an Event of a smaller type.
func On[E any](s *Session, event proto.Event[E], handle func(from *Session, event *E)) (stop func()) {
	return s.listen(event.Method, func(from *Session, params jsonv2.Value) {
		var e E
		if decode(params, &e) != nil {
			s.conn.log.Warn("cdp event dropped: it does not fit its type", "method", event.Method)
			return
		}
		handle(from, &e)
	})
}

// Sync waits until the handlers have run for every event of this tab that has
// arrived so far. After a call, that is every event sent before its reply.
// It costs no round trip. Do not call it from a handler.
func (s *Session) Sync(ctx context.Context) error {
	done := make(chan struct{})
	s.stream.queue.do(func() { close(done) })
	select {
	case <-done:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// Subscribe buffers this session's own events of one type, for cdproto's
// Events. The channel closes on cancel, or after the session's last event.
func (s *Session) Subscribe(method string) (events <-chan jsonv2.Value, cancel func()) {
	out := make(chan jsonv2.Value)
	ctx, cancel := context.WithCancel(context.Background())
	var backlog serial
	stop := s.listen(method, func(from *Session, params jsonv2.Value) {
		if from != s {
			return
		}
		backlog.do(func() {
			select {
			case out <- params:
			case <-ctx.Done():
			}
		})
	})
	go func() {
		select {
		case <-ctx.Done():
		case <-s.gone:
		}
		s.stream.queue.do(func() {
			stop()
			backlog.do(func() { close(out) })
		})
	}()
	return out, cancel
}

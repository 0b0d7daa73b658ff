package cdp

import (
	"context"
	"errors"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/target"
)

// Session addresses the browser, a tab, a cross-site frame or a worker.
// It is also a cdproto Session, so that package's Call and Events work on it.
type Session struct {
	conn   *Conn
	id     target.SessionID
	parent *Session
	stream *stream

	// life is done while the session cannot be used. A crash is the one end
	// that can be undone. Guarded by conn.mu.
	life    context.Context
	endLife context.CancelCauseFunc
	gone    chan struct{}
}

// Conn returns the connection that carries the session.
func (s *Session) Conn() *Conn { return s.conn }

// Err says why the session cannot be used, or is nil if it can.
func (s *Session) Err() error {
	s.conn.mu.Lock()
	defer s.conn.mu.Unlock()
	return context.Cause(s.life)
}

// Gone is closed once the session has ended for good. A crash does not close it.
func (s *Session) Gone() <-chan struct{} { return s.gone }

// Bind returns a context that also ends with the session, and then has the
// session's error as its [context.Cause]. Use it to wait for events.
func (s *Session) Bind(ctx context.Context) (context.Context, context.CancelFunc) {
	s.conn.mu.Lock()
	life := s.life
	s.conn.mu.Unlock()
	ctx, cancel := context.WithCancelCause(ctx)
	stop := context.AfterFunc(life, func() { cancel(context.Cause(life)) })
	return ctx, func() { stop(); cancel(nil) }
}

func (s *Session) isTab() bool { return s.parent != nil && s.parent.parent == nil }

func (s *Session) within(ancestor *Session) bool {
	for ; s != nil; s = s.parent {
		if s == ancestor {
			return true
		}
	}
	return false
}

func (s *Session) goneError() error {
	if s.parent == nil || s.isTab() {
		return ErrTabClosed
	}
	return ErrFrameGone
}

// refusal says why a command cannot be sent. A crashed tab still takes the
// commands that bring it back.
func (s *Session) refusal(method string) error {
	err := context.Cause(s.life)
	if errors.Is(err, ErrTabCrashed) && (method == page.Navigate.Method || method == page.Reload.Method) {
		return nil
	}
	return err
}

func (c *Conn) session(id target.SessionID) *Session {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.sessions[id]
}

// addSession gives each tab an event stream of its own, which its frames and
// workers share, so that a noisy tab does not hold up the others.
func (c *Conn) addSession(parent *Session, id target.SessionID) *Session {
	c.mu.Lock()
	defer c.mu.Unlock()
	if s := c.sessions[id]; s != nil {
		return s
	}
	s := &Session{conn: c, id: id, parent: parent, gone: make(chan struct{})}
	s.life, s.endLife = context.WithCancelCause(context.Background())
	if parent == nil || s.isTab() {
		s.stream = &stream{listeners: map[string][]*listener{}}
	} else {
		s.stream = parent.stream
	}
	if parent != nil && c.sessions[parent.id] != parent {
		s.endLife(context.Cause(parent.life))
		close(s.gone)
		return s
	}
	c.sessions[id] = s
	return s
}

// end ends a session and all below it for good.
func (c *Conn) end(root *Session, cause error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for id, s := range c.sessions {
		if s.within(root) {
			s.life, s.endLife = replaceLife(s, cause)
			close(s.gone)
			delete(c.sessions, id)
		}
	}
	c.failPending(root, cause)
}

// replaceLife ends a session's life, and returns one that has cause as its
// cause even if the session had crashed before.
func replaceLife(s *Session, cause error) (context.Context, context.CancelCauseFunc) {
	s.endLife(cause)
	life, end := context.WithCancelCause(context.Background())
	end(cause)
	return life, end
}

func (c *Conn) crash(s *Session) {
	cause := ErrFrameGone
	if s.isTab() {
		cause = ErrTabCrashed
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if s.parent != nil {
		s.endLife(cause)
		c.failPending(s, cause)
	}
}

func (c *Conn) revive(s *Session) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.sessions[s.id] == s && s.life.Err() != nil {
		s.life, s.endLife = context.WithCancelCause(context.Background())
	}
}

func (c *Conn) failPending(root *Session, cause error) {
	for id, call := range c.pending {
		if call.session.within(root) {
			delete(c.pending, id)
			call.finish(nil, cause)
		}
	}
}

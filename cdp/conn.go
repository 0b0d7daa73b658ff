package cdp

import (
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"sync"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/inspector"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"
)

// Options configure a connection. A nil *Options means the defaults.
type Options struct {
	// Header is sent when dialing, for hosted browsers that want a token.
	Header http.Header
	// Logger gets the name of every command and event at debug level, and
	// never their contents. By default nothing is logged.
	Logger *slog.Logger
}

// Conn is a connection to Chrome. Its own Session addresses the browser.
type Conn struct {
	*Session
	locals

	transport chromedp.Transport
	log       *slog.Logger
	writes    serial

	mu       sync.Mutex
	lastID   int64
	pending  map[int64]*call
	sessions map[target.SessionID]*Session
}

// NewConn speaks the protocol over an open transport, which it now owns.
func NewConn(transport chromedp.Transport, opts *Options) *Conn {
	c := &Conn{
		transport: transport,
		log:       slog.New(slog.DiscardHandler),
		pending:   map[int64]*call{},
		sessions:  map[target.SessionID]*Session{},
	}
	if opts != nil && opts.Logger != nil {
		c.log = opts.Logger
	}
	c.Session = c.addSession(nil, "")
	go c.read()
	return c
}

// Close ends the connection. Chrome detaches from every tab and closes none.
func (c *Conn) Close() error {
	c.end(c.Session, ErrDisconnected)
	return c.transport.Close()
}

func (c *Conn) lose(cause error) {
	c.end(c.Session, fmt.Errorf("%w (%w); connect again", ErrDisconnected, cause))
	_ = c.transport.Close() // it is broken already
}

// start numbers and queues a command in one step, so that ids, the order of
// writes and the order of Send calls all agree.
func (c *Conn) start(call *call, params jsonv2.Value) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if err := call.session.refusal(call.method); err != nil {
		call.finish(nil, err)
		return
	}
	c.lastID++
	call.id = c.lastID
	c.pending[call.id] = call
	msg := &cdproto.Message{ID: call.id, SessionID: call.session.wireID(), Method: cdproto.MethodType(call.method), Params: params}
	c.writes.do(func() {
		c.log.Debug("cdp command", "id", msg.ID, "method", call.method)
		if err := c.transport.Write(context.Background(), msg); err != nil {
			c.lose(err)
		}
	})
}

// take removes a pending call. Whoever gets it is the one to finish it.
func (c *Conn) take(id int64) *call {
	c.mu.Lock()
	defer c.mu.Unlock()
	call := c.pending[id]
	delete(c.pending, id)
	return call
}

func (c *Conn) read() {
	for {
		var msg cdproto.Message
		if err := c.transport.Read(context.Background(), &msg); err != nil {
			c.lose(err)
			return
		}
		if msg.ID != 0 {
			c.reply(&msg)
		} else {
			c.event(&msg)
		}
	}
}

// reply routes by id alone: Chrome leaves the session off some errors.
func (c *Conn) reply(msg *cdproto.Message) {
	call := c.take(msg.ID)
	switch {
	case call == nil:
	case msg.Error == nil:
		c.log.Debug("cdp reply", "id", msg.ID, "bytes", len(msg.Result))
		call.finish(msg.Result, nil)
	case msg.Error.Code == codeNoSession:
		call.finish(nil, call.session.goneError())
	default:
		c.log.Debug("cdp refusal", "id", msg.ID, "code", msg.Error.Code)
		call.finish(nil, &Error{Method: call.method, Code: msg.Error.Code, Message: msg.Error.Message})
	}
}

// event queues an event for its listeners. Those that begin or end a session
// take effect here, because the very next message may depend on them.
func (c *Conn) event(msg *cdproto.Message) {
	s := c.route(msg.SessionID)
	if s == nil {
		return
	}
	method, params := string(msg.Method), msg.Params
	c.log.Debug("cdp event", "method", method)
	switch method {
	case target.AttachedToTarget.Method:
		if id := sessionNamedIn(params); id != "" {
			c.addSession(s, id)
		}
	case target.DetachedFromTarget.Method:
		if child := c.session(sessionNamedIn(params)); child != nil && child.parent != nil {
			c.end(child, child.goneError())
		}
	case inspector.TargetCrashed.Method:
		c.crash(s)
	case inspector.TargetReloadedAfterCrash.Method:
		c.revive(s)
	}
	s.stream.queue.do(func() { s.stream.dispatch(s, method, params) })
}

func sessionNamedIn(params jsonv2.Value) target.SessionID {
	var named target.EventDetachedFromTarget
	if decode(params, &named) != nil {
		return ""
	}
	return named.SessionID
}

// decode is lenient about UTF-8, since pages do hold half an emoji.
func decode(data jsonv2.Value, into any) error {
	if len(data) == 0 {
		return nil
	}
	return jsonv2.Unmarshal(data, into, chromedp.DefaultUnmarshalOptions)
}

package cdp

import (
	"context"
	"errors"
	"fmt"

	"github.com/chromedp/cdproto/target"
)

func (c *Conn) attach(ctx context.Context, id target.ID) (*Session, error) {
	attached, err := Call(ctx, c.Session, target.AttachToTarget, target.AttachToTargetParams{TargetID: id, Flatten: new(true)})
	if err != nil {
		return nil, err
	}
	return c.addSession(c.Session, attached.SessionID), nil
}

func (s *Session) detach() {
	Send(s.conn.Session, target.DetachFromTarget, target.DetachFromTargetParams{SessionID: s.id})
}

// AttachWorker attaches to a target that is not a tab, such as an extension's
// service worker, which then stays awake until detach is called.
func (c *Conn) AttachWorker(ctx context.Context, id target.ID) (s *Session, detach func(), err error) {
	if s, err = c.attach(ctx, id); err != nil {
		return nil, nil, fmt.Errorf("attaching to worker %s: %w", id, err)
	}
	return s, s.detach, nil
}

// soleSession names the session of Sole, which has no id on the wire.
const soleSession target.SessionID = "sole"

// Sole returns the one page of a connection that leads straight to a page, as a
// /devtools/page/ socket does. It needs no Target domain. id is what Page.ID is
// to return. From then on, the connection's own Session hears no events.
func (c *Conn) Sole(ctx context.Context, id target.ID) (*Page, error) {
	return c.follow(ctx, c.addSession(c.Session, soleSession), id, nil)
}

// route returns the session that a message with this id is for.
func (c *Conn) route(id target.SessionID) *Session {
	c.mu.Lock()
	defer c.mu.Unlock()
	if sole := c.sessions[soleSession]; id == "" && sole != nil {
		return sole
	}
	return c.sessions[id]
}

func (s *Session) wireID() target.SessionID {
	if s.id == soleSession {
		return ""
	}
	return s.id
}

// PageOfTab returns the id of the page that a target of type "tab" shows. Chrome
// links the two nowhere else. The page is asked nothing, so it may be frozen.
func (c *Conn) PageOfTab(ctx context.Context, tab target.ID) (id target.ID, err error) {
	s, err := c.attach(ctx, tab)
	if err != nil {
		return "", err
	}
	defer s.detach()
	found := make(chan target.ID, 1)
	On(s, target.AttachedToTarget, func(_ *Session, e *target.EventAttachedToTarget) {
		if info := e.TargetInfo; info != nil && info.Type == "page" && info.Subtype == "" && len(found) == 0 {
			found <- info.TargetID
		}
	})
	if _, err := Call(ctx, s, target.SetAutoAttach, target.SetAutoAttachParams{AutoAttach: true, Flatten: new(true)}); err != nil {
		return "", err
	}
	if err := s.Sync(ctx); err != nil {
		return "", err
	}
	if len(found) == 0 {
		return "", errors.New("the tab shows no page")
	}
	return <-found, nil
}

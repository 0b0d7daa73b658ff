package cdp

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"
)

// Page is one tab. Its own Session addresses the main frame; cross-site frames
// and workers are attached as they come.
type Page struct {
	*Session
	locals
	frames
	waker

	id target.ID

	childMu  sync.Mutex
	children map[target.SessionID]child
	prepare  []*func(s *Session, isWorker bool)
}

type child struct {
	session  *Session
	isWorker bool
}

// childPatience is how long Attach waits for cross-site frames, which may be frozen.
const childPatience = 500 * time.Millisecond

// Attach attaches to a tab, which the tab cannot notice. A tab that is
// discarded, frozen or showing a dialog does not answer, so give ctx a deadline.
func (c *Conn) Attach(ctx context.Context, id target.ID) (*Page, error) {
	return c.AttachWith(ctx, id, nil)
}

// AttachWith is Attach with a function that gets the Page before the tab has
// answered, as one that is waiting for its server does not. It must not wait.
func (c *Conn) AttachWith(ctx context.Context, id target.ID, early func(*Page)) (*Page, error) {
	s, err := c.attach(ctx, id)
	if err != nil {
		return nil, fmt.Errorf("attaching to tab %s: %w", id, err)
	}
	return c.follow(ctx, s, id, early)
}

func (c *Conn) follow(ctx context.Context, s *Session, id target.ID, early func(*Page)) (*Page, error) {
	p := &Page{Session: s, id: id, children: map[target.SessionID]child{}}
	p.trackFrames(p.Session, proto.FrameID(id))
	On(p.Session, target.AttachedToTarget, p.childAttached)
	On(p.Session, target.DetachedFromTarget, p.childDetached)

	tree := p.watch(p.Session)
	if early != nil {
		early(p)
	}
	if err := tree.wait(ctx, nil); err != nil {
		p.Detach()
		return nil, fmt.Errorf("attaching to tab %s: %w", id, err)
	}
	if err := p.Sync(ctx); err != nil {
		p.Detach()
		return nil, err
	}
	p.awaitTrees(ctx, childPatience)
	return p, nil
}

// ID returns the tab's target id.
func (p *Page) ID() target.ID { return p.id }

// Detach lets go of the tab and leaves it open.
func (p *Page) Detach() {
	p.detach()
	p.conn.end(p.Session, ErrTabClosed)
}

// Prepare calls setup for the tab's own session and for each of its cross-site
// frames and workers, present and future, until stop is called. What setup
// sends reaches a new one before any of its scripts run. It must not wait.
func (p *Page) Prepare(setup func(s *Session, isWorker bool)) (stop func()) {
	p.childMu.Lock()
	defer p.childMu.Unlock()
	p.prepare = append(p.prepare, &setup)
	setup(p.Session, false)
	for _, c := range p.children {
		setup(c.session, c.isWorker)
	}
	return func() {
		p.childMu.Lock()
		defer p.childMu.Unlock()
		p.prepare = slices.DeleteFunc(p.prepare, func(f *func(*Session, bool)) bool { return f == &setup })
	}
}

// watch follows a session's frames and children. Auto-attach is not inherited,
// so each child gets it again.
func (p *Page) watch(s *Session) *call {
	s.send("Page.enable", nil, nil)
	autoAttach(s)
	return p.loadTree(s)
}

func autoAttach(s *Session) {
	Send(s, target.SetAutoAttach, target.SetAutoAttachParams{
		AutoAttach: true, WaitForDebuggerOnStart: true, Flatten: new(true),
		// Shared and service workers also serve the person's own tabs.
		Filter: target.Filter{{Type: "iframe"}, {Type: "worker"}},
	})
}

func (p *Page) childAttached(_ *Session, e *target.EventAttachedToTarget) {
	s := p.conn.session(e.SessionID)
	if s == nil || e.TargetInfo == nil {
		return
	}
	isWorker := e.TargetInfo.Type != "iframe"
	if isWorker {
		autoAttach(s)
	} else {
		p.moveFrame(s, proto.FrameID(e.TargetInfo.TargetID), e.TargetInfo.ParentFrameID)
		p.watch(s)
	}
	p.childMu.Lock()
	defer p.childMu.Unlock()
	p.children[e.SessionID] = child{s, isWorker}
	for _, setup := range p.prepare {
		(*setup)(s, isWorker)
	}
	Send(s, runtime.RunIfWaitingForDebugger, None{})
}

func (p *Page) childDetached(_ *Session, e *target.EventDetachedFromTarget) {
	p.childMu.Lock()
	gone := p.children[e.SessionID].session
	for id, c := range p.children {
		if c.session.within(gone) {
			delete(p.children, id)
		}
	}
	p.childMu.Unlock()
	p.dropFrames(func(f *Frame) bool { return f.Session.within(gone) })
}

package cdp

import "context"

// Bar keeps callers out of some of a tab's frames. check is asked about each
// frame but the main one, and must not use the Page. A frame for which it returns
// an error, and every frame inside that one, then has a Session on which all
// commands fail with that error. The main frame's session can still reach them.
func (p *Page) Bar(check func(Frame) error) {
	p.frameMu.Lock()
	defer p.frameMu.Unlock()
	p.bar = check
}

// seen returns a frame as callers get it. The caller holds frameMu.
func (fs *frames) seen(f *Frame) Frame {
	frame := *f
	for ; fs.bar != nil && f != nil && f.ID != fs.mainID; f = fs.byID[f.Parent] {
		if err := fs.bar(*f); err != nil {
			frame.Session = frame.Session.barred(err)
			break
		}
	}
	return frame
}

func (s *Session) barred(cause error) *Session {
	shut := &Session{conn: s.conn, parent: s, stream: s.stream, gone: make(chan struct{})}
	shut.life, shut.endLife = context.WithCancelCause(context.Background())
	shut.endLife(cause)
	close(shut.gone)
	return shut
}

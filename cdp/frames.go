package cdp

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
)

// Frame is the state of one frame of a Page at one moment.
type Frame struct {
	ID     proto.FrameID
	Parent proto.FrameID // empty for the main frame
	URL    string
	// Failed is set while the frame shows Chrome's error page in place of URL.
	Failed bool
	// Session reaches the process that holds the frame's document.
	Session *Session
	// Document changes whenever the frame gets another document, and is never
	// used again within the Page.
	Document uint64

	loader proto.LoaderID
}

// frames follows a tab's frames as they load and move between processes.
type frames struct {
	frameMu      sync.Mutex
	byID         map[proto.FrameID]*Frame
	mainID       proto.FrameID
	lastDocument uint64
	loading      []*call // frame trees asked for and not yet applied
	bar          func(Frame) error
}

// Main returns the main frame.
func (fs *frames) Main() Frame {
	fs.frameMu.Lock()
	defer fs.frameMu.Unlock()
	return *fs.byID[fs.mainID]
}

// Frame returns a frame, if it is still there.
func (fs *frames) Frame(id proto.FrameID) (Frame, bool) {
	fs.frameMu.Lock()
	defer fs.frameMu.Unlock()
	if f := fs.byID[id]; f != nil {
		return fs.seen(f), true
	}
	return Frame{}, false
}

// Frames returns all frames: the main frame first, and parents before children.
func (fs *frames) Frames() []Frame {
	fs.frameMu.Lock()
	defer fs.frameMu.Unlock()
	children := map[proto.FrameID][]Frame{}
	for _, f := range fs.byID {
		children[f.Parent] = append(children[f.Parent], fs.seen(f))
	}
	all := []Frame{*fs.byID[fs.mainID]}
	for i := 0; i < len(all); i++ {
		next := children[all[i].ID]
		slices.SortFunc(next, func(a, b Frame) int { return cmp.Compare(a.Document, b.Document) })
		all = append(all, next...)
	}
	return all
}

func (fs *frames) trackFrames(top *Session, main proto.FrameID) {
	fs.byID, fs.mainID = map[proto.FrameID]*Frame{}, main
	fs.moveFrame(top, main, "")

	On(top, page.FrameAttached, func(s *Session, e *page.EventFrameAttached) {
		fs.moveFrame(s, e.FrameID, e.ParentFrameID)
	})
	On(top, page.FrameDetached, func(s *Session, e *page.EventFrameDetached) {
		// On a swap the frame lives on in another process, which may have spoken first.
		removed := e.Reason != page.FrameDetachedReasonSwap
		fs.dropFrames(func(f *Frame) bool {
			return f.ID == e.FrameID && removed || f.Parent == e.FrameID && f.Session == s
		})
	})
	On(top, page.FrameNavigated, func(s *Session, e *page.EventFrameNavigated) {
		if e.Frame == nil {
			return
		}
		fs.dropFrames(func(f *Frame) bool { return f.Parent == e.Frame.ID && f.Session == s })
		fs.commit(s, e.Frame, true)
		if e.Type == page.NavigationTypeBackForwardCacheRestore {
			fs.loadTree(s) // a restored page's frames are not announced again
		}
	})
	On(top, page.NavigatedWithinDocument, func(_ *Session, e *page.EventNavigatedWithinDocument) {
		fs.frameMu.Lock()
		defer fs.frameMu.Unlock()
		if f := fs.byID[e.FrameID]; f != nil {
			f.URL = e.URL
		}
	})
}

// place returns a frame's entry, with a new document if it is new to s.
func (fs *frames) place(s *Session, id, parent proto.FrameID) *Frame {
	f := fs.byID[id]
	if f == nil {
		f = &Frame{ID: id}
		fs.byID[id] = f
	}
	f.Parent = cmp.Or(parent, f.Parent)
	if f.Session != s {
		fs.lastDocument++
		f.Session, f.Document, f.loader = s, fs.lastDocument, ""
	}
	return f
}

func (fs *frames) moveFrame(s *Session, id, parent proto.FrameID) {
	fs.frameMu.Lock()
	defer fs.frameMu.Unlock()
	fs.place(s, id, parent)
}

func (fs *frames) commit(s *Session, got *proto.Frame, navigated bool) {
	fs.frameMu.Lock()
	defer fs.frameMu.Unlock()
	if s.isTab() && got.ParentID == "" && got.ID != fs.mainID {
		delete(fs.byID, fs.mainID) // a bridge's target id need not be its frame's
		fs.mainID = got.ID
	}
	f := fs.place(s, got.ID, got.ParentID)
	if navigated || f.loader != "" && f.loader != got.LoaderID {
		fs.lastDocument++
		f.Document = fs.lastDocument
	}
	f.loader, f.Failed = got.LoaderID, got.UnreachableURL != ""
	f.URL = cmp.Or(got.UnreachableURL, got.URL+got.URLFragment)
}

// dropFrames removes the matching frames and what they hold in the same process.
// Frames in other processes go when their sessions do.
func (fs *frames) dropFrames(match func(*Frame) bool) {
	fs.frameMu.Lock()
	defer fs.frameMu.Unlock()
	var drop func(match func(*Frame) bool)
	drop = func(match func(*Frame) bool) {
		for id, f := range fs.byID {
			if id != fs.mainID && match(f) {
				delete(fs.byID, id)
				drop(func(c *Frame) bool { return c.Parent == id && c.Session == f.Session })
			}
		}
	}
	drop(match)
}

// loadTree learns the frames that a session already has. The reply is applied
// at its place among the events, so that it undoes none of them.
func (fs *frames) loadTree(s *Session) *call {
	var add func(*page.FrameTree)
	add = func(tree *page.FrameTree) {
		if tree == nil || tree.Frame == nil {
			return
		}
		fs.commit(s, tree.Frame, false)
		for _, child := range tree.ChildFrames {
			add(child)
		}
	}
	fs.frameMu.Lock()
	defer fs.frameMu.Unlock()
	asked := s.send(page.GetFrameTree.Method, nil, func(c *call) {
		var result page.GetFrameTreeResult
		if c.err == nil && decode(c.result, &result) == nil {
			add(result.FrameTree)
		}
		fs.frameMu.Lock()
		defer fs.frameMu.Unlock()
		fs.loading = slices.DeleteFunc(fs.loading, func(x *call) bool { return x == c })
	})
	fs.loading = append(fs.loading, asked)
	return asked
}

// Refresh asks a session again for its frames, without waiting. It is for a
// caller that finds a document gone which the Page still lists.
func (fs *frames) Refresh(s *Session) { fs.loadTree(s) }

// awaitTrees waits, for a while, until every session has told of its frames.
func (fs *frames) awaitTrees(ctx context.Context, patience time.Duration) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for ctx.Err() == nil {
		fs.frameMu.Lock()
		loading := slices.Clone(fs.loading)
		fs.frameMu.Unlock()
		if len(loading) == 0 {
			return
		}
		for _, c := range loading {
			_ = c.wait(ctx, nil) // a frame that fails is reported when it is read
			_ = c.session.Sync(ctx)
		}
	}
}

package dom

import (
	"context"

	proto "github.com/chromedp/cdproto/cdp"
	cdpdom "github.com/chromedp/cdproto/dom"

	"github.com/axdrive/axdrive/cdp"
)

// census counts a session's nodes twice: by Chrome's search, which sees into
// closed shadow roots, and by the bundle. Only when they differ is it worth
// fetching the whole tree to look for such roots.
type census struct {
	session *cdp.Session
	search  cdp.Reply[cdpdom.PerformSearchResult]
	counts  []Pending
	// surprised is set by unreached if a document has got its first shadow root.
	surprised bool
}

// askCensus sends a census. A thorough one first looks for new open roots.
func askCensus(docs []*Doc, thorough bool) *census {
	c := &census{session: docs[0].Frame.Session}
	for _, d := range docs {
		c.counts = append(c.counts, d.Send("countNodes", thorough))
	}
	c.search = cdp.Send(c.session, cdpdom.PerformSearch, cdpdom.PerformSearchParams{Query: ""}) // matches every node
	return c
}

// unreached returns how many more nodes Chrome sees than the bundle does.
func (c *census) unreached(ctx context.Context) (int, error) {
	found, err := c.search.Wait(ctx)
	if err != nil {
		return 0, err
	}
	cdp.Send(c.session, cdpdom.DiscardSearchResults, cdpdom.DiscardSearchResultsParams{SearchID: found.SearchID})
	total := int(found.ResultCount)
	for _, pending := range c.counts {
		var got struct {
			Count     int  `json:"count"`
			Surprised bool `json:"surprised"`
		}
		if err := pending.Wait(ctx, &got); err != nil && !Gone(err) {
			return 0, err
		}
		total, c.surprised = total-got.Count, c.surprised || got.Surprised
	}
	return total, nil
}

// findRoots hands the bundle any closed roots that it lacks, and reports
// whether a read that was sent with the first census may have missed any root.
func (s *surveyor) findRoots(ctx context.Context, docs []*Doc, first *census) (found bool, err error) {
	explained := func(n int) bool { return n == 0 || n == s.unexplained }
	unreached, err := first.unreached(ctx)
	if refused(err) { // someone else who uses the session has turned the domain off
		cdp.Send(first.session, cdpdom.Enable, cdpdom.EnableParams{})
	} else if err != nil || explained(unreached) {
		return false, err
	}
	// It may be a new open root, or the page may have changed between the two counts.
	second := askCensus(docs, true)
	if unreached, err = second.unreached(ctx); err != nil || explained(unreached) {
		return second.surprised, err
	}
	found = second.surprised
	roots, err := closedRoots(ctx, docs[0], s)
	if err != nil {
		return false, err
	}
	for _, d := range docs {
		if len(roots[d.Frame.ID]) == 0 {
			continue
		}
		noted, err := d.handOver(ctx, "noteRoots", roots[d.Frame.ID])
		if err != nil && !Gone(err) {
			return true, err
		}
		for _, isNew := range noted {
			found = found || isNew == 1
		}
	}
	// A count that a busy page has spoiled must not excuse a later difference.
	one, two := askCensus(docs, true), askCensus(docs, false)
	a, _ := one.unreached(ctx)
	b, err := two.unreached(ctx)
	if s.unexplained = 0; a == b && a == unreached {
		s.unexplained = a
	}
	return found, err
}

// outline is as much of a protocol node as leads to closed roots.
type outline struct {
	Node     proto.BackendNodeID `json:"backendNodeId"`
	Frame    proto.FrameID       `json:"frameId"`
	RootType string              `json:"shadowRootType"`
	Count    int                 `json:"childNodeCount"`
	Children []outline           `json:"children"`
	Roots    []outline           `json:"shadowRoots"`
	Content  *outline            `json:"contentDocument"`
}

type outlineResult struct {
	Node outline `json:"node"`
}

var describeOutline = proto.Command[subtreeParams, outlineResult]{Method: cdpdom.DescribeNode.Method}

// closedRoots lists the closed shadow roots of a session, by frame.
func closedRoots(ctx context.Context, top *Doc, s *surveyor) (map[proto.FrameID][]proto.BackendNodeID, error) {
	const depth = 40 // Chrome cannot encode a reply that nests much deeper
	type branch struct {
		frame proto.FrameID
		reply cdp.Reply[outlineResult]
	}
	var queue []branch
	ask := func(frame proto.FrameID, params subtreeParams) {
		params.Depth, params.Pierce = depth, true
		queue = append(queue, branch{frame, cdp.Send(top.Frame.Session, describeOutline, params)})
	}
	roots := map[proto.FrameID][]proto.BackendNodeID{}
	var visit func(n *outline, frame proto.FrameID, first bool)
	visit = func(n *outline, frame proto.FrameID, first bool) {
		if n.RootType == "user-agent" {
			return
		}
		if !first && n.Count > 0 && len(n.Children) == 0 {
			ask(frame, subtreeParams{Node: n.Node})
			return
		}
		if n.RootType == "closed" {
			roots[frame] = append(roots[frame], n.Node)
		}
		for _, below := range [][]outline{n.Roots, n.Children} {
			for i := range below {
				visit(&below[i], frame, false)
			}
		}
		if n.Content != nil {
			visit(n.Content, n.Frame, false)
		}
	}
	ask(top.Frame.ID, subtreeParams{Object: s.document})
	for ; len(queue) > 0; queue = queue[1:] {
		got, err := queue[0].reply.Wait(ctx)
		if err != nil && !refused(err) {
			return nil, err
		}
		visit(&got.Node, queue[0].frame, true)
	}
	return roots, nil
}

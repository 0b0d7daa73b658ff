package dom

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"

	proto "github.com/chromedp/cdproto/cdp"
	cdpdom "github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/runtime"

	"github.com/axdrive/axdrive/cdp"
)

// surveyor learns what no script can see: which elements have listeners, and
// which have closed shadow roots. Chrome answers for all the documents of a
// session at once, so they share the surveyor of the outermost one.
type surveyor struct {
	begun atomic.Uint64 // surveys sent so far

	mu       sync.Mutex
	turn     chan struct{}          // held while findings are applied
	done     uint64                 // the latest survey that was completed
	learned  uint64                 // how many surveys found something new
	document runtime.RemoteObjectID // the outermost document
	listened map[proto.BackendNodeID]Element
	// unexplained is how many more nodes Chrome counted than the bundle could
	// reach, even after the last search for closed roots.
	unexplained int
}

// Survey makes the document's closed shadow roots and listeners known to the
// bundle. It costs one round trip when nothing is new, and covers every
// document of the same session.
func (d *Doc) Survey(ctx context.Context) error {
	_, err := d.SurveyAround(ctx, func() {})
	return err
}

// SurveyAround is Survey for a reader in a hurry. It calls send, which must not
// wait, at the best moment to send a read, so that both share a round trip. If
// it returns true, the read may have missed something and must be repeated.
func (d *Doc) SurveyAround(ctx context.Context, send func()) (again bool, err error) {
	docs, err := d.sessionDocs(ctx)
	if err != nil {
		return false, err
	}
	s := &docs[0].surveyor
	s.mu.Lock()
	if s.turn == nil {
		s.turn, s.listened = make(chan struct{}, 1), map[proto.BackendNodeID]Element{}
	}
	warm, learned := s.done > 0, s.learned
	s.mu.Unlock()
	if warm {
		send()
	}

	asked := s.begun.Load()
	select {
	case s.turn <- struct{}{}:
		defer func() { <-s.turn }()
	case <-ctx.Done():
		return false, context.Cause(ctx)
	}
	// A survey that began while this one waited for its turn is as good.
	if s.done <= asked {
		if err := s.run(ctx, docs); err != nil {
			return false, d.explain(ctx, err)
		}
	}
	if !warm {
		send() // a first survey nearly always finds something
	}
	return warm && s.learned != learned, nil
}

// sessionDocs opens the documents of d's session, parents first.
func (d *Doc) sessionDocs(ctx context.Context) ([]*Doc, error) {
	var all, open []*Doc
	for _, frame := range d.Page.Frames() {
		if frame.Session == d.Frame.Session {
			all = append(all, begin(d.Page, frame))
		}
	}
	for i, doc := range all {
		select {
		case <-doc.ready:
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
		if doc.err == nil {
			open = append(open, doc)
		} else if i == 0 {
			return nil, doc.err
		}
	}
	if !slices.Contains(open, d) {
		return nil, ErrDocumentGone
	}
	return open, nil
}

func (s *surveyor) run(ctx context.Context, docs []*Doc) (err error) {
	number := s.begun.Add(1)
	if s.document == "" {
		cdp.Send(docs[0].Frame.Session, cdpdom.Enable, cdpdom.EnableParams{})
		if s.document, err = docs[0].pageDocument(ctx); err != nil {
			return err
		}
	}
	listeners, count := askListeners(docs[0], s.document), askCensus(docs, s.done == 0)
	newRoots, rootsErr := s.findRoots(ctx, docs, count)
	newListeners, listenersErr := s.noteListeners(ctx, docs, listeners)
	s.mu.Lock()
	defer s.mu.Unlock()
	if newRoots || newListeners {
		s.learned++
	}
	if rootsErr != nil {
		return rootsErr
	}
	if listenersErr == nil {
		s.done = number
	}
	return listenersErr
}

// pageDocument returns a handle on the document in the page's own world. Asked
// for listeners through a handle of an isolated world, Chrome can leave objects
// of the page's world in it, on which every script of the bundle then fails.
func (d *Doc) pageDocument(ctx context.Context) (runtime.RemoteObjectID, error) {
	isolated, err := d.Object(ctx, "document")
	if err != nil {
		return "", err
	}
	defer d.Release(isolated)
	described, err := cdp.Call(ctx, d.Frame.Session, describeOutline, subtreeParams{Object: isolated})
	if err != nil {
		return "", err
	}
	resolved, err := cdp.Call(ctx, d.Frame.Session, cdpdom.ResolveNode, cdpdom.ResolveNodeParams{BackendNodeID: described.Node.Node})
	if err != nil {
		return "", err
	}
	if resolved.Object == nil {
		return "", ErrDocumentGone
	}
	return resolved.Object.ObjectID, nil
}

type listenerList struct {
	Listeners []struct {
		Type string              `json:"type"`
		Node proto.BackendNodeID `json:"backendNodeId"`
	} `json:"listeners"`
}

type subtreeParams struct {
	Object runtime.RemoteObjectID `json:"objectId,omitempty"`
	Node   proto.BackendNodeID    `json:"backendNodeId,omitzero"`
	Depth  int                    `json:"depth"`
	Pierce bool                   `json:"pierce"`
}

var getListeners = proto.Command[subtreeParams, listenerList]{Method: "DOMDebugger.getEventListeners"}

func askListeners(d *Doc, document runtime.RemoteObjectID) cdp.Reply[listenerList] {
	return cdp.Send(d.Frame.Session, getListeners, subtreeParams{Object: document, Depth: -1, Pierce: true})
}

// clickable returns the nodes that listen for a click or a press.
func (l listenerList) clickable() map[proto.BackendNodeID]bool {
	// A framework's root listens for every event there is, on behalf of others.
	const rootListeners = 40
	nodes, counts := map[proto.BackendNodeID]bool{}, map[proto.BackendNodeID]int{}
	for _, listener := range l.Listeners {
		counts[listener.Node]++
		switch listener.Type {
		case "click", "dblclick", "contextmenu", "mousedown", "mouseup", "pointerdown", "pointerup":
			nodes[listener.Node] = true
		}
	}
	maps.DeleteFunc(nodes, func(node proto.BackendNodeID, _ bool) bool { return node == 0 || counts[node] > rootListeners })
	return nodes
}

// noteListeners tells the bundle which elements have begun or ceased to listen,
// and reports whether that changes how any of them reads.
func (s *surveyor) noteListeners(ctx context.Context, docs []*Doc, reply cdp.Reply[listenerList]) (changed bool, err error) {
	list, err := reply.Wait(ctx)
	if err != nil {
		return false, err
	}
	added, ceased := list.clickable(), map[*Doc][]int{}
	for node, e := range s.listened {
		if !added[node] {
			delete(s.listened, node)
			ceased[e.Doc] = append(ceased[e.Doc], e.ID)
		}
		delete(added, node)
	}
	for d, ids := range ceased {
		var matters bool
		if err := d.Call(ctx, &matters, "forgetListeners", ids); err != nil && !Gone(err) {
			return true, err
		}
		changed = changed || matters
	}
	if len(added) == 0 {
		return changed, nil
	}
	homes, err := sortByDoc(ctx, docs, added)
	if err != nil {
		return changed, err
	}
	for d, nodes := range homes {
		noted, err := d.handOver(ctx, "noteListeners", nodes)
		if err != nil && !Gone(err) {
			return true, err
		}
		for node, id := range noted {
			s.listened[node] = Element{d, max(id, -id)}
			changed = changed || id > 0
		}
	}
	return changed, nil
}

// sortByDoc finds the document of each listening node. A document's list takes
// in those of its frames, so the innermost document that lists a node has it.
func sortByDoc(ctx context.Context, docs []*Doc, nodes map[proto.BackendNodeID]bool) (map[*Doc][]proto.BackendNodeID, error) {
	lists := make([]listenerList, len(docs))
	var wg sync.WaitGroup
	for i := 1; i < len(docs); i++ {
		wg.Go(func() {
			if document, err := docs[i].pageDocument(ctx); err == nil {
				defer docs[i].Release(document)
				lists[i], _ = askListeners(docs[i], document).Wait(ctx) // a frame that has gone lists nothing
			}
		})
	}
	wg.Wait()
	homes := map[*Doc][]proto.BackendNodeID{}
	for i, list := range slices.Backward(lists) {
		for _, listener := range list.Listeners {
			if nodes[listener.Node] {
				delete(nodes, listener.Node)
				homes[docs[i]] = append(homes[docs[i]], listener.Node)
			}
		}
	}
	if len(nodes) > 0 {
		homes[docs[0]] = slices.Sorted(maps.Keys(nodes))
	}
	return homes, context.Cause(ctx)
}

var lastGroup atomic.Uint64

// handOver calls api[name](...nodes), which answers a number for each node.
// Nodes that have gone meanwhile are left out.
func (d *Doc) handOver(ctx context.Context, name string, nodes []proto.BackendNodeID) (map[proto.BackendNodeID]int, error) {
	const batch = 5000 // well within the number of arguments that a call can take
	session, group := d.Frame.Session, WorldName+strconv.FormatUint(lastGroup.Add(1), 10)
	defer cdp.Send(session, runtime.ReleaseObjectGroup, runtime.ReleaseObjectGroupParams{ObjectGroup: group})
	answers := make(map[proto.BackendNodeID]int, len(nodes))
	for nodes := range slices.Chunk(nodes, batch) {
		replies := make([]cdp.Reply[cdpdom.ResolveNodeResult], len(nodes))
		for i, node := range nodes {
			replies[i] = cdp.Send(session, cdpdom.ResolveNode, cdpdom.ResolveNodeParams{BackendNodeID: node, ExecutionContextID: d.context, ObjectGroup: group})
		}
		var found []proto.BackendNodeID
		var objects []any
		for i, reply := range replies {
			resolved, err := reply.Wait(ctx)
			if err != nil && !refused(err) {
				return answers, err
			}
			if resolved.Object != nil && resolved.Object.ObjectID != "" {
				found, objects = append(found, nodes[i]), append(objects, resolved.Object.ObjectID)
			}
		}
		var numbers []int
		if err := d.Call(ctx, &numbers, name, objects...); err != nil {
			return answers, err
		}
		for i, number := range numbers {
			answers[found[i]] = number
		}
	}
	return answers, nil
}

func refused(err error) bool {
	_, ok := errors.AsType[*cdp.Error](err)
	return ok
}

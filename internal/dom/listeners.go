package dom

import (
	"context"
	"maps"
	"slices"
	"sync"

	proto "github.com/chromedp/cdproto/cdp"
	cdpdom "github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/runtime"

	"github.com/axdrive/axdrive/cdp"
)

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

// kindsByEvent sorts the events that tell what an element is for.
var kindsByEvent = map[string]string{
	"click": "click", "dblclick": "click", "contextmenu": "click", "mousedown": "click", "mouseup": "click",
	"pointerdown": "click", "pointerup": "click", "drop": "drop",
}

// nodes returns the nodes that listen for one kind of event.
func (l listenerList) nodes(kind string) map[proto.BackendNodeID]bool {
	// A framework's root listens for every event there is, on behalf of others.
	const rootListeners = 40
	nodes, counts := map[proto.BackendNodeID]bool{}, map[proto.BackendNodeID]int{}
	for _, listener := range l.Listeners {
		counts[listener.Node]++
		if kindsByEvent[listener.Type] == kind {
			nodes[listener.Node] = true
		}
	}
	maps.DeleteFunc(nodes, func(node proto.BackendNodeID, _ bool) bool { return node == 0 || counts[node] > rootListeners })
	return nodes
}

// noteListeners tells the bundle which elements have begun or ceased to listen,
// and reports whether that changes how any of them reads.
func (s *surveyor) noteListeners(ctx context.Context, docs []*Doc, kind string, added map[proto.BackendNodeID]bool) (changed bool, err error) {
	known, ceased := s.listened[kind], map[*Doc][]int{}
	for node, e := range known {
		if !added[node] {
			delete(known, node)
			ceased[e.Doc] = append(ceased[e.Doc], e.ID)
		}
		delete(added, node)
	}
	for d, ids := range ceased {
		var matters bool
		if err := d.Call(ctx, &matters, "forgetListeners", kind, ids); err != nil && !Gone(err) {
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
		noted, err := d.handOver(ctx, "noteListeners", nodes, kind)
		if err != nil && !Gone(err) {
			return true, err
		}
		for node, id := range noted {
			known[node] = Element{d, max(id, -id)}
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

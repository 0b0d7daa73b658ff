package dom

import (
	"context"
	"errors"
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
	turn     chan struct{}                              // held while findings are applied
	done     uint64                                     // the latest survey that was completed
	learned  uint64                                     // how many surveys found something new
	document runtime.RemoteObjectID                     // the outermost document
	listened map[string]map[proto.BackendNodeID]Element // by kind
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

type surveyedKey struct{}

// AsSurveyed returns a context in which the last survey is good enough, if there was one.
func AsSurveyed(ctx context.Context) context.Context {
	return context.WithValue(ctx, surveyedKey{}, true)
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
		s.turn, s.listened = make(chan struct{}, 1), map[string]map[proto.BackendNodeID]Element{"click": {}, "drop": {}}
	}
	warm, learned := s.done > 0, s.learned
	s.mu.Unlock()
	if warm {
		if send(); ctx.Value(surveyedKey{}) != nil {
			return false, nil
		}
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
		if err := doc.await(ctx); err != nil {
			return nil, err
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
	learned, err := s.findRoots(ctx, docs, count)
	var list listenerList
	if err == nil {
		list, err = listeners.Wait(ctx)
	}
	for kind := range s.listened {
		if err == nil {
			var changed bool
			changed, err = s.noteListeners(ctx, docs, kind, list.nodes(kind))
			learned = learned || changed
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if learned {
		s.learned++
	}
	if err == nil {
		s.done = number
	}
	return err
}

var lastGroup atomic.Uint64

// handOver calls api[name](...args, ...nodes), which answers a number for each node.
// Nodes that have gone meanwhile are left out.
func (d *Doc) handOver(ctx context.Context, name string, nodes []proto.BackendNodeID, args ...any) (map[proto.BackendNodeID]int, error) {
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
		objects := slices.Clone(args)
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

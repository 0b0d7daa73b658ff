package a11y

import (
	"context"
	"errors"
	"strconv"
	"strings"
	"sync"
	"time"

	proto "github.com/chromedp/cdproto/cdp"

	"github.com/axdrive/axdrive/cdp"
	"github.com/axdrive/axdrive/internal/deadline"
	"github.com/axdrive/axdrive/internal/dom"
)

// captureBudget is how many elements and texts of one document are read before
// the rest is left out where it is off screen.
var captureBudget = 4 * maxNodes

// readPatience bounds a read whose context has no deadline.
const readPatience = 30 * time.Second

var errNoAnswer = errors.New("the page is not responding; wait and try again, or reload it")

// request is what one read is asked for. With no budget it reads the viewport.
type request struct {
	budget int
	keep   dom.Element
	// blind is set if it does not matter what is on screen.
	blind bool
	// last, if set, is returned in place of a new read if the page has not changed.
	last *Snapshot
}

// reading is one read of a page, which its capture and views share.
type reading struct {
	request
	began time.Time
	page  *cdp.Page
	main  *dom.Doc
	nodes []*Node
	// version is that of the main document, and secrets how many were known.
	version, secrets int
	kept             map[*dom.Doc]int // in each document, the element that is or leads to keep

	mu      sync.Mutex
	lastIDs map[*dom.Doc]int          // elements with higher ids were met after this read
	passed  map[*dom.Doc]map[int]bool // the elements that a capture had no budget for
	cut     bool

	census *census // made when first needed
}

// patient gives a context that has no deadline one.
func patient(ctx context.Context) (context.Context, context.CancelFunc) {
	return deadline.Default(ctx, readPatience, errNoAnswer)
}

func read(ctx context.Context, p *cdp.Page, want request) (*Snapshot, error) {
	ctx, cancel := patient(ctx)
	defer cancel()
	for tries := 1; ; tries++ {
		r := &reading{request: want, began: time.Now(), page: p, lastIDs: map[*dom.Doc]int{}, passed: map[*dom.Doc]map[int]bool{}}
		s, err := r.run(ctx)
		if !errors.Is(err, dom.ErrDocumentGone) || tries == 5 {
			return s, err
		}
	}
}

func (r *reading) run(ctx context.Context) (_ *Snapshot, err error) {
	if r.main, err = dom.Main(ctx, r.page); err != nil {
		return nil, err
	}
	if r.keep.Doc != nil && r.keep.Doc.Current() {
		owners, err := r.keep.Doc.Owners(ctx)
		if err != nil {
			return nil, err
		}
		r.kept = map[*dom.Doc]int{}
		for _, e := range append(owners, r.keep) {
			r.kept[e.Doc] = e.ID
		}
	}
	r.secrets = len(dom.Secrets(r.page).Literals())
	last := r.last
	if last != nil && (last.document() != r.main || last.read.budget != r.budget || len(r.page.Frames()) > 1) {
		r.last = nil
	}
	top, err := r.document(ctx, r.main, nil, true)
	if r.last = nil; err != nil {
		return nil, err
	} else if top == nil {
		return last, nil
	}
	r.version = top.version
	if err := context.Cause(ctx); err != nil {
		return nil, err // frames were given up for this, and are not at fault
	}
	r.nodes = top.nodes
	if err := r.recallRefs(ctx); err != nil {
		return nil, err
	}
	return &Snapshot{Title: top.title, URL: top.url, Scroll: top.scroll, Nodes: top.nodes, Cut: Cut{Unread: r.cut && r.budget > 0}, read: r}, nil
}

// document reads a document and then, in parallel, its frames. Only clip of its
// viewport shows, or all if that is nil. It returns nil if r.last still holds.
func (r *reading) document(ctx context.Context, d *dom.Doc, clip []int, outermost bool) (*document, error) {
	d.ChildFrames(ctx) // so that the walk can name them
	options := struct {
		Budget int   `json:"budget"`
		Keep   int   `json:"keep"`
		Clip   []int `json:"clip,omitempty"`
		Unless int   `json:"unless"`
		Blind  bool  `json:"blind"`
	}{Budget: r.budget, Keep: r.kept[d], Clip: clip, Blind: r.blind}
	if r.last != nil && d == r.main {
		options.Unless = r.last.read.version
	}
	// The walk is parsed while the page is still busy with the survey.
	type parsed struct {
		doc *document
		err error
	}
	var walked chan parsed
	send := func() {
		walk, done := d.Send("walk", options), make(chan parsed, 1)
		walked = done
		go func() {
			var records string
			if err := walk.Wait(ctx, &records); err != nil || records == "" {
				done <- parsed{nil, err}
				return
			}
			done <- parsed{parse(records, d, dom.Secrets(r.page)), nil}
		}()
	}
	if !outermost {
		send()
	} else if again, err := d.SurveyAround(ctx, send); err != nil {
		return nil, err
	} else if again {
		options.Unless = 0
		send()
	}
	got := <-walked
	doc := got.doc
	if doc == nil {
		return nil, got.err
	}
	r.mu.Lock()
	r.lastIDs[d], r.passed[d], r.cut = doc.lastID, doc.passed, r.cut || doc.cut
	r.mu.Unlock()

	var wg sync.WaitGroup
	for _, owner := range doc.frames {
		wg.Go(func() { r.frame(ctx, d, owner) })
	}
	wg.Wait()
	return doc, nil
}

// frame reads what an iframe shows into its node.
func (r *reading) frame(ctx context.Context, parent *dom.Doc, owner *Node) {
	id, clip := proto.FrameID(owner.takeAttr("frame")), numbers(owner.takeAttr("window"))
	if owner.OffScreen {
		if clip = []int{0, 0, 0, 0}; r.budget == 0 {
			return
		}
	}
	doc, err := inFrame(ctx, parent, id, func(ctx context.Context, d *dom.Doc, ownProcess bool) (*document, error) {
		return r.document(ctx, d, clip, ownProcess)
	})
	if err != nil {
		owner.addState("unreadable")
		return
	}
	owner.Children = doc.nodes
	if doc.scroll != (Scroll{}) {
		owner.setAttr("scroll", doc.scroll.String())
	}
}

// numbers parses whole numbers with spaces between them.
func numbers(text string) (parsed []int) {
	for field := range strings.FieldsSeq(text) {
		n, _ := strconv.Atoi(field)
		parsed = append(parsed, n)
	}
	return parsed
}

package dom

import (
	"errors"
	"iter"
	"maps"
	"slices"
	"sync"

	proto "github.com/chromedp/cdproto/cdp"

	"github.com/axdrive/axdrive/cdp"
)

// The ways in which a ref names nothing, beside ErrElementGone.
var (
	ErrUnknownRef      = errors.New("no such ref is known; read the page and use a ref that it shows")
	ErrEarlierDocument = errors.New("the ref is from a page that has since been left or reloaded; read the page again")
	ErrOtherTab        = errors.New("the ref does not belong to this tab; read this tab and use a ref that it shows")
)

// maxSpans bounds what is remembered of refs that no longer name anything.
const maxSpans = 4096

// numbering hands out a browser's ref numbers, and remembers where they went.
type numbering struct {
	mu    sync.Mutex
	last  int
	tabs  int
	spans []span
}

// span is a run of numbers, up to the next span, that went to one document.
type span struct {
	first int
	home  home
}

// home names a document without keeping it or its tab alive.
type home struct {
	tab      int
	frame    proto.FrameID
	document uint64
}

func (n *numbering) next(h home) int {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.last++
	if len(n.spans) == 0 || n.spans[len(n.spans)-1].home != h {
		if len(n.spans) == maxSpans {
			n.spans = slices.Delete(n.spans, 0, maxSpans/2)
		}
		n.spans = append(n.spans, span{n.last, h})
	}
	return n.last
}

func (n *numbering) homeOf(number int) (home, bool) {
	n.mu.Lock()
	defer n.mu.Unlock()
	after, _ := slices.BinarySearchFunc(n.spans, number+1, func(s span, first int) int { return s.first - first })
	if after == 0 || number > n.last {
		return home{}, false
	}
	return n.spans[after-1].home, true
}

// Ref ties a number to an element. Memo is for the table's user.
type Ref[T any] struct {
	Number  int
	Element Element
	Memo    T
}

// Refs is one tab's table of refs. Hold its lock to use it or its entries.
type Refs[T any] struct {
	sync.Mutex
	page     *cdp.Page
	numbers  *numbering
	tab      int
	byNumber map[int]*Ref[T]
	byDoc    map[*Doc]map[int]*Ref[T]
}

// RefsOf returns a tab's table.
func RefsOf[T any](p *cdp.Page) *Refs[T] {
	return cdp.Local(p, func() *Refs[T] {
		numbers := cdp.Local(p.Conn(), func() *numbering { return &numbering{} })
		numbers.mu.Lock()
		defer numbers.mu.Unlock()
		numbers.tabs++
		return &Refs[T]{page: p, numbers: numbers, tab: numbers.tabs, byNumber: map[int]*Ref[T]{}, byDoc: map[*Doc]map[int]*Ref[T]{}}
	})
}

// Of returns an element's ref, or nil.
func (t *Refs[T]) Of(e Element) *Ref[T] { return t.byDoc[e.Doc][e.ID] }

// Give returns an element's ref, which it makes if need be.
func (t *Refs[T]) Give(e Element) *Ref[T] {
	if r := t.Of(e); r != nil {
		return r
	}
	if t.byDoc[e.Doc] == nil {
		t.dropDeparted()
		t.byDoc[e.Doc] = map[int]*Ref[T]{}
	}
	r := &Ref[T]{Number: t.numbers.next(home{t.tab, e.Doc.Frame.ID, e.Doc.Frame.Document}), Element: e}
	t.byNumber[r.Number], t.byDoc[e.Doc][e.ID] = r, r
	return r
}

func (t *Refs[T]) dropDeparted() {
	for d, refs := range t.byDoc {
		if !d.Current() {
			for _, r := range refs {
				delete(t.byNumber, r.Number)
			}
			delete(t.byDoc, d)
		}
	}
}

// Find returns the ref with a number, or says why there is none.
func (t *Refs[T]) Find(number int) (*Ref[T], error) {
	if r := t.byNumber[number]; r != nil {
		if !r.Element.Doc.Current() {
			return nil, ErrEarlierDocument
		}
		return r, nil
	}
	h, ok := t.numbers.homeOf(number)
	if !ok {
		return nil, ErrUnknownRef
	}
	if h.tab != t.tab {
		return nil, ErrOtherTab
	}
	if frame, ok := t.page.Frame(h.frame); !ok || frame.Document != h.document {
		return nil, ErrEarlierDocument
	}
	return nil, ErrElementGone
}

// In yields the refs of one document.
func (t *Refs[T]) In(d *Doc) iter.Seq[*Ref[T]] { return maps.Values(t.byDoc[d]) }

// Len returns the number of refs in the table.
func (t *Refs[T]) Len() int { return len(t.byNumber) }

// Move passes the ref of one element to another of its document that has none,
// and returns it. If either has changed hands meanwhile, it returns nil.
func (t *Refs[T]) Move(from, to Element) *Ref[T] {
	r := t.Of(from)
	if r == nil || t.Of(to) != nil {
		return nil
	}
	delete(t.byDoc[from.Doc], from.ID)
	r.Element, t.byDoc[to.Doc][to.ID] = to, r
	return r
}

// Drop forgets the ref of an element that is gone.
func (t *Refs[T]) Drop(e Element) {
	if r := t.Of(e); r != nil {
		delete(t.byNumber, r.Number)
		delete(t.byDoc[e.Doc], e.ID)
	}
}

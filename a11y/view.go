package a11y

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Filter chooses the lines of a snapshot.
type Filter string

// The filters.
const (
	// Viewport keeps what is on screen, with an open modal dialog first.
	Viewport Filter = ""
	// Interactive keeps the controls on screen, and the rows that they are in.
	Interactive Filter = "interactive"
	// All keeps what is scrolled out of view too.
	All Filter = "all"
)

const (
	maxNodes        = 10_000
	defaultDepth    = 15
	defaultMaxChars = 50_000
	// shownOptions is how many options of a select are listed, beside its choice.
	shownOptions = 20
)

// Options say what to read. A nil *Options means the defaults.
type Options struct {
	Filter Filter
	// Depth is how many levels to print. The default is 15.
	Depth int
	// Ref reads one element and what it holds, on screen or not.
	Ref string
	// MaxChars bounds the text, though the first line of the page, one more
	// line and the note of the cut are always printed. The default is 50,000.
	MaxChars int
	// Offset is how many lines to skip, to read on past a cut. See [Cut.Next].
	Offset int
}

var errNotInSnapshot = errors.New("the element is not in this snapshot; read the page again")

// resolved checks the options and fills in the defaults.
func (opts *Options) resolved() (o Options, err error) {
	if opts != nil {
		o = *opts
	}
	if o.Filter != Viewport && o.Filter != Interactive && o.Filter != All {
		return o, fmt.Errorf("there is no filter %q; use %q or %q, or none for the viewport", shorten(string(o.Filter), 40), Interactive, All)
	}
	if o.Depth < 0 || o.MaxChars < 0 || o.Offset < 0 {
		return o, errors.New("depth, offset and the character limit cannot be negative")
	}
	if o.Offset > maxOffset {
		return o, fmt.Errorf("the offset cannot pass %d; scroll, or read a part by ref", maxOffset)
	}
	if o.Ref != "" {
		number, err := parseRef(o.Ref)
		if err != nil {
			return o, err
		}
		o.Ref = formatRef(number)
	}
	o.Depth, o.MaxChars = cmp.Or(o.Depth, defaultDepth), cmp.Or(o.MaxChars, defaultMaxChars)
	return o, nil
}

const maxOffset = 1_000_000

// View returns what [Take] would have at the moment of a [Capture], without
// asking Chrome. Its lines get refs, and count as shown.
func (s *Snapshot) View(opts *Options) (*Snapshot, error) {
	o, err := opts.resolved()
	if err != nil {
		return nil, err
	}
	f := filter{onScreen: o.Filter != All && o.Ref == "", controls: o.Filter == Interactive}
	nodes := s.Nodes
	if o.Ref != "" {
		if f.root = s.byRef(o.Ref); f.root == nil {
			return nil, fmt.Errorf("%s: %w", o.Ref, errNotInSnapshot)
		}
		nodes = []*Node{f.root}
	}
	nodes, _ = f.apply(nil, nodes)
	nodes = append(f.modals, nodes...)
	if f.controls {
		nodes = f.keepControls(nil, nodes)
	}

	view := &Snapshot{Title: s.Title, URL: s.URL, Scroll: s.Scroll, read: s.read}
	const longestNote = 160
	pg := pager{Options: o, room: o.MaxChars - width(view.appendHeading(nil)) - longestNote}
	view.Nodes = pg.page(nodes, 0)
	view.Cut = pg.cut
	view.Cut.Unread = s.Cut.Unread && !f.onScreen && (f.root == nil || f.root.is(partial))
	if o.Offset > 0 && pg.printed == 0 && !view.Cut.Unread {
		return nil, fmt.Errorf("offset %d is past the end: there are %s", o.Offset, plural(pg.at, "line"))
	}
	s.read.show(preorder(view.Nodes), needsRef)
	return view, nil
}

func (s *Snapshot) byRef(ref string) *Node {
	if s.read != nil {
		if e, err := elementOf(s.read.page, ref); err == nil {
			return s.byElement(e)
		}
	}
	for n := range s.All() {
		if n.Ref == ref {
			return n
		}
	}
	return nil
}

// filter copies the nodes that a view keeps.
type filter struct {
	onScreen, controls bool
	root               *Node   // the node asked for by ref
	modals             []*Node // taken out, to be printed first
}

// apply appends copies of nodes to kept, and counts the items that it leaves out.
func (f *filter) apply(kept, nodes []*Node) (_ []*Node, outside int) {
	options := 0
	for _, n := range nodes {
		if n == nil {
			continue
		}
		if n.is(option) && !n.Has("selected") && (f.root == nil || n.place.up != f.root.place) {
			if options++; options > shownOptions {
				outside++
				continue
			}
		}
		before := len(kept)
		if kept = f.copy(kept, n); len(kept) == before && n.is(item) {
			outside++
		}
	}
	return kept, outside
}

func (f *filter) copy(kept []*Node, n *Node) []*Node {
	children, outside := f.apply(nil, n.Children)
	if f.onScreen && n.OffScreen && len(children) == 0 {
		return kept
	}
	c := n.bare()
	if n == f.root {
		c.traits |= asked | whole
	}
	if outside += n.passed; outside > 0 {
		key := "outside"
		if n.Role == "combobox" {
			key = "more"
		}
		c.setAttr(key, strconv.Itoa(outside))
	}
	if f.onScreen && len(n.Children) > 0 && dissolves(c, children) {
		return append(kept, inherit(c, children)...)
	}
	c.Children = children
	if f.onScreen && c.Has("modal") {
		f.modals = slices.Insert(f.modals, 0, c) // the last one is on top
		return kept
	}
	return append(kept, c)
}

// keepControls appends the controls among nodes to kept, within their rows.
func (f *filter) keepControls(kept, nodes []*Node) []*Node {
	for _, n := range nodes {
		isRow := n.Role == "row" || n.Role == "listitem" || n.Role == "group" || n.Role == "article" || n.Role == "radiogroup" || isDialog(n.Role)
		stays := n.Interactive || n.source() == f.root || n.Attr("scroll") != "" || n.Role == "canvas" || n.Has("unreadable") || n.Has("droppable")
		if !isRow && !stays {
			kept = f.keepControls(kept, n.Children)
			continue
		}
		about := ""
		if isRow || n.Interactive {
			about = looseText(n)
		}
		n.Children = f.keepControls(nil, n.Children)
		if !stays && (len(n.Children) == 0 || about == "" && n.Name == "" && !isDialog(n.Role) && len(n.Children) == 1) {
			kept = append(kept, n.Children...)
			continue
		}
		if about != "" {
			n.Children = slices.Insert(n.Children, 0, &Node{Role: RoleText, Name: about, element: n.element})
		}
		kept = append(kept, n)
	}
	return kept
}

// looseText sums up the text of a row that no control or inner row holds. Each
// piece is cut by itself, so that a long description leaves room for the price.
func looseText(row *Node) string {
	const maxPieces, maxPiece = 12, 60
	var pieces []string
	var gather func(nodes []*Node)
	gather = func(nodes []*Node) {
		for _, n := range nodes {
			switch {
			case len(pieces) == maxPieces:
				return
			case n.Interactive, len(n.Children) > 0 && n.is(holdsControl|holdsLink) && !isCell(n.Role):
			case n.Name != "" && n.Role != "image":
				pieces = append(pieces, shorten(n.Name, maxPiece))
			default:
				gather(n.Children)
			}
		}
	}
	gather(row.Children)
	return strings.Join(pieces, cellSeparator)
}

// pager cuts a filtered tree down to a view's limits.
type pager struct {
	Options
	room    int // characters
	at      int // lines met, printed or not
	printed int
	above   int // skipped lines that are printed again
	cut     Cut
	line    []byte
}

func (p *pager) page(nodes []*Node, depth int) []*Node {
	kept := nodes[:0]
	for _, n := range nodes {
		deep := 0
		if depth+1 == p.Depth && len(n.Children) > 0 {
			deep = count(n.Children)
			n.Children = nil
			n.Attrs = slices.DeleteFunc(slices.Clone(n.Attrs), func(a Attr) bool { return a.Key == "more" })
			n.setAttr("more", strconv.Itoa(deep))
		}
		p.at++
		switch {
		case p.at <= p.Offset:
			// A skipped line is printed again if it holds the first that is not.
			size := p.measure(n, depth)
			p.room, p.above = p.room-size, p.above+1
			if n.Children = p.page(n.Children, depth+1); len(n.Children) == 0 {
				p.room, p.above = p.room+size, p.above-1
				continue
			}
		case p.cut.Lines == 0 && p.admit(n, depth):
			p.cut.Deep += deep
			n.Children = p.page(n.Children, depth+1)
		default:
			if p.cut.Lines++; p.cut.Lines == 1 {
				p.cut.Next = p.at - 1
			}
			p.page(n.Children, depth+1)
			continue
		}
		kept = append(kept, n)
	}
	return kept
}

func (p *pager) measure(n *Node, depth int) int {
	p.line = n.appendLine(p.line[:0])
	size := 1 + 2*depth + width(p.line)
	if n.Ref == "" && needsRef(n) {
		size += len(" [ref_12345678]")
	}
	return size
}

// admit makes room for a line if it can. The first is shortened to fit, since
// paging could not go on without it.
func (p *pager) admit(n *Node, depth int) bool {
	size := p.measure(n, depth)
	if p.printed == 0 && size > p.room {
		limit := max(p.room/(4+2*len(n.Attrs)), 20)
		n.Name, n.Attrs = shorten(n.Name, limit), slices.Clone(n.Attrs)
		for i := range n.Attrs {
			n.Attrs[i].Value = shorten(n.Attrs[i].Value, limit)
		}
		size = p.measure(n, depth)
	} else if size > p.room || p.printed+p.above >= maxNodes {
		return false
	}
	p.room -= size
	p.printed++
	return true
}

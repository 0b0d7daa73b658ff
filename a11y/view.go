package a11y

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// shownOptions is how many options of a select are listed, beside its choice.
const shownOptions = 20

var errNotInSnapshot = errors.New("the element is not in this snapshot; read the page again")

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
	view.Cut, view.size = pg.cut, pg.bytes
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

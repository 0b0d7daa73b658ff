package a11y

import (
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/axdrive/axdrive/internal/dom"
)

// RoleText is the role of a run of plain text, which is the node's Name.
const RoleText = "text"

// Node is one line of a snapshot, with the lines below it.
type Node struct {
	// Role is an ARIA role, [RoleText], or one of clickable, scrollable,
	// iframe, canvas, audio and video.
	Role string `json:"role"`
	Name string `json:"name,omitempty"`
	// Ref is empty until the node has been shown, and on lines that need none.
	Ref    string   `json:"ref,omitempty"`
	States []string `json:"states,omitempty"`
	Attrs  []Attr   `json:"attrs,omitempty"`
	// Interactive is set on what can be clicked, dragged or typed into.
	Interactive bool `json:"interactive,omitempty"`
	// OffScreen is set if the node's own box cannot be seen without scrolling.
	// A read with the filter All does not measure that.
	OffScreen bool    `json:"offScreen,omitempty"`
	Children  []*Node `json:"children,omitempty"`

	element dom.Element
	place   *place
	traits  trait
	label   string // the name that a ref is held to, which a line may leave out
	passed  int    // items of its own that the read left out as off screen

	origin *Node // the node of the capture that this one is a copy of
	id     *identity
	row    *Node // what gave id its row
}

// Attr is one key="value" of a line.
type Attr struct {
	Key   string `json:"key"`
	Value string `json:"value"`
}

// trait is a set of facts about a node that its line does not tell.
type trait uint16

// The first six are recordFlag of the page script.
const (
	onScreen trait = 1 << iota
	control
	repeated // it stands beside another of its kind
	modal
	asked // it was asked for by ref
	editable

	item         // it is an item of a list or table, or all that is left of one
	partial      // the read left out some of its content
	derived      // its name was made from its content here, not in the page
	header       // it is a row of column headers
	option       // it belongs to a select, and is chosen through that
	whole        // its line is printed without shortening
	holdsText    // it is or holds text or a heading
	holdsLink    // it is or holds a link
	holdsControl // it is or holds any other control

	holdings = holdsText | holdsLink | holdsControl
)

func (n *Node) is(t trait) bool { return n.traits&t != 0 }

// vaguelyNamed reports whether a node's name was made from only part of its content.
func (n *Node) vaguelyNamed() bool { return n.is(derived) && n.is(partial) }

// place is where an element stood in its document.
type place struct {
	id, depth int
	up        *place
}

// Element returns the node's element, or for text the element that holds it.
// It is zero for a node that was not read from Chrome.
func (n *Node) Element() dom.Element { return n.element }

// Has reports whether the node is in a state, such as "checked".
func (n *Node) Has(state string) bool { return slices.Contains(n.States, state) }

// Attr returns the value of an attribute, or "".
func (n *Node) Attr(key string) string {
	for _, a := range n.Attrs {
		if a.Key == key {
			return a.Value
		}
	}
	return ""
}

// setAttr leaves the slice alone, since copies of a node share it.
func (n *Node) setAttr(key, value string) {
	n.Attrs = append(slices.Clip(n.Attrs), Attr{key, value})
}

func (n *Node) takeAttr(key string) string {
	value := n.Attr(key)
	n.Attrs = slices.DeleteFunc(n.Attrs, func(a Attr) bool { return a.Key == key })
	return value
}

func (n *Node) addState(state string) {
	if !n.Has(state) {
		n.States = append(slices.Clip(n.States), state)
	}
}

// source returns the node as it was read.
func (n *Node) source() *Node {
	if n.origin != nil {
		return n.origin
	}
	return n
}

// bare returns a copy of the node without its children.
func (n *Node) bare() *Node {
	c := *n
	c.Children, c.origin = nil, n.source()
	return &c
}

// summary returns the start of the text of a node and those below it, without
// buttons and without skip, in at most limit characters.
func (n *Node) summary(skip *Node, limit int) string {
	var names []string
	length := 0
	for c := range n.All() {
		if c != skip && c.Name != "" && c.Role != "button" {
			names, length = append(names, c.Name), length+len(c.Name)
		}
		if length > utf8.UTFMax*limit {
			break
		}
	}
	return shorten(strings.Join(names, " "), limit)
}

// All yields the node and every node below it, in reading order.
func (n *Node) All() iter.Seq[*Node] { return preorder([]*Node{n}) }

func preorder(nodes []*Node) iter.Seq[*Node] {
	return func(yield func(*Node) bool) { visit(nodes, yield) }
}

func visit(nodes []*Node, yield func(*Node) bool) bool {
	for _, n := range nodes {
		if n != nil && (!yield(n) || !visit(n.Children, yield)) {
			return false
		}
	}
	return true
}

func count(nodes []*Node) (total int) {
	for range preorder(nodes) {
		total++
	}
	return total
}

package a11y

import (
	"hash/maphash"
	"slices"
	"sort"

	"github.com/axdrive/axdrive/internal/dom"
)

// entry is a node as a diff sees it.
type entry struct {
	node     *Node
	parent   *entry
	children []*entry
	index    int // in reading order
	// Hashes of its role and name, of its line, and of that with all below it.
	name, line, content uint64

	partner *entry // the same thing in the other snapshot
	moved   bool
}

var diffSeed = maphash.MakeSeed()

// flatten returns a snapshot's entries in reading order, after one for the page.
func flatten(s *Snapshot) []*entry {
	store := make([]entry, count(s.Nodes)+1)
	entries := make([]*entry, 0, len(store))
	var add func(n *Node, parent *entry) *entry
	add = func(n *Node, parent *entry) *entry {
		e := &store[len(entries)]
		*e = entry{node: n, parent: parent, index: len(entries), name: mix(hashOf(n.Role), hashOf(n.Name))}
		entries = append(entries, e)
		e.line = e.name
		// Neither scrolling nor the focus is a change of content.
		for _, state := range n.States {
			if state != "focused" {
				e.line = mix(e.line, hashOf(state))
			}
		}
		for _, a := range n.Attrs {
			if a.Key != "scroll" && a.Key != "outside" {
				e.line = mix(mix(e.line, hashOf(a.Key)), hashOf(a.Value))
			}
		}
		e.content = e.line
		for _, c := range n.Children {
			if c != nil {
				child := add(c, e)
				e.children, e.content = append(e.children, child), mix(e.content, child.content)
			}
		}
		return e
	}
	add(&Node{Children: s.Nodes}, nil)
	return entries
}

func hashOf(text string) uint64 { return maphash.String(diffSeed, text) }
func mix(a, b uint64) uint64    { return maphash.Comparable(diffSeed, [2]uint64{a, b}) }

func link(a, b *entry) { a.partner, b.partner = b, a }

// pair finds each entry's partner: by element, by ref, and then by content.
func pair(before, after []*entry) {
	link(before[0], after[0])
	pairBy(before, after, func(e *entry) (dom.Element, bool) {
		return e.node.element, e.node.element.Doc != nil && e.node.Role != RoleText
	})
	pairBy(before, after, func(e *entry) (string, bool) { return e.node.Ref, e.node.Ref != "" && e.node.Role != RoleText })
	pairHolders(after)
	descend := func(pairChildren func(old, now []*entry)) {
		for _, e := range after {
			if e.partner != nil && len(e.children) > 0 {
				pairChildren(e.partner.children, e.children)
			}
		}
	}
	descend(pairUnchanged)
	pairUnique(before, after)
	descend(func(old, now []*entry) {
		pairUnchanged(old, now)
		pairBy(old, now, func(e *entry) (uint64, bool) { return e.name, e.node.Name != "" })
		// Rows that were drawn again with a change still begin alike.
		pairBy(old, now, func(e *entry) (uint64, bool) {
			if len(e.children) == 0 {
				return 0, false
			}
			return mix(e.name, e.children[0].name), true
		})
		pairInPlace(old, now)
	})
	markMoves(after)
}

// pairHolders pairs what was drawn again around the same children, such as a
// column whose title counts its cards.
func pairHolders(after []*entry) {
	for _, e := range slices.Backward(after) {
		if e.partner != nil {
			continue
		}
		votes, voters := map[*entry]int{}, 0
		for _, c := range e.children {
			if c.partner != nil {
				votes[c.partner.parent]++
				voters++
			}
		}
		for old, count := range votes {
			if 2*count > voters && old.partner == nil && old.node.Role == e.node.Role {
				link(old, e) // only one can have most of the votes
			}
		}
	}
}

// pairBy pairs the single entries that have the same key, in order.
func pairBy[K comparable](old, now []*entry, keyOf func(*entry) (K, bool)) {
	var waiting map[K][]*entry
	for _, e := range old {
		if e.partner != nil {
			continue
		}
		if key, ok := keyOf(e); ok {
			if waiting == nil {
				waiting = map[K][]*entry{}
			}
			waiting[key] = append(waiting[key], e)
		}
	}
	if waiting == nil {
		return
	}
	for _, e := range now {
		if e.partner != nil {
			continue
		}
		if key, ok := keyOf(e); ok && len(waiting[key]) > 0 {
			link(waiting[key][0], e)
			waiting[key] = waiting[key][1:]
		}
	}
}

// pairUnchanged pairs siblings of the same content: first from both ends, then
// those that follow the same thing, so that a repeated text finds its own place.
func pairUnchanged(old, now []*entry) {
	same := func(a, b *entry) bool {
		if a.partner == nil && b.partner == nil && a.content == b.content {
			link(a, b)
		}
		return a.partner == b
	}
	for len(old) > 0 && len(now) > 0 && same(old[0], now[0]) {
		old, now = old[1:], now[1:]
	}
	for len(old) > 0 && len(now) > 0 && same(old[len(old)-1], now[len(now)-1]) {
		old, now = old[:len(old)-1], now[:len(now)-1]
	}
	if len(old) == 0 || len(now) == 0 {
		return
	}
	linkUnique(old, now, link)
	places := make(map[*entry]int, len(old))
	for i, e := range old {
		places[e] = i
	}
	for i := 1; i < len(now); i++ {
		if at, ok := places[now[i-1].partner]; ok && at+1 < len(old) {
			same(old[at+1], now[i])
		}
	}
	for i := len(now) - 2; i >= 0; i-- {
		if at, ok := places[now[i+1].partner]; ok && at > 0 {
			same(old[at-1], now[i])
		}
	}
	pairBy(old, now, func(e *entry) (uint64, bool) { return e.content, len(e.children) > 0 || e.node.Role != RoleText })
}

// linkUnique calls join for single entries whose content occurs once on each side.
func linkUnique(old, now []*entry, join func(a, b *entry)) {
	type sides struct {
		old, now *entry
		many     bool
	}
	found := map[uint64]*sides{}
	for _, e := range old {
		if e.partner == nil {
			found[e.content] = &sides{old: e, many: found[e.content] != nil}
		}
	}
	for _, e := range now {
		if s := found[e.content]; s != nil && e.partner == nil {
			s.many, s.now = s.many || s.now != nil, e
		}
	}
	for _, e := range now {
		if s := found[e.content]; s != nil && !s.many && s.now == e && e.partner == nil && s.old.partner == nil {
			join(s.old, e)
		}
	}
}

// pairUnique pairs what was drawn again under another parent.
func pairUnique(before, after []*entry) {
	linkUnique(before, after, func(a, b *entry) {
		// A bare number in another row is another fact, not the same one moved.
		if b.node.Role != RoleText || anchorOf(a).partner == anchorOf(b) {
			link(a, b)
		}
	})
}

// anchorOf returns the nearest ancestor that is in both snapshots.
func anchorOf(e *entry) *entry {
	for e = e.parent; e.partner == nil; {
		e = e.parent
	}
	return e
}

// pairInPlace takes a line that stands where another of its role stood for that
// one, changed. A new control is never taken for another, as it has another ref.
func pairInPlace(old, now []*entry) {
	type spot struct {
		after *entry
		role  string
	}
	spots := map[*entry]spot{}
	for _, siblings := range [][]*entry{old, now} {
		var after *entry
		for _, e := range siblings {
			if e.partner == nil {
				spots[e] = spot{after, e.node.Role}
			} else if after = e; len(now) > 0 && e.parent == now[0].parent {
				after = e.partner
			}
		}
	}
	pairBy(old, now, func(e *entry) (spot, bool) {
		// A group is nothing but its content, so one with other content is another.
		return spots[e], !e.node.Interactive && e.node.Role != "group"
	})
}

// markMoves marks the fewest entries whose moving explains the new order.
func markMoves(after []*entry) {
	siblings := map[*entry][]*entry{}
	for _, e := range after[1:] {
		if e.partner == nil {
			continue
		}
		if anchor := anchorOf(e); anchor.partner == anchorOf(e.partner) {
			siblings[anchor] = append(siblings[anchor], e)
		} else {
			e.moved = true
		}
	}
	for _, list := range siblings {
		if slices.IsSortedFunc(list, func(a, b *entry) int { return a.partner.index - b.partner.index }) {
			continue
		}
		// The longest run that kept its order stayed.
		var ends []int
		previous := make([]int, len(list))
		for i, e := range list {
			e.moved = true
			at := sort.Search(len(ends), func(j int) bool { return list[ends[j]].partner.index > e.partner.index })
			if previous[i] = -1; at > 0 {
				previous[i] = ends[at-1]
			}
			if at == len(ends) {
				ends = append(ends, i)
			}
			ends[at] = i
		}
		for i := ends[len(ends)-1]; i >= 0; i = previous[i] {
			list[i].moved = false
		}
	}
}

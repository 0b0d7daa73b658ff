package a11y

import (
	"cmp"
	"slices"

	"github.com/axdrive/axdrive/internal/dom"
)

// The bounds of a diff.
const (
	maxDiffLines = 60
	maxDiffChars = 5000
	// maxRemovedLines is lower, as what has gone matters less than what has come.
	maxRemovedLines = 12
	// minFreshLines is the fewest new lines that can make a page mostly new.
	minFreshLines = 30
	// minShuffled is the fewest moves that are better read afresh.
	minShuffled = 5
)

// Diff returns what changed between two captures of a page, on screen or off.
// Scrolling is no change, and nor is drawing the same thing again. What it
// prints gets refs and counts as shown. A nil before means a new document.
func Diff(before, after *Snapshot) *Changes {
	if after == nil {
		return &Changes{}
	}
	if before == nil || before.document() != nil && after.document() != nil && before.document() != after.document() {
		fresh, _ := after.View(nil) // the defaults are valid
		return &Changes{Fresh: fresh}
	}
	before.scrubAgain()
	old, now := flatten(before), flatten(after)
	pair(old, now)
	d := differ{before: before, after: after}
	d.collect(now[0])
	if d.mostlyNew(len(now)) {
		return d.fresh()
	}
	changes := &Changes{Cut: d.bound()}
	if before.Title != after.Title {
		changes.Title = &after.Title
	}
	changes.Lines = d.lines()
	changes.Focus = d.focus(now)
	d.show(changes)
	return changes
}

// scrubAgain applies the secrets that have become known since a capture, which a
// diff would otherwise give away as what a line was before.
func (s *Snapshot) scrubAgain() {
	if s.read == nil {
		return
	}
	secrets := dom.Secrets(s.read.page)
	if known := len(secrets.Literals()); known != s.read.secrets {
		s.read.secrets, s.Title = known, secrets.String(s.Title)
		for n := range s.All() {
			n.Name = secrets.String(n.Name)
			for i, a := range n.Attrs {
				n.Attrs[i].Value = secrets.String(a.Value)
			}
		}
	}
}

// edit is one changed line.
type edit struct {
	kind   Kind
	entry  *entry
	parent *entry // in the new tree; for a removal, the nearest that is still there
	after  *entry
	cut    bool
}

type differ struct {
	before, after *Snapshot
	edits         []*edit
}

// collect lists the edits below an entry of the new tree, in reading order.
func (d *differ) collect(parent *entry) {
	if parent.partner != nil {
		for _, old := range parent.partner.children {
			d.collectRemoved(old, parent)
		}
	}
	var previous *entry
	for _, e := range parent.children {
		switch {
		case e.partner == nil:
			if !unsure(e, d.before) {
				d.edits = append(d.edits, &edit{kind: Added, entry: e, parent: parent})
			}
		case e.moved:
			d.edits = append(d.edits, &edit{kind: Moved, entry: e, parent: parent, after: previous})
		case e.line != e.partner.line:
			d.edits = append(d.edits, &edit{kind: Changed, entry: e, parent: parent})
		}
		d.collect(e)
		previous = e
	}
}

func (d *differ) collectRemoved(old, parent *entry) {
	if old.partner != nil {
		return
	}
	if !unsure(old, d.after) {
		d.edits = append(d.edits, &edit{kind: Removed, entry: old, parent: parent})
	}
	for _, c := range old.children {
		d.collectRemoved(c, parent)
	}
}

// unsure reports whether a line may be missing from the other snapshot only
// because that could not read so far, which scrolling would pass off as change.
func unsure(e *entry, other *Snapshot) bool {
	if !other.Cut.Unread || other.read == nil {
		return false
	}
	for at := e.node.place; at != nil; at = at.up {
		if other.read.passed[e.node.element.Doc][at.id] {
			return true
		}
	}
	return false
}

func (d *differ) mostlyNew(total int) bool {
	news, shuffled, inSight := 0, 0, 0
	for _, e := range d.edits {
		switch e.kind {
		case Added, Changed:
			news++
		case Moved:
			shuffled++
		}
		if e.kind != Removed && !e.entry.node.OffScreen {
			inSight++
		}
	}
	// Nobody can follow a sorted table as a list of moves.
	return news >= minFreshLines && 3*news > 2*total || shuffled >= minShuffled && inSight >= 2*minShuffled
}

func (d *differ) fresh() *Changes {
	fresh, _ := d.after.View(nil) // the defaults are valid
	printed := map[*Node]bool{}
	for n := range fresh.All() {
		printed[n.source()] = true
	}
	changes := &Changes{Fresh: fresh}
	for _, e := range d.edits {
		if !printed[e.entry.node.source()] {
			changes.Cut++
		}
	}
	return changes
}

// bound marks the edits that there is no room for, and counts them. Alerts and
// dialogs come first, and then what is on screen.
func (d *differ) bound() (cut int) {
	ranks := map[*entry]int{}
	for _, e := range d.edits { // parents come before their children
		n, rank := e.entry.node, 1
		if n.OffScreen {
			rank = 3
		}
		if e.kind == Removed {
			rank++
		} else if outer, ok := ranks[e.parent]; ok && outer == 0 && !n.OffScreen || announces(n) || announces(e.parent.node) {
			rank = 0
		}
		ranks[e.entry] = rank
	}
	byRank := slices.SortedStableFunc(slices.Values(d.edits), func(a, b *edit) int { return cmp.Compare(ranks[a.entry], ranks[b.entry]) })
	lines, removed, chars := 0, 0, 0
	var line []byte
	for _, e := range byRank {
		if e.cut = lines == maxDiffLines || chars > maxDiffChars || e.kind == Removed && removed == maxRemovedLines; e.cut {
			cut++
			continue
		}
		if lines++; e.kind == Removed {
			removed++
		}
		line = e.change().appendTo(line[:0])
		chars += width(line)
	}
	return cut
}

func announces(n *Node) bool { return n.Role == "alert" || n.Role == "status" || isDialog(n.Role) }

func (e *edit) change() Change {
	c := Change{Kind: e.kind, Node: e.entry.node.bare()}
	c.Node.Name = shorten(c.Node.Name, 2*maxValue)
	// A wrapper that came or went around lines that stayed is known only by them.
	if children := e.entry.children; c.Node.Name == "" && len(children) > 0 && !slices.ContainsFunc(children, func(c *entry) bool { return c.partner == nil || c.moved }) {
		c.Node.Name = brief(e.entry.node).Name
	}
	if e.kind == Removed {
		c.Node.Name, c.Node.States, c.Node.Attrs = shorten(c.Node.Name, 80), nil, nil
	} else if e.entry.partner != nil && e.entry.line != e.entry.partner.line {
		c.Was = e.entry.partner.node.bare()
	}
	if e.after != nil {
		c.After = brief(e.after.node)
	}
	return c
}

// brief returns just enough of a line to know it by.
func brief(n *Node) *Node {
	const limit = 50
	name := n.Name
	if name == "" && (n.is(item) || n.Role == "group" || n.Role == "listitem" || n.Role == "row" || n.Role == "article" || n.Role == "clickable") {
		name = n.summary(nil, limit)
	}
	return &Node{Role: n.Role, Name: shorten(name, limit), Ref: n.Ref, element: n.element}
}

// lines turns the edits into lines, each below the one that holds it.
func (d *differ) lines() (lines []Change) {
	depths := map[*entry]int{} // of the children of the entries printed in the current run
	var context *entry
	for _, e := range d.edits {
		if e.cut {
			continue
		}
		holder := contextOf(e.parent)
		depth, within := depths[e.entry.parent]
		if !within {
			if depth, within = depths[holder]; !within {
				clear(depths)
				context = nil
			}
		}
		if !within && holder != nil && holder != context {
			context, depth = holder, 1
			depths[holder] = depth
			lines = append(lines, Change{Kind: Context, Node: brief(holder.node)})
		}
		for stale, deeper := range depths {
			if deeper > depth {
				delete(depths, stale)
			}
		}
		change := e.change()
		change.Depth, depths[e.entry] = depth, depth+1
		lines = append(lines, change)
	}
	return lines
}

// contextOf returns the nearest entry, from e up, that tells where a line is.
func contextOf(e *entry) *entry {
	for ; e.parent != nil; e = e.parent {
		if n := e.node; brief(n).Name != "" || announces(n) || n.Role == "iframe" || n.Role == "log" || n.Interactive {
			return e
		}
	}
	return nil
}

// focus returns where the focus went, if no printed line shows it.
func (d *differ) focus(now []*entry) *Node {
	i := slices.IndexFunc(now, func(e *entry) bool { return e.node.Has("focused") })
	if i < 0 || now[i].partner == nil || now[i].partner.node.Has("focused") ||
		slices.ContainsFunc(d.edits, func(e *edit) bool { return e.entry == now[i] && !e.cut }) {
		return nil
	}
	n := now[i].node.bare()
	n.Name, n.States, n.Attrs = shorten(n.Name, 80), nil, nil
	return n
}

// show gives the printed lines their refs. The rows whose every change was
// printed count as shown too, for the controls in them.
func (d *differ) show(changes *Changes) {
	r := d.after.read
	if r == nil {
		return
	}
	var nodes []*Node
	for _, line := range changes.Lines {
		if line.Kind != Removed && line.Kind != Context {
			nodes = append(nodes, line.Node)
		}
	}
	if changes.Focus != nil {
		nodes = append(nodes, changes.Focus)
	}
	r.show(slices.Values(nodes), needsRef)

	told := map[*Node]bool{}
	for _, cut := range []bool{false, true} {
		for _, e := range d.edits {
			if e.cut != cut {
				continue
			}
			told[e.entry.node.source()] = !cut
			for at := e.parent; at.parent != nil; at = at.parent {
				if was, met := told[at.node.source()]; met && was != cut {
					break
				}
				told[at.node.source()] = !cut
			}
		}
	}
	r.showRows(told)
}

// showRows records that the caller knows what some rows now say.
func (r *reading) showRows(told map[*Node]bool) {
	if len(told) == 0 {
		return
	}
	refs := refsOf(r.page)
	refs.Lock()
	defer refs.Unlock()
	r.identify()
	for n := range preorder(r.nodes) {
		if n.Ref != "" && n.id != nil && told[n.row] {
			if ref := refs.Of(n.element); ref != nil {
				ref.Memo.id, ref.Memo.place = *n.id, n.place
			}
		}
	}
}

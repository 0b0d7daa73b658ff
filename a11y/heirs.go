package a11y

import (
	"context"
	"slices"
	"sync/atomic"

	"github.com/axdrive/axdrive/cdp"
	"github.com/axdrive/axdrive/internal/dom"
)

const (
	// maxRivals is the most twins among which an heir is looked for.
	maxRivals = 64
	// minSweep is the size below which a table is not cleared of dead refs.
	minSweep = 2000
)

// claim is a node's right to a ref, if these elements have left the document.
type claim struct {
	heir         *Node
	owner, outer int // the ref's element, and the outermost one that was replaced
}

// sweeper holds the size at which a tab's table is next cleared of dead refs.
type sweeper struct{ at atomic.Int64 }

// recallRefs gives the nodes of a read the refs that they already have, or
// inherit. It asks the page only if there is an heir or a sweep is due.
func (r *reading) recallRefs(ctx context.Context) error {
	refs, sweeper := refsOf(r.page), cdp.Local(r.page, func() *sweeper { return &sweeper{} })
	claims, doubts := r.match(refs, int(max(sweeper.at.Load(), minSweep)))
	for d, list := range claims {
		var ids []int
		for _, c := range list {
			ids = append(ids, c.owner, c.outer)
		}
		gone, err := departed(ctx, d, ids)
		if err != nil {
			return err
		}
		refs.Lock()
		for _, c := range list {
			owner := dom.Element{Doc: d, ID: c.owner}
			if ref := refs.Of(owner); ref != nil && !gone[c.owner] {
				ref.Memo.lastID = r.lastIDs[d] // the two exist side by side, so neither is the other's heir
			} else if gone[c.outer] && refs.Move(owner, c.heir.element) != nil {
				c.heir.Ref, ref.Memo = formatRef(ref.Number), r.memoOf(c.heir)
			}
		}
		refs.Unlock()
	}
	for d, ids := range doubts {
		gone, err := departed(ctx, d, ids)
		if err != nil {
			return err
		}
		refs.Lock()
		for id := range gone {
			refs.Drop(dom.Element{Doc: d, ID: id})
		}
		sweeper.at.Store(int64(2 * refs.Len()))
		refs.Unlock()
	}
	return nil
}

func departed(ctx context.Context, d *dom.Doc, ids []int) (map[int]bool, error) {
	var list []int
	if err := d.Call(ctx, &list, "departed", ids); err != nil && !dom.Gone(err) {
		return nil, err
	}
	gone := make(map[int]bool, len(list))
	for _, id := range list {
		gone[id] = true
	}
	return gone, nil
}

// match fills in the refs that nodes have. Of the other refs it returns those
// that may have an heir and, if the table has grown to sweepAt, all as doubts.
func (r *reading) match(refs *dom.Refs[shown], sweepAt int) (claims map[*dom.Doc][]claim, doubts map[*dom.Doc][]int) {
	refs.Lock()
	defer refs.Unlock()
	if refs.Len() == 0 {
		return nil, nil
	}
	newest := map[*dom.Doc]int{} // among the nodes that have no ref
	for n := range preorder(r.nodes) {
		if n.Role == RoleText {
			continue
		}
		ref := refs.Of(n.element)
		if ref == nil {
			newest[n.element.Doc] = max(newest[n.element.Doc], n.element.ID)
			continue
		}
		n.Ref, ref.Memo.lastID = formatRef(ref.Number), r.lastIDs[n.element.Doc]
		switch memo := &ref.Memo; {
		case memo.place == nil:
			// It was shown alone, and this is the first sight of its surroundings.
			if !memo.renamed(n, false) {
				r.identify()
				*memo = r.memoOf(n)
			}
		case memo.id.shared == 0:
			memo.place = n.place
		}
	}
	claims, doubts = map[*dom.Doc][]claim{}, map[*dom.Doc][]int{}
	for d := range r.lastIDs {
		// Of two refs that one element could inherit, the later has the better right.
		byHeir := map[*Node]*dom.Ref[shown]{}
		rights := map[*Node]claim{}
		for ref := range refs.In(d) {
			if refs.Len() >= sweepAt {
				doubts[d] = append(doubts[d], ref.Element.ID)
			}
			if ref.Memo.lastID >= newest[d] {
				continue
			}
			if c, ok := r.heirOf(ref); ok && (byHeir[c.heir] == nil || byHeir[c.heir].Memo.lastID < ref.Memo.lastID) {
				byHeir[c.heir], rights[c.heir] = ref, c
			}
		}
		for _, c := range rights {
			claims[d] = append(claims[d], c)
		}
	}
	return claims, doubts
}

// heirOf looks for a new element with the same role, name, row and surviving
// ancestor as a ref's, where there was exactly one such and is exactly one.
func (r *reading) heirOf(ref *dom.Ref[shown]) (claim, bool) {
	was := &ref.Memo
	if was.place == nil || was.id.row.unknown {
		return claim{}, false
	}
	census, key := r.identify(), nameKey{ref.Element.Doc, was.role, was.label}
	rivals := census.namesakes[key]
	if len(rivals) > 1 {
		rivals = census.twins(key, was.id.row)
	}
	if len(rivals) > maxRivals {
		return claim{}, false
	}
	for _, n := range rivals {
		rowCounts := was.id.firm || was.id.namesakes || n.id.firm || n.id.namesakes
		if n.Ref != "" || n.element.ID <= was.lastID || rowCounts && n.id.row != was.id.row || r.budget == 0 && n.OffScreen {
			continue
		}
		survivor := n.place
		for survivor != nil && survivor.id > was.lastID {
			survivor = survivor.up
		}
		if survivor == nil {
			continue
		}
		outer := was.place
		for outer.up != nil && outer.up.id != survivor.id {
			outer = outer.up
		}
		if outer.up != nil && aloneIn(outer.up, was.id.shared) && aloneIn(survivor, n.id.shared) &&
			!slices.ContainsFunc(rivals, func(other *Node) bool { return other.element == ref.Element }) {
			return claim{n, ref.Element.ID, outer.id}, true
		}
	}
	return claim{}, false
}

// aloneIn reports whether an element has no twin within one of its ancestors,
// given the innermost that holds one.
func aloneIn(ancestor *place, shared int) bool {
	return shared <= 0 || ancestor.up.find(shared) != nil
}

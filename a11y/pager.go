package a11y

import (
	"slices"
	"strconv"
)

// pager cuts a filtered tree down to a view's limits.
type pager struct {
	Options
	room    int // characters
	at      int // lines met, printed or not
	printed int
	bytes   int // of what is printed, roughly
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
	p.bytes += max(size, len(p.line))
	return true
}

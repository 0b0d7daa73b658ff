package a11y

import (
	"context"
	"strings"

	"github.com/axdrive/axdrive/cdp"
	"github.com/axdrive/axdrive/internal/dom"
)

// Describe returns one line for each element, even a hidden or generic one,
// with its whole name and a ref. The lines count as shown. It fails with
// [ErrElementGone] if any of the elements has left the page.
func Describe(ctx context.Context, p *cdp.Page, elements ...dom.Element) ([]*Node, error) {
	ctx, cancel := patient(ctx)
	defer cancel()
	nodes, err := describe(ctx, p, elements)
	if err != nil {
		return nil, err
	}
	refs := refsOf(p)
	refs.Lock()
	defer refs.Unlock()
	for _, n := range nodes {
		ref := refs.Give(n.element)
		n.Ref = formatRef(ref.Number)
		if memo := &ref.Memo; memo.role == "" || memo.renamed(n, n.is(derived)) {
			*memo = shown{role: strings.Clone(n.Role), label: strings.Clone(n.label), vague: n.is(derived) || n.Has("hidden")}
		}
	}
	return nodes, nil
}

func describe(ctx context.Context, p *cdp.Page, elements []dom.Element) ([]*Node, error) {
	ids := map[*dom.Doc][]int{}
	for _, e := range elements {
		if e.Doc == nil {
			return nil, ErrElementGone
		}
		ids[e.Doc] = append(ids[e.Doc], e.ID)
	}
	pending := map[*dom.Doc]dom.Pending{}
	for d := range ids {
		pending[d] = d.Send("describeLines", ids[d])
	}
	described := map[dom.Element]*Node{}
	for d := range ids {
		var records string
		if err := pending[d].Wait(ctx, &records); err != nil {
			return nil, err
		}
		parser := parser{doc: d, secrets: dom.Secrets(p), origin: originOf(d.Frame.URL)}
		for record := range strings.SplitSeq(records, "\n") {
			if record, ok := strings.CutPrefix(record, "<"); ok {
				n := parser.described(record)
				described[n.element] = n
			}
		}
	}
	nodes := make([]*Node, len(elements))
	for i, e := range elements {
		if nodes[i] = described[e]; nodes[i] == nil {
			return nil, ErrElementGone
		}
	}
	return nodes, nil
}

func (p *parser) described(record string) *Node {
	traits, id := trait(number(field(&record))), number(field(&record))
	n := p.node(traits|onScreen, id, record)
	n.takeAttr("frame")
	// A capture names these from their content in its own way.
	if n.Role == "clickable" || !isControl(n.Role) && n.Role != "heading" {
		n.traits |= derived | partial
	}
	if n.Role == "row" {
		n.label = ""
	}
	return n
}

package a11y

import (
	"context"
	"fmt"

	"github.com/axdrive/axdrive/cdp"
	"github.com/axdrive/axdrive/internal/dom"
)

// maxRowSummary is how much of a row a ChangedError quotes, in characters.
const maxRowSummary = 100

// ChangedError refuses a ref whose element no longer is what the caller was
// shown, as in a recycled row. The error shows it, so the ref works next time.
type ChangedError struct {
	// Node is the element's line now.
	Node *Node
	// Row is the text of the row that it is now in, if that is what changed.
	Row string
}

func (e *ChangedError) Error() string {
	line := e.Node.String()
	if e.Row != "" {
		line += " in the row " + string(appendQuoted(nil, e.Row))
	}
	return fmt.Sprintf("%s has changed since it was shown, so nothing was done. It is now: %s. If that is what you mean, repeat the call", e.Node.Ref, line)
}

// Resolve returns the node that a ref names: ref_7, 7 or [ref_7]. If its element
// was drawn again, that is the heir. now is a fresh [Capture], or nil to take one.
//
// The error is a *[ChangedError], or one of [ErrUnknownRef], [ErrElementGone],
// [ErrEarlierDocument] and [ErrOtherTab] for errors.Is.
func Resolve(ctx context.Context, p *cdp.Page, ref string, now *Snapshot) (*Node, error) {
	ctx, cancel := patient(ctx)
	defer cancel()
	if err := p.Sync(ctx); err != nil {
		return nil, err
	}
	if _, err := elementOf(p, ref); err != nil {
		return nil, err
	}
	var err error
	if now == nil || now.read == nil || now.read.page != p {
		if now, err = Capture(ctx, p); err != nil {
			return nil, err
		}
	}
	e, err := elementOf(p, ref) // the capture may have found an heir
	if err != nil {
		return nil, err
	}
	n := now.byElement(e)
	if n == nil {
		described, err := describe(ctx, p, []dom.Element{e})
		if err != nil {
			if dom.Gone(err) {
				err = ErrEarlierDocument
			}
			number, _ := parseRef(ref)
			return nil, fmt.Errorf("%s: %w", formatRef(number), err)
		}
		n = described[0]
	}
	return now.read.vouch(n)
}

func (s *Snapshot) byElement(e dom.Element) *Node {
	for n := range s.All() {
		if n.element == e && n.Role != RoleText {
			return n
		}
	}
	return nil
}

// vouch returns a node if it is still what its ref was shown as.
func (r *reading) vouch(n *Node) (*Node, error) {
	refs := refsOf(r.page)
	refs.Lock()
	defer refs.Unlock()
	ref := refs.Of(n.element)
	if ref == nil {
		return nil, ErrElementGone
	}
	n.Ref = formatRef(ref.Number)
	n, changed := n.source(), &ChangedError{Node: n.bare()}
	if ref.Memo.id.row.words != 0 {
		r.identify()
	}
	if n.id != nil && ref.Memo.id.inOtherRow(*n.id) {
		changed.Row = n.row.summary(nil, maxRowSummary)
	} else if !ref.Memo.renamed(n, n.vaguelyNamed()) {
		return n, nil
	}
	r.identify()
	ref.Memo = r.memoOf(n)
	return nil, changed
}

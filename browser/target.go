package browser

import (
	"context"
	"errors"
	"fmt"

	"github.com/axdrive/axdrive/a11y"
	"github.com/axdrive/axdrive/cdp"
	"github.com/axdrive/axdrive/internal/dom"
	"github.com/axdrive/axdrive/internal/redact"
)

// Target is what an action acts on: a Ref, a Query or a Point.
type Target interface {
	fmt.Stringer
	// locate looks once. now is a fresh capture of the page, or nil.
	locate(ctx context.Context, p *cdp.Page, now *a11y.Snapshot) (*a11y.Node, error)
}

// Ref names an element by the ref that a snapshot gave it, such as "ref_7".
type Ref string

func (r Ref) String() string { return string(r) }

func (r Ref) locate(ctx context.Context, p *cdp.Page, now *a11y.Snapshot) (*a11y.Node, error) {
	return a11y.Resolve(ctx, p, string(r), now)
}

// Query names elements by what they are. An action waits up to 3 s for a match,
// and fails at once if there are several.
type Query a11y.Query

func (q Query) String() string { return a11y.Query(q).String() }

func (q Query) locate(ctx context.Context, p *cdp.Page, _ *a11y.Snapshot) (*a11y.Node, error) {
	e, err := a11y.SelectOne(ctx, p, a11y.Query(q))
	if err != nil {
		return nil, err
	}
	return describe(ctx, e)
}

// Point is a position in CSS pixels from the top left of the viewport.
// Input goes exactly there, whatever is under it.
type Point dom.Point

func (at Point) String() string { return fmt.Sprintf("(%.0f, %.0f)", at.X, at.Y) }

func (at Point) locate(ctx context.Context, p *cdp.Page, _ *a11y.Snapshot) (*a11y.Node, error) {
	e, err := dom.ElementAt(ctx, p, dom.Point(at))
	if err != nil {
		return nil, err
	}
	if e.Doc == nil {
		return nil, errors.New("the point is outside the viewport")
	}
	return describe(ctx, e)
}

func describe(ctx context.Context, e dom.Element) (*a11y.Node, error) {
	nodes, err := a11y.Describe(ctx, e.Doc.Page, e)
	if err != nil {
		return nil, err
	}
	if len(nodes) == 0 || nodes[0] == nil {
		return nil, dom.ErrElementGone
	}
	return nodes[0], nil
}

// brief returns just enough of a node to tell which it is. It passes nil on.
func brief(n *a11y.Node) *a11y.Node {
	if n == nil {
		return nil
	}
	// It may have been read before the action's own text became a secret.
	var secrets *redact.Set
	if d := n.Element().Doc; d != nil {
		secrets = dom.Secrets(d.Page)
	}
	short := *n
	short.Name, short.States, short.Children, short.Attrs = shorten(secrets.String(n.Name), 100), nil, nil, nil
	for _, attr := range n.Attrs {
		if attr.Key == "hint" || attr.Key == "tag" || attr.Key == "id" {
			short.Attrs = append(short.Attrs, a11y.Attr{Key: attr.Key, Value: secrets.String(attr.Value)})
		}
	}
	return &short
}

var errNoTarget = errors.New("no target was given")

// find locates a target, and gives a query time to match.
func (t *Tab) find(ctx context.Context, target Target, now *a11y.Snapshot, retry *retrier) (*a11y.Node, error) {
	if target == nil {
		return nil, errNoTarget
	}
	_, isRef := target.(Ref)
	for {
		node, err := target.locate(ctx, t.page, now)
		mayYetMatch := errors.Is(err, ErrNoMatch) || dom.Gone(err) || errors.Is(err, dom.ErrElementGone)
		if isRef || !mayYetMatch || !retry.again(ctx) {
			return node, err
		}
	}
}

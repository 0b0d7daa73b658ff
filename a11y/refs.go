package a11y

import (
	"context"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/axdrive/axdrive/cdp"
	"github.com/axdrive/axdrive/internal/dom"
)

// The ways in which a ref can fail to name an element.
var (
	// ErrUnknownRef means that the ref is malformed, was never given, or is very old.
	ErrUnknownRef = dom.ErrUnknownRef
	// ErrElementGone means that the element has left the page, with no heir.
	ErrElementGone = dom.ErrElementGone
	// ErrEarlierDocument means that the element's page or frame has navigated.
	ErrEarlierDocument = dom.ErrEarlierDocument
	// ErrOtherTab means that the ref was given in another tab.
	ErrOtherTab = dom.ErrOtherTab
)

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

// shown is what the caller was last told of an element.
type shown struct {
	role, label string
	// vague is set if label need not be the whole name that a capture gives.
	vague bool
	id    identity

	// Where the element was last seen, and the highest id in its document then.
	place  *place
	lastID int
}

func refsOf(p *cdp.Page) *dom.Refs[shown] { return dom.RefsOf[shown](p) }

func formatRef(number int) string { return "ref_" + strconv.Itoa(number) }

// parseRef accepts ref_7, 7 and [ref_7].
func parseRef(ref string) (int, error) {
	digits := strings.TrimPrefix(strings.ToLower(strings.Trim(ref, "[] \t\r\n")), "ref_")
	number, err := strconv.ParseUint(digits, 10, 31)
	if err != nil || number == 0 {
		return 0, fmt.Errorf("%q is not a ref such as ref_7: %w", shorten(ref, 40), ErrUnknownRef)
	}
	return int(number), nil
}

// elementOf returns the element that has a ref.
func elementOf(p *cdp.Page, ref string) (dom.Element, error) {
	number, err := parseRef(ref)
	if err != nil {
		return dom.Element{}, err
	}
	refs := refsOf(p)
	refs.Lock()
	defer refs.Unlock()
	r, err := refs.Find(number)
	if err != nil {
		return dom.Element{}, fmt.Errorf("%s: %w", formatRef(number), err)
	}
	return r.Element, nil
}

// Show gives nodes of a [Capture] their refs, and records them as shown. Text
// gets the ref of the element that holds it.
func (s *Snapshot) Show(nodes ...*Node) {
	s.read.show(slices.Values(nodes), func(*Node) bool { return true })
}

// show records nodes as shown, and gives a ref to those that want one.
func (r *reading) show(nodes iter.Seq[*Node], wants func(*Node) bool) {
	if r == nil {
		return
	}
	refs := refsOf(r.page)
	refs.Lock()
	defer refs.Unlock()
	for n := range nodes {
		if n == nil || n.element.Doc == nil || n.Ref == "" && !wants(n) {
			continue
		}
		isNew := refs.Of(n.element) == nil
		ref := refs.Give(n.element)
		n.Ref = formatRef(ref.Number)
		if n.Role == RoleText {
			ref.Memo.vague = ref.Memo.vague || isNew
			continue
		}
		r.identify()
		source := n.source()
		source.Ref, ref.Memo = n.Ref, r.memoOf(source)
	}
}

// memoOf copies its strings, which would otherwise keep the whole read alive.
func (r *reading) memoOf(n *Node) shown {
	memo := shown{role: strings.Clone(n.Role), label: strings.Clone(n.label), vague: n.is(derived) && n.is(partial), place: n.place, lastID: r.lastIDs[n.element.Doc]}
	if n.id != nil {
		memo.id = *n.id
	}
	return memo
}

// renamed reports whether a node has another name than was shown.
func (s shown) renamed(n *Node, vague bool) bool {
	if s.label == n.label || n.Has("hidden") {
		return false
	}
	if !vague && !s.vague {
		return true
	}
	was, is := bareWords(s.label), bareWords(n.label)
	return !strings.Contains(was, is) && !strings.Contains(is, was)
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
		changed.Row = sumUp(n.row)
	} else if !ref.Memo.renamed(n, n.is(derived) && n.is(partial)) {
		return n, nil
	}
	r.identify()
	ref.Memo = r.memoOf(n)
	return nil, changed
}

// sumUp returns the beginning of the text of a node and those below it.
func sumUp(n *Node) string {
	const limit = 100
	var names []string
	length := 0
	for c := range n.All() {
		if c.Name != "" && c.Role != "button" {
			names, length = append(names, c.Name), length+len(c.Name)
		}
		if length > limit {
			break
		}
	}
	return shorten(strings.Join(names, " "), limit)
}

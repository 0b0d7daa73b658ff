package a11y

import (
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
	memo := shown{role: strings.Clone(n.Role), label: strings.Clone(n.label), vague: n.vaguelyNamed(), place: n.place, lastID: r.lastIDs[n.element.Doc]}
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

package a11y

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/axdrive/axdrive/cdp"
	"github.com/axdrive/axdrive/internal/dom"
)

const (
	maxSearchLines    = 50
	maxAmbiguousLines = 10
)

// ErrNoMatch means that a query that needs an element matches none.
var ErrNoMatch = errors.New("no element matches")

// AmbiguousError means that a query that needs one element matches several.
type AmbiguousError struct {
	// Query is the query as text, without known secrets.
	Query string
	// Matches holds the first few, with refs.
	Matches *Matches
}

func (e *AmbiguousError) Error() string {
	return fmt.Sprintf("%d elements match %s; use one's ref, or narrow the query:\n%s", len(e.Matches.Nodes)+e.Matches.More, e.Query, e.Matches)
}

// Matches is the answer of [Search] or [Find]. It marshals to JSON.
type Matches struct {
	// Nodes have refs and no children. Where lines would read the same, the
	// attribute "in" says what each belongs to.
	Nodes []*Node `json:"nodes"`
	// More is how many further matches were left out.
	More int `json:"more,omitempty"`
	// Unreadable is how many frames could not be searched.
	Unreadable int `json:"unreadable,omitempty"`
	// Unread is set if the page is too large to be searched to its end.
	Unread bool `json:"unread,omitempty"`
}

// String returns one snapshot line for each match, and a last line on what is missing.
func (m *Matches) String() string {
	var lines []string
	for _, n := range m.Nodes {
		lines = append(lines, n.String())
	}
	if len(lines) == 0 {
		lines = append(lines, "no match")
	}
	if m.More > 0 {
		lines = append(lines, fmt.Sprintf("(%d more; narrow the search)", m.More))
	}
	if m.Unreadable > 0 {
		lines = append(lines, "("+unreadableNote(m.Unreadable)+")")
	}
	if m.Unread {
		lines = append(lines, "(the page is too large to search to its end; scroll, or search by selector)")
	}
	return strings.Join(lines, "\n")
}

// hit is one match of the page script query.js.
type hit struct {
	ID     int  `json:"id"`
	Whole  bool `json:"whole"` // no criterion matched only in part
	Hidden bool `json:"hidden"`

	doc *dom.Doc
}

func (h hit) element() dom.Element { return dom.Element{Doc: h.doc, ID: h.ID} }

// queryPlace is QueryPlace of query.js.
type queryPlace struct {
	Scope    int      `json:"scope,omitzero"`
	Scoped   bool     `json:"scoped"`
	Hidden   bool     `json:"hidden"`
	Limit    int      `json:"limit,omitzero"`
	Fields   bool     `json:"fields"`
	Audit    bool     `json:"audit"`
	Literals []string `json:"literals,omitempty"`
}

// hitsOf runs a query in every document that it reaches.
func hitsOf(ctx context.Context, p *cdp.Page, q Query, base queryPlace) (portion[hit], error) {
	if !base.Fields {
		if err := q.check(); err != nil {
			return portion[hit]{}, err
		}
	}
	var scope dom.Element
	if q.Within != "" {
		n, err := Resolve(ctx, p, q.Within, nil)
		if err != nil {
			return portion[hit]{}, err
		}
		scope = n.element
	}
	base.Audit = len(dom.Secrets(p).Literals()) > 0
	got, err := gather(ctx, p, scope, func(start dom.Element) asker[hit] {
		return func(d *dom.Doc, slot frameSlot) func(context.Context) (portion[hit], error) {
			place := base
			place.Scoped, place.Hidden = slot.Scoped, slot.Hidden
			if d == start.Doc {
				place.Scope = start.ID
			}
			pending := d.Send("select", q, place)
			return func(ctx context.Context) (portion[hit], error) { return awaitHits(ctx, d, pending, q, place) }
		}
	})
	if err == nil && q.Index != nil {
		hits, index := prefer(got.Items, func(h hit) bool { return !h.Hidden }), *q.Index
		if index < 0 {
			index += len(hits)
		}
		if got.Items = nil; index >= 0 && index < len(hits) {
			got.Items = hits[index : index+1]
		}
	}
	return got, dom.Secrets(p).Error(err)
}

// awaitHits asks again if the page compared text that holds a secret that only
// Go knows, since matches would spell it out. The page has that secret already.
func awaitHits(ctx context.Context, d *dom.Doc, pending dom.Pending, q Query, place queryPlace) (portion[hit], error) {
	var got struct {
		portion[hit]
		Compared string `json:"compared"`
	}
	if err := pending.Wait(ctx, &got); err != nil {
		return portion[hit]{}, err
	}
	found := got.portion
	if place.Literals, place.Audit = d.SecretsIn(got.Compared), false; len(place.Literals) > 0 {
		found = portion[hit]{}
		if err := d.Call(ctx, &found, "select", q, place); err != nil {
			return found, err
		}
	}
	for i := range found.Items {
		found.Items[i].doc = d
	}
	return found, nil
}

// prefer returns the hits that pass a test, or all if none does.
func prefer(hits []hit, test func(hit) bool) []hit {
	if !slices.ContainsFunc(hits, test) {
		return hits
	}
	return slices.DeleteFunc(hits, func(h hit) bool { return !test(h) })
}

func elementsOf(hits []hit) []dom.Element {
	elements := make([]dom.Element, len(hits))
	for i, h := range hits {
		elements[i] = h.element()
	}
	return elements
}

// Select returns every element that matches a query, in document order, through
// frames and shadow roots. A frame that does not answer is passed over.
func Select(ctx context.Context, p *cdp.Page, q Query) ([]dom.Element, error) {
	ctx, cancel := patient(ctx)
	defer cancel()
	got, err := hitsOf(ctx, p, q, queryPlace{})
	if err != nil {
		return nil, err
	}
	return elementsOf(got.Items), nil
}

// SelectOne returns the element that a query means. Visible matches win over
// hidden ones, and then whole matches over partial ones. If that leaves none the
// error is [ErrNoMatch], and if several an *[AmbiguousError].
func SelectOne(ctx context.Context, p *cdp.Page, q Query) (dom.Element, error) {
	ctx, cancel := patient(ctx)
	defer cancel()
	// One clear match spares the search for closed shadow roots that are newer than the last read.
	got, err := hitsOf(dom.AsSurveyed(ctx), p, q, queryPlace{})
	if err == nil && (len(got.Items) != 1 || got.Items[0].Hidden || !got.Items[0].Whole || q.Index != nil) {
		got, err = hitsOf(ctx, p, q, queryPlace{})
	}
	if err != nil {
		return dom.Element{}, err
	}
	got.Items = prefer(prefer(got.Items, func(h hit) bool { return !h.Hidden }), func(h hit) bool { return h.Whole })
	if len(got.Items) == 1 {
		return got.Items[0].element(), nil
	}
	asked := dom.Secrets(p).String(q.String())
	if len(got.Items) == 0 {
		if got.unreadable > 0 {
			asked += " (" + unreadableNote(got.unreadable) + ")"
		}
		return dom.Element{}, fmt.Errorf("%w %s; read the page to see what is there", ErrNoMatch, asked)
	}
	matches, err := matchesOf(ctx, p, got, maxAmbiguousLines)
	if err != nil {
		return dom.Element{}, err
	}
	return dom.Element{}, &AmbiguousError{Query: asked, Matches: matches}
}

// Search lists the first 50 matches of a query in document order, each with a
// ref and its whole name. Hidden ones have the state "hidden".
func Search(ctx context.Context, p *cdp.Page, q Query) (*Matches, error) {
	ctx, cancel := patient(ctx)
	defer cancel()
	var place queryPlace
	if q.Index == nil {
		place.Limit = maxSearchLines
	}
	return whileRedrawn(func() (*Matches, error) {
		got, err := hitsOf(ctx, p, q, place)
		if err != nil {
			return nil, err
		}
		return matchesOf(ctx, p, got, maxSearchLines)
	})
}

// whileRedrawn repeats a search whose matches left the page before they were described.
func whileRedrawn[T any](search func() (T, error)) (found T, err error) {
	for range 3 {
		if found, err = search(); !errors.Is(err, ErrElementGone) && !dom.Gone(err) {
			break
		}
	}
	return found, err
}

func matchesOf(ctx context.Context, p *cdp.Page, got portion[hit], limit int) (*Matches, error) {
	hits := got.Items[:min(limit, len(got.Items))]
	nodes, err := Describe(ctx, p, elementsOf(hits)...)
	if err != nil {
		return nil, err
	}
	for i, n := range nodes {
		if hits[i].Hidden { // it may be in a hidden frame
			n.addState("hidden")
		}
	}
	if err := addText(ctx, nodes); err != nil {
		return nil, err
	}
	if err := placeTwins(ctx, p, nodes); err != nil {
		return nil, err
	}
	return &Matches{Nodes: nodes, More: got.More + len(got.Items) - len(hits), Unreadable: got.unreadable}, nil
}

// addText gives a nameless line that is no control the start of its text.
func addText(ctx context.Context, nodes []*Node) error {
	pending := map[*Node]dom.Pending{}
	for _, n := range nodes {
		if n.Name == "" && !n.Interactive {
			pending[n] = n.element.Send("leadingText")
		}
	}
	for n, reply := range pending {
		var text string
		if err := reply.Wait(ctx, &text); err != nil {
			return err
		}
		if text != "" {
			n.setAttr("text", shorten(dom.Secrets(n.element.Doc.Page).String(text), maxExcerpt))
		}
	}
	return nil
}

// placeTwins says what each of the lines that read the same belongs to. It also
// ties their refs to their rows, as a snapshot would.
func placeTwins(ctx context.Context, p *cdp.Page, nodes []*Node) error {
	twins := map[dom.Element]*Node{}
	for _, group := range groupTwins(nodes) {
		for _, n := range group {
			if len(group) > 1 && !n.Has("hidden") && n.Attr("text") == "" {
				twins[n.element] = n
			}
		}
	}
	if len(twins) == 0 {
		return nil
	}
	s, err := Capture(ctx, p)
	if err != nil {
		return err
	}
	var found []*candidate
	for _, c := range candidatesOf(s) {
		if twins[c.element] != nil && c.Role != RoleText {
			found = append(found, c)
		}
	}
	for c, where := range whereabouts(found) {
		s.Show(c.bare())
		if where != "" {
			twins[c.element].setAttr("in", where)
		}
	}
	return nil
}

func groupTwins(nodes []*Node) map[[2]string][]*Node {
	groups := map[[2]string][]*Node{}
	for _, n := range nodes {
		groups[lookOf(n)] = append(groups[lookOf(n)], n)
	}
	return groups
}

// lookOf is the same for lines that a reader could take for each other.
func lookOf(n *Node) [2]string { return [2]string{n.Role, n.Name + n.Attr("hint")} }

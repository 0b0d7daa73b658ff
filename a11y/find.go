package a11y

import (
	"context"
	"fmt"
	"strings"

	"github.com/axdrive/axdrive/cdp"
	"github.com/axdrive/axdrive/internal/dom"
)

const (
	maxFindLines = 20
	// findBudget is how many elements and texts of one document a search reads.
	findBudget = 500_000
	// maxExcerpt is how much of a long text a match shows, in characters.
	maxExcerpt = 200
)

// Find ranks the whole page against plain words, such as "add to cart button",
// and returns up to 20 lines, the best first. Words may give a name, a role, or
// the row or section that the element is in. Case and accents do not count.
// If nothing that is rendered matches, it lists hidden elements with that text.
func Find(ctx context.Context, p *cdp.Page, words string) (*Matches, error) {
	if len(words) > maxQueryLength {
		return nil, fmt.Errorf("the words to find may be at most %d bytes long", maxQueryLength)
	}
	terms := termsOf(words)
	if len(terms) == 0 { // only signs, or nothing
		return Search(ctx, p, Query{Text: words})
	}
	ctx, cancel := patient(ctx)
	defer cancel()
	s, err := read(ctx, p, request{budget: findBudget})
	if err != nil {
		return nil, err
	}
	all := candidatesOf(s)
	options, err := laterOptions(ctx, p, all)
	if err != nil {
		return nil, err
	}
	all = append(all, options...)
	best := rank(all, terms)
	if len(best) == 0 {
		hidden, err := Search(ctx, p, Query{Text: subjectOf(words), Visibility: Hidden})
		if err != nil {
			return nil, err
		}
		shown := min(len(hidden.Nodes), maxFindLines)
		hidden.Nodes, hidden.More, hidden.Unread = hidden.Nodes[:shown], hidden.More+len(hidden.Nodes)-shown, s.Cut.Unread
		return hidden, nil
	}

	m := &Matches{More: max(len(best)-maxFindLines, 0), Unread: s.Cut.Unread}
	best = best[:len(best)-m.More]
	looks := map[[2]string]int{}
	for _, c := range all {
		looks[lookOf(c.Node)]++
		if c.Role == "iframe" && c.Has("unreadable") {
			m.Unreadable++
		}
	}
	where := whereabouts(best)
	for _, c := range best {
		n := c.bare()
		if n.Role == RoleText {
			n.Name = excerpt(n.Name, terms)
		}
		switch {
		case n.is(option) && c.parent != nil:
			// An option is chosen through its select, so that needs a ref too.
			owner := c.parent.bare()
			s.Show(owner)
			n.setAttr("in", strings.TrimSpace(owner.Role+" "+shorten(owner.Name, maxWhereabouts))+" "+owner.Ref)
		case n.Name == "" && len(c.Children) > 0:
			n.setAttr("text", c.summary(nil, maxWhereabouts))
		case looks[lookOf(c.Node)] > 1 || n.Name == "":
			if where[c] != "" {
				n.setAttr("in", where[c])
			}
		}
		m.Nodes = append(m.Nodes, n)
	}
	s.Show(m.Nodes...)
	return m, nil
}

// subjectOf returns a search without a last word that names a role.
func subjectOf(words string) string {
	words = strings.TrimSpace(words)
	if at := strings.LastIndexByte(words, ' '); at > 0 && rolesByWord[strings.ToLower(words[at+1:])] != nil {
		return words[:at]
	}
	return words
}

// laterOptions reads the options of very long selects, which a capture only counts.
func laterOptions(ctx context.Context, p *cdp.Page, all []*candidate) (options []*candidate, err error) {
	for _, c := range all {
		if c.passed == 0 || c.Role != "combobox" && c.Role != "listbox" {
			continue
		}
		var ids []int
		if err := c.element.Call(ctx, &ids, "laterOptions"); err != nil {
			return nil, err
		}
		elements := make([]dom.Element, len(ids))
		for i, id := range ids {
			elements[i] = dom.Element{Doc: c.element.Doc, ID: id}
		}
		nodes, err := describe(ctx, p, elements)
		if err != nil {
			return nil, err
		}
		for _, n := range nodes {
			n.traits |= option
			options = append(options, &candidate{Node: n, parent: c})
		}
	}
	return options, nil
}

// excerpt returns the part of a long text that has the most terms.
func excerpt(text string, terms []*term) string {
	chars := []rune(text)
	if len(chars) <= maxExcerpt {
		return text
	}
	const step = maxExcerpt / 4
	start, most := 0, 0.0
	for at := 0; at < len(chars); at += step {
		// The middle of the window is judged, so that a match has words on both sides.
		middle, worth := foldWords(string(chars[at:min(at+2*step, len(chars))])), 0.0
		for _, t := range terms {
			worth += t.weight * t.worthIn(middle)
		}
		if worth > most {
			start, most = max(at-step, 0), worth
		}
	}
	if start > 0 {
		return shorten("…"+string(chars[start:]), maxExcerpt)
	}
	return shorten(text, maxExcerpt)
}

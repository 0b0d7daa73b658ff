package a11y

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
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
			n.setAttr("text", c.wordsAround(nil, maxWhereabouts))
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

// rank returns the candidates that are worth showing, the best first.
func rank(all []*candidate, terms []*term) []*candidate {
	for _, c := range all {
		var attrs []string
		for _, a := range c.Attrs {
			if a.Key == "hint" || a.Key == "placeholder" || a.Key == "value" || a.Key == "type" || a.Key == "href" && c.Name == "" {
				attrs = append(attrs, a.Value)
			}
		}
		c.name, c.attrs = foldWords(c.Name), foldWords(strings.Join(append(attrs, c.States...), " "))
	}
	weigh(terms, all)
	var best []*candidate
	top := 0.0
	for _, c := range all {
		if c.score = scoreOf(c, terms); c.score > 0 {
			best, top = append(best, c), max(top, c.score)
		}
	}
	const shareOfTop = 0.7
	best = slices.DeleteFunc(best, func(c *candidate) bool { return c.score < shareOfTop*top })
	slices.SortStableFunc(best, func(a, b *candidate) int { return cmp.Compare(b.score, a.score) })
	return best
}

// weigh gives rare words more weight than common ones. The weights add up to 1.
func weigh(terms []*term, all []*candidate) {
	total := 0.0
	for _, t := range terms {
		switch {
		case t.filler:
			t.weight = 0.2
		case t.roles != nil:
			t.weight = 0.8
		default:
			holders := 1
			for _, c := range all {
				if t.worthIn(c.name) > 0 {
					holders++
				}
			}
			t.weight = 1 + 1/math.Sqrt(float64(holders))
		}
		total += t.weight
	}
	for _, t := range terms {
		t.weight /= total
	}
}

// scoreOf is about 1 for a candidate that accounts for every term, and 0 for
// one that is not worth showing.
func scoreOf(c *candidate, terms []*term) float64 {
	const (
		attrWorth    = 0.85
		contextWorth = 0.65
		leastScore   = 0.34
	)
	var worths [maxTerms]float64
	var byWords, byRole bool
	named := 0 // how many bytes of the name the terms account for
	for i, t := range terms {
		inName := t.worthIn(c.name)
		if worths[i] = max(inName, attrWorth*t.worthIn(c.attrs)); inName > 0 {
			named += len(t.text) + 1
		}
		byWords = byWords || worths[i] > 0 && (!t.filler || len(terms) == 1)
		if slices.Contains(t.roles, c.Role) {
			worths[i], byRole = 1, true
		} else if t.roles != nil && i > 0 && i == len(terms)-1 {
			worths[i] *= 0.8 // a last word more likely means the role
		}
	}
	if !byWords && !byRole {
		return 0
	}
	score, asksForWords := 0.0, false
	for i, t := range terms {
		if worths[i] < contextWorth {
			worths[i] = max(worths[i], contextWorth*c.contextWorth(t))
		}
		if t.roles == nil && !t.filler {
			asksForWords, byWords = true, byWords || worths[i] > 0
		}
		score += t.weight * worths[i]
	}
	if score < leastScore || asksForWords && !byWords {
		return 0
	}
	// Among equals: a name that says no more than was asked, a control, and what is in view.
	score *= score
	score *= 1 + 0.3*min(1, float64(named+1)/float64(len(c.name)))*min(1, float64(named))
	last := terms[len(terms)-1]
	if c.Interactive {
		score *= 1.15
	} else if last.roles != nil && worths[len(terms)-1] == 0 {
		score *= 0.6 // words about the thing that was asked for, and not the thing
	}
	if !c.OffScreen {
		score *= 1.02
	}
	return score
}

// contextWorth is how well a term fits what is around a candidate.
func (c *candidate) contextWorth(t *term) (worth float64) {
	const mostChars = 400
	row := c.row()
	if row != nil {
		if row.contents == "" {
			row.contents = foldWords(row.wordsAround(nil, mostChars))
		}
		worth = t.worthIn(row.contents)
	} else if c.previous != nil && c.Interactive && c.Role != "link" {
		worth = 0.9 * t.worthIn(c.previous.name)
	}
	if c.heading != nil {
		worth = max(worth, 0.8*t.worthIn(c.heading.name))
	}
	for at := c.parent; at != nil && worth < 1; at = at.parent {
		if worth = max(worth, t.worthIn(at.name)); at.Role == t.text || slices.Contains(t.roles, at.Role) && !isControl(at.Role) {
			return 1
		}
	}
	return worth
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

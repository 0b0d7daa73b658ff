package a11y

import (
	"slices"
	"strings"
)

const maxWhereabouts = 80

// candidate is a node with its surroundings.
type candidate struct {
	*Node
	parent   *candidate
	previous *candidate // the nearest earlier line that has words and is no field or button
	heading  *candidate

	name, attrs, contents string // folded when first needed
	score                 float64
}

// candidatesOf lists a snapshot's nodes in reading order.
func candidatesOf(s *Snapshot) (all []*candidate) {
	var previous, heading *candidate
	var add func(nodes []*Node, parent *candidate)
	add = func(nodes []*Node, parent *candidate) {
		for _, n := range nodes {
			c := &candidate{Node: n, parent: parent, previous: previous, heading: heading}
			all = append(all, c)
			if n.Name != "" && (!n.Interactive || n.Role == "link") {
				previous = c
			}
			if n.Role == "heading" {
				heading = c
			}
			outer := heading
			add(n.Children, c)
			if len(n.Children) > 0 && n.Role != "heading" && n.Role != "link" && n.Role != "banner" {
				heading = outer // a heading speaks only for what it is in
			}
		}
	}
	add(s.Nodes, nil)
	return all
}

// row returns the nearest ancestor that is one of many, such as a row or card, or nil.
func (c *candidate) row() *candidate {
	for at := c.parent; at != nil; at = at.parent {
		if at.is(repeated) || isItem(at.Role) || at.Role == "article" || at.Role == "clickable" {
			return at
		}
	}
	return nil
}

// landmark returns the nearest ancestor that has a name or a telling role, or nil.
func (c *candidate) landmark() *candidate {
	for at := c.parent; at != nil; at = at.parent {
		if at.Name != "" || isDialog(at.Role) || slices.Contains([]string{"banner", "navigation", "contentinfo", "complementary", "search", "iframe"}, at.Role) {
			return at
		}
	}
	return nil
}

// clues returns ways to say where a candidate is, the most telling first.
func (c *candidate) clues() []string {
	clues := make([]string, 4)
	if row := c.row(); row != nil {
		clues[0] = row.summary(c.Node, maxWhereabouts)
	}
	if at := c.landmark(); at != nil {
		clues[1] = strings.TrimSpace(at.Role + " " + shorten(at.Name, maxWhereabouts))
	}
	for i, near := range []*candidate{c.heading, c.previous} {
		if near != nil {
			clues[2+i] = shorten(near.Name, maxWhereabouts)
		}
	}
	return clues
}

// whereabouts says where each candidate is, by the kind of clue that best tells
// it from those of the others that read the same.
func whereabouts(candidates []*candidate) map[*candidate]string {
	groups, clues := map[[2]string][]*candidate{}, map[*candidate][]string{}
	for _, c := range candidates {
		groups[lookOf(c.Node)], clues[c] = append(groups[lookOf(c.Node)], c), c.clues()
	}
	where := map[*candidate]string{}
	for _, c := range candidates {
		fewest := len(candidates) + 1
		where[c] = ""
		for kind, clue := range clues[c] {
			alike := 0
			for _, twin := range groups[lookOf(c.Node)] {
				if clues[twin][kind] == clue {
					alike++
				}
			}
			if clue != "" && clue != c.Name && alike < fewest {
				where[c], fewest = clue, alike
			}
		}
	}
	return where
}

package a11y

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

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
			row.contents = foldWords(row.summary(nil, mostChars))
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

package a11y

import (
	"cmp"
	"hash/maphash"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/axdrive/axdrive/internal/dom"
)

// identity is what tells an element from its namesakes.
type identity struct {
	row rowText
	// firm is set if the row is one by the page's own word. Any other row, such
	// as the header of a date picker, counts only where there are namesakes.
	firm bool
	// namesakes is set if another element has the same role and name.
	namesakes bool
	// telling is how many of the row's numbers it takes to tell it from the
	// namesakes' rows. The rest may tick.
	telling int
	// shared is the id of the innermost element that also holds a twin: a
	// namesake in a row of the same text. It is 0 if there is no twin.
	shared int
}

// rowText is the text of a row, with its numbers apart.
type rowText struct {
	words   uint64 // a hash; 0 if there is no row
	numbers string // each followed by a space
	unknown bool   // not all of the row was read
}

type nameKey struct {
	doc         *dom.Doc
	role, label string
}

func nameKeyOf(n *Node) nameKey { return nameKey{n.element.Doc, n.Role, n.label} }

// census knows the identity of every element of one read.
type census struct {
	namesakes map[nameKey][]*Node
	byRow     map[nameKey]map[rowText][]*Node // for the names that twins was asked about
}

// twins returns the namesakes that stand in rows of one text.
func (c *census) twins(key nameKey, row rowText) []*Node {
	if c.byRow[key] == nil {
		c.byRow[key] = map[rowText][]*Node{}
		for _, n := range c.namesakes[key] {
			c.byRow[key][n.id.row] = append(c.byRow[key][n.id.row], n)
		}
	}
	return c.byRow[key][row]
}

// identify works out every node's identity, the first time that any is needed.
func (r *reading) identify() *census {
	if r.census != nil {
		return r.census
	}
	c := &census{namesakes: make(map[nameKey][]*Node, count(r.nodes)/2), byRow: map[nameKey]map[rowText][]*Node{}}
	c.assignRows(r.nodes, nil, identity{})
	for key, nodes := range c.namesakes {
		if len(nodes) > 1 {
			tellApart(key, nodes)
		}
	}
	r.census = c
	return c
}

func (c *census) assignRows(nodes []*Node, row *Node, around identity) {
	var caption *Node
	for _, n := range nodes {
		if n.Role == RoleText {
			caption = n
			continue
		}
		ownRow, id := row, around
		if text, ok := textOfRow(n); ok {
			ownRow, id = n, identity{row: text, firm: n.Role != "group" && n.Role != "generic"}
			// What is named by its text is held to all of it, even if it is the only one.
			id.namesakes = n.is(derived) && n.Interactive
		} else if n.is(header) || n.Role == "iframe" || isDialog(n.Role) {
			ownRow, id = nil, identity{}
		}
		c.assignRows(n.Children, ownRow, identity{row: id.row, firm: id.firm})
		if ownRow == nil && caption != nil && n.Interactive && n.Role != "link" {
			ownRow, id.row = caption, newRowText(caption.Name)
		}
		if isDialog(n.Role) {
			ownRow, id = nil, identity{}
		}
		n.row, n.id = ownRow, &id
		key := nameKeyOf(n)
		c.namesakes[key] = append(c.namesakes[key], n)
	}
}

// textOfRow returns the text of a node that is a row: of a table, a list or a
// set of cards, or a dialog that asks one question.
func textOfRow(n *Node) (rowText, bool) {
	const maxLines, maxQuestionLines, maxLength = 60, 8, 400
	switch {
	case n.is(header), len(n.Children) == 0 && !n.is(derived):
		return rowText{}, false
	case n.Role == "combobox", n.Role == "listbox", n.is(editable):
		return rowText{}, false
	case isDialog(n.Role):
		if len(n.Children) > maxQuestionLines || slices.ContainsFunc(n.Children, func(c *Node) bool { return len(c.Children) > 4 }) {
			return rowText{}, false
		}
	case n.Role != "row" && n.Role != "listitem" && n.Role != "article" && n.Role != "group" && !n.Interactive && !n.is(repeated):
		return rowText{}, false
	}
	text, lines, about := append(make([]byte, 0, 2*maxLength), n.Name...), 0, n.Name != "" && n.Role != "group"
	var gather func(nodes []*Node)
	gather = func(nodes []*Node) {
		for _, c := range nodes {
			if lines++; lines > maxLines || len(text) > maxLength {
				return
			}
			switch c.Role {
			// Buttons come and go with the pointer, and what unfolds is not the row.
			case "button", "list", "table", "menu", "combobox", "listbox", "tooltip", "iframe", "textbox":
				continue
			}
			text = append(append(text, ' '), c.Name...)
			about = about || c.Name != "" && (!c.Interactive || n.is(holdsLink) && n.is(holdsControl))
			gather(c.Children)
		}
	}
	gather(n.Children)
	if n.is(partial) {
		return rowText{unknown: true}, true
	}
	if !about {
		return rowText{}, false
	}
	return newRowText(string(text[:min(len(text), maxLength)])), true
}

var (
	rowSeed = maphash.MakeSeed()
	// passingTime matches what changes by itself, words and all.
	passingTime = regexp.MustCompile(`(?i)\b((\d+|an?|a few) ?(s|m|h|secs?|seconds?|mins?|minutes?|hrs?|hours?) (ago|left)|just now|\d+:\d\d:\d\d)\b`)
)

func newRowText(text string) rowText {
	if strings.Contains(text, " ago") || strings.Contains(text, " left") || strings.Contains(text, "ust now") || strings.Count(text, ":") > 1 {
		text = passingTime.ReplaceAllString(text, "")
	}
	words, numbers := make([]byte, 0, 512), make([]byte, 0, 64)
	inNumber := false
	for _, r := range text {
		isDigit := unicode.IsDigit(r)
		if isDigit {
			numbers = append(numbers, string(r)...)
		} else if inNumber {
			numbers = append(numbers, ' ')
		}
		if inNumber = isDigit; unicode.IsLetter(r) {
			words = append(words, string(r)...)
		}
	}
	if inNumber {
		numbers = append(numbers, ' ')
	}
	return rowText{words: maphash.Bytes(rowSeed, words) | 1, numbers: string(numbers)}
}

// tellApart finds what sets each of some namesakes apart from the others.
func tellApart(key nameKey, nodes []*Node) {
	ids, lastInRow, hints := make([]*identity, 0, len(nodes)), map[rowText]*Node{}, map[string]int{}
	if key.label == "" {
		for _, n := range nodes {
			hints[n.Attr("hint")]++
		}
	}
	for _, n := range nodes {
		n.id.namesakes = true
		// A picker's two arrows are told apart by their hints, and not by the month that they stand beside.
		if hint := n.Attr("hint"); hint != "" && hints[hint] == 1 && n.Role == "clickable" && (!n.id.firm || n.row.Role == "clickable") {
			n.id.row = newRowText(hint)
		}
		ids = append(ids, n.id)
		// In reading order, the nearest twin is the one before or the one after.
		before := lastInRow[n.id.row]
		if lastInRow[n.id.row] = n; before == nil {
			continue
		}
		holder := commonHolder(before.place, n.place)
		n.id.shared = holder.id
		if earlier := before.place.find(before.id.shared); earlier == nil || earlier.depth < holder.depth {
			before.id.shared = holder.id
		}
	}
	slices.SortFunc(ids, func(a, b *identity) int {
		return cmp.Or(cmp.Compare(a.row.words, b.row.words), strings.Compare(a.row.numbers, b.row.numbers))
	})
	for i := 1; i < len(ids); i++ {
		a, b := ids[i-1], ids[i]
		if a.row.words != b.row.words || a.row.numbers == b.row.numbers {
			continue
		}
		same := 0
		for same < min(len(a.row.numbers), len(b.row.numbers)) && a.row.numbers[same] == b.row.numbers[same] {
			same++
		}
		needed := strings.Count(a.row.numbers[:same], " ") + 1
		a.telling, b.telling = max(a.telling, needed), max(b.telling, needed)
	}
}

// everywhere stands for the whole document, above its root element.
var everywhere = &place{id: -1}

// commonHolder returns the innermost place around two of one read.
func commonHolder(a, b *place) *place {
	for a != nil && b != nil && a != b {
		if a.depth >= b.depth {
			a = a.up
		} else {
			b = b.up
		}
	}
	if a == nil || b == nil {
		return everywhere
	}
	return a
}

// find returns the place with an id, among p and those around it.
func (p *place) find(id int) *place {
	for p != nil && p.id != id {
		p = p.up
	}
	return p
}

// inOtherRow reports whether an element that had one identity when it was shown
// now stands for something else.
func (shown identity) inOtherRow(now identity) bool {
	if !shown.namesakes && !now.namesakes || shown.row.words == 0 || now.row.words == 0 {
		return false
	}
	telling := max(shown.telling, now.telling)
	return shown.row.words != now.row.words || firstNumbers(shown.row.numbers, telling) != firstNumbers(now.row.numbers, telling)
}

func firstNumbers(numbers string, n int) string {
	end := 0
	for ; n > 0 && end < len(numbers); n-- {
		end += strings.IndexByte(numbers[end:], ' ') + 1
	}
	return numbers[:end]
}

package a11y

import (
	"slices"
	"strings"
	"unicode"
)

const (
	// maxCardLines is the most that a repeated wrapper may hold and be a group.
	// One that holds more is a section of the page, not a card.
	maxCardLines = 40
	// maxDerivedName is the longest text that becomes the name of what holds it.
	maxDerivedName = 120
	cellSeparator  = " | "
)

// fold gives a node its children and returns what stands for both in the tree:
// usually the node, but its children alone if it adds nothing to them.
func fold(n *Node, children []*Node) []*Node {
	switch n.Role {
	case "":
		n.Role = "group"
	case "row":
		children = foldRow(n, children)
	case "heading":
		children = foldHeading(n, children)
	case "canvas":
		n.setAttr("hint", "needs a screenshot")
	case "combobox", "listbox":
		for _, c := range children {
			if c.Role == "option" && c.place.up == n.place && n.Role == "combobox" {
				c.traits |= option
			}
		}
	}
	children = foldName(n, children)
	if n.Interactive && !isControl(n.Role) && !n.Has("draggable") {
		n.addState("clickable")
	}
	if isItem(n.Role) {
		n.traits |= item
	}
	n.traits |= holdingsOf(n)
	for _, c := range children {
		n.traits |= c.traits & holdings
	}
	if dissolves(n, children) {
		return inherit(n, children)
	}
	if len(children) > 0 {
		n.Children = slices.Clone(dropCaptions(children))
	}
	return []*Node{n}
}

func holdingsOf(n *Node) trait {
	switch {
	case n.Role == "link":
		return holdsLink
	case n.Interactive:
		return holdsControl
	case n.Role == RoleText, n.Name != "" && (n.Role == "heading" || n.Role == "row"):
		return holdsText
	}
	return 0
}

// foldName sees to it that no text is both a node's name and its child.
func foldName(n *Node, children []*Node) []*Node {
	isText := func(c *Node) bool { return c.Role == RoleText }
	switch {
	case len(children) == 0:
	case n.is(editable):
		if !slices.ContainsFunc(children, func(c *Node) bool { return !isText(c) }) && !n.is(partial) && textLength(children) <= maxValue {
			n.Attrs = slices.Insert(n.Attrs, 0, Attr{"value", joinNames(children, "\n")})
			return nil
		}
	case n.Name == "":
		first := children[0]
		takesName := n.Interactive && (n.Role == "clickable" || !isControl(n.Role)) || isCell(n.Role) && len(n.States) > 0 || n.Role == "tooltip" || n.Has("draggable")
		if !takesName || n.Role == "row" {
			break
		}
		n.traits |= derived
		taken := 0
		for taken < len(children) && !n.is(partial) && textLength(children[:taken+1]) <= maxDerivedName {
			if c := children[taken]; !isPlain(c, RoleText) && !isPlain(c, "image") && !isPlain(c, "heading") {
				break
			}
			taken++
		}
		if name := strings.TrimSpace(joinNames(children[:taken], " ")); name != "" {
			// The rest of the text may tick, and is held to as a row is.
			n.Name, n.label = name, first.Name
			if bareWords(name) != "" {
				n.takeAttr("hint")
			}
			return children[taken:]
		}
	case isControl(n.Role) && n.Role != "combobox" && n.Role != "listbox", n.Role == "image", n.Role == "term", n.Role == "math":
		for _, c := range children {
			if isPlain(c, "heading") && n.Attr("level") == "" {
				n.setAttr("level", c.Attr("level"))
			}
		}
		return dropEchoes(children, n.Name)
	case n.Role == "figure":
		if n.is(partial) || strings.Contains(bareWords(joinNames(slices.Collect(preorder(children)), "")), bareWords(n.Name)) {
			n.Name = "" // the caption is among its children, with its links
			n.label, n.traits = "", n.traits|derived
		}
	default:
		if i := slices.IndexFunc(children[:min(2, len(children))], func(c *Node) bool { return isText(c) && c.Name == n.Name }); i >= 0 {
			return slices.Delete(children, i, i+1)
		}
	}
	return children
}

// foldHeading leaves a heading that is one link to be named by that link.
func foldHeading(n *Node, children []*Node) []*Node {
	if len(children) == 1 && children[0].Interactive && children[0].Name == n.Name {
		n.Name = ""
		n.traits |= holdsText
		return children
	}
	return dropEchoes(children, n.Name)
}

// foldRow joins the cells that hold only text.
func foldRow(row *Node, cells []*Node) []*Node {
	var children []*Node
	var run []string
	flush := func() {
		if slices.ContainsFunc(run, func(text string) bool { return text != "" }) {
			text := strings.TrimSpace(strings.Join(run, cellSeparator))
			children = append(children, &Node{Role: RoleText, Name: text, OffScreen: row.OffScreen, element: row.element, place: row.place, traits: holdsText})
		}
		run = run[:0]
	}
	for _, cell := range cells {
		if cell.Role == "columnheader" {
			row.traits |= header
		}
		switch plain := isCell(cell.Role) && saysNothing(cell); {
		case plain && !slices.ContainsFunc(cell.Children, func(c *Node) bool { return c.Role != RoleText }) && textLength(cell.Children) <= maxValue:
			run = append(run, joinNames(cell.Children, " "))
		case plain && (len(cell.Children) == 1 || len(cells) == 1):
			flush()
			children = append(children, cell.Children...)
		default:
			flush()
			children = append(children, cell)
		}
	}
	flush()
	if row.Name == "" {
		row.traits |= derived
		if len(children) > 0 && children[0].Role == RoleText {
			row.Name = children[0].Name
			row.takeAttr("hint")
			return children[1:]
		}
	}
	return children
}

// saysNothing reports whether a node's line would be its role alone.
func saysNothing(n *Node) bool {
	return n.Name == "" && !n.Interactive && len(n.States) == 0 && len(n.Attrs) == 0 && n.passed == 0 && !n.is(asked)
}

// dissolves reports whether a node adds nothing to these children of its own.
func dissolves(n *Node, children []*Node) bool {
	switch {
	case n.is(asked), isCell(n.Role):
		return false
	case n.Role == "iframe", n.Role == "video", n.Role == "audio", n.Role == "progressbar":
		return false
	case n.Role == "clickable" && n.Name == "" && len(n.States) == 0 && n.Attr("scroll") == "":
		return len(children) == 1 && children[0].Interactive && isControl(children[0].Role) && !n.is(partial)
	case n.Role == "heading":
		return n.Name == "" && len(children) == 0 && !n.Interactive
	case n.Name != "" || n.Interactive || len(n.Attrs) > 0 || n.passed > 0:
		return false
	case len(children) == 0:
		return !n.Has("modal") && !n.Has("busy") && !n.Has("droppable")
	case n.Role == "listitem" || n.Role == "group":
		if len(children) == 1 && !n.Has("droppable") && (children[0].Interactive || children[0].Role == RoleText) {
			return true // its states go to the child
		}
	}
	if len(n.States) > 0 {
		return false
	}
	switch n.Role {
	case "group":
		return len(children) == 1 || n.is(repeated) && !isCard(children)
	case "listitem", "list", "row", "figure", "generic", "paragraph", "term":
		return len(children) == 1
	case "image", "math":
		return true
	}
	return false
}

// isCard reports whether lines are a control and what it is about.
func isCard(lines []*Node) bool {
	var held trait
	loose := false
	for _, n := range lines {
		held |= n.traits&holdings | holdingsOf(n)
		loose = loose || len(n.Children) == 0 || n.Role == "heading"
	}
	held &= holdings
	return loose && held&(held-1) != 0 // two of the three
}

// inherit passes to its children what a dissolved node knew.
func inherit(n *Node, children []*Node) []*Node {
	if len(children) == 1 {
		children[0].traits = children[0].traits&^item | n.traits&item
		for _, state := range n.States {
			children[0].addState(state)
		}
	}
	return children
}

// dropEchoes removes the lines that only repeat part of a name.
func dropEchoes(lines []*Node, name string) []*Node {
	words := ""
	return slices.DeleteFunc(lines, func(n *Node) bool {
		if n.Role != RoleText && !isPlain(n, "image") && !isPlain(n, "heading") && !isPlain(n, "generic") {
			return false
		}
		if strings.Contains(name, n.Name) {
			return true
		}
		if words == "" {
			words = bareWords(name)
		}
		own := bareWords(n.Name)
		return words != "" && strings.Contains(words, own)
	})
}

// dropCaptions removes text that is the very name of the field beside it.
func dropCaptions(lines []*Node) []*Node {
	kept := lines[:0]
	var before *Node
	for i, n := range lines {
		names := func(other *Node) bool {
			return other != nil && other.is(holdsControl) && other.Name == n.Name && other.Role != "button" && other.Role != "clickable"
		}
		if n.Role != RoleText || len(n.States) > 0 || !names(before) && (i+1 == len(lines) || !names(lines[i+1])) {
			kept = append(kept, n)
		}
		before = n
	}
	return kept
}

func isPlain(n *Node, role string) bool {
	return n.Role == role && !n.Interactive && len(n.States) == 0 && len(n.Children) == 0 && !n.is(asked) && n.Attr("scroll") == ""
}

// worthPrinting reports whether text is more than the punctuation between
// links, or the private glyph of an icon font. In a control or a cell,
// punctuation is content.
func worthPrinting(text string, isContent bool) bool {
	return strings.ContainsFunc(text, func(r rune) bool {
		return r >= '0' && r <= '9' || r >= 'a' && r <= 'z' || (isContent || !strings.ContainsRune(`,.;:|·•()[]"/»›、，。`, r)) && !unicode.In(r, unicode.Co, unicode.Cf, unicode.White_Space)
	})
}

// bareWords returns the letters and digits of a text, in lower case.
func bareWords(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsNumber(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}

func joinNames(nodes []*Node, separator string) string {
	names := make([]string, len(nodes))
	for i, n := range nodes {
		names[i] = n.Name
	}
	return strings.Join(names, separator)
}

func textLength(nodes []*Node) (length int) {
	for _, n := range nodes {
		length += len(n.Name)
	}
	return length
}

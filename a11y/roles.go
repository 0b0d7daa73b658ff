package a11y

// isControl reports whether a role says by itself that it can be acted on.
func isControl(role string) bool {
	switch role {
	case "link", "button", "checkbox", "clickable", "combobox", "listbox", "menuitem", "menuitemcheckbox", "menuitemradio",
		"option", "radio", "searchbox", "slider", "spinbutton", "switch", "tab", "textbox", "treeitem":
		return true
	}
	return false
}

func isCell(role string) bool {
	return role == "cell" || role == "gridcell" || role == "columnheader" || role == "rowheader"
}

// isItem reports whether a role is one that its list counts.
func isItem(role string) bool {
	return role == "listitem" || role == "row" || role == "option" || role == "treeitem" || role == "menuitem"
}

func isDialog(role string) bool { return role == "dialog" || role == "alertdialog" }

// needsRef reports whether a reader may want to act on a line, or read it alone.
func needsRef(n *Node) bool {
	switch {
	case n.is(option):
		return false
	case n.Interactive, n.is(asked), n.Attr("scroll") != "", n.Attr("outside") != "", n.Attr("more") != "", n.Has("droppable"):
		return true
	}
	switch n.Role {
	case RoleText, "listitem", "list", "group", "generic", "paragraph", "figure", "blockquote", "cell", "note", "term", "math":
		return false
	case "heading":
		return n.Name != ""
	}
	return true
}

package a11y

import "fmt"

// Changes is how a page differs from what it was. It marshals to JSON.
type Changes struct {
	// Title is the page's new title, if that changed.
	Title *string `json:"title,omitempty"`
	// Lines are the changes in reading order, among the lines that place them.
	Lines []Change `json:"lines,omitempty"`
	// Focus is what the focus moved to, unless Lines shows that.
	Focus *Node `json:"focus,omitempty"`
	// Fresh replaces the rest if the page is mostly new, or another document.
	Fresh *Snapshot `json:"fresh,omitempty"`
	// Cut is how many changed lines are in neither Lines nor Fresh.
	Cut int `json:"cut,omitempty"`
}

// Kind is what happened to a line.
type Kind string

// The kinds of change.
const (
	Added   Kind = "added"
	Removed Kind = "removed"
	Changed Kind = "changed"
	Moved   Kind = "moved"
	// Context is an unchanged line that tells where the next ones are.
	Context Kind = "context"
)

// Change is one line of a diff.
type Change struct {
	Kind Kind `json:"kind"`
	// Node is the line as it is now, or as it was if it was removed.
	Node *Node `json:"node"`
	// Was is what a changed line was before.
	Was *Node `json:"was,omitempty"`
	// After is what a moved line now follows, or nil if it comes first.
	After *Node `json:"after,omitempty"`
	// Depth is how far the line is indented.
	Depth int `json:"depth,omitempty"`
}

// Empty reports whether there is nothing to tell.
func (c *Changes) Empty() bool {
	return c == nil || c.Title == nil && len(c.Lines) == 0 && c.Focus == nil && c.Fresh == nil && c.Cut == 0
}

// String returns the changes as lines marked + (added), - (removed),
// ~ (changed) and > (moved), or "" if there are none.
func (c *Changes) String() string {
	if c.Empty() {
		return ""
	}
	var b []byte
	if c.Fresh != nil {
		b = append(append(b, c.Fresh.String()...), '\n')
	}
	if c.Title != nil {
		b = append(appendQuoted(append(b, "~ page "...), shorten(*c.Title, 200)), '\n')
	}
	for _, line := range c.Lines {
		b = append(line.appendTo(b), '\n')
	}
	if c.Focus != nil {
		b = append(c.Focus.appendLine(append(b, "focus: "...)), '\n')
	}
	if c.Cut > 0 {
		b = fmt.Appendf(b, "(cut: %s more changed; read the page for the rest)\n", plural(c.Cut, "line"))
	}
	return string(b[:len(b)-1])
}

// String returns the change's line.
func (c Change) String() string { return string(c.appendTo(nil)) }

var marks = map[Kind]string{Added: "+ ", Removed: "- ", Changed: "~ ", Moved: "> ", Context: "in "}

func (c Change) appendTo(b []byte) []byte {
	if c.Node == nil {
		return b
	}
	b = c.Node.appendLine(append(appendIndent(b, max(c.Depth, 0)), marks[c.Kind]...))
	if c.Was != nil {
		b = appendFormer(b, c.Was, c.Node)
	}
	switch {
	case c.Kind == Context:
		b = append(b, ':')
	case c.Kind == Moved && c.After != nil:
		b = c.After.appendLine(append(b, " now after "...))
	case c.Kind == Moved:
		b = append(b, " now first"...)
	}
	return b
}

// appendFormer tells what a line has lost, which its new form cannot.
func appendFormer(b []byte, was, now *Node) []byte {
	const limit = 40
	lost := Node{}
	for _, state := range was.States {
		if state != "focused" && !now.Has(state) {
			lost.States = append(lost.States, state)
		}
	}
	for _, a := range was.Attrs {
		// A password field says that it is one only while it has no value to redact.
		if a.Key != "scroll" && a != (Attr{"type", "password"}) && now.Attr(a.Key) == "" {
			lost.Attrs = append(lost.Attrs, Attr{a.Key, shorten(a.Value, limit)})
		}
	}
	if was.Name != now.Name {
		lost.Name = shorten(was.Name, limit)
	}
	if was.Role != now.Role {
		lost.Role = " " + was.Role
	}
	if line := lost.appendLine(nil); len(line) > 0 {
		b = append(append(b, " was"...), line...)
	}
	return b
}

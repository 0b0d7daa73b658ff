package a11y

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"strings"
	"time"

	"github.com/axdrive/axdrive/cdp"
	"github.com/axdrive/axdrive/internal/dom"
)

// Snapshot is a page at one moment. It marshals to JSON, and can be built or
// unmarshalled without Chrome.
type Snapshot struct {
	Title  string  `json:"title"`
	URL    string  `json:"url"`
	Scroll Scroll  `json:"scroll"`
	Nodes  []*Node `json:"nodes"`
	Cut    Cut     `json:"cut,omitzero"`

	read *reading // nil without Chrome
	size int      // about how many bytes its lines take, if that is known
}

// Scroll is how far a page or pane can still scroll each way, in CSS pixels.
type Scroll struct {
	Above int `json:"above"`
	Below int `json:"below"`
	Left  int `json:"left,omitempty"`
	Right int `json:"right,omitempty"`
}

func (s Scroll) String() string {
	down := fmt.Sprintf("%d px above, %d px below", s.Above, s.Below)
	if s.Left == 0 && s.Right == 0 {
		return down
	}
	across := fmt.Sprintf("%d px left, %d px right", s.Left, s.Right)
	if s.Above == 0 && s.Below == 0 {
		return across
	}
	return down + ", " + across
}

// Cut says what a snapshot's limits left out.
type Cut struct {
	// Lines is how many lines follow the last one.
	Lines int `json:"lines,omitempty"`
	// Next is the [Options.Offset] that reads on from there.
	Next int `json:"next,omitempty"`
	// Deep is how many lines lie below the depth limit.
	Deep int `json:"deep,omitempty"`
	// Unread is set if the page is too large to be read to its end at once.
	// What is on screen has been read all the same.
	Unread bool `json:"unread,omitempty"`
}

// String returns a snapshot's last line, or "" if nothing was cut.
func (c Cut) String() string {
	var parts []string
	switch {
	case c.Lines > 0 && c.Unread:
		parts = append(parts, fmt.Sprintf("over %s follow; read on with offset=%d", plural(c.Lines, "line"), c.Next))
	case c.Lines > 0:
		parts = append(parts, fmt.Sprintf("%s more; read on with offset=%d", plural(c.Lines, "line"), c.Next))
	case c.Unread:
		parts = append(parts, "the page is too large to read at once; scroll, or read a part by ref")
	}
	if c.Deep > 0 {
		parts = append(parts, plural(c.Deep, "line")+" too deep; raise depth, or read a ref marked more=")
	}
	if len(parts) == 0 {
		return ""
	}
	return "(cut: " + strings.Join(parts, "; ") + ")"
}

// Take reads a page for a caller: its lines get refs, and count as shown.
// Nil options mean the viewport.
func Take(ctx context.Context, p *cdp.Page, opts *Options) (*Snapshot, error) {
	o, err := opts.resolved()
	if err != nil {
		return nil, err
	}
	want := request{budget: captureBudget + 2*o.Offset, blind: o.Filter == All}
	if o.Ref != "" {
		if want.keep, err = elementOf(p, o.Ref); err != nil {
			return nil, err
		}
	} else if o.Filter != All {
		want.budget = 0
	}
	for {
		s, err := read(ctx, p, want)
		if err != nil {
			return nil, err
		}
		// Many records can fold into one line, so a budget may end before the offset.
		if s.Cut.Unread && o.Offset > 0 && count(s.Nodes) < o.Offset+maxNodes {
			want.budget *= 2
			continue
		}
		view, err := s.View(&o)
		if !errors.Is(err, errNotInSnapshot) {
			return view, err
		}
		// A hidden element has its own line and no more.
		s.Nodes, err = Describe(ctx, p, want.keep)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", o.Ref, err)
		}
		s.Cut = Cut{}
		return s, nil
	}
}

// Capture reads the whole page for a program's own use. It shows nothing and
// spends no refs: only nodes that were shown before have one. See
// [Snapshot.View], [Snapshot.Show], [Diff] and [Resolve].
func Capture(ctx context.Context, p *cdp.Page) (*Snapshot, error) {
	return Recapture(ctx, p, nil)
}

// Recapture is [Capture], but returns an earlier capture as it is if the page's DOM
// has not changed since and nobody has typed. What styles alone have changed is
// then not in it, so it suits the start of a diff and not its end.
func Recapture(ctx context.Context, p *cdp.Page, last *Snapshot) (*Snapshot, error) {
	// In a run of actions, the search for listeners and closed roots has only just been made.
	const justNow = 100 * time.Millisecond
	if last != nil && last.read != nil && time.Since(last.read.began) < justNow {
		ctx = dom.AsSurveyed(ctx)
	}
	return read(ctx, p, request{budget: captureBudget, last: last})
}

// All yields every node in reading order.
func (s *Snapshot) All() iter.Seq[*Node] { return preorder(s.Nodes) }

// String returns the snapshot as lines for a model to read.
func (s *Snapshot) String() string {
	b := appendTree(s.appendHeading(make([]byte, 0, 1024+s.size)), s.Nodes, 0)
	if cut := s.Cut.String(); cut != "" {
		b = append(append(b, '\n'), cut...)
	}
	return string(b)
}

func (s *Snapshot) appendHeading(b []byte) []byte {
	const limit = 200
	b = appendQuoted(append(b, "page "...), shorten(s.Title, limit))
	if s.URL != "" {
		// Only a data: address can hold spaces, which would let it say anything.
		b = append(append(b, ' '), strings.Join(strings.Fields(shorten(s.URL, limit)), "%20")...)
	}
	if s.Scroll != (Scroll{}) {
		b = fmt.Appendf(b, " (%s)", s.Scroll)
	}
	return b
}

func appendTree(b []byte, nodes []*Node, depth int) []byte {
	for _, n := range nodes {
		if n != nil {
			b = appendTree(n.appendLine(appendIndent(append(b, '\n'), depth)), n.Children, depth+1)
		}
	}
	return b
}

// document returns the main document, or nil without Chrome.
func (s *Snapshot) document() *dom.Doc {
	if s.read == nil {
		return nil
	}
	return s.read.main
}

package a11y

import (
	"cmp"
	"errors"
	"fmt"
)

// Filter chooses the lines of a snapshot.
type Filter string

// The filters.
const (
	// Viewport keeps what is on screen, with an open modal dialog first.
	Viewport Filter = ""
	// Interactive keeps the controls on screen, and the rows that they are in.
	Interactive Filter = "interactive"
	// All keeps what is scrolled out of view too.
	All Filter = "all"
)

const (
	maxNodes        = 10_000
	maxOffset       = 1_000_000
	defaultDepth    = 15
	defaultMaxChars = 50_000
)

// Options say what to read. A nil *Options means the defaults.
type Options struct {
	Filter Filter
	// Depth is how many levels to print. The default is 15.
	Depth int
	// Ref reads one element and what it holds, on screen or not.
	Ref string
	// MaxChars bounds the text, though the first line of the page, one more
	// line and the note of the cut are always printed. The default is 50,000.
	MaxChars int
	// Offset is how many lines to skip, to read on past a cut. See [Cut.Next].
	Offset int
}

// resolved checks the options and fills in the defaults.
func (opts *Options) resolved() (o Options, err error) {
	if opts != nil {
		o = *opts
	}
	if o.Filter != Viewport && o.Filter != Interactive && o.Filter != All {
		return o, fmt.Errorf("there is no filter %q; use %q or %q, or none for the viewport", shorten(string(o.Filter), 40), Interactive, All)
	}
	if o.Depth < 0 || o.MaxChars < 0 || o.Offset < 0 {
		return o, errors.New("depth, offset and the character limit cannot be negative")
	}
	if o.Offset > maxOffset {
		return o, fmt.Errorf("the offset cannot pass %d; scroll, or read a part by ref", maxOffset)
	}
	if o.Ref != "" {
		number, err := parseRef(o.Ref)
		if err != nil {
			return o, err
		}
		o.Ref = formatRef(number)
	}
	o.Depth, o.MaxChars = cmp.Or(o.Depth, defaultDepth), cmp.Or(o.MaxChars, defaultMaxChars)
	return o, nil
}

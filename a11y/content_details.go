package a11y

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/axdrive/axdrive/cdp"
	"github.com/axdrive/axdrive/internal/dom"
)

// Rect is a rectangle in CSS pixels, from the top left of the tab's viewport.
type Rect = dom.Rect

// Details describes one element. It marshals to JSON.
type Details struct {
	// Node is the element's snapshot line: its role, name, ref and states.
	*Node
	Tag string `json:"tag"`
	// Attributes are its HTML attributes, redacted.
	Attributes map[string]string `json:"attributes"`
	// Box is empty if the element is not laid out.
	Box Rect `json:"box"`
	// Secret is set if its value or text is never shown.
	Secret bool `json:"secret,omitempty"`
	// Choices are the labels of a select's options.
	Choices []string `json:"choices,omitempty"`
}

// String returns the element's snapshot line, and a line with its tag, attributes and box.
func (d Details) String() string {
	b := append([]byte(d.Node.String()), "\n  <"+d.Tag...)
	for _, name := range slices.Sorted(maps.Keys(d.Attributes)) {
		b = appendQuoted(append(b, " "+name+"="...), shorten(d.Attributes[name], maxValue))
	}
	return fmt.Sprintf("%s> at (%.0f, %.0f), %.0f x %.0f px", b, d.Box.X, d.Box.Y, d.Box.Width, d.Box.Height)
}

// Inspect describes elements, and gives each a ref.
func Inspect(ctx context.Context, p *cdp.Page, elements ...dom.Element) ([]Details, error) {
	ctx, cancel := patient(ctx)
	defer cancel()
	pending := make([]dom.Pending, len(elements))
	for i, e := range elements {
		if e.Doc == nil {
			return nil, ErrElementGone
		}
		pending[i] = e.Send("details")
	}
	nodes, err := Describe(ctx, p, elements...)
	if err != nil {
		return nil, err
	}
	secrets, projections := dom.Secrets(p), map[*dom.Doc]dom.Projection{}
	all := make([]Details, len(elements))
	for i, e := range elements {
		d := &all[i]
		if err := pending[i].Wait(ctx, d); err != nil {
			return nil, err
		}
		if _, ok := projections[e.Doc]; !ok {
			if projections[e.Doc], err = e.Doc.Projection(ctx); err != nil {
				return nil, err
			}
		}
		if d.Node = nodes[i]; d.Box != (Rect{}) {
			d.Box = projections[e.Doc].Rect(d.Box)
		}
		for name, value := range d.Attributes {
			if name == "href" || name == "src" || name == "action" {
				value = secrets.URL(value)
			}
			d.Attributes[name] = secrets.String(value)
		}
		for i, choice := range d.Choices {
			d.Choices[i] = secrets.String(choice)
		}
	}
	return all, nil
}

// Fields describes every visible form field of a page and its frames, in
// document order. Buttons are not fields.
func Fields(ctx context.Context, p *cdp.Page) ([]Details, error) {
	ctx, cancel := patient(ctx)
	defer cancel()
	return whileRedrawn(func() ([]Details, error) {
		got, err := hitsOf(ctx, p, Query{Visibility: Visible}, queryPlace{Fields: true})
		if err != nil {
			return nil, err
		}
		return Inspect(ctx, p, elementsOf(got.Items)...)
	})
}

package agent

import (
	"context"
	"fmt"

	"github.com/axdrive/axdrive/browser"
)

// Spot is where a tool aims: at a ref, at a pixel of the tab's latest viewport
// screenshot, or at what a query matches. Set one of the three.
type Spot struct {
	Ref browser.Ref `json:"ref,omitempty"`
	X   *float64    `json:"x,omitempty"`
	Y   *float64    `json:"y,omitempty"`
	// Target is for scripts, which cannot know refs. Models are not told of it.
	Target *browser.Query `json:"target,omitempty" unlisted:"true"`
}

// At returns the Spot at a pixel of the screenshot.
func At(x, y float64) Spot { return Spot{X: &x, Y: &y} }

// An aimed Input has a Spot, and an addressed one a URL.
type (
	aimed     interface{ spot() Spot }
	addressed interface{ address() string }
)

func (s Spot) spot() Spot { return s }

func (s Spot) empty() bool { return s == Spot{} }

// valid checks a spot whose fields' names start with prefix.
func (s Spot) valid(prefix string, needed bool) error {
	named := s.Ref != "" || s.Target != nil
	switch {
	case (s.X == nil) != (s.Y == nil):
		return fmt.Errorf(`give both "%[1]sx" and "%[1]sy"`, prefix)
	case s.Target != nil && *s.Target == (browser.Query{}):
		return fmt.Errorf(`"%starget" is empty`, prefix)
	case s.Ref != "" && s.Target != nil:
		return fmt.Errorf(`give "%[1]sref" or "%[1]starget", not both`, prefix)
	case named && s.X != nil && (*s.X != 0 || *s.Y != 0): // models fill in zeros for what they do not mean
		return fmt.Errorf(`give "%[1]sref" or "%[1]sx" and "%[1]sy", not both`, prefix)
	case needed && s.empty():
		return fmt.Errorf(`give "%[1]sref", or "%[1]sx" and "%[1]sy"`, prefix)
	}
	return nil
}

func (s Spot) describe() string {
	switch {
	case s.Target != nil:
		return s.Target.String()
	case s.Ref == "" && s.X != nil:
		return fmt.Sprintf("%g,%g", *s.X, *s.Y)
	}
	return string(s.Ref)
}

// care is how sure a pixel's meaning must be. A press needs it exactly.
type care bool

const (
	loosely care = false
	exactly care = true
)

// locate returns the target of a spot, or nil for an empty one.
func (r *Request) locate(ctx context.Context, s Spot, c care) (browser.Target, error) {
	switch {
	case s.Ref != "":
		return s.Ref, nil
	case s.Target != nil:
		return *s.Target, nil
	case s.X == nil:
		return nil, nil
	}
	if c == exactly {
		if err := r.checkPixel(ctx, *s.X, *s.Y); err != nil {
			return nil, err
		}
	}
	return r.toViewport(ctx, *s.X, *s.Y)
}

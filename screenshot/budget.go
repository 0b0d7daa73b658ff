package screenshot

import (
	"cmp"
	"fmt"
	"math"
	"sort"
)

// Budget is the largest image that a model takes without shrinking it, which
// would shift the coordinates that it reads. A zero field has its value in Default.
type Budget struct {
	Patch     int // a token covers a square of this many pixels a side
	MaxEdge   int // in pixels
	MaxTokens int
}

var (
	// Default suits every model that takes images.
	Default = Budget{Patch: 28, MaxEdge: 1568, MaxTokens: 1568}
	// Large is the higher tier that newer models accept.
	Large = Budget{Patch: 28, MaxEdge: 2576, MaxTokens: 4784}
)

// edgeLimit keeps a zoomed region within what Chrome can draw.
const edgeLimit = 8192

func (b Budget) check() error {
	if min(b.Patch, b.MaxEdge, b.MaxTokens) < 0 || b.MaxEdge > edgeLimit {
		return fmt.Errorf("the image budget %+v must not be negative, and its edge must be at most %d", b, edgeLimit)
	}
	return nil
}

func (b Budget) filled() Budget {
	return Budget{
		Patch:     cmp.Or(max(b.Patch, 0), Default.Patch),
		MaxEdge:   cmp.Or(max(b.MaxEdge, 0), Default.MaxEdge),
		MaxTokens: cmp.Or(max(b.MaxTokens, 0), Default.MaxTokens),
	}
}

// Tokens returns what an image of this size costs.
func (b Budget) Tokens(width, height int) int {
	if width <= 0 || height <= 0 {
		return 0
	}
	patch := b.filled().Patch
	return ((width-1)/patch + 1) * ((height-1)/patch + 1)
}

func (b Budget) holds(width, height int) bool {
	b = b.filled()
	return max(width, height) <= b.MaxEdge && b.Tokens(width, height) <= b.MaxTokens
}

// Fit returns the size itself if it is within the budget, and otherwise the
// largest size of the same shape that is. An empty size gives 0, 0.
func (b Budget) Fit(width, height int) (int, int) {
	switch {
	case width <= 0 || height <= 0:
		return 0, 0
	case b.holds(width, height):
		return width, height
	}
	return b.largest(float64(width), float64(height))
}

// largest returns the largest size of a shape within the budget.
func (b Budget) largest(width, height float64) (int, int) {
	if height > width {
		h, w := b.largest(height, width)
		return w, h
	}
	short := func(long int) int { return max(1, int(math.RoundToEven(float64(long)*height/width))) }
	long := sort.Search(b.filled().MaxEdge, func(n int) bool { return !b.holds(n+1, short(n+1)) })
	return long, short(long)
}

package screenshot

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/axdrive/axdrive/internal/dom"
)

// Format is an image encoding.
type Format string

// The formats. JPEG is the default, since Chrome encodes it much faster.
const (
	JPEG Format = "jpeg"
	PNG  Format = "png"
)

const (
	defaultQuality  = 80
	defaultMaxBytes = 3_750_000 // 5 MB in base64, the limit of model APIs
	defaultMaxTiles = 10
	tileLimit       = 100
)

// Mark asks for a labelled box around an element.
type Mark struct {
	Label   string
	Element dom.Element
}

// Options say what to capture. A nil *Options means the viewport, as a JPEG
// within the Default budget. Set at most one of Element, Region and FullPage.
type Options struct {
	// Element is scrolled into view if need be, and comes in tiles if it is too
	// large to be seen at once.
	Element dom.Element
	// Region is a part of the viewport in CSS pixels. It is drawn again as large
	// as the budget allows.
	Region *Rect
	// FullPage gives the page from top to bottom, one screenful to a tile.
	FullPage bool
	// MaxTiles bounds the number of images: 10 by default and 100 at most.
	MaxTiles int

	Format Format
	// Quality is that of a JPEG, from 1 to 100; 80 by default.
	Quality int
	// MaxBytes caps each image, by lowering a JPEG's quality and then the
	// image's size. The default is 3,750,000.
	MaxBytes int
	Budget   Budget

	// Marks are drawn onto the images in which their elements can be seen.
	Marks []Mark
	// ShowSecrets leaves secret fields and known secrets unpainted.
	ShowSecrets bool
	// HideExtensions leaves out what browser extensions have added to the page.
	HideExtensions bool
}

// resolve returns a checked copy with the defaults filled in.
func (o *Options) resolve() (*Options, error) {
	r := *cmp.Or(o, &Options{})
	r.Format, r.Quality = cmp.Or(r.Format, JPEG), cmp.Or(r.Quality, defaultQuality)
	r.MaxBytes, r.MaxTiles = cmp.Or(r.MaxBytes, defaultMaxBytes), cmp.Or(r.MaxTiles, defaultMaxTiles)
	hasElement, hasRegion := r.Element.Doc != nil, r.Region != nil
	switch {
	case hasElement && hasRegion, r.FullPage && (hasElement || hasRegion):
		return nil, errors.New("a screenshot is of an element, a region or the full page; ask for only one")
	case r.Format != JPEG && r.Format != PNG:
		return nil, fmt.Errorf("%q is not an image format; use jpeg or png", r.Format)
	case r.Quality < 1 || r.Quality > 100:
		return nil, fmt.Errorf("the image quality %d is not from 1 to 100", r.Quality)
	case r.MaxBytes < 0:
		return nil, fmt.Errorf("the cap of %d bytes is negative", r.MaxBytes)
	case r.MaxTiles < 1 || r.MaxTiles > tileLimit:
		return nil, fmt.Errorf("the number of tiles, %d, is not from 1 to %d", r.MaxTiles, tileLimit)
	}
	return &r, r.Budget.check()
}

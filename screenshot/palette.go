package screenshot

import (
	"cmp"
	"image"
	"image/color"
	"math"
	"slices"
)

// Every frame's palette begins with these.
const (
	unchangedIndex = iota
	trackIndex
	accentIndex
)

// unnoticed is the squared distance within which a colour gives way to a commoner
// one. It absorbs JPEG noise, which would break up the runs that a GIF packs.
const unnoticed = 30

type rgb [3]int32

func rgbAt(pix []uint8, i int) rgb { return rgb{int32(pix[4*i]), int32(pix[4*i+1]), int32(pix[4*i+2])} }

func (c rgb) distance(d rgb) int32 {
	r, g, b := c[0]-d[0], c[1]-d[1], c[2]-d[2]
	return r*r + g*g + b*b
}

// cell numbers a colour by the upper six bits of each channel.
func (c rgb) cell() int32 { return c[0]>>2<<12 | c[1]>>2<<6 | c[2]>>2 }

// swatch is the pixels of one cell, or of a group of cells.
type swatch struct {
	sum   [3]int64
	count int64
	mean  rgb
	index uint8 // of its colour in the palette
}

func (s *swatch) add(c rgb, count int64) {
	for i := range c {
		s.sum[i] += int64(c[i]) * count
	}
	s.count += count
}

func (s *swatch) average() rgb {
	for i := range s.mean {
		s.mean[i] = int32((s.sum[i] + s.count/2) / s.count)
	}
	return s.mean
}

// changes returns the pixels of next that differ from shown, in a palette made
// for them, and brings shown up to date. The others are transparent.
func changes(shown, next *image.RGBA) *image.Paletted {
	out := image.NewPaletted(next.Rect, color.Palette{color.RGBA{}, trackColour, accentColour})
	// Exactly, or the ghost of an earlier frame's text would stay in a flat background.
	differs := func(i int) bool { return [4]uint8(shown.Pix[4*i:]) != [4]uint8(next.Pix[4*i:]) }
	slots := make([]int32, 1<<18) // by cell: 1 + its place in swatches
	var swatches []swatch
	for i := range out.Pix {
		if c := rgbAt(next.Pix, i); differs(i) {
			if slots[c.cell()] == 0 {
				swatches = append(swatches, swatch{})
				slots[c.cell()] = int32(len(swatches))
			}
			swatches[slots[c.cell()]-1].add(c, 1)
		}
	}
	first := len(out.Palette)
	colours := choosePalette(swatches, 256-first)
	for _, c := range colours {
		out.Palette = append(out.Palette, color.RGBA{uint8(c[0]), uint8(c[1]), uint8(c[2]), 255})
	}
	for i := range out.Pix {
		if differs(i) {
			out.Pix[i] = uint8(first) + swatches[slots[rgbAt(next.Pix, i).cell()]-1].index
		}
	}
	copy(shown.Pix, next.Pix)
	return out
}

// group is swatches that will share a colour.
type group struct {
	members []*swatch
	pixels  int64
	mean    rgb
	axis    int   // the channel in which they differ most
	spread  int64 // their squared error in it
}

func newGroup(members []*swatch) group {
	var all swatch
	for _, s := range members {
		all.add(s.mean, s.count)
	}
	g := group{members: members, pixels: all.count, mean: all.average()}
	for axis := range g.mean {
		var spread int64
		for _, s := range members {
			d := int64(s.mean[axis] - g.mean[axis])
			spread += d * d * s.count
		}
		if spread > g.spread {
			g.axis, g.spread = axis, spread
		}
	}
	return g
}

// choosePalette splits the group with the most error until there are enough, so
// that large flat areas keep their exact colour. It sets each swatch's index.
func choosePalette(swatches []swatch, size int) []rgb {
	if len(swatches) == 0 {
		return nil
	}
	members := make([]*swatch, len(swatches))
	for i := range swatches {
		members[i] = &swatches[i]
		members[i].average()
	}
	groups := []group{newGroup(members)}
	for len(groups) < size {
		slices.SortFunc(groups, func(a, b group) int { return cmp.Compare(b.spread, a.spread) })
		worst := groups[0]
		if worst.spread == 0 {
			break
		}
		slices.SortFunc(worst.members, func(a, b *swatch) int { return cmp.Compare(a.mean[worst.axis], b.mean[worst.axis]) })
		cut := max(1, slices.IndexFunc(worst.members, func(s *swatch) bool { return s.mean[worst.axis] >= worst.mean[worst.axis] }))
		groups[0] = newGroup(worst.members[:cut])
		groups = append(groups, newGroup(worst.members[cut:]))
	}
	slices.SortFunc(groups, func(a, b group) int { return cmp.Compare(b.pixels, a.pixels) })
	colours := make([]rgb, len(groups))
	for i, g := range groups {
		colours[i] = g.mean
	}
	for _, s := range members {
		least := int32(math.MaxInt32)
		for i, c := range colours {
			if d := s.mean.distance(c); d < least {
				least, s.index = d, uint8(i)
			}
			if least <= unnoticed {
				break
			}
		}
	}
	return colours
}

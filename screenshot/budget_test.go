package screenshot

import (
	"math/rand/v2"
	"testing"
)

func TestFitWorkedSizes(t *testing.T) {
	for _, c := range []struct {
		budget           Budget
		w, h, fitW, fitH int
	}{
		{Budget{}, 1280, 720, 1280, 720},
		{Budget{}, 1920, 1080, 1456, 819},
		{Default, 1440, 900, 1389, 868},
		{Default, 2000, 1500, 1270, 952},
		{Default, 1075, 1520, 924, 1307},
		{Default, 1280, 8000, 251, 1568},
		{Large, 3840, 2160, 2576, 1449},
		{Default, 1 << 30, 1, 1568, 1},
		{Default, 0, 10, 0, 0},
		{Default, 10, -1, 0, 0},
	} {
		if w, h := c.budget.Fit(c.w, c.h); w != c.fitW || h != c.fitH {
			t.Errorf("%v fits %dx%d as %dx%d, want %dx%d", c.budget, c.w, c.h, w, h, c.fitW, c.fitH)
		}
	}
}

// bruteFit tries every long edge, in whole numbers only.
func bruteFit(b Budget, long, short int) (int, int) {
	for l := long; ; l-- {
		s, rest := l*short/long, l*short%long
		if 2*rest > long || 2*rest == long && s%2 == 1 {
			s++
		}
		s = max(s, 1)
		if l <= b.MaxEdge && ((l+b.Patch-1)/b.Patch)*((s+b.Patch-1)/b.Patch) <= b.MaxTokens {
			return l, s
		}
	}
}

func TestFitAgreesWithBruteForce(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		b := []Budget{Default, Large, {1 + random.IntN(64), 1 + random.IntN(3000), 1 + random.IntN(5000)}}[random.IntN(3)]
		x, y := 1+random.IntN(6000), 1+random.IntN(6000)
		long, short := max(x, y), min(x, y)
		wantLong, wantShort := bruteFit(b, long, short)
		w, h := b.Fit(long, short)
		tallW, tallH := b.Fit(short, long)
		if w != wantLong || h != wantShort || tallW != h || tallH != w {
			t.Fatalf("%v fits %dx%d as %dx%d and, turned, %dx%d; want %dx%d", b, long, short, w, h, tallW, tallH, wantLong, wantShort)
		}
	}
}

package screenshot

import (
	"image"
	"math/rand/v2"
	"strings"
	"testing"
)

func TestTagsNeverHideEachOther(t *testing.T) {
	bounds := image.Rect(0, 0, 640, 400)
	for seed := range uint64(12) {
		random := rand.New(rand.NewPCG(seed, 0))
		spread := []int{1, 60, 400}[seed%3]
		labels := make([]label, 60)
		for i := range labels {
			box := image.Rect(0, 0, 4+random.IntN(120), 4+random.IntN(90)).Add(image.Pt(random.IntN(spread), random.IntN(spread)))
			labels[i] = label{box: box.Intersect(bounds), tag: image.Rect(0, 0, 14+random.IntN(30), tagHeight)}
		}
		placeTags(labels, bounds)
		for i, a := range labels {
			for _, b := range labels[:i] {
				if a.tag.Overlaps(b.tag) || !a.tag.In(bounds) {
					t.Fatalf("seed %d: tag %v is outside the image or on %v", seed, a.tag, b.tag)
				}
			}
		}
	}
}

func TestTextThatTheFontLacks(t *testing.T) {
	p := newPen(16)
	for text, want := range map[string]string{
		"Café, Привет, γεια":   "Café, Привет, γεια",
		`Click "購入 する" now`:    `Click "[…]" now`,
		"Tiếng Việt":           "Tieng Viet",
		" two\n\tlines\u202e ": "two lines",
		"ok 👍🏽\xff":            "ok […]",
	} {
		if got := p.fit(text, 1000); got != want {
			t.Errorf("%q shows as %q, want %q", text, got, want)
		}
	}
	if got := p.fit(strings.Repeat("long ", 1e4), 200); p.width(got) > 200 || !strings.HasSuffix(got, "…") {
		t.Errorf("a long text shows as %q", got)
	}
}

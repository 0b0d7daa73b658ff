package screenshot

import (
	"bytes"
	"errors"
	"image"
	"image/color"
	"image/draw"
	"image/gif"
	"image/png"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"runtime"
	"testing"

	"github.com/axdrive/axdrive/internal/chrometest"
)

func imageOf(t *testing.T, width, height int, at func(x, y int) color.RGBA) *Image {
	picture := image.NewRGBA(image.Rect(0, 0, width, height))
	for y := range height {
		for x := range width {
			picture.SetRGBA(x, y, at(x, y))
		}
	}
	var data bytes.Buffer
	chrometest.Must(t, png.Encode(&data, picture))
	return &Image{Data: data.Bytes(), MIME: "image/png", Width: width, Height: height}
}

// play records frames, and returns what a viewer shows for each and the GIF's size.
func play(t *testing.T, opts *RecorderOptions, frames ...Frame) (shown []*image.RGBA, size int) {
	var out bytes.Buffer
	r := NewRecorder(&out, opts)
	for _, frame := range frames {
		chrometest.Must(t, r.Add(frame))
	}
	chrometest.Must(t, r.Close())
	size = out.Len()
	animation, err := gif.DecodeAll(&out)
	chrometest.Must(t, err)
	if len(animation.Image) != len(frames) || animation.LoopCount != 0 {
		t.Fatalf("%d frames, looping %d times", len(animation.Image), animation.LoopCount)
	}
	for i, frame := range animation.Image {
		screen := image.NewRGBA(frame.Rect)
		if i > 0 {
			copy(screen.Pix, shown[i-1].Pix)
		}
		draw.Draw(screen, screen.Rect, frame, image.Point{}, draw.Over)
		shown = append(shown, screen)
	}
	return shown, size
}

func TestRecordingShowsEachStep(t *testing.T) {
	paper := color.RGBA{248, 246, 242, 255}
	page := imageOf(t, 640, 400, func(int, int) color.RGBA { return paper })
	page.Area = Rect{Width: 1280, Height: 800}
	shown, _ := play(t, &RecorderOptions{Width: 320},
		Frame{Image: page, Click: &Point{X: 400, Y: 200}, Caption: "Click"},
		Frame{Image: page, Drag: []Point{{X: 200, Y: 600}, {X: math.NaN()}, {X: 1000, Y: 600}}},
		Frame{Image: page, Click: &Point{X: math.Inf(1)}},
		Frame{Image: imageOf(t, 20, 900, func(int, int) color.RGBA { return lime })})
	stage := func(i int) *image.RGBA { return shown[i].SubImage(image.Rect(0, 0, 320, 200)).(*image.RGBA) }
	accent := func(i int) image.Rectangle {
		s := stage(i)
		s.Pix = s.Pix[:4*320*200]
		return find(s, accentColour)
	}
	if x, y := centre(accent(0)); !near(Point{X: x, Y: y}, 100, 50) {
		t.Errorf("the ring is at %v", accent(0))
	}
	if box := accent(1); !image.Rect(50, 149, 250, 151).In(box) || box.Dy() > 30 {
		t.Errorf("the drag is at %v", box)
	}
	if !accent(2).Empty() || shown[2].RGBAAt(100, 50) != paper || shown[3].RGBAAt(160, 100) != lime {
		t.Error("a frame keeps something of the one before, or has the wrong colours")
	}
	for i, screen := range shown {
		if end := 80 * (i + 1); screen.RGBAAt(end-1, 201) != accentColour || screen.RGBAAt(end, 201) == accentColour {
			t.Errorf("the progress bar of frame %d does not end at %d", i, end)
		}
	}
	lettering := func(i int) (n int) {
		for x := 46; x < 320; x++ {
			if shown[i].RGBAAt(x, 225).R > 128 {
				n++
			}
		}
		return n
	}
	if lettering(0) == 0 || lettering(1) != 0 {
		t.Error("the caption is missing, or stays")
	}
}

func TestRecordingKeepsColoursAndPacksRepeats(t *testing.T) {
	at := func(x, y int) color.RGBA { return color.RGBA{uint8(x * 255 / 320), uint8(y), uint8(255 - y), 255} }
	frame := Frame{Image: imageOf(t, 320, 200, at)}
	shown, one := play(t, nil, frame)
	for i := range 320 * 200 {
		want := at(i%320, i/320)
		if d := rgbAt(shown[0].Pix, i).distance(rgb{int32(want.R), int32(want.G), int32(want.B)}); d > 20*20 {
			t.Fatalf("pixel %d is %v, want %v", i, rgbAt(shown[0].Pix, i), want)
		}
	}
	if _, four := play(t, nil, frame, frame, frame, frame); four > 2*one {
		t.Errorf("one frame takes %d bytes, and four of it %d", one, four)
	}
}

func TestRecordingHoldsNoFramesInMemoryAndLeavesNoFile(t *testing.T) {
	folder := t.TempDir()
	t.Setenv("TMPDIR", folder)
	random := rand.New(rand.NewPCG(3, 4))
	noise := func(int, int) color.RGBA { return color.RGBA{uint8(random.IntN(256)), 0, 0, 255} }
	pictures := []*Image{imageOf(t, 320, 100, noise), imageOf(t, 320, 100, noise)}
	r := NewRecorder(io.Discard, nil)
	heapAfter := func(frames int) int {
		for i := range frames {
			chrometest.Must(t, r.Add(Frame{Image: pictures[i%2]}))
		}
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc)
	}
	if early, late := heapAfter(2), heapAfter(20); late-early > 250_000 { // the frames pack to about 600,000
		t.Errorf("the heap grew by %d bytes", late-early)
	}
	chrometest.Must(t, r.Close())
	if left, _ := os.ReadDir(folder); len(left) > 0 {
		t.Errorf("left %v", left)
	}
}

func TestRecorderRefusals(t *testing.T) {
	r := NewRecorder(io.Discard, nil)
	if r.Add(Frame{}) == nil || r.Add(Frame{Image: &Image{Data: []byte("text")}}) == nil {
		t.Error("took a frame without a picture")
	}
	if err := r.Close(); !errors.Is(err, ErrNoFrames) {
		t.Errorf("closing gave %v", err)
	}
	if r.Add(Frame{Image: imageOf(t, 1, 1, func(int, int) color.RGBA { return lime })}) == nil {
		t.Error("took a frame after Close")
	}
}

package record

import (
	"cmp"
	"context"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/axdrive/axdrive/a11y"
	"github.com/axdrive/axdrive/browser"
	"github.com/axdrive/axdrive/screenshot"
)

// patience is the longest that a picture may hold up a step.
const patience = 5 * time.Second

// film turns steps into frames, which are encoded while the run goes on.
type film struct {
	gif     *screenshot.Recorder
	encoded chan struct{}

	mu     sync.Mutex
	queue  chan screenshot.Frame // nil once closed
	latest *screenshot.Image
	// unanswered is the tab whose answer to a press no frame shows yet.
	unanswered *browser.Tab
}

func newFilm(w io.Writer, opts *Options) *film {
	queue := make(chan screenshot.Frame, 4)
	f := &film{
		gif:     screenshot.NewRecorder(w, &screenshot.RecorderOptions{Width: opts.Width, Delay: opts.Delay}),
		encoded: make(chan struct{}), queue: queue,
	}
	go func() {
		defer close(f.encoded)
		for frame := range queue {
			_ = f.gif.Add(frame) // an error that lasts comes back from Close
		}
	}()
	return f
}

// photograph returns the viewport, or nil if it cannot or may not be seen now.
func photograph(ctx context.Context, tab *browser.Tab) *screenshot.Image {
	b, p := tab.Browser(), tab.Page()
	refused := func() bool { return b.Policy().CheckDocument(p.Main().URL) != nil }
	if tab.Dialog() != nil || b.Stopped() || refused() {
		return nil
	}
	limit := patience
	if deadline, ok := ctx.Deadline(); ok {
		limit = min(limit, time.Until(deadline)/2) // the action needs the rest
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	// Painting over secrets does not heed ctx, and a press must follow its aim before the guard on it lapses.
	taken := make(chan *screenshot.Image, 1)
	go func() {
		defer close(taken)
		// JPEG's noise would spoil the palette, and make still parts differ between frames.
		if images, err := screenshot.Capture(ctx, p, &screenshot.Options{Format: screenshot.PNG}); err == nil && !refused() {
			taken <- images[0]
		}
	}()
	select {
	case image := <-taken:
		return image
	case <-ctx.Done():
		return nil
	}
}

// add makes the frame of a step that has ended. aimed is its picture, if it has one already.
func (f *film) add(ctx context.Context, step *browser.Step, aimed *screenshot.Image) {
	frame := screenshot.Frame{Image: aimed, Caption: step.Tab.Browser().Redact(caption(step))}
	switch {
	case aimed == nil:
		frame.Image = photograph(ctx, step.Tab)
	case step.Action == "drag":
		for _, at := range step.Path {
			frame.Drag = append(frame.Drag, screenshot.Point(at))
		}
	default:
		frame.Click = new(screenshot.Point(step.Path[len(step.Path)-1]))
	}

	f.mu.Lock()
	defer f.mu.Unlock()
	if f.unanswered = nil; aimed != nil {
		f.unanswered = step.Tab
	}
	if frame.Image == nil {
		frame.Caption = "(no new picture) " + frame.Caption
	}
	f.latest = cmp.Or(frame.Image, f.latest)
	if frame.Image = f.latest; frame.Image != nil && f.queue != nil {
		f.queue <- frame
	}
}

func (f *film) close() error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.unanswered != nil {
		if image := photograph(context.Background(), f.unanswered); image != nil {
			f.queue <- screenshot.Frame{Image: image, Caption: "Result"}
		}
	}
	close(f.queue)
	f.queue, f.latest = nil, nil
	<-f.encoded
	return f.gif.Close()
}

// caption words a step, as in: Fill textbox "Search" with "mug".
func caption(step *browser.Step) string {
	words := []string{strings.ToUpper(step.Action[:1]) + strings.ReplaceAll(step.Action[1:], "_", " ")}
	if step.Element != nil {
		words = append(words, (&a11y.Node{Role: step.Element.Role, Name: step.Element.Name}).String())
	}
	if step.Action == "fill" && step.Detail != "" {
		words = append(words, "with")
	}
	text := strings.TrimSpace(strings.Join(append(words, step.Detail), " "))
	if step.Err != nil {
		return "Failed: " + text
	}
	return text
}

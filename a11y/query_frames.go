package a11y

import (
	"context"
	"errors"
	"slices"
	"sync"

	proto "github.com/chromedp/cdproto/cdp"

	"github.com/axdrive/axdrive/cdp"
	"github.com/axdrive/axdrive/internal/dom"
)

// portion is what a page script found in one document, or with gather in it and its frames.
type portion[T any] struct {
	Items  []T         `json:"items"`
	Frames []frameSlot `json:"frames"`
	More   int         `json:"more"` // items that were only counted
	Cut    bool        `json:"cut"`

	unreadable int // frames that gave no answer
}

// frameSlot is where a frame's items belong among those of its parent.
type frameSlot struct {
	ID     proto.FrameID `json:"id"`
	At     int           `json:"at"`
	Hidden bool          `json:"hidden"`
	Scoped bool          `json:"scoped"`
}

// asker sends its question to one document, and returns how to wait for the
// answer. The slot is zero for the first document. It may be called twice.
type asker[T any] func(d *dom.Doc, slot frameSlot) func(context.Context) (portion[T], error)

// gather asks a document, and then the frames that it names. It starts at the
// document of an element, or at the main one if that is zero.
func gather[T any](ctx context.Context, p *cdp.Page, within dom.Element, ask func(start dom.Element) asker[T]) (got portion[T], err error) {
	const mostTries = 5
	for try := 1; ; try++ {
		start := within
		if within.Doc == nil {
			if start.Doc, err = dom.Main(ctx, p); err != nil {
				return got, err
			}
		}
		if got, err = gatherFrom(ctx, start.Doc, frameSlot{}, true, ask(start)); err == nil {
			err = context.Cause(ctx) // frames were given up for this, and are not at fault
		}
		if !errors.Is(err, dom.ErrDocumentGone) || within.Doc != nil || try == mostTries {
			return got, err
		}
	}
}

func gatherFrom[T any](ctx context.Context, d *dom.Doc, slot frameSlot, outermost bool, ask asker[T]) (got portion[T], err error) {
	d.ChildFrames(ctx) // so that the script can name them
	var wait func(context.Context) (portion[T], error)
	send := func() { wait = ask(d, slot) }
	again := true
	if outermost {
		if again, err = d.SurveyAround(ctx, send); err != nil {
			return got, err
		}
	}
	if again {
		send()
	}
	if got, err = wait(ctx); err != nil {
		return got, err
	}

	inner := make([]portion[T], len(got.Frames))
	var wg sync.WaitGroup
	for i, slot := range got.Frames {
		wg.Go(func() { inner[i] = gatherFrame(ctx, d, slot, ask) })
	}
	wg.Wait()
	for i, frame := range slices.Backward(inner) {
		got.Items = slices.Insert(got.Items, min(got.Frames[i].At, len(got.Items)), frame.Items...)
		got.More, got.Cut, got.unreadable = got.More+frame.More, got.Cut || frame.Cut, got.unreadable+frame.unreadable
	}
	return got, nil
}

func gatherFrame[T any](ctx context.Context, parent *dom.Doc, slot frameSlot, ask asker[T]) portion[T] {
	got, err := inFrame(ctx, parent, slot.ID, func(ctx context.Context, d *dom.Doc, ownProcess bool) (portion[T], error) {
		return gatherFrom(ctx, d, slot, ownProcess, ask)
	})
	if err == nil {
		return got
	} else if _, there := parent.Page.Frame(slot.ID); there {
		return portion[T]{unreadable: 1}
	}
	return portion[T]{}
}

// unreadableNote says that frames gave no answer, or is empty.
func unreadableNote(frames int) string {
	if frames == 0 {
		return ""
	}
	return plural(frames, "frame") + " could not be read"
}

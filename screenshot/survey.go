package screenshot

import (
	"context"
	"errors"
	"math"
	"slices"
	"sync"
	"time"

	"github.com/axdrive/axdrive/cdp"
	"github.com/axdrive/axdrive/internal/dom"
)

// framePatience is how long a frame may take to answer before it is painted over whole.
const framePatience = 3 * time.Second

// survey is what must be painted at one moment. Boxes are in viewport coordinates.
type survey struct {
	view    view
	secrets []Rect
	swept   []Rect // the ground covered by secrets that moved since the survey before
	marks   []markBox
}

type markBox struct {
	index int // in Options.Marks
	box   Rect
}

// frameSighting is a frame as the document around it sees it.
type frameSighting struct {
	ID      int   `json:"id"`
	Box     Rect  `json:"box"`
	Part    Rect  `json:"part"` // of Box, that no pane cuts off
	Swept   *Rect `json:"swept"`
	Flat    bool  `json:"flat"` // it has no 3D transform, so positions in it can be projected
	Covered bool  `json:"covered"`
}

// surveyor surveys a page before and after each picture of one capture.
type surveyor struct {
	opts   *Options
	silent sync.Map // of frame ids: they are not waited for twice
}

// page surveys a main document and its frames. sent runs once the first question is on its way.
func (s *surveyor) page(ctx context.Context, d *dom.Doc, awaitView viewWait, before bool, sent func()) (survey, error) {
	found, err := s.document(ctx, d, before, sent)
	if err != nil {
		return found, err
	}
	if found.view, err = awaitView(ctx); err != nil {
		return found, err
	}
	found.transform(found.view.fromLayout)
	return found, nil
}

func (s *survey) transform(move func(Rect) Rect) {
	for _, boxes := range [][]Rect{s.secrets, s.swept} {
		for i := range boxes {
			boxes[i] = move(boxes[i])
		}
	}
	for i := range s.marks {
		s.marks[i].box = move(s.marks[i].box)
	}
}

// document surveys d and the frames that can be seen in it, in the coordinates of
// the main frame's layout viewport.
func (s *surveyor) document(ctx context.Context, d *dom.Doc, before bool, sent func()) (survey, error) {
	children := d.ChildFrames(ctx) // one that is missing is still found by the script, and then counts as silent
	ask := struct {
		Before   bool     `json:"before"`
		Mask     bool     `json:"mask"`
		Literals []string `json:"literals"`
		Owners   []int    `json:"owners"`
		Marks    []int    `json:"marks"`
	}{before, !s.opts.ShowSecrets, []string{}, []int{}, []int{}}
	for owner := range children {
		ask.Owners = append(ask.Owners, owner)
	}
	slices.Sort(ask.Owners)
	var marked []int
	for i, mark := range s.opts.Marks {
		if before && mark.Element.Doc == d {
			marked, ask.Marks = append(marked, i), append(ask.Marks, mark.Element.ID)
		}
	}

	// Known secrets are seldom shown, so the survey goes out without waiting to hear.
	pending := d.Send("captureSurvey", ask)
	sent()
	var err error
	if ask.Mask {
		if ask.Literals, err = d.ShownSecrets(ctx); err != nil {
			return survey{}, err
		} else if len(ask.Literals) > 0 {
			pending = d.Send("captureSurvey", ask)
		}
	}
	projection, err := d.Projection(ctx)
	if err != nil {
		return survey{}, err
	}
	var got struct {
		Secrets []Rect          `json:"secrets"`
		Swept   []Rect          `json:"swept"`
		Marks   []*Rect         `json:"marks"`
		Frames  []frameSighting `json:"frames"`
	}
	if err := pending.Wait(ctx, &got); err != nil {
		return survey{}, err
	}
	found := survey{secrets: got.Secrets, swept: got.Swept}
	for i, box := range got.Marks {
		if box != nil {
			found.marks = append(found.marks, markBox{marked[i], *box})
		}
	}
	found.transform(projection.Rect)

	inner := make([]survey, len(got.Frames))
	var wg sync.WaitGroup
	for i, seen := range got.Frames {
		wg.Go(func() { inner[i] = s.frame(ctx, d, children[seen.ID], seen, projection, before) })
	}
	wg.Wait()
	for _, in := range inner {
		found.secrets, found.swept = append(found.secrets, in.secrets...), append(found.swept, in.swept...)
		found.marks = append(found.marks, in.marks...)
	}
	return found, context.Cause(ctx)
}

// frame surveys a child of parent. In any doubt, all of it counts as secret.
func (s *surveyor) frame(ctx context.Context, parent *dom.Doc, frame cdp.Frame, seen frameSighting, outer dom.Projection, before bool) survey {
	if s.opts.ShowSecrets && !before {
		return survey{}
	}
	box, part := outer.Rect(seen.Box), outer.Rect(seen.Part)
	found, answered := s.ask(ctx, parent, frame, before)
	if seen.Covered || !seen.Flat {
		found.marks = nil
	}
	for i := range found.marks {
		found.marks[i].box = overlap(found.marks[i].box, part)
	}
	found.transform(func(r Rect) Rect { return overlap(r, box) })
	if s.opts.ShowSecrets || answered && len(found.secrets)+len(found.swept) == 0 {
		return found
	}
	if !answered || !seen.Flat {
		found.secrets = []Rect{box}
	}
	if seen.Swept != nil {
		found.swept = append(found.swept, outer.Rect(*seen.Swept))
	}
	return found
}

func (s *surveyor) ask(ctx context.Context, parent *dom.Doc, frame cdp.Frame, before bool) (found survey, answered bool) {
	if _, silent := s.silent.Load(frame.ID); silent || frame.ID == "" {
		return survey{}, false
	}
	// An outer frame waits longer than those in it, so that it is not blamed for them.
	ctx, cancel := context.WithTimeout(ctx, framePatience/3+framePatience*2/3/time.Duration(depthOf(parent)+1))
	defer cancel()
	d, err := dom.Open(ctx, parent.Page, frame.ID)
	if err == nil && before && d.Frame.Session != parent.Frame.Session {
		// A capture redraws only the main frame's process, and takes the last picture of any other.
		drawn := d.Send("nextFrame")
		err = errors.Join(d.Survey(ctx), drawn.Wait(ctx, nil))
	}
	if err == nil {
		found, err = s.document(ctx, d, before, func() {})
	}
	if err != nil {
		if ctx.Err() != nil {
			s.silent.Store(frame.ID, true)
		}
		return survey{}, false
	}
	return found, true
}

func depthOf(d *dom.Doc) (depth int) {
	for frame := d.Frame; frame.Parent != ""; depth++ {
		frame, _ = d.Page.Frame(frame.Parent)
	}
	return depth
}

// masksBetween returns the boxes that cover every secret in a picture taken
// between two surveys, and whether all that is on screen stood still.
func masksBetween(before, after survey) (masks []Rect, still bool) {
	var moving []Rect
	for i, box := range before.secrets {
		switch {
		case slices.Contains(after.secrets, box):
			masks = append(masks, box)
		case len(before.secrets) == len(after.secrets):
			moving = append(moving, hull(box, after.secrets[i]))
		default:
			moving = append(moving, box)
		}
	}
	for _, box := range after.secrets {
		if !slices.Contains(before.secrets, box) {
			moving = append(moving, box)
		}
	}
	moving = slices.DeleteFunc(append(moving, after.swept...), isEmpty)
	if len(before.secrets) != len(after.secrets) && len(moving) > 0 {
		// There is no telling which went where.
		for _, box := range moving {
			moving[0] = hull(moving[0], box)
		}
		moving = moving[:1]
	}

	// The compositor can run ahead of what scripts see.
	const lead = 24
	still = before.view == after.view
	for _, box := range moving {
		box = grow(box, lead, lead)
		masks, still = append(masks, box), still && isEmpty(overlap(box, before.view.screen))
	}
	// A clip stays at the first scroll position, while fixed elements travel on.
	dx, dy := math.Abs(after.view.Scroll.X-before.view.Scroll.X), math.Abs(after.view.Scroll.Y-before.view.Scroll.Y)
	masks = slices.DeleteFunc(masks, isEmpty)
	for i := range masks {
		masks[i] = grow(masks[i], dx, dy)
	}
	return masks, still
}

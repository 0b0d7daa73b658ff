package browser

import (
	"context"
	"time"

	"github.com/axdrive/axdrive/a11y"
	"github.com/axdrive/axdrive/cdp"
	"github.com/axdrive/axdrive/internal/dom"
	"github.com/axdrive/axdrive/screenshot"
)

// read is do for a call that only looks. One that a navigation overtakes looks again.
func read[T any](ctx context.Context, t *Tab, name string, look func(context.Context, *cdp.Page) (T, error)) (T, error) {
	return do(ctx, t, call{name: name, readOnly: true}, func(ctx context.Context, _ *Step) (T, error) {
		return lookAt(ctx, t, look)
	})
}

func lookAt[T any](ctx context.Context, t *Tab, look func(context.Context, *cdp.Page) (T, error)) (T, error) {
	const mostTries = 4
	for try := 1; ; try++ {
		document := t.page.Main().Document
		result, err := look(ctx, t.page)
		if t.page.Main().Document != document {
			if err := t.admit(call{}); err != nil {
				var none T
				return none, err
			}
		}
		if !dom.Gone(err) || try == mostTries {
			return result, err
		}
	}
}

// SnapshotOptions choose what a snapshot holds. nil is the default read: what is in the viewport.
type SnapshotOptions = a11y.Options

// Snapshot reads the page as an accessibility tree in which elements have refs.
func (t *Tab) Snapshot(ctx context.Context, opts *SnapshotOptions) (*a11y.Snapshot, error) {
	return read(ctx, t, "snapshot", func(ctx context.Context, p *cdp.Page) (*a11y.Snapshot, error) {
		return t.snapshot(ctx, p, opts)
	})
}

func (t *Tab) snapshot(ctx context.Context, p *cdp.Page, opts *SnapshotOptions) (*a11y.Snapshot, error) {
	// The reader has caught up, so the next outcome starts from here.
	baseline := baselineOf(ctx)
	if _, held := baseline.get(t); !held && (opts == nil || opts.Ref == "") {
		baseline.set(t, nil)
	}
	return a11y.Take(ctx, p, opts)
}

// Find ranks the whole page against plain words, such as "add to cart button".
func (t *Tab) Find(ctx context.Context, words string) (*a11y.Matches, error) {
	return read(ctx, t, "find", func(ctx context.Context, p *cdp.Page) (*a11y.Matches, error) { return a11y.Find(ctx, p, words) })
}

// Search lists the elements that match a query now.
func (t *Tab) Search(ctx context.Context, query Query) (*a11y.Matches, error) {
	return read(ctx, t, "find", func(ctx context.Context, p *cdp.Page) (*a11y.Matches, error) {
		return a11y.Search(ctx, p, a11y.Query(query))
	})
}

// Inspect describes an element: its role, name, attributes and box.
func (t *Tab) Inspect(ctx context.Context, target Target) (*a11y.Details, error) {
	return read(ctx, t, "inspect", func(ctx context.Context, p *cdp.Page) (*a11y.Details, error) {
		node, err := t.find(ctx, target, nil, newRetrier(ctx))
		if err != nil {
			return nil, err
		}
		details, err := a11y.Inspect(ctx, p, node.Element())
		if err != nil {
			return nil, err
		}
		return &details[0], nil
	})
}

// Fields lists the page's form fields.
func (t *Tab) Fields(ctx context.Context) ([]a11y.Details, error) {
	return read(ctx, t, "fields", a11y.Fields)
}

// TextOptions choose an element and a page of text. nil is the start of the whole document.
type TextOptions = a11y.TextOptions

// Text returns the page's text, main content first.
func (t *Tab) Text(ctx context.Context, opts *TextOptions) (*a11y.PageText, error) {
	return read(ctx, t, "text", func(ctx context.Context, p *cdp.Page) (*a11y.PageText, error) { return a11y.Text(ctx, p, opts) })
}

// HTML returns the markup of the page or an element, without secret values.
func (t *Tab) HTML(ctx context.Context, opts *TextOptions) (*a11y.PageText, error) {
	return read(ctx, t, "html", func(ctx context.Context, p *cdp.Page) (*a11y.PageText, error) { return a11y.HTML(ctx, p, opts) })
}

// State is all that an agent needs to know of a tab for its next step. It marshals to JSON.
type State struct {
	URL   string `json:"url"`
	Title string `json:"title"`
	// Above and Below are the CSS pixels of the page that are scrolled out of view.
	Above int `json:"above"`
	Below int `json:"below"`
	// Tabs are the tabs that this Browser has opened or attached to, and their popups.
	Tabs     []TabInfo      `json:"tabs"`
	Snapshot *a11y.Snapshot `json:"snapshot"`
	// Errors are the last few uncaught exceptions of the past minute.
	Errors     []string          `json:"errors,omitempty"`
	Screenshot *screenshot.Image `json:"screenshot,omitempty"`
}

// StateOptions choose what a State holds. nil is the default read and no screenshot.
type StateOptions struct {
	Snapshot   *SnapshotOptions
	Screenshot bool
}

// State reads the tab's address, title, neighbours, snapshot and errors in one call.
func (t *Tab) State(ctx context.Context, opts *StateOptions) (*State, error) {
	const mostErrors = 5
	if opts == nil {
		opts = &StateOptions{}
	}
	name := map[bool]string{false: "snapshot", true: "screenshot"}[opts.Screenshot]
	return read(ctx, t, name, func(ctx context.Context, p *cdp.Page) (*State, error) {
		snap, err := t.snapshot(ctx, p, opts.Snapshot)
		if err != nil {
			return nil, err
		}
		s := &State{URL: snap.URL, Title: snap.Title, Above: snap.Scroll.Above, Below: snap.Scroll.Below, Snapshot: snap}
		all, err := t.browser.Tabs(ctx)
		if err != nil {
			return nil, err
		}
		for _, info := range all {
			if t.browser.tabs.holds(info.ID) || t.browser.tabs.holds(info.Opener) {
				s.Tabs = append(s.Tabs, info)
			}
		}
		for _, line := range t.Console(time.Now().Add(-time.Minute)) {
			if line.Level == exceptionLevel {
				s.Errors = append(s.Errors[max(len(s.Errors)-mostErrors+1, 0):], line.Text)
			}
		}
		if opts.Screenshot {
			images, err := t.capture(ctx, &ScreenshotOptions{}, 1)
			if err != nil {
				return nil, err
			}
			s.Screenshot = images[0]
		}
		return s, nil
	})
}

package soak

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/axdrive/axdrive/browser"
	"github.com/axdrive/axdrive/cdp"
)

// A call is one kind of thing to ask of a tab that shows the form.
type call struct {
	name string
	// query and setUp prepare the form for it.
	query, setUp string
	// does is what the form records when the call is carried out. Reads do nothing.
	does []string
	// travels is set if it is meant to load another page.
	travels bool
	// cold is set to have it be the first action on its page.
	cold bool
	run  func(context.Context, stage) error
}

func (c call) prepare(ctx context.Context, p *cdp.Page) error {
	return errorOf(inForm(ctx, p, "reset(), "+cmp.Or(c.setUp, "0")))
}

// stage is a tab with the form in it.
type stage struct {
	*browser.Tab
	site *site
	refs refs
}

func errorOf[T any](_ T, err error) error { return err }

var errUntrue = errors.New("the answer is untrue")

// shows checks that a read has the form in it, or says why not.
func shows[T any](got T, err error) error {
	text := fmt.Sprint(got)
	if err == nil && !strings.Contains(text, "Buy") && !strings.Contains(text, "unreadable") {
		return fmt.Errorf("%w: %s", errUntrue, text)
	}
	return err
}

const focusNote = "note.focus()"

var inputs = []call{
	{name: "click", does: []string{"buy"}, run: func(ctx context.Context, s stage) error {
		return errorOf(s.Click(ctx, s.refs["Buy"], nil))
	}},
	{name: "query", cold: true, does: []string{"buy"}, run: func(ctx context.Context, s stage) error {
		return errorOf(s.Click(ctx, browser.Query{Role: "button", Name: "Buy"}, nil))
	}},
	{name: "point", does: []string{"buy"}, run: func(ctx context.Context, s stage) error {
		return errorOf(s.Click(ctx, browser.Point{X: 30, Y: 34}, nil))
	}},
	{name: "fill", does: []string{"note mug"}, run: func(ctx context.Context, s stage) error {
		return errorOf(s.Fill(ctx, s.refs["Note"], "mug"))
	}},
	{name: "type", setUp: focusNote, does: []string{"note a", "note B"}, run: func(ctx context.Context, s stage) error {
		return errorOf(s.Type(ctx, "aB"))
	}},
	{name: "key", setUp: focusNote, does: []string{"enter"}, run: func(ctx context.Context, s stage) error {
		return errorOf(s.Press(ctx, "Shift+Enter", nil))
	}},
	{name: "check", does: []string{"gift true"}, run: func(ctx context.Context, s stage) error {
		return errorOf(s.SetChecked(ctx, s.refs["Gift"], true))
	}},
	{name: "select", does: []string{"size L"}, run: func(ctx context.Context, s stage) error {
		return errorOf(s.Select(ctx, s.refs["Size"], browser.Option{Text: "L"}))
	}},
	{name: "hover", query: "hover", does: []string{"tip"}, run: func(ctx context.Context, s stage) error {
		return errorOf(s.Hover(ctx, s.refs["Tip"]))
	}},
	{name: "wheel", does: []string{"wheel"}, run: func(ctx context.Context, s stage) error {
		return errorOf(s.Wheel(ctx, s.refs["Map"], 0, 40, 0))
	}},
	{name: "scroll", does: []string{"scroll"}, run: func(ctx context.Context, s stage) error {
		return errorOf(s.Scroll(ctx, s.refs["Pane"], browser.Distance{Y: 10}))
	}},
	{name: "drop", does: []string{"drop"}, run: func(ctx context.Context, s stage) error {
		return errorOf(s.Drag(ctx, s.refs["Card"], s.refs["Tray"], nil))
	}},
	{name: "slide", does: []string{"slide"}, run: func(ctx context.Context, s stage) error {
		return errorOf(s.Drag(ctx, s.refs["Knob"], s.refs["Tray"], nil))
	}},
}

var otherCalls = []call{
	{name: "link", does: []string{"follow"}, travels: true, run: func(ctx context.Context, s stage) error {
		return errorOf(s.Click(ctx, s.refs["Next"], nil))
	}},
	{name: "navigate", does: []string{"arrive"}, travels: true, run: func(ctx context.Context, s stage) error {
		return shows(s.Navigate(ctx, s.site.url+"/form?arrive"))
	}},
	{name: "evaluate", does: []string{"script"}, run: func(ctx context.Context, s stage) error {
		return s.Evaluate(ctx, "what => { if (!location.search.includes('stray')) did(what); else throw Error('another page') }", nil, "script")
	}},
	{name: "open", run: func(ctx context.Context, s stage) error {
		tab, err := s.Browser().Open(ctx, s.site.url+"/framed")
		if err != nil {
			return err
		}
		return errors.Join(shows(tab.Snapshot(ctx, nil)), tab.Close(ctx))
	}},
	{name: "snapshot", run: func(ctx context.Context, s stage) error { return shows(s.Snapshot(ctx, nil)) }},
	{name: "find", run: func(ctx context.Context, s stage) error { return shows(s.Find(ctx, "buy button")) }},
	{name: "text", run: func(ctx context.Context, s stage) error { return shows(s.Text(ctx, nil)) }},
	{name: "screenshot", run: func(ctx context.Context, s stage) error { return errorOf(s.Screenshot(ctx, nil)) }},
	{name: "wait", run: func(ctx context.Context, s stage) error { return errorOf(s.Wait(ctx, browser.Visible(s.refs["Buy"]))) }},
}

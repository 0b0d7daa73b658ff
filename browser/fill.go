package browser

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/axdrive/axdrive/input"
	"github.com/axdrive/axdrive/internal/dom"
	"github.com/axdrive/axdrive/internal/redact"
)

// Fill gives a field a value of up to 1,000,000 characters, and checks that it took.
//
// The content of an input, a text area or a rich editor is replaced through real
// editing. Date, time, range and colour inputs take their standard values. For a
// select the value names an option, and for a checkbox it is "true" or "false".
// If the page cuts or reformats the value, the Outcome's notes say so; if it
// keeps none of it, the error is ErrRejected.
func (t *Tab) Fill(ctx context.Context, target Target, value string) (*Outcome, error) {
	if err := input.CheckLength(value, input.MaxInserted); err != nil {
		return nil, err
	}
	return t.edit(ctx, target, value, func(ctx context.Context, u *turn, field dom.Field) error {
		if opensList(field) {
			return u.choose(ctx, field, []Option{{Text: value}})
		}
		switch field.Kind {
		case dom.TextField, dom.RichField:
			return u.replaceText(ctx, field, value)
		case dom.PickerField:
			return u.setPicker(ctx, field, value)
		case dom.SelectField, dom.ListField:
			return u.choose(ctx, field, []Option{{Text: value}})
		case dom.ToggleField:
			checked, err := parseChecked(value)
			if err != nil {
				return err
			}
			return u.setChecked(ctx, field, checked)
		case dom.FileField:
			return errors.New("it takes files; upload them")
		}
		return errors.New("it is not a form field; if it opens one, click it first")
	})
}

// opensList reports whether a field is the read-only input in which a custom select shows its choice.
func opensList(field dom.Field) bool {
	return field.Kind == dom.TextField && field.Role == "combobox" && field.ReadOnly
}

// edit is act for a form field, which it refuses untouched if it is read-only.
func (t *Tab) edit(ctx context.Context, target Target, value string, change func(context.Context, *turn, dom.Field) error) (*Outcome, error) {
	var field dom.Field
	inspect := func(ctx context.Context, u *turn) (err error) {
		if field, err = u.element().Field(ctx); err != nil {
			return err
		}
		if u.step.Detail = redact.Quote(t.browser.secrets.String(value)); field.Secret {
			if field.Kind != dom.SelectField {
				t.browser.secrets.Add(value)
			}
			u.step.Detail = redact.Mask
		}
		return nil
	}
	return t.act(ctx, action{
		name: "fill", target: target, text: value, takes: time.Duration(min(len(value), input.MaxTyped)) * perKey, prepare: inspect,
		perform: func(ctx context.Context, u *turn) error {
			aimed := u.element()
			if field.Kind != "" && field.Kind != dom.ToggleField && field.Kind != dom.FileField {
				if _, err := u.pointAt(ctx, target, &u.step.Element, dom.AimOptions{Enabled: true, Lenient: true}); err != nil {
					return err
				}
			}
			// The wait for it may have seen it enabled, or drawn again.
			if field.Disabled || u.element() != aimed {
				if err := inspect(ctx, u); err != nil {
					return err
				}
			}
			switch {
			case field.Disabled && field.Kind != dom.ToggleField:
				return &ObstacleError{Problem: "disabled"}
			case field.ReadOnly && !opensList(field):
				return fmt.Errorf("%w; if it opens a picker, click it", ErrReadOnly)
			}
			return change(ctx, u, field)
		},
	})
}

// readBack is how a field compares with what was put in.
type readBack struct {
	Same        bool   `json:"same"`
	Empty       bool   `json:"empty"`
	Cut         bool   `json:"cut"`
	Partial     bool   `json:"partial"`
	Reformatted bool   `json:"reformatted"`
	Spread      bool   `json:"spread"`
	Consumed    bool   `json:"consumed"`
	Unchanged   bool   `json:"unchanged"`
	Value       string `json:"value"`
}

func (u *turn) replaceText(ctx context.Context, field dom.Field, text string) error {
	p := u.tab.page
	if field.Type == "number" {
		if err := field.Element.Call(ctx, &text, "checkValue", text); err != nil {
			return err
		}
	}
	insert := func() error {
		if text == "" {
			return pressKeys(ctx, u, "Delete")
		}
		return input.InsertText(ctx, p, text)
	}
	got, err := u.overwrite(ctx, field, text, insert)
	if !u.sent && errors.Is(err, dom.ErrElementGone) { // the focus had it drawn again
		if field, err = u.fieldAgain(ctx); err != nil {
			return err
		}
		got, err = u.overwrite(ctx, field, text, insert)
	}

	// A mask that listens for keys throws away text that comes without them.
	ignored := func() bool {
		return !got.Same && !got.Reformatted && !got.Consumed && !got.Spread && (!got.Cut || field.MaxLength == 0)
	}
	// So, for a moment, does a field whose state comes back by a timer.
	if err == nil && ignored() && !isUnsettled(ctx) {
		if err = u.watch.Pause(ctx); err == nil {
			err = field.Element.Call(ctx, &got, "readBack", text)
		}
	}
	if err == nil && ignored() && text != "" && field.Kind == dom.TextField && !strings.ContainsAny(text, "\t\r\n") && len(text) <= input.MaxTyped {
		_, err = u.overwrite(ctx, field, text, func() error {
			if err := pressKeys(ctx, u, "Backspace"); err != nil {
				return err
			}
			if err := input.Type(ctx, p, text); !errors.Is(err, input.ErrFieldFull) {
				return err
			}
			return nil // the read-back reports the cut
		})
	}
	if u.sent && (dom.Gone(err) || errors.Is(err, dom.ErrElementGone)) {
		err = nil // the page took the text and moved on
	}
	u.verifyValue(field, text)
	return err
}

// fieldAgain finds the target's field anew, after the page has drawn it again.
func (u *turn) fieldAgain(ctx context.Context) (dom.Field, error) {
	node, err := u.target.locate(ctx, u.tab.page, nil)
	if err != nil {
		return dom.Field{}, err
	}
	field, err := node.Element().Field(ctx)
	if err == nil && (field.Kind != dom.TextField && field.Kind != dom.RichField || field.ReadOnly || field.Disabled) {
		err = dom.ErrElementGone
	}
	return field, err
}

func pressKeys(ctx context.Context, u *turn, keys string) error {
	chords, err := input.ParseKeys(keys)
	if err != nil {
		return err
	}
	return input.Press(ctx, u.tab.page, chords...)
}

// overwrite focuses a field and selects all of it, then sends input under a
// guard that keeps it out of every other field.
func (u *turn) overwrite(ctx context.Context, field dom.Field, text string, send func() error) (got readBack, err error) {
	e := field.Element
	var began struct {
		Thief int  `json:"thief"`
		Whole bool `json:"whole"`
	}
	u.receipts.Expect(e.Doc, dom.Gesture{Kind: "text"})
	defer e.Doc.Send("verdict") // a call that we give up on may still raise the guard
	if err := e.Call(ctx, &began, "beginEdit"); err != nil {
		return got, err
	}
	if began.Thief != 0 {
		return got, focusTaken(ctx, dom.Element{Doc: e.Doc, ID: began.Thief})
	}
	// An editor that draws only part of its text selects all of it for this key alone.
	if began.Whole {
		if err := pressKeys(ctx, u, "Control+a"); err != nil {
			return got, err
		}
	}
	u.sent = true
	if err := send(); err != nil {
		return got, err
	}
	asking, cancel := u.watch.UntilLeaving(ctx)
	defer cancel()
	reading := e.Send("readBack", text)
	verdict, err := dom.Verdicts(asking, e.Doc)
	if err == nil && verdict.StoppedAt.Doc != nil && !verdict.Received {
		return got, focusTaken(ctx, verdict.StoppedAt)
	}
	if err == nil {
		err = reading.Wait(asking, &got)
	}
	if asking.Err() != nil && ctx.Err() == nil {
		return got, dom.ErrDocumentGone
	}
	return got, err
}

func focusTaken(ctx context.Context, thief dom.Element) error {
	node, err := describe(ctx, thief)
	if err != nil {
		return err
	}
	return fmt.Errorf("%w: the page keeps the focus on %v, so nothing was entered", ErrRejected, node)
}

func (u *turn) setPicker(ctx context.Context, field dom.Field, value string) error {
	if err := field.Element.Call(ctx, &value, "checkValue", value); err != nil {
		return err
	}
	u.sent = true
	u.verifyValue(field, value)
	return field.Element.Call(ctx, nil, "setValue", value)
}

// verifyValue reads the field again once the page has settled.
func (u *turn) verifyValue(field dom.Field, text string) {
	u.verify = func(ctx context.Context) error {
		var got readBack
		err := field.Element.Call(ctx, &got, "readBack", text)
		if errors.Is(err, dom.ErrElementGone) {
			// An empty heir on a page that did nothing else has lost the text.
			if heir, lost := u.fieldAgain(ctx); lost == nil && heir.Element.Call(ctx, &got, "readBack", text) == nil && (got.Same || got.Empty && u.outcome.uneventful()) {
				err = nil
			}
		}
		if errors.Is(err, dom.ErrElementGone) {
			u.note("the page replaced the field, so its value could not be checked")
			return nil
		} else if err != nil {
			return err
		}
		value := redact.Quote(shorten(u.tab.browser.secrets.String(got.Value), 200))
		switch {
		case got.Same:
		case got.Spread:
			u.note("the page spread the value over a row of boxes")
		case got.Partial:
			u.note("the editor draws only part of its text, and that part matches")
		case got.Empty && got.Consumed:
			u.note("the page took the text out of the field, which is empty again")
		case got.Cut && !got.Unchanged || got.Cut && field.MaxLength > 0:
			if field.Secret {
				u.note("the page cut the value short")
			} else {
				u.note(fmt.Sprintf("the page cut the value after %d of %d characters: %s", utf8.RuneCountInString(got.Value), utf8.RuneCountInString(text), value))
			}
		case got.Reformatted:
			u.note("the page reformatted the value as " + value)
		case got.Empty || got.Unchanged:
			return fmt.Errorf("%w: the field holds %s", ErrRejected, value)
		default:
			u.note("the page changed the value to " + value)
		}
		return nil
	}
}

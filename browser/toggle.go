package browser

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/axdrive/axdrive/internal/dom"
)

// SetChecked checks or unchecks a checkbox, radio, switch or toggle button, by
// clicking it if need be, and checks the result.
func (t *Tab) SetChecked(ctx context.Context, target Target, checked bool) (*Outcome, error) {
	return t.edit(ctx, target, strconv.FormatBool(checked), func(ctx context.Context, u *turn, field dom.Field) error {
		if field.Kind != dom.ToggleField {
			return errors.New("it is not a checkbox, a radio or a switch")
		}
		return u.setChecked(ctx, field, checked)
	})
}

func (u *turn) setChecked(ctx context.Context, field dom.Field, checked bool) error {
	want, state := strconv.FormatBool(checked), map[bool]string{true: "checked", false: "unchecked"}[checked]
	if field.Checked == want {
		u.sent = true
		u.note("it was " + state + " already")
		return nil
	}
	if !checked && strings.HasSuffix(field.Role, "radio") {
		return errors.New("a radio cannot be unchecked; check another of its group")
	}
	node, err := describe(ctx, field.Element)
	if err != nil {
		return err
	}
	target := Ref(node.Ref)
	now := func(ctx context.Context) (string, error) {
		f, err := node.Element().Field(ctx)
		if errors.Is(err, dom.ErrElementGone) { // it may have an heir
			if node, err = u.tab.find(ctx, target, nil, u.retry); err != nil {
				return want, nil //nolint:nilerr // it left with the click, as a finished task does
			}
			f, err = node.Element().Field(ctx)
		}
		return f.Checked, err
	}
	if err := u.click(ctx, target, &node, nil); err != nil {
		return err
	}
	// From mixed, a click may go to either state.
	if field.Checked == "mixed" {
		if got, err := now(ctx); err == nil && got != want && got != "mixed" {
			if err := u.click(ctx, target, &node, nil); err != nil {
				return err
			}
		}
	}
	u.verify = func(ctx context.Context) error {
		if got, err := now(ctx); err != nil || got == want {
			return err
		}
		return fmt.Errorf("%w: it was clicked, and is still not %s", ErrRejected, state)
	}
	return nil
}

func parseChecked(value string) (bool, error) {
	switch value = strings.ToLower(strings.TrimSpace(value)); value {
	case "on", "yes", "checked":
		return true, nil
	case "off", "no", "unchecked":
		return false, nil
	}
	checked, err := strconv.ParseBool(value)
	if err != nil {
		return false, errors.New("it takes true or false")
	}
	return checked, nil
}

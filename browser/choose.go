package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/axdrive/axdrive/a11y"
	"github.com/axdrive/axdrive/internal/dom"
	"github.com/axdrive/axdrive/internal/redact"
)

// Option names an option of a select. Set one field.
type Option struct {
	// Text matches a label, or else a value.
	Text  string `json:"text"`
	Label string `json:"label,omitempty"`
	Value string `json:"value,omitempty"`
	Index *int   `json:"index,omitempty"` // from 0
}

func (o Option) String() string {
	if o.Index != nil {
		return "number " + strconv.Itoa(*o.Index)
	}
	return cmp.Or(o.Label, o.Value, o.Text)
}

// forScript leaves out Text when another field is set, since empty Text matches an empty value.
func (o Option) forScript() map[string]any {
	switch {
	case o.Index != nil:
		return map[string]any{"index": *o.Index}
	case o.Label != "":
		return map[string]any{"label": o.Label}
	case o.Value != "":
		return map[string]any{"value": o.Value}
	}
	return map[string]any{"text": o.Text}
}

// Select makes options the whole choice of a select, and checks that the page
// kept it. In an ARIA combobox, listbox or radio group it clicks them by label.
func (t *Tab) Select(ctx context.Context, target Target, options ...Option) (*Outcome, error) {
	names := make([]string, len(options))
	for i, o := range options {
		names[i] = o.String()
	}
	return t.edit(ctx, target, strings.Join(names, ", "), func(ctx context.Context, u *turn, field dom.Field) error {
		return u.choose(ctx, field, options)
	})
}

func (u *turn) choose(ctx context.Context, field dom.Field, options []Option) error {
	switch {
	case field.Kind == dom.SelectField:
		return u.chooseNative(ctx, field.Element, options)
	case field.Kind == dom.ListField || field.Role == "combobox":
		return u.chooseByClicks(ctx, field, options)
	}
	return errors.New("it has no options to choose from")
}

func (u *turn) chooseNative(ctx context.Context, menu dom.Element, options []Option) error {
	choices := make([]map[string]any, len(options))
	for i, o := range options {
		choices[i] = o.forScript()
	}
	var chosen []string
	err := menu.Call(ctx, &chosen, "choose", choices)
	if _, refused := errors.AsType[dom.Refusal](err); refused || errors.Is(err, dom.ErrElementGone) {
		return err
	}
	if u.sent = true; err != nil {
		return err
	}
	u.verify = func(ctx context.Context) error {
		var kept bool
		if err := menu.Call(ctx, &kept, "hasChosen", chosen); err != nil || kept {
			return unlessReplaced(err)
		}
		if !u.outcome.uneventful() {
			u.note("the page reacted, and then put the select on another choice")
			return nil
		}
		return fmt.Errorf("%w: it put the choice back", ErrRejected)
	}
	return nil
}

// unlessReplaced forgives a check whose element the page drew again; the diff shows the new one.
func unlessReplaced(err error) error {
	if errors.Is(err, dom.ErrElementGone) {
		return nil
	}
	return err
}

// chooseOption chooses an option that only Chrome's own popup could show, and reports whether it is one.
func (u *turn) chooseOption(ctx context.Context, option dom.Element) (bool, error) {
	var menu struct {
		ID    int `json:"id"`
		Index int `json:"index"`
	}
	if err := option.Call(ctx, &menu, "menuOf"); err != nil || menu.ID == 0 {
		return false, err
	}
	owner := dom.Element{Doc: option.Doc, ID: menu.ID}
	aim, err := owner.Aim(ctx, dom.AimOptions{Enabled: true, Lenient: true})
	if err != nil {
		return true, err
	}
	if aim.Problem != "" {
		return true, obstacle(ctx, aim.Problem, aim.Cover)
	}
	return true, u.chooseNative(ctx, owner, []Option{{Index: &menu.Index}})
}

func (u *turn) chooseByClicks(ctx context.Context, field dom.Field, options []Option) error {
	if len(options) == 0 {
		return errors.New("name an option to choose")
	}
	query := Query{Role: "option", Within: u.step.Element.Ref}
	if field.Role == "radiogroup" {
		query.Role = "radio"
	} else if field.Role != "listbox" {
		// A combobox's list is often elsewhere in the page, but is never a native select's.
		query.Within, query.Selector = "", ":not(select option)"
		if !field.Expanded {
			if err := u.click(ctx, u.target, &u.step.Element, nil); err != nil {
				return err
			}
		}
	}
	for _, o := range options {
		if query.Name = cmp.Or(o.Label, o.Text); query.Name == "" {
			return errors.New("it is not a native select, so name its options by label")
		}
		node, err := u.tab.find(ctx, query, nil, u.retry)
		if err != nil {
			return err
		}
		if query.Within == "" && node.Element().Doc == field.Element.Doc {
			var foreign bool
			if err := field.Element.Call(ctx, &foreign, "isForeignOption", node.Element().ID); err != nil || foreign {
				return cmp.Or(err, fmt.Errorf("it has no option %s", redact.Quote(query.Name)))
			}
		}
		if !strings.Contains(spacedWords(node.Name), spacedWords(query.Name)) {
			return fmt.Errorf("it has no option %s; the nearest is %s", redact.Quote(query.Name), redact.Quote(node.Name))
		}
		if !strings.EqualFold(node.Name, query.Name) {
			u.note("chose the nearest option, " + redact.Quote(node.Name))
		}
		if err := u.clickUnlessChosen(ctx, query, node); err != nil {
			return fmt.Errorf("the option %s: %w", redact.Quote(node.Name), err)
		}
	}
	return nil
}

// spacedWords puts a space around each word, so that "Niger" is not found in "Nigeria".
func spacedWords(text string) string {
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) })
	return " " + strings.Join(words, " ") + " "
}

// clickUnlessChosen leaves alone a chosen option of a list in which a click would turn it off.
func (u *turn) clickUnlessChosen(ctx context.Context, query Query, node *a11y.Node) error {
	var toggles bool
	if err := node.Element().Call(ctx, &toggles, "wouldUnchoose"); err != nil || toggles {
		u.sent = u.sent || toggles
		return err
	}
	if err := u.click(ctx, query, &node, nil); err != nil || u.verify != nil {
		return err
	}
	u.verify = func(ctx context.Context) error {
		if query.Within == "" || !u.outcome.uneventful() { // a closed popup's options need not be up to date
			return nil
		}
		var unchosen bool
		if err := node.Element().Call(ctx, &unchosen, "isUnchosen"); err != nil || !unchosen {
			return unlessReplaced(err)
		}
		return fmt.Errorf("%w: the option %s was clicked, and is still not chosen", ErrRejected, redact.Quote(node.Name))
	}
	return nil
}

package agent

import (
	"context"
	"errors"
	"fmt"

	"github.com/axdrive/axdrive/browser"
	"github.com/axdrive/axdrive/input"
)

// FormInput is the tool form_input.
type FormInput struct {
	Ref    browser.Ref    `json:"ref,omitempty" needed:"true"`
	Target *browser.Query `json:"target,omitempty" unlisted:"true"`
	// Value is a string, a []string of options, or a bool.
	Value any `json:"value" about:"Text, option, list of options or boolean. Dates as 2027-03-04"`
}

func (in FormInput) spot() Spot { return Spot{Ref: in.Ref, Target: in.Target} }

func (in FormInput) check() error {
	if in.spot().empty() {
		return errors.New(`"ref" is missing`)
	}
	if text, _ := in.Value.(string); input.CheckLength(text, input.MaxInserted) != nil {
		return fmt.Errorf(`"value" is over %d characters`, input.MaxInserted)
	}
	switch in.Value.(type) {
	case string, []string, bool:
		return in.spot().valid("", true)
	}
	return errors.New(`"value" must be text, a list of options, true or false`)
}

func (in FormInput) run(ctx context.Context, r *Request, res *Result) error {
	target, err := r.locate(ctx, in.spot(), exactly)
	if err != nil {
		return err
	}
	switch value := in.Value.(type) {
	case bool:
		return r.report(res)(r.Tab.SetChecked(ctx, target, value))
	case []string:
		options := make([]browser.Option, len(value))
		for i, text := range value {
			options[i].Text = text
		}
		return r.report(res)(r.Tab.Select(ctx, target, options...))
	}
	return r.report(res)(r.Tab.Fill(ctx, target, in.Value.(string)))
}

package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/axdrive/axdrive/browser"
	"github.com/axdrive/axdrive/browser/policy"
)

// Batch is the tool batch. Its TabID is the default for its steps.
type Batch struct {
	Steps []Call `json:"steps" about:"e.g. [{\"tool\":\"click\",\"ref\":\"ref_7\"},{\"tool\":\"key\",\"text\":\"Enter\"}]"`
}

const mostSteps = 100

var errNestedBatch = errors.New("a batch cannot hold a batch")

func (in Batch) check() error {
	if len(in.Steps) == 0 || len(in.Steps) > mostSteps {
		return fmt.Errorf(`"steps" must hold 1 to %d calls`, mostSteps)
	}
	return in.each(func(step Call) error {
		if _, nested := step.Input.(Batch); nested {
			return errNestedBatch
		}
		return step.check()
	})
}

func (in Batch) permitted(p *policy.Policy) error {
	return in.each(func(step Call) error { return step.permitted(p) })
}

func (in Batch) each(check func(Call) error) error {
	for i, step := range in.Steps {
		if err := check(step); err != nil {
			return fmt.Errorf("no step ran, because of step %d: %w", i+1, err)
		}
	}
	return nil
}

func (in Batch) run(ctx context.Context, r *Request, res *Result) (err error) {
	var lines, changed []string
	r.set.baseline.Hold(true)
	for i, step := range in.Steps {
		step.TabID = cmp.Or(step.TabID, r.TabID)
		done := r.set.dispatch(ctx, r.browser, step)
		res.Steps, res.Images = append(res.Steps, done), append(res.Images, done.Images...)
		if done.Outcome != nil && !slices.Contains(changed, done.TabID) {
			changed = append(changed, done.TabID)
		}
		if done.Text != "" {
			lines = append(lines, fmt.Sprintf("step %d, %s:\n%s", i+1, step.Tool(), done.Text))
		}
		if done.Err != nil {
			err = fmt.Errorf("step %d of %d failed (%d before it ran, %d after it did not): %w", i+1, len(in.Steps), i, len(in.Steps)-i-1, done.Err)
			break
		}
	}
	r.set.baseline.Hold(false)
	if err == nil {
		lines = slices.Insert(lines, 0, fmt.Sprintf("ran all steps: %d", len(in.Steps)))
	}
	for _, id := range changed {
		if text := r.changesOf(ctx, id, res); text != "" {
			lines = append(lines, fmt.Sprintf("in all, in tab %s:\n%s", id, text))
		}
	}
	res.Text = strings.Join(lines, "\n")
	return err
}

// changesOf words what a batch did to one tab, unless a step has said why it cannot be read.
func (r *Request) changesOf(ctx context.Context, id string, res *Result) string {
	tab, err := r.set.tabs.find(ctx, r.browser, id)
	if err != nil || tab.Dialog() != nil {
		return ""
	}
	var part Result
	on := Request{Tab: tab, set: r.set, browser: r.browser}
	switch err := on.report(&part)(tab.Changes(ctx)); {
	case errors.Is(err, browser.ErrTabClosed):
		return "it is closed"
	case err != nil:
		return "the changes could not be read: " + err.Error()
	}
	res.Outcome = part.Outcome
	return part.Text
}

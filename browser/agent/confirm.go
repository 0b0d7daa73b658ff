package agent

import (
	"context"

	"github.com/axdrive/axdrive/browser/policy"
)

// Confirm puts a question to the person through the policy's callback, whatever its
// rules say, and fails unless they say yes. It is not listed.
type Confirm struct {
	// Action is what they are asked to allow, and Summary is why they are asked.
	Action, Summary string
}

func (in Confirm) run(ctx context.Context, r *Request, res *Result) error {
	question := policy.Request{Action: in.Action, URL: "about:blank", Summary: r.browser.Redact(in.Summary)}
	if r.Tab != nil {
		question.URL = r.Tab.URL()
	}
	if err := r.set.policy.Ask(ctx, question); err != nil {
		return err
	}
	res.Text = "the user said yes"
	return nil
}

package agent

import (
	"context"
)

// Dialog is the tool dialog.
type Dialog struct {
	Accept bool   `json:"accept"`
	Text   string `json:"text,omitempty" about:"For a prompt"`
}

func (in Dialog) run(ctx context.Context, r *Request, res *Result) error {
	return r.report(res)(r.Tab.AnswerDialog(ctx, in.Accept, in.Text))
}

package policy

import "context"

// Ask is [Policy.Confirm] for a question that must be put whatever the rules say,
// such as a model's own safety check.
func (p *Policy) Ask(ctx context.Context, r Request) error {
	always := Policy{ask: p.orDefault().ask, confirm: []confirmRule{{action: "*"}}}
	return always.Confirm(ctx, r)
}

package policy

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// A Request is an action that a person may be asked about. Its text must
// already be redacted.
type Request struct {
	Action  string // the tool's name, such as "click" or "fetch"
	Method  string // of a fetch; "" is GET
	URL     string // the address to fetch or open, or else that of the document acted on
	Summary string // the body to send, or the element and the text of the action
}

// String words the question. The address and the summary come from a page or a
// model, so they are quoted, and cut at 500 characters.
func (r Request) String() string {
	question := fmt.Sprintf("Allow %s at %s?", strings.TrimSpace(r.Action+" "+strings.ToUpper(r.Method)), excerpt(r.URL))
	if r.Summary != "" {
		question += "\n" + excerpt(r.Summary)
	}
	return question
}

func excerpt(text string) string {
	const limit = 500
	if runes := []rune(text); len(runes) > limit {
		return fmt.Sprintf("%q and %d more characters", string(runes[:limit]), len(runes)-limit)
	}
	return fmt.Sprintf("%q", text)
}

// An Asker puts a question to a person, somewhere the agent cannot answer it,
// and returns when they do or when ctx ends. An error counts as a no.
type Asker func(ctx context.Context, r Request) (yes bool, err error)

type askerKey struct{}

// WithAsker returns a context that carries an Asker, for a question that must
// go back to whoever made the call. [Config.Ask], if set, is used instead.
func WithAsker(ctx context.Context, ask Asker) context.Context {
	return context.WithValue(ctx, askerKey{}, ask)
}

// NeedsConfirmation reports whether r is a fetch by a method other than GET and
// HEAD, or an action that a confirm rule names. It ignores r.Summary.
func (p *Policy) NeedsConfirmation(r Request) bool {
	writes := !slices.Contains([]string{"", "GET", "HEAD"}, strings.ToUpper(r.Method))
	return writes || slices.ContainsFunc(p.orDefault().confirm, func(rule confirmRule) bool { return rule.covers(r) })
}

// Confirm returns nil if r needs no confirmation or the person says yes, the
// cause if ctx ends first, and otherwise a [*Refusal]. With nobody to ask, the
// answer is no.
func (p *Policy) Confirm(ctx context.Context, r Request) error {
	if !p.NeedsConfirmation(r) {
		return nil
	}
	what := strings.TrimSpace(r.Action+" "+strings.ToUpper(r.Method)) + " at " + describe(r.URL)
	ask := p.orDefault().ask
	if ask == nil {
		ask, _ = ctx.Value(askerKey{}).(Asker)
	}
	if ask == nil {
		return &Refusal{what, "it needs the user's confirmation, and there is no way to ask them"}
	}
	switch yes, err := ask(ctx, r); {
	case ctx.Err() != nil:
		return fmt.Errorf("%s was not confirmed: %w", what, context.Cause(ctx))
	case err != nil:
		return &Refusal{what, fmt.Sprintf("it needs the user's confirmation, and asking them failed (%v)", err)}
	case !yes:
		return &Refusal{what, "the user said no"}
	}
	return nil
}

// Ask is [Policy.Confirm] for a question that must be put whatever the rules say,
// such as a model's own safety check.
func (p *Policy) Ask(ctx context.Context, r Request) error {
	always := Policy{ask: p.orDefault().ask, confirm: []confirmRule{{action: "*"}}}
	return always.Confirm(ctx, r)
}

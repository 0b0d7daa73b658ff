package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/axdrive/axdrive/a11y"
	"github.com/axdrive/axdrive/internal/dom"
	"github.com/axdrive/axdrive/internal/redact"
	"github.com/axdrive/axdrive/waiting"
)

// polled makes a Condition of a check. start makes the check anew for each wait.
func polled(what string, start func(t *Tab, o *Outcome) waiting.Check) Condition {
	return Condition{what, func(ctx context.Context, t *Tab, o *Outcome) error {
		check := start(t, o)
		return waiting.Until(ctx, t.page, what, func(ctx context.Context) (bool, string, error) {
			if err := t.admit(call{}); err != nil {
				return false, "", err
			}
			return check(ctx)
		})
	}}
}

// TextShown holds when the page shows text, in any frame, whatever its case and spacing.
func TextShown(text string) Condition { return textIs(true, text, "the text "+redact.Quote(text)) }

// TextGone holds when the page does not show text.
func TextGone(text string) Condition {
	return textIs(false, text, "the text "+redact.Quote(text)+" to go")
}

func textIs(shown bool, text, what string) Condition {
	fold := func(s string) string { return strings.ToLower(strings.Join(strings.Fields(s), " ")) }
	return polled(what, func(t *Tab, _ *Outcome) waiting.Check {
		return func(ctx context.Context) (bool, string, error) {
			page, err := t.textOf(ctx, "")
			if err != nil {
				return false, "", err
			}
			at := strings.Index(fold(page), fold(t.browser.secrets.String(text)))
			if at >= 0 {
				return shown, "it is still there", nil
			}
			return !shown, "the page reads " + redact.Quote(shorten(strings.Join(strings.Fields(page), " "), 300)), nil
		}
	})
}

func (t *Tab) textOf(ctx context.Context, ref string) (string, error) {
	page, err := a11y.Text(ctx, t.page, &a11y.TextOptions{Ref: ref, MaxChars: 10_000_000})
	if err != nil {
		return "", err
	}
	return page.Text, nil
}

// presence is how many elements match a target, and how they stand.
type presence struct{ matches, visible, enabled int }

func (p presence) String() string {
	if p.matches == 0 {
		return "no match"
	}
	return fmt.Sprintf("%d matching, %d visible, %d of those enabled", p.matches, p.visible, p.enabled)
}

// Visible holds when an element that matches a ref or a query is rendered.
func Visible(target Target) Condition {
	return stateOf(target, "visible", func(p presence) bool { return p.visible > 0 })
}

// Hidden holds when no element that matches is rendered, or none matches.
func Hidden(target Target) Condition {
	return stateOf(target, "hidden", func(p presence) bool { return p.visible == 0 })
}

// Gone holds when no element matches.
func Gone(target Target) Condition {
	return stateOf(target, "gone", func(p presence) bool { return p.matches == 0 })
}

// Enabled holds when an element that matches is rendered and takes input.
func Enabled(target Target) Condition {
	return stateOf(target, "enabled", func(p presence) bool { return p.enabled > 0 })
}

func stateOf(target Target, state string, holds func(presence) bool) Condition {
	return polled(fmt.Sprintf("%v to be %s", target, state), func(t *Tab, _ *Outcome) waiting.Check {
		return func(ctx context.Context) (bool, string, error) {
			elements, err := t.matches(ctx, target)
			// A ref never comes back from an earlier document, so there is no more to wait for.
			if errors.Is(err, ErrEarlierDocument) && holds(presence{}) {
				return true, "", nil
			} else if err != nil {
				return false, "", err
			}
			asked := make([]dom.Pending, len(elements))
			for i, e := range elements {
				asked[i] = e.Send("presence")
			}
			var p presence
			for _, answer := range asked {
				var got struct {
					Visible bool `json:"visible"`
					Enabled bool `json:"enabled"`
				}
				if err := answer.Wait(ctx, &got); errors.Is(err, dom.ErrElementGone) {
					continue
				} else if err != nil {
					return false, "", err
				}
				if p.matches++; got.Visible {
					if p.visible++; got.Enabled {
						p.enabled++
					}
				}
			}
			return holds(p), p.String(), nil
		}
	})
}

// matches lists what a target names now. To a wait, a ref whose element has a new name is still that element.
func (t *Tab) matches(ctx context.Context, target Target) ([]dom.Element, error) {
	switch target := target.(type) {
	case nil:
		return nil, errNoTarget
	case Query:
		return a11y.Select(ctx, t.page, a11y.Query(target))
	}
	node, err := target.locate(ctx, t.page, nil)
	if changed, ok := errors.AsType[*a11y.ChangedError](err); ok {
		node, err = changed.Node, nil
	}
	if errors.Is(err, ErrElementGone) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return []dom.Element{node.Element()}, nil
}

// Still holds when the text of a target, or with nil of the page, is there and
// has not changed for a quiet time (1 s if zero). It suits a streamed answer.
func Still(target Target, quiet time.Duration) Condition {
	quiet = cmp.Or(quiet, time.Second)
	what := "the page"
	if target != nil {
		what = target.String()
	}
	return polled(what+" to stop changing", func(t *Tab, _ *Outcome) waiting.Check {
		var last string
		var since time.Time
		return func(ctx context.Context) (bool, string, error) {
			text, err := t.regionText(ctx, target)
			if err != nil || strings.TrimSpace(text) == "" {
				last = ""
				return false, "it is empty or missing", err
			}
			if text != last {
				last, since = text, time.Now()
			}
			return time.Since(since) >= quiet, "it ends " + redact.Quote(strings.ToValidUTF8(text[max(len(text)-200, 0):], "")), nil
		}
	})
}

// regionText is the text of the last element that matches, since answers pile up.
func (t *Tab) regionText(ctx context.Context, target Target) (string, error) {
	if target == nil {
		return t.textOf(ctx, "")
	}
	elements, err := t.matches(ctx, target)
	if err != nil || len(elements) == 0 {
		return "", err
	}
	node, err := describe(ctx, elements[len(elements)-1])
	if err != nil {
		return "", unlessReplaced(err)
	}
	text, err := t.textOf(ctx, node.Ref)
	if _, changed := errors.AsType[*a11y.ChangedError](err); changed || errors.Is(err, ErrElementGone) {
		return "", nil
	}
	return text, err
}

// addressPattern matches an address that contains the pattern, in which * stands for anything.
func addressPattern(pattern string) *regexp.Regexp {
	return regexp.MustCompile(strings.ReplaceAll(regexp.QuoteMeta(strings.ToValidUTF8(pattern, "")), `\*`, ".*"))
}

// URLMatches holds when the tab's address contains a pattern, in which * stands for anything.
func URLMatches(pattern string) Condition {
	matches := addressPattern(pattern)
	return polled("an address with "+redact.Quote(pattern), func(t *Tab, _ *Outcome) waiting.Check {
		return func(context.Context) (bool, string, error) {
			return matches.MatchString(t.URL()), redact.Quote(t.URL()), nil
		}
	})
}

// Responded holds when a document, fetch or XHR request whose address contains
// a pattern has been answered, or has failed, since the tab's latest action began.
func Responded(pattern string) Condition {
	matches := addressPattern(pattern)
	return polled("a response from "+redact.Quote(pattern), func(t *Tab, o *Outcome) waiting.Check {
		since := t.lastAction.get()
		return func(context.Context) (bool, string, error) {
			seen := "no responses"
			for _, r := range waiting.Responses(t.page, since) {
				seen = fmt.Sprintf("%s %s answered %s", r.Method, redact.Quote(shorten(r.URL, 200)), cmp.Or(r.Error, fmt.Sprint("HTTP ", r.Status)))
				if matches.MatchString(r.URL) {
					o.Notes = append(o.Notes, seen)
					return true, "", nil
				}
			}
			return false, seen, nil
		}
	})
}

// ScriptTrue holds when JavaScript, as for Evaluate, gives a truthy value. A throw counts as not yet.
func ScriptTrue(script string, args ...any) Condition {
	return polled("the script to be true", func(t *Tab, _ *Outcome) waiting.Check {
		return func(ctx context.Context) (bool, string, error) {
			value, err := evaluate(ctx, t.page, script, args)
			// Chrome can refuse a script when the page navigates under it.
			if _, threw := errors.AsType[*ScriptError](err); threw || refused(err) {
				return false, err.Error(), nil
			}
			switch text := string(value); text {
			case "false", "null", "0", `""`, `"NaN"`, `"-0"`:
				return false, text, err
			}
			return err == nil, "", err
		}
	})
}

// NetworkIdle holds when the tab's network is idle. See waiting.Idle.
func NetworkIdle(opts *waiting.IdleOptions) Condition {
	return Condition{"the network to go idle", func(ctx context.Context, t *Tab, _ *Outcome) error {
		o := *cmp.Or(opts, &waiting.IdleOptions{})
		if deadline, ok := ctx.Deadline(); ok && o.Max == 0 {
			o.Max = time.Until(deadline)
		}
		return waiting.Idle(ctx, t.page, &o)
	}}
}

// Elapsed holds after a time: under an hour, unless the context has a later
// deadline. Any other condition is quicker and surer.
func Elapsed(d time.Duration) Condition {
	return Condition{d.String(), func(ctx context.Context, t *Tab, _ *Outcome) error {
		if _, hasDeadline := ctx.Deadline(); !hasDeadline && d >= longestWait {
			return errors.New("a pause of an hour or more needs a context with a later deadline")
		}
		ctx, cancel := t.page.Bind(ctx)
		defer cancel()
		defer t.page.Wake()()
		select {
		case <-time.After(d):
			return nil
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}}
}

package browser

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"regexp"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/chromedp/cdproto/runtime"

	"github.com/axdrive/axdrive/cdp"
	"github.com/axdrive/axdrive/internal/dom"
	"github.com/axdrive/axdrive/internal/redact"
)

// ScriptError is an exception thrown by the caller's own JavaScript.
type ScriptError struct{ Text string }

func (e *ScriptError) Error() string { return "the script threw " + redact.Quote(e.Text) }

var anonymousFunction = regexp.MustCompile(`^\s*(async\s+)?function\s*\(`)

// Evaluate runs JavaScript in the page's own world and decodes its value, as
// JSON, into result, which may be nil. Promises are awaited. If the value is a
// function, it is called with args, which go as JSON and never as source text.
//
// The value is not redacted: a script can read secret fields.
func (t *Tab) Evaluate(ctx context.Context, script string, result any, args ...any) error {
	_, err := do(ctx, t, call{name: "evaluate"}, func(ctx context.Context, step *Step) (cdp.None, error) {
		// Most scripts are over before a background tab's slow frames could matter.
		const brief = 20 * time.Millisecond
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		defer time.AfterFunc(brief, func() { context.AfterFunc(ctx, t.page.Wake()) }).Stop()
		step.Detail = t.browser.secrets.String(script)
		if err := (&turn{tab: t, step: step}).confirm(ctx, t.page.Main().URL); err != nil {
			return cdp.None{}, err
		}
		value, err := evaluate(ctx, t.page, script, args)
		if cutShort(err) {
			return cdp.None{}, &ActionError{Action: "the script", Unsure: true, Err: err}
		}
		if err == nil && result != nil {
			err = json.Unmarshal(value, result)
		}
		return cdp.None{}, err
	})
	return err
}

var lastEvaluation atomic.Uint64

func evaluate(ctx context.Context, p *cdp.Page, script string, args []any) (json.RawMessage, error) {
	arguments, err := dom.Arguments(args)
	if err != nil {
		return nil, err
	}
	if anonymousFunction.MatchString(script) {
		script = "(" + script + "\n)"
	}
	// One group holds the value and whatever is thrown, even if we give up on the answer.
	group := "evaluate" + strconv.FormatUint(lastEvaluation.Add(1), 10)
	defer cdp.Send(p.Session, runtime.ReleaseObjectGroup, runtime.ReleaseObjectGroupParams{ObjectGroup: group})
	// Console mode allows await at the top, and declaring a name again.
	first, err := cdp.Call(ctx, p.Session, runtime.Evaluate, runtime.EvaluateParams{
		Expression: script, ObjectGroup: group, ReplMode: new(true), AwaitPromise: new(true), Timeout: runtime.TimeDelta(timeLeft(ctx).Milliseconds()),
	})
	value, thrown := first.Result, first.ExceptionDetails
	if err == nil && thrown == nil && value != nil && value.ObjectID != "" {
		var second runtime.CallFunctionOnResult
		second, err = cdp.Call(ctx, p.Session, runtime.CallFunctionOn, runtime.CallFunctionOnParams{
			FunctionDeclaration: "async function(...a){const v=await(typeof this=='function'?this(...a):this);return v?.toJSON?.()??v}",
			ObjectID:            value.ObjectID, Arguments: arguments, AwaitPromise: new(true), ReturnByValue: new(true),
		})
		value, thrown = second.Result, second.ExceptionDetails
	}
	switch {
	case err != nil:
		return nil, dom.Explain(ctx, p.Session, err)
	case thrown != nil:
		return nil, &ScriptError{shorten(dom.Secrets(p).String(exceptionText(thrown)), shownConsoleText)}
	case value == nil:
		return nil, errors.New("the script gave no value")
	case value.UnserializableValue != "":
		return json.RawMessage(redact.Quote(string(value.UnserializableValue))), nil
	}
	return json.RawMessage(cmp.Or(string(value.Value), "null")), nil
}

package dom

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"github.com/axdrive/axdrive/cdp"
)

// ErrElementGone means that a script was given the id of an element that is no
// longer in its document.
var ErrElementGone = errors.New("the element is no longer in the page; read it again")

// Refusal is a script's `throw new Refusal(text)`: the caller's input is at
// fault, and the text is fit to show.
type Refusal string

func (r Refusal) Error() string { return string(r) }

// Pending is a script call that has been sent.
type Pending struct {
	doc   *Doc
	reply cdp.Reply[scriptResult]
	err   error
}

type scriptResult struct {
	Result struct {
		Value text `json:"value"`
	} `json:"result"`
	ExceptionDetails *runtime.ExceptionDetails `json:"exceptionDetails"`
}

// text is a script's answer. Beside an exception Chrome may put an object there.
type text string

func (t *text) UnmarshalJSONFrom(d *jsonv2.Decoder) error {
	if d.PeekKind() != '"' {
		return d.SkipValue()
	}
	return jsonv2.UnmarshalDecode(d, (*string)(t))
}

// thrownGroup holds the handles that Chrome makes of what a script throws.
const thrownGroup = WorldName + "-thrown"

var callForText = proto.Command[runtime.CallFunctionOnParams, scriptResult]{Method: runtime.CallFunctionOn.Method}

// Send calls api[name](...args) and does not wait, so calls pipeline in order.
// Arguments go as JSON, but a runtime.RemoteObjectID goes as its object.
func (d *Doc) Send(name string, args ...any) Pending {
	params, err := d.invocation("function(...a){return this.run(...a)}", append([]any{name}, args...))
	if err != nil {
		return Pending{err: err}
	}
	params.ReturnByValue, params.ObjectGroup = new(true), thrownGroup
	return Pending{doc: d, reply: cdp.Send(d.Frame.Session, callForText, params)}
}

// Call is Send and Wait.
func (d *Doc) Call(ctx context.Context, out any, name string, args ...any) error {
	if err := context.Cause(ctx); err != nil {
		return err
	}
	return d.Send(name, args...).Wait(ctx, out)
}

// Wait decodes what the function returned or resolved to into out, which may be
// nil. A function that returns a string needs a *string, and skips JSON.
func (p Pending) Wait(ctx context.Context, out any) error {
	if p.err != nil {
		return p.err
	}
	got, err := p.reply.Wait(ctx)
	if err != nil {
		return p.doc.explain(ctx, err)
	}
	if got.ExceptionDetails != nil {
		cdp.Send(p.doc.Frame.Session, runtime.ReleaseObjectGroup, runtime.ReleaseObjectGroupParams{ObjectGroup: thrownGroup})
		return scriptError(got.ExceptionDetails)
	}
	switch out := out.(type) {
	case nil:
		return nil
	case *string:
		*out = string(got.Result.Value)
		return nil
	}
	return jsonv2.Unmarshal([]byte(got.Result.Value), out, chromedp.DefaultUnmarshalOptions)
}

// Object calls api[name](...args) and returns a handle on the object that it
// returns, for protocol commands that take one. Release it after use.
func (d *Doc) Object(ctx context.Context, name string, args ...any) (runtime.RemoteObjectID, error) {
	params, err := d.invocation("function(n,...a){return this[n](...a)}", append([]any{name}, args...))
	if err != nil {
		return "", err
	}
	got, err := cdp.Call(ctx, d.Frame.Session, runtime.CallFunctionOn, params)
	if err != nil {
		return "", d.explain(ctx, err)
	}
	if got.ExceptionDetails != nil || got.Result == nil {
		return "", scriptError(got.ExceptionDetails)
	}
	return got.Result.ObjectID, nil
}

// Release frees a handle, without waiting.
func (d *Doc) Release(object runtime.RemoteObjectID) {
	cdp.Send(d.Frame.Session, runtime.ReleaseObject, runtime.ReleaseObjectParams{ObjectID: object})
}

// invocation addresses the bundle by object id: a stale one fails safely,
// whereas a stale context id can run in the next site.
func (d *Doc) invocation(function string, args []any) (runtime.CallFunctionOnParams, error) {
	arguments, err := Arguments(args)
	return runtime.CallFunctionOnParams{FunctionDeclaration: function, ObjectID: d.api, Arguments: arguments, AwaitPromise: new(true)}, err
}

// Arguments encodes values for Runtime.callFunctionOn.
func Arguments(args []any) ([]*runtime.CallArgument, error) {
	encoded := make([]*runtime.CallArgument, len(args))
	for i, arg := range args {
		if object, ok := arg.(runtime.RemoteObjectID); ok {
			encoded[i] = &runtime.CallArgument{ObjectID: object}
			continue
		}
		value, err := jsonv2.Marshal(arg, chromedp.DefaultMarshalOptions)
		if err != nil {
			return nil, fmt.Errorf("argument %d is not JSON: %w", i+1, err)
		}
		encoded[i] = &runtime.CallArgument{Value: value}
	}
	return encoded, nil
}

// goneMessages are Chrome's ways to say that a document went away under a call.
var goneMessages = []string{
	"Cannot find context", "Could not find object", "context was destroyed", "navigated or closed",
	"No frame for given id", "Promise was collected", "same JavaScript world", "Not attached to an active page",
}

// explain turns Chrome's many words for a departed document into one error.
func (d *Doc) explain(ctx context.Context, err error) error {
	if !refused(err) {
		return err
	}
	err = Explain(ctx, d.Frame.Session, err)
	if errors.Is(err, ErrDocumentGone) && d.Current() {
		d.Page.Refresh(d.Frame.Session) // in case we have missed the news
	} else if refused(err) && !d.Current() {
		return ErrDocumentGone
	}
	return err
}

// Explain turns Chrome's refusal of a command into the end of its session or into
// ErrDocumentGone, if that is the cause.
func Explain(ctx context.Context, s *cdp.Session, err error) error {
	refusal, ok := errors.AsType[*cdp.Error](err)
	if !ok {
		return err
	}
	if err := cmp.Or(s.Sync(ctx), s.Err()); err != nil {
		return err
	}
	for _, message := range goneMessages {
		if strings.Contains(refusal.Message, message) {
			return ErrDocumentGone
		}
	}
	return err
}

func scriptError(details *runtime.ExceptionDetails) error {
	if details == nil || details.Exception == nil {
		return errors.New("the page script gave no answer")
	}
	text := details.Exception.Description
	switch details.Exception.ClassName {
	case "Gone":
		return ErrElementGone
	case "Refusal":
		text, _, _ = strings.Cut(text, "\n    at ")
		return Refusal(strings.TrimPrefix(text, "Refusal: "))
	}
	return fmt.Errorf("page script: %s", text)
}

package waiting

import (
	"context"
	_ "embed"
	"maps"
	"sync"
	"time"

	"github.com/chromedp/cdproto/runtime"

	"github.com/axdrive/axdrive/cdp"
	"github.com/axdrive/axdrive/internal/dom"
)

//go:embed timers.js
var timersScript string

// timers is timers.js in one document. A page that has broken its built-ins can
// make any of it fail, and then its timers go unseen; nothing else depends on it.
type timers struct {
	doc    *dom.Doc
	object runtime.RemoteObjectID
}

type timersByDoc struct {
	mu  sync.Mutex
	all map[*dom.Doc]timers
}

func timersOf(ctx context.Context, d *dom.Doc) timers {
	known := cdp.Local(d.Page, func() *timersByDoc { return &timersByDoc{all: map[*dom.Doc]timers{}} })
	known.mu.Lock()
	defer known.mu.Unlock()
	if t, ok := known.all[d]; ok {
		return t
	}
	maps.DeleteFunc(known.all, func(d *dom.Doc, _ timers) bool { return !d.Current() })
	t := timers{doc: d}
	window, err := d.Window(ctx)
	if err != nil {
		return t
	}
	made, err := cdp.Call(ctx, d.Frame.Session, runtime.CallFunctionOn, runtime.CallFunctionOnParams{
		FunctionDeclaration: "function(){'use strict';" + timersScript + "return timerWatch()}", ObjectID: window, Silent: new(true),
	})
	if err != nil {
		return t
	}
	if made.ExceptionDetails == nil && made.Result != nil {
		t.object = made.Result.ObjectID
	}
	known.all[d] = t
	return t
}

// drain starts to wait for the action's timers, and for those that were set since a delivery.
func (t timers) drain(d delivery) func(context.Context) bool {
	if d.heard.IsZero() {
		return t.send("drain")
	}
	return t.send("drain", time.Since(d.heard).Seconds()*1000, d.chrome*1000)
}

// send calls a method of the script, and returns a function that waits to see whether it answers true.
func (t timers) send(method string, numbers ...any) func(context.Context) bool {
	if t.object == "" {
		return func(context.Context) bool { return false }
	}
	args, _ := dom.Arguments(append([]any{method}, numbers...)) // all are JSON
	reply := cdp.Send(t.doc.Frame.Session, runtime.CallFunctionOn, runtime.CallFunctionOnParams{
		FunctionDeclaration: "function(m,...n){return this[m](...n)}", ObjectID: t.object, Arguments: args,
		AwaitPromise: new(true), ReturnByValue: new(true), Silent: new(true),
	})
	return func(ctx context.Context) bool {
		got, err := reply.Wait(ctx)
		return err == nil && got.ExceptionDetails == nil && got.Result != nil && string(got.Result.Value) == "true"
	}
}

package overlay

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"

	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/serviceworker"
	"github.com/chromedp/cdproto/target"

	"github.com/axdrive/axdrive/cdp"
	"github.com/axdrive/axdrive/internal/dom"
)

// extensionID is the extension's id, which the key in its manifest fixes wherever it is loaded from.
const extensionID = "hgjcjnfeihbdaobngdbbdhkdhmaghgga"

const (
	extensionScope = "chrome-extension://" + extensionID + "/"
	stopBinding    = "axdriveStop"
)

//go:embed extension/manifest.json extension/worker.js extension/icon.png
var extensionFiles embed.FS

// WriteExtension writes the extension into a folder, for "Load unpacked" on
// chrome://extensions. The folder must be missing, empty or an earlier copy.
func WriteExtension(dir string) error {
	if err := os.MkdirAll(dir, 0o750); err != nil {
		return fmt.Errorf("writing the extension: %w", err)
	}
	there, err := os.ReadDir(dir)
	if err != nil {
		return fmt.Errorf("writing the extension: %w", err)
	}
	manifest, _ := os.ReadFile(filepath.Join(dir, "manifest.json")) //nolint:gosec // the caller names the folder
	if len(there) > 0 && !strings.Contains(string(manifest), `"axdrive overlay"`) {
		return fmt.Errorf("%s holds other files; give a new or empty folder for the extension", dir)
	}
	files := map[string][]byte{"overlay.js": []byte(script)}
	embedded, _ := extensionFiles.ReadDir("extension") // embedded files cannot fail
	for _, file := range embedded {
		files[file.Name()], _ = extensionFiles.ReadFile("extension/" + file.Name())
	}
	for name, data := range files {
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, name), data, 0o600))
	}
	return err
}

// extension looks for the extension's service worker, and keeps it up to date.
type extension struct {
	overlay *Overlay
	wake    signal
	worker  atomic.Pointer[worker] // nil until it is found
	// searches is how many more beats to look for it.
	searches atomic.Int32
}

type worker struct {
	session *cdp.Session
	api     runtime.RemoteObjectID
	detach  func()
}

func newExtension(o *Overlay) *extension {
	e := &extension{overlay: o, wake: make(signal, 1)}
	e.searches.Store(1)
	return e
}

// rouse starts the worker if it is installed and asleep. Only a tab's session can.
func (e *extension) rouse(p *cdp.Page) {
	if e.worker.Load() != nil {
		return
	}
	cdp.Send(p.Session, serviceworker.Enable, cdp.None{})
	cdp.Send(p.Session, serviceworker.StartWorker, serviceworker.StartWorkerParams{ScopeURL: extensionScope})
	cdp.Send(p.Session, serviceworker.Disable, cdp.None{})
	e.searches.Store(10)
	e.wake.raise()
}

func (e *extension) run(ctx context.Context) {
	told := map[string]status{}
	// A tab that is no longer among the views is sent as "", which lets it go.
	tell := func(ctx context.Context, views []*view) {
		statuses := map[string]status{}
		for name := range told {
			statuses[name] = ""
		}
		clear(told)
		for _, v := range views {
			told[v.name] = v.status()
			statuses[v.name] = told[v.name]
		}
		e.call(ctx, "update", statuses, lease.Milliseconds())
	}
	for alive := true; alive; alive = e.wake.await(ctx) {
		if w := e.worker.Load(); w != nil && w.session.Err() != nil { // it was reloaded or turned off
			e.worker.Store(nil)
			e.searches.Store(10)
		}
		if e.worker.Load() == nil && e.searches.Load() > 0 {
			e.connect(ctx)
		}
		tell(ctx, e.overlay.allViews())
	}
	if w := e.worker.Load(); w != nil {
		tell(context.WithoutCancel(ctx), nil)
		w.detach()
	}
}

func (e *extension) connect(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	conn := e.overlay.browser.Conn()
	found, _ := cdp.Call(ctx, conn.Session, target.GetTargets, target.GetTargetsParams{Filter: target.Filter{{Type: "service_worker"}}})
	for _, info := range found.TargetInfos {
		if !strings.HasPrefix(info.URL, extensionScope) {
			continue
		}
		session, detach, err := conn.AttachWorker(ctx, info.TargetID)
		if err != nil {
			continue
		}
		cdp.On(session, runtime.BindingCalled, func(*cdp.Session, *runtime.EventBindingCalled) { go e.overlay.browser.Stop() })
		api, err := cdp.Call(ctx, session, runtime.Evaluate, runtime.EvaluateParams{Expression: "globalThis.axdrive"})
		if err == nil {
			_, err = cdp.Call(ctx, session, runtime.AddBinding, runtime.AddBindingParams{Name: stopBinding})
		}
		if err != nil || api.Result == nil || api.Result.ObjectID == "" { // it is still starting
			detach()
			continue
		}
		e.worker.Store(&worker{session, api.Result.ObjectID, detach})
		for _, v := range e.overlay.allViews() {
			v.wake.raise()
		}
		return
	}
	e.searches.Add(-1)
}

// call runs a function of the worker, if there is one. What fails is sent again at the next beat.
func (e *extension) call(ctx context.Context, name string, args ...any) {
	w := e.worker.Load()
	if w == nil {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	arguments, _ := dom.Arguments(append([]any{name}, args...)) // strings, numbers and maps of them encode
	_, _ = cdp.Call(ctx, w.session, runtime.CallFunctionOn, runtime.CallFunctionOnParams{
		FunctionDeclaration: "function(n,...a){return this[n](...a)}", ObjectID: w.api, Arguments: arguments, AwaitPromise: new(true),
	})
}

package overlay_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chromedp/cdproto/extensions"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/serviceworker"
	"github.com/chromedp/cdproto/target"

	"github.com/axdrive/axdrive/browser/overlay"
	"github.com/axdrive/axdrive/cdp"
	"github.com/axdrive/axdrive/internal/chrometest"
	"github.com/axdrive/axdrive/internal/launcher"
	"github.com/axdrive/axdrive/internal/shop"
)

func TestWriteExtension(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new", "folder")
	must(t, overlay.WriteExtension(dir))
	must(t, overlay.WriteExtension(dir))
	data, err := os.ReadFile(filepath.Join(dir, "manifest.json"))
	must(t, err)
	var manifest struct{ Permissions []string }
	must(t, json.Unmarshal(data, &manifest))
	if !slices.Equal(manifest.Permissions, []string{"scripting", "tabGroups"}) {
		t.Errorf("it asks for %v", manifest.Permissions)
	}
	if err := overlay.WriteExtension(filepath.Dir(dir)); err == nil {
		t.Error("it wrote among other files")
	}
}

// withExtension starts a Chrome with a window, on a screen of its own, and the extension loaded.
func withExtension(t *testing.T) *chrometest.Chrome {
	chrometest.Display(t)
	chrome := chrometest.Start(t, launcher.Options{Headful: true, Flags: []string{"--enable-unsafe-extension-debugging", "--window-position=0,0"}})
	dir := t.TempDir()
	must(t, overlay.WriteExtension(dir))
	loaded, err := cdp.Call(chrometest.Context(t), chrome.Conn.Session, extensions.LoadUnpacked, extensions.LoadUnpackedParams{Path: dir})
	must(t, err)
	if loaded.ID != overlay.ExtensionID {
		t.Fatalf("its id is %s", loaded.ID)
	}
	return chrome
}

func workerID(t *testing.T, chrome *chrometest.Chrome) target.ID {
	found, err := cdp.Call(chrometest.Context(t), chrome.Conn.Session, target.GetTargets, target.GetTargetsParams{Filter: target.Filter{{Type: "service_worker"}}})
	must(t, err)
	for _, info := range found.TargetInfos {
		if strings.Contains(info.URL, overlay.ExtensionID) {
			return info.TargetID
		}
	}
	return ""
}

func xdotool(t *testing.T, args ...string) {
	t.Helper()
	must(t, exec.CommandContext(t.Context(), chrometest.Program(t, "xdotool", "xdotool"), args...).Run())
}

func TestExtension(t *testing.T) {
	chrome, ctx := withExtension(t), chrometest.Context(t)

	// In a person's Chrome, the worker has long been asleep.
	bystander := chrome.Open(t, chrometest.Serve(t, chrometest.Routes{"/": "mine"}).URL+"/")
	var state atomic.Value
	cdp.On(bystander.Session, serviceworker.WorkerVersionUpdated, func(_ *cdp.Session, e *serviceworker.EventWorkerVersionUpdated) {
		for _, version := range e.Versions {
			if strings.Contains(version.ScriptURL, overlay.ExtensionID) {
				state.Store(string(version.Status) + " " + string(version.RunningStatus))
			}
		}
	})
	cdp.Send(bystander.Session, serviceworker.Enable, cdp.None{})
	chrometest.Eventually(t, "the worker is installed", func() bool { return state.Load() == "activated running" })
	cdp.Send(bystander.Session, serviceworker.StopAllWorkers, cdp.None{})
	chrometest.Eventually(t, "the worker sleeps", func() bool { return state.Load() == "activated stopped" })

	s := visit(t, chrome, chrometest.Routes{"/": buttons, "/next": `<link rel=icon href=/static/logo.svg>`, "/static/logo.svg": shop.Handler()}, nil, nil)
	chrometest.Eventually(t, "the extension is found", s.overlay.UsesExtension)
	worker, _, err := chrome.Conn.AttachWorker(ctx, workerID(t, chrome))
	must(t, err)
	toolbar := func(want string) {
		t.Helper()
		const state = `(async () => [await chrome.action.getBadgeText({}),
			...await Promise.all((await chrome.tabGroups.query({})).map(async g => g.title + (await chrome.tabs.query({groupId: g.id})).length))].join(" "))()`
		chrometest.Eventually(t, "the badge and groups are "+want, func() bool {
			got, err := cdp.Call(ctx, worker, runtime.Evaluate, runtime.EvaluateParams{Expression: state, AwaitPromise: new(true)})
			return err == nil && string(got.Result.Value) == `"`+want+`"`
		})
	}
	toolbar("ON Agent1")
	s.ok(s.Navigate(ctx, s.site.Other+"/next"))
	s.says("Agent is active in this tab")
	if got := s.read(); strings.Contains(got, "Agent") {
		t.Error(got)
	}
	icon := func(prefix string) {
		t.Helper()
		chrometest.Eventually(t, "the tab's icon is "+prefix, func() bool {
			got, err := cdp.Call(ctx, worker, runtime.Evaluate, runtime.EvaluateParams{
				Expression: `chrome.tabs.query({url: "*://localhost/next"}).then(([tab]) => tab.favIconUrl)`, AwaitPromise: new(true),
			})
			return err == nil && strings.HasPrefix(string(got.Result.Value), `"`+prefix)
		})
	}
	icon("data:image/svg")
	_, err = s.Browser().Open(ctx, s.site.URL+"/")
	must(t, err)
	toolbar("ON Agent2")

	// Both presses come from the X server, as a person's do.
	must(t, s.Activate(ctx))
	s.interrupt(func() {
		at := s.stopButton().String()
		where := s.js(`((x, y) => Math.round(screenX + (outerWidth - innerWidth) / 2 + x) + " " + Math.round(screenY + outerHeight - innerHeight + y))` + at)
		chrometest.Eventually(t, "the pointer is over Stop", func() bool {
			xdotool(t, strings.Fields("mousemove "+where+" mousemove_relative 1 0")...)
			return s.inside(`this.querySelector(".stop").matches(":hover")`) == "true"
		})
		xdotool(t, "click", "1")
	})
	toolbar("OFF Agent2")
	s.Browser().Resume()
	s.interrupt(func() { xdotool(t, "key", "alt+shift+s") })

	s.overlay.Close()
	toolbar("")
	s.expect(ownNodes, "0")
	icon(s.site.Other + "/static/logo.svg")

	s.Browser().Resume()
	// It is the extension that runs the script, unless it is too slow about it.
	inItsWorld := func(function string) string {
		got, err := cdp.Call(ctx, worker, runtime.Evaluate, runtime.EvaluateParams{AwaitPromise: new(true), Expression: `chrome.tabs.query({active: true})
			.then(([tab]) => chrome.scripting.executeScript({target: {tabId: tab.id}, func: ` + function + `})).then(([got]) => got.result)`})
		must(t, err)
		return string(got.Result.Value)
	}
	inItsWorld(`() => { const was = Element.prototype.attachShadow; Element.prototype.attachShadow = function (o) { window.ran = true; return was.call(this, o) } }`)
	chrometest.Eventually(t, "the extension runs the script", func() bool {
		s.overlay.Close()
		s.overlay = overlay.Start(s.Browser(), nil)
		chrometest.Eventually(t, "the extension is found", s.overlay.UsesExtension)
		s.read()
		s.says("Agent is active in this tab")
		return inItsWorld(`() => window.ran`) == "true"
	})
	defer s.overlay.Close()
	toolbar("ON Agent1")
	must(t, s.Browser().Close()) // to the extension, this is our death
	toolbar("")
}

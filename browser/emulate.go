package browser

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/device"

	"github.com/axdrive/axdrive/cdp"
)

// ErrNotOurTab means that a tab is the person's, and that its set-up is left alone.
var ErrNotOurTab = errors.New("this tab is the person's own, so it is left as it is; open a new tab for that")

// Device is a screen to emulate: one of the list in the package
// github.com/chromedp/chromedp/device, a device.Info, or a Viewport.
type Device = chromedp.Device

// Viewport is a desktop screen of a size in CSS pixels.
func Viewport(width, height int) Device {
	return device.Info{Name: fmt.Sprintf("%dx%d", width, height), Width: int64(width), Height: int64(height), Scale: 1}
}

// DeviceNamed returns the device of chromedp's list with a name such as "iPhone 15"
// or "Pixel 5 landscape". Letter case and spaces make no difference.
func DeviceNamed(name string) (Device, error) {
	plain := func(name string) string { return strings.ToLower(strings.Join(strings.Fields(name), "")) }
	for d := device.Reset + 1; d <= lastDevice; d++ {
		if plain(d.String()) == plain(name) {
			return d, nil
		}
	}
	return nil, fmt.Errorf(`there is no device %q; names are like "iPhone 15", "Pixel 5" and "iPad Mini landscape"`, name)
}

const lastDevice = device.MotoG4landscape

func checkDevice(d Device) error {
	const most = 10000
	if d == device.Reset {
		return nil
	}
	if info := d.Device(); min(info.Width, info.Height) < 1 || max(info.Width, info.Height) > most || !(info.Scale >= 0 && info.Scale <= 10) {
		return fmt.Errorf("a viewport's width and height are 1 to %d pixels, and its pixel ratio at most 10", most)
	}
	return nil
}

// Emulate gives a tab of our own a device's viewport, pixel ratio, touch support
// and user agent, until the connection ends. nil goes back to the window's own.
// Input is still that of a mouse. A page that has loaded may need a Reload.
func (t *Tab) Emulate(ctx context.Context, d Device) error {
	if d == nil {
		d = device.Reset
	}
	if err := checkDevice(d); err != nil {
		return err
	}
	return t.setUp(ctx, "emulate", func(ctx context.Context) error { return t.emulate(ctx, d) })
}

// SetViewport is Emulate with a Viewport.
func (t *Tab) SetViewport(ctx context.Context, width, height int) error {
	return t.Emulate(ctx, Viewport(width, height))
}

// AddInitScript runs JavaScript in each later document of a tab of our own, in
// every frame, before the page's scripts. It lasts until the connection ends.
func (t *Tab) AddInitScript(ctx context.Context, source string) error {
	return t.setUp(ctx, "init_script", func(ctx context.Context) error { return t.addInitScript(ctx, source) })
}

func (t *Tab) setUp(ctx context.Context, name string, change func(context.Context) error) error {
	if !t.owned {
		return ErrNotOurTab
	}
	_, err := do(ctx, t, call{name: name, leaves: true}, func(ctx context.Context, _ *Step) (cdp.None, error) {
		return cdp.None{}, change(ctx)
	})
	return err
}

// emulate runs in the tab's turn, or before anyone else has the tab.
func (t *Tab) emulate(ctx context.Context, d Device) error {
	info := d.Device()
	metrics := emulation.SetDeviceMetricsOverrideParams{Width: info.Width, Height: info.Height, DeviceScaleFactor: info.Scale, Mobile: info.Mobile}
	if info.Mobile {
		metrics.ScreenOrientation = &emulation.ScreenOrientation{Type: "portraitPrimary"}
		if info.Landscape {
			metrics.ScreenOrientation = &emulation.ScreenOrientation{Type: "landscapePrimary", Angle: 90}
		}
	}
	if t.stopEmulating != nil {
		t.stopEmulating()
	}
	t.stopEmulating = t.page.Prepare(func(s *cdp.Session, isWorker bool) {
		if !isWorker {
			cdp.Send(s, emulation.SetUserAgentOverride, emulation.SetUserAgentOverrideParams{UserAgent: info.UserAgent})
			cdp.Send(s, emulation.SetTouchEmulationEnabled, emulation.SetTouchEmulationEnabledParams{Enabled: info.Touch})
		}
	})
	defer t.page.Wake()()
	if d == device.Reset {
		return cdp.Send(t.page.Session, emulation.ClearDeviceMetricsOverride, cdp.None{}).Err(ctx)
	}
	return cdp.Send(t.page.Session, emulation.SetDeviceMetricsOverride, metrics).Err(ctx)
}

func (t *Tab) addInitScript(ctx context.Context, source string) error {
	var added cdp.Reply[page.AddScriptToEvaluateOnNewDocumentResult]
	stop := t.page.Prepare(func(s *cdp.Session, isWorker bool) {
		if isWorker {
			return
		}
		reply := cdp.Send(s, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: source})
		if s == t.page.Session {
			added = reply
		}
	})
	if err := added.Err(ctx); err != nil {
		stop()
		return err
	}
	return nil
}

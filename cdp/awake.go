package cdp

import (
	"math"
	"sync"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/page"
)

// linger keeps a tab awake between the steps of a batch. Longer would slow the reads that follow.
const linger = 250 * time.Millisecond

type waker struct {
	wakeMu  sync.Mutex
	holders int
	focused bool
	casting bool
	sleep   *time.Timer
}

// Wake makes a background tab take input and draw at full speed, without taking
// the focus, until shortly after release is called. It costs no round trip.
//
// Focus emulation mends input, and stays on, since turning it off would blur the
// page and close its menus. A tiny screencast mends frames and screenshots.
func (p *Page) Wake() (release func()) { return p.wake(linger) }

// WakeToCapture is Wake for one screenshot that may be scaled. It has a screencast
// of its own, since one stalls after a dozen of those.
func (p *Page) WakeToCapture() (release func()) {
	p.Redraw()
	return p.wake(0)
}

func (p *Page) wake(linger time.Duration) (release func()) {
	p.wakeMu.Lock()
	defer p.wakeMu.Unlock()
	p.holders++
	if p.sleep != nil {
		p.sleep.Stop()
	}
	if p.Err() == nil {
		if !p.focused {
			Send(p.Session, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true})
		}
		if !p.casting {
			p.cast()
		}
		p.focused, p.casting = true, true
	}
	return sync.OnceFunc(func() {
		p.wakeMu.Lock()
		defer p.wakeMu.Unlock()
		if p.holders--; p.holders == 0 {
			p.sleep = time.AfterFunc(linger, p.doze)
		}
	})
}

func (p *Page) doze() {
	p.wakeMu.Lock()
	defer p.wakeMu.Unlock()
	if p.holders == 0 && p.casting {
		p.casting = false
		Send(p.Session, page.StopScreencast, None{})
	}
}

// cast starts the screencast. Chrome draws for it, and is told to send none of its frames.
func (p *Page) cast() {
	Send(p.Session, page.StartScreencast, page.StartScreencastParams{MaxWidth: 128, MaxHeight: 128, EveryNthFrame: math.MaxInt32})
}

// Redraw has Chrome draw a woken tab once more. A background tab that changes
// shape, as for a screenshot of a strip, can otherwise wait for ever for its frame.
func (p *Page) Redraw() {
	p.wakeMu.Lock()
	defer p.wakeMu.Unlock()
	if p.casting {
		Send(p.Session, page.StopScreencast, None{})
		p.cast()
	}
}

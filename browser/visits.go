package browser

import (
	"maps"
	"slices"
	"sync"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"

	"github.com/axdrive/axdrive/cdp"
)

// visits holds the origins that may have local storage, by context. Chrome cannot list them.
type visits struct {
	mu      sync.Mutex
	origins map[proto.BrowserContextID]map[string]bool
}

func (v *visits) add(in proto.BrowserContextID, address string) {
	origin := webOrigin(address)
	if origin == "" {
		return
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.origins == nil {
		v.origins = map[proto.BrowserContextID]map[string]bool{}
	}
	if v.origins[in] == nil {
		v.origins[in] = map[string]bool{}
	}
	v.origins[in][origin] = true
}

func (v *visits) list(in proto.BrowserContextID) []string {
	v.mu.Lock()
	defer v.mu.Unlock()
	return slices.Sorted(maps.Keys(v.origins[in]))
}

// followVisits leaves out cross-site frames, whose storage is partitioned.
func (t *Tab) followVisits() {
	in := t.context
	cdp.On(t.page.Session, page.FrameNavigated, func(s *cdp.Session, e *page.EventFrameNavigated) {
		if s == t.page.Session && e.Frame != nil {
			t.browser.visits.add(in, e.Frame.URL)
		}
	})
}

package browser

import (
	"sync"

	"github.com/chromedp/cdproto/page"

	"github.com/axdrive/axdrive/cdp"
)

// FileChooser is a page's request for files. No window opens for it.
type FileChooser struct {
	Multiple bool `json:"multiple"`
}

func (c FileChooser) String() string {
	if c.Multiple {
		return "the page asks for files; upload some to answer"
	}
	return "the page asks for a file; upload one to answer"
}

// chooser holds the latest request for files.
type chooser struct {
	mu     sync.Mutex
	latest *page.EventFileChooserOpened
}

func (t *Tab) followChoosers() {
	cdp.On(t.page.Session, page.FileChooserOpened, func(_ *cdp.Session, e *page.EventFileChooserOpened) {
		t.chooser.mu.Lock()
		defer t.chooser.mu.Unlock()
		t.chooser.latest = e
		t.news.add(func(o *Outcome) {
			o.FileChooser = &FileChooser{Multiple: e.Mode == page.FileChooserOpenedModeSelectMultiple}
		})
	})
}

// interceptChoosers keeps the system's file window shut until the end of an
// action. At other times it is the person who asks for it.
func (t *Tab) interceptChoosers() (end func()) {
	set := func(on bool) (stop func()) {
		return t.page.Prepare(func(s *cdp.Session, isWorker bool) {
			if !isWorker {
				cdp.Send(s, page.SetInterceptFileChooserDialog, page.SetInterceptFileChooserDialogParams{Enabled: on})
			}
		})
	}
	stop := set(true)
	return func() {
		stop()
		set(false)()
	}
}

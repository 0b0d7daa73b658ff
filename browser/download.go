package browser

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/target"

	"github.com/axdrive/axdrive/cdp"
	"github.com/axdrive/axdrive/internal/redact"
	"github.com/axdrive/axdrive/waiting"
)

const (
	maxDownloads = 200
	// An action waits this long for a download that is coming to begin, and for one to end.
	downloadStart, downloadEnd = 2 * time.Second, time.Second
)

// DownloadState says how far a Download has got.
type DownloadState string

// The states of a Download.
const (
	DownloadStarted    DownloadState = "started"
	DownloadInProgress DownloadState = "progress"
	DownloadCompleted  DownloadState = "completed"
	DownloadFailed     DownloadState = "failed" // or cancelled: Chrome does not say which
)

// Download is a file that a tab, or a popup of it, is saving.
type Download struct {
	ID    string        `json:"id"`
	URL   string        `json:"url"`
	Name  string        `json:"name"` // as the site gave it
	State DownloadState `json:"state"`
	// Received and Total count bytes. Total is 0 if the server did not say.
	Received int64 `json:"received"`
	Total    int64 `json:"total,omitempty"`
	// Path is the file, once it is completed.
	Path string `json:"path,omitempty"`
	// Remote means that the file is on the browser's machine and not on this one.
	Remote bool `json:"remote,omitempty"`
}

func (d Download) String() string {
	text := "download of " + redact.Quote(d.Name)
	switch {
	case d.State == DownloadFailed:
		return text + " failed or was cancelled"
	case d.State == DownloadCompleted && d.Remote:
		return fmt.Sprintf("%s completed, %d bytes, at %s on the browser's machine, which is not this one", text, d.Received, redact.Quote(d.Path))
	case d.State == DownloadCompleted:
		return fmt.Sprintf("%s completed, %d bytes, at %s", text, d.Received, redact.Quote(d.Path))
	case d.Total > 0:
		return fmt.Sprintf("%s is at %d of %d bytes; wait for it", text, d.Received, d.Total)
	}
	return fmt.Sprintf("%s has started, %d bytes so far; wait for it", text, d.Received)
}

func (d Download) running() bool { return d.State == DownloadStarted || d.State == DownloadInProgress }

// transfer is a Download before redaction. Its shelf's lock guards it.
type transfer struct {
	Download
	began, ended time.Time
	frame        proto.FrameID
}

// shelf follows a browser's downloads.
type shelf struct {
	dir      string
	contexts sync.Map // those whose downloads have been set up

	mu      sync.Mutex
	running map[string]*transfer // by guid
}

// downloads are a tab's own. Apart from announced, the shelf's lock guards them.
type downloads struct {
	all  []*transfer
	told map[*transfer]DownloadState
	// announced is set when a link has asked for a download that has not begun.
	announced atomic.Bool
}

func (b *Browser) followDownloads() (err error) {
	s := &b.shelf
	s.running = map[string]*transfer{}
	if s.dir, err = downloadFolder(b.opts.DownloadDir); err != nil {
		return err
	}
	cdp.On(b.conn.Session, cdpbrowser.DownloadWillBegin, func(_ *cdp.Session, e *cdpbrowser.EventDownloadWillBegin) {
		s.begin(e, b.tabsBehind(e.FrameID))
	})
	cdp.On(b.conn.Session, cdpbrowser.DownloadProgress, func(_ *cdp.Session, e *cdpbrowser.EventDownloadProgress) { b.progress(e) })
	return nil
}

// enableDownloads asks for the events of the tab's context. The folder is the
// whole context's, so we choose it only where the context is ours.
func (t *Tab) enableDownloads() {
	b, in := t.browser, t.context
	if _, done := b.shelf.contexts.LoadOrStore(in, true); done {
		return
	}
	params := cdpbrowser.SetDownloadBehaviorParams{Behavior: "default", BrowserContextID: in, EventsEnabled: new(true)}
	if (in != "" || b.kind.own) && !b.kind.remote {
		// Under its own name a file would replace one that is there. It gets its name when it is whole.
		params.Behavior, params.DownloadPath = "allowAndName", b.shelf.dir
	}
	cdp.Send(b.conn.Session, cdpbrowser.SetDownloadBehavior, params)
}

// tabsBehind returns the tab that holds a frame, if it is ours, and those that opened it.
func (b *Browser) tabsBehind(frame proto.FrameID) (tabs []*Tab) {
	id := target.ID(frame) // a page's main frame has its id
	for _, t := range b.tabs.all() {
		if _, ok := t.page.Frame(frame); ok {
			tabs, id = []*Tab{t}, t.page.ID()
		}
	}
	for p := b.popups.get(id); p != nil; p = b.popups.get(p.opener.page.ID()) {
		tabs = append(tabs, p.opener)
	}
	return tabs
}

func (s *shelf) begin(e *cdpbrowser.EventDownloadWillBegin, tabs []*Tab) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.running[e.GUID] != nil {
		return
	}
	tr := &transfer{Download: Download{ID: e.GUID, URL: clip(e.URL, keptAddress), Name: e.SuggestedFilename, State: DownloadStarted}, began: time.Now(), frame: e.FrameID}
	s.running[e.GUID] = tr
	for _, t := range tabs {
		d := &t.downloads
		if len(d.all) == maxDownloads {
			delete(d.told, d.all[0])
			d.all = d.all[1:]
		}
		d.all = append(d.all, tr)
		d.announced.Store(false)
	}
}

func (b *Browser) progress(e *cdpbrowser.EventDownloadProgress) {
	s := &b.shelf
	s.mu.Lock()
	defer s.mu.Unlock()
	tr := s.running[e.GUID]
	if tr == nil {
		return
	}
	tr.Received, tr.Total = int64(e.ReceivedBytes), int64(e.TotalBytes)
	switch e.State {
	case "completed":
		tr.State, tr.Path = DownloadCompleted, e.FilePath
		// A file that cannot be renamed is still whole, under the name that it has.
		if unnamed := filepath.Join(s.dir, fileName(e.GUID)); isFile(unnamed) {
			tr.Path = cmp.Or(moveIntoPlace(unnamed, b.secrets.String(tr.Name)), unnamed)
		}
		tr.Remote = b.kind.remote || !isFile(tr.Path)
	case "canceled":
		tr.State = DownloadFailed
	default:
		if tr.Received > 0 {
			tr.State = DownloadInProgress
		}
		return
	}
	tr.ended = time.Now()
	delete(s.running, e.GUID)
}

func isFile(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode().IsRegular()
}

// listDownloads returns those of the tab's downloads that keep, which runs under the lock, chooses.
func (t *Tab) listDownloads(keep func(*transfer) bool) (found []Download) {
	b := t.browser
	b.shelf.mu.Lock()
	defer b.shelf.mu.Unlock()
	for _, tr := range t.downloads.all {
		if d := tr.Download; keep(tr) {
			d.URL, d.Name, d.Path = shorten(b.secrets.URL(b.unclip(d.URL)), shownAddress), b.secrets.String(d.Name), b.secrets.String(d.Path)
			found = append(found, d)
		}
	}
	return found
}

// Downloads returns the last 200 downloads of the tab and its popups, oldest first.
func (t *Tab) Downloads() []Download { return t.listDownloads(func(*transfer) bool { return true }) }

// Downloaded holds when a download has completed or failed since the tab's latest
// action began, and none is running. The Outcome says which, and where the file is.
func Downloaded() Condition {
	return polled("a download to end", func(t *Tab, o *Outcome) waiting.Check {
		since := t.lastAction.get()
		return func(context.Context) (bool, string, error) {
			if running := t.listDownloads(func(tr *transfer) bool { return tr.running() }); len(running) > 0 {
				return false, running[0].String(), nil
			}
			o.Downloads = t.listDownloads(func(tr *transfer) bool { return tr.ended.After(since) })
			return len(o.Downloads) > 0, "no download has started", nil
		}
	})
}

// reportDownloads adds those whose state is news, after a short wait for what the action started.
func (t *Tab) reportDownloads(ctx context.Context, o *Outcome) {
	d, since := &t.downloads, t.lastAction.get()
	var popups []proto.FrameID
	fresh := func() []Download {
		return t.listDownloads(func(tr *transfer) bool {
			if !slices.Contains(popups, tr.frame) {
				popups = append(popups, tr.frame)
			}
			return tr.began.After(since) && d.told[tr] == ""
		})
	}
	waitWhile := func(most time.Duration, busy func() bool) {
		if busy() && t.Dialog() == nil {
			for retry := (&retrier{until: time.Now().Add(min(most, timeLeft(ctx)/2))}); retry.again(ctx) && busy(); {
			}
		}
	}
	n := o.Navigation
	coming := d.announced.Swap(false) || n != nil && n.Stayed && n.Status/100 == 2 && n.Status != 204 && n.Status != 205
	waitWhile(downloadStart, func() bool { return len(fresh()) == 0 && coming })
	waitWhile(downloadEnd, func() bool { return len(fresh()) == 0 && t.popupUndecided(ctx, o) })
	waitWhile(downloadEnd, func() bool { return slices.ContainsFunc(fresh(), Download.running) })

	// Chrome closes a popup that only led to a download.
	o.Opened = slices.DeleteFunc(o.Opened, func(tab TabInfo) bool {
		if !slices.Contains(popups, proto.FrameID(tab.ID)) {
			return false
		}
		now, _ := t.browser.lookUp(ctx, tab.ID) // one that has closed has no address either
		return now.URL == ""
	})
	for _, news := range t.listDownloads(func(tr *transfer) bool {
		if d.told[tr] == tr.State || d.told[tr] != "" && tr.running() {
			return false
		}
		if d.told == nil {
			d.told = map[*transfer]DownloadState{}
		}
		d.told[tr] = tr.State
		return true
	}) {
		if !slices.Contains(o.Downloads, news) {
			o.Downloads = append(o.Downloads, news)
		}
	}
}

// popupUndecided reports whether a new popup is still waiting for its first answer, which may be a file.
func (t *Tab) popupUndecided(ctx context.Context, o *Outcome) bool {
	for i, opened := range o.Opened {
		if now, err := t.browser.lookUp(ctx, opened.ID); err == nil && now.URL == "" {
			return true
		} else if err == nil {
			o.Opened[i] = now
		}
	}
	return false
}

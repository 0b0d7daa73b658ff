package claude

import (
	"slices"
	"sync"

	"github.com/axdrive/axdrive/browser"
)

// downloads keeps the news of downloads for the next result that can carry a
// browser_state: an error or a dialog's cannot.
type downloads struct {
	mu     sync.Mutex
	untold []change
}

func (d *downloads) add(o *browser.Outcome) {
	if o == nil {
		return
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, download := range o.Downloads {
		c := change{"type": "download_started", "download_id": download.ID, "url": oneLine(download.URL)}
		switch download.State {
		case browser.DownloadCompleted:
			c["type"], c["size_bytes"] = "download_completed", download.Received
		case browser.DownloadFailed:
			c["type"] = "download_failed"
		}
		d.untold = append(slices.DeleteFunc(d.untold, func(earlier change) bool { return earlier["download_id"] == download.ID }), c)
	}
}

func (d *downloads) take() (changes []change) {
	d.mu.Lock()
	defer d.mu.Unlock()
	changes, d.untold = d.untold, nil
	return changes
}

package claude

import (
	"crypto/rand"
	"slices"
	"sync"

	"github.com/axdrive/axdrive/browser"
)

// downloads gives each download the id that the API wants, and keeps its news for
// the next result that can carry a browser_state: an error or a dialog's cannot.
type downloads struct {
	mu      sync.Mutex
	running map[[2]string][]string // ids by address and name, oldest first
	untold  []change
}

func (d *downloads) add(o *browser.Outcome) {
	if o == nil {
		return
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, download := range o.Downloads {
		key, id := [2]string{download.URL, download.Name}, "download_"+rand.Text()[:8]
		c := change{"type": "download_started", "url": oneLine(download.URL)}
		switch download.State {
		case browser.DownloadCompleted:
			c["type"], c["size_bytes"] = "download_completed", download.Received
		case browser.DownloadFailed:
			c["type"] = "download_failed"
		}
		if ids := d.running[key]; c["type"] == "download_started" {
			d.running[key] = append(ids, id)
		} else if len(ids) > 0 {
			id, d.running[key] = ids[0], ids[1:]
		}
		c["download_id"] = id
		d.untold = append(slices.DeleteFunc(d.untold, func(earlier change) bool { return earlier["download_id"] == id }), c)
	}
}

func (d *downloads) take() (changes []change) {
	d.mu.Lock()
	defer d.mu.Unlock()
	changes, d.untold = d.untold, nil
	return changes
}

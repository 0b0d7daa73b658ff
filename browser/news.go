package browser

import (
	"context"
	"sync"
)

// news is what has happened in a tab that no outcome has told of yet.
type news struct {
	mu    sync.Mutex
	items []func(*Outcome)
}

func (n *news) add(item func(*Outcome)) {
	const most = 200
	n.mu.Lock()
	defer n.mu.Unlock()
	if len(n.items) == most {
		n.items = n.items[1:]
	}
	n.items = append(n.items, item)
}

func (t *Tab) deliverNews(ctx context.Context, o *Outcome) {
	// These only wait for handlers, and news is due even after a call has failed.
	_ = t.browser.conn.Sync(ctx)
	_ = t.page.Sync(ctx)
	t.openings.await(ctx)
	t.news.mu.Lock()
	items := t.news.items
	t.news.items = nil
	t.news.mu.Unlock()
	for _, item := range items {
		item(o)
	}
	t.reportDownloads(ctx, o)
	o.Errors = t.takeErrors(ctx)
	if len(o.Opened) > 0 {
		t.vet(ctx) // an address may hold what the person typed
	}
	for i, opened := range o.Opened {
		o.Opened[i].URL = t.browser.secrets.URL(opened.URL)
		if now, err := t.browser.lookUp(ctx, opened.ID); err == nil && now.URL != "" {
			o.Opened[i] = now // it was announced before it had an address
		}
	}
}

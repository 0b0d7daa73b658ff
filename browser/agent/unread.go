package agent

import "time"

// unread returns the entries of the tab's log that no earlier call of it for the
// same tool has returned. Unless only is set, it returns them all.
func unread[T any](r *Request, only bool, since func(time.Time) []T, when func(T) time.Time) []T {
	if !only {
		return since(time.Time{})
	}
	ts := &r.set.tabs
	ts.mu.Lock()
	m := ts.add(r.Tab.ID())
	from := m.read[r.Tool()]
	ts.mu.Unlock()
	entries := since(from)
	for _, entry := range entries { // one that Chrome replayed may be out of order
		if at := when(entry); !at.Before(from) {
			from = at.Add(time.Nanosecond)
		}
	}
	ts.mu.Lock()
	defer ts.mu.Unlock()
	if m.read == nil {
		m.read = map[string]time.Time{}
	}
	m.read[r.Tool()] = from
	return entries
}

package agent

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/axdrive/axdrive/browser"
	"github.com/axdrive/axdrive/internal/redact"
)

// ReadConsole is the tool read_console.
type ReadConsole struct {
	Filter string `json:"filter,omitempty" about:"Text to look for, e.g. error"`
	Limit  int    `json:"limit,omitempty"`
	// Unread leaves out what an earlier call with Unread has seen.
	Unread bool `json:"unread,omitempty" unlisted:"true"`
}

func (in ReadConsole) run(_ context.Context, r *Request, res *Result) error {
	if err := r.checkLogs(); err != nil {
		return err
	}
	var lines []string
	for _, line := range unread(r, in.Unread, r.Tab.Console, func(l browser.ConsoleLine) time.Time { return l.Time }) {
		// Whoever looks for errors wants the uncaught ones too.
		text := line.String()
		if line.Level == "exception" {
			text = "error, uncaught " + redact.Quote(line.Text)
		}
		lines = append(lines, text)
	}
	res.Text = latest(lines, in.Filter, in.Limit)
	return nil
}

// ReadNetwork is the tool read_network.
type ReadNetwork struct {
	Filter string `json:"filter,omitempty" about:"Text to look for among all requests"`
	Limit  int    `json:"limit,omitempty"`
	ID     int    `json:"id,omitempty" about:"Show the response to request #id"`
	// Unread leaves out what an earlier call with Unread has seen.
	Unread bool `json:"unread,omitempty" unlisted:"true"`
}

func (in ReadNetwork) run(ctx context.Context, r *Request, res *Result) error {
	if err := r.checkLogs(); err != nil {
		return err
	}
	if in.ID != 0 {
		request, err := r.Tab.Request(ctx, in.ID, 0)
		if err == nil {
			res.Text = request.String()
		}
		return err
	}
	var lines []string
	all := unread(r, in.Unread, r.Tab.Requests, func(q browser.Request) time.Time { return q.Time })
	for _, request := range all {
		telling := request.Type == "Document" || request.Type == "Fetch" || request.Type == "XHR" || request.Error != "" || request.Status >= 400
		if telling || in.Filter != "" || in.Unread {
			lines = append(lines, request.String())
		}
	}
	assets := len(all) - len(lines)
	if res.Text = latest(lines, in.Filter, in.Limit); assets > 0 {
		res.Text += fmt.Sprintf("\nnot shown: %d more for images, scripts and the like; filter finds them", assets)
	}
	return nil
}

// checkLogs does for a tab's logs what the browser does before reading its page.
func (r *Request) checkLogs() error {
	if err := r.Tab.Page().Err(); err != nil {
		return err
	}
	return r.set.policy.CheckDocument(r.Tab.URL())
}

// latest keeps the last lines that hold filter, and says what it left out.
func latest(lines []string, filter string, limit int) string {
	all, filter := len(lines), strings.ToLower(filter)
	lines = slices.DeleteFunc(lines, func(line string) bool { return !strings.Contains(strings.ToLower(line), filter) })
	if len(lines) == 0 {
		return fmt.Sprintf("nothing to show, of %d logged", all)
	}
	first := len(lines)
	for size := 0; first > 0 && len(lines)-first < cmp.Or(limit, 50) && size < mostChars; first-- {
		size += len(lines[first-1])
	}
	text := strings.Join(lines[first:], "\n")
	if first > 0 {
		text = fmt.Sprintf("%d earlier are left out; use filter or limit\n%s", first, text)
	}
	return text
}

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

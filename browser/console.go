package browser

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/chromedp/cdproto/runtime"

	"github.com/axdrive/axdrive/cdp"
)

const (
	maxConsoleLines = 1000
	// A line is kept longer than it is shown, so that a secret is whole when it is scrubbed.
	keptConsoleText, shownConsoleText = 4000, 2000
)

// ConsoleLine is a console message or an uncaught exception.
type ConsoleLine struct {
	Time time.Time `json:"time"`
	// Level is "exception", or the console method: "log", "error", "warning" and so on.
	Level string `json:"level"`
	Text  string `json:"text"`
}

func (l ConsoleLine) String() string { return l.Level + " " + quote(l.Text) }

const exceptionLevel = "exception"

// console is a tab's log. Secrets are scrubbed as it is read, since more may be known by then.
type console struct {
	mu     sync.Mutex
	lines  []ConsoleLine
	count  int
	untold []string // exceptions for the next outcome
}

func (t *Tab) followConsole() {
	c := &t.console
	cdp.On(t.page.Session, runtime.ConsoleAPICalled, func(s *cdp.Session, e *runtime.EventConsoleAPICalled) {
		words := make([]string, len(e.Args))
		for i, arg := range e.Args {
			words[i] = printed(arg)
		}
		c.add(s, string(e.Type), strings.Join(words, " "))
	})
	cdp.On(t.page.Session, runtime.ExceptionThrown, func(s *cdp.Session, e *runtime.EventExceptionThrown) {
		if e.ExceptionDetails != nil {
			c.add(s, exceptionLevel, exceptionText(e.ExceptionDetails))
		}
	})
	t.page.Prepare(func(s *cdp.Session, _ bool) { cdp.Send(s, runtime.Enable, cdp.None{}) })
}

func (c *console) add(s *cdp.Session, level, text string) {
	const mostUntold = 3
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.lines) == maxConsoleLines {
		c.lines = c.lines[1:]
	}
	text = shorten(text, keptConsoleText)
	c.lines = append(c.lines, ConsoleLine{time.Now(), level, text})
	if first, _, _ := strings.Cut(text, "\n    at "); level == exceptionLevel && !slices.Contains(c.untold, first) {
		c.untold = append(c.untold[max(len(c.untold)-mostUntold+1, 0):], first)
	}
	// Chrome keeps each logged object alive for us until it is released.
	if c.count++; c.count%100 == 0 {
		cdp.Send(s, runtime.ReleaseObjectGroup, runtime.ReleaseObjectGroupParams{ObjectGroup: "console"})
	}
}

func (c *console) takeErrors(b *Browser) (texts []string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, text := range c.untold {
		texts = append(texts, shorten(b.secrets.String(text), 200))
	}
	c.untold = nil
	return texts
}

func exceptionText(details *runtime.ExceptionDetails) string {
	if details.Exception == nil {
		return details.Text
	}
	return printed(details.Exception)
}

// printed writes a value as the console would, one level deep.
func printed(value *runtime.RemoteObject) string {
	var text string
	if json.Unmarshal(value.Value, &text) == nil && value.Type == "string" {
		return text
	}
	if value.Preview == nil || value.Subtype != "" && value.Subtype != "array" {
		return cmp.Or(value.Description, string(value.Value), string(value.Type))
	}
	var parts []string
	for _, property := range value.Preview.Properties {
		part := cmp.Or(property.Value, string(property.Type))
		if property.Type == "string" {
			part = quote(property.Value)
		}
		if value.Subtype == "" {
			part = quote(property.Name) + ": " + part
		}
		parts = append(parts, part)
	}
	if value.Preview.Overflow {
		parts = append(parts, "…")
	}
	if value.Subtype == "" {
		return "{" + strings.Join(parts, ", ") + "}"
	}
	return "[" + strings.Join(parts, ", ") + "]"
}

// Console returns the tab's console messages and exceptions since a time, oldest
// first. The last 1,000 are kept, each cut at 2,000 bytes.
func (t *Tab) Console(since time.Time) []ConsoleLine {
	t.console.mu.Lock()
	defer t.console.mu.Unlock()
	var lines []ConsoleLine
	for _, line := range t.console.lines {
		if !line.Time.Before(since) {
			line.Text = shorten(t.browser.secrets.String(line.Text), shownConsoleText)
			lines = append(lines, line)
		}
	}
	return lines
}

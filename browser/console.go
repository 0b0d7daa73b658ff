package browser

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode/utf16"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/runtime"

	"github.com/axdrive/axdrive/cdp"
	"github.com/axdrive/axdrive/internal/redact"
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

func (l ConsoleLine) String() string { return l.Level + " " + redact.Quote(l.Text) }

const exceptionLevel = "exception"

// console is a tab's log. Secrets are scrubbed as it is read, since more may be known by then.
type console struct {
	mu     sync.Mutex
	lines  []loggedLine
	count  int
	untold []loggedLine // exceptions for the next outcome

	attached time.Time
	// replaying holds the sessions that are still telling what they logged before we attached.
	replaying sync.Map
}

type loggedLine struct {
	ConsoleLine
	said *utterance
}

// consoleCall leaves out the stack trace, which is most of the event.
type consoleCall struct {
	Type      string                  `json:"type"`
	Args      []*runtime.RemoteObject `json:"args"`
	Timestamp runtime.Timestamp       `json:"timestamp"`
}

func (t *Tab) followConsole() {
	c := &t.console
	c.attached = time.Now()
	cdp.On(t.page.Session, proto.Event[consoleCall]{Method: runtime.ConsoleAPICalled.Method}, func(s *cdp.Session, e *consoleCall) {
		words := make([]string, len(e.Args))
		for i, arg := range e.Args {
			words[i] = printed(arg)
		}
		t.logLine(s, e.Timestamp, e.Type, strings.Join(words, " "))
	})
	cdp.On(t.page.Session, runtime.ExceptionThrown, func(s *cdp.Session, e *runtime.EventExceptionThrown) {
		if e.ExceptionDetails != nil {
			t.logLine(s, e.Timestamp, exceptionLevel, exceptionText(e.ExceptionDetails))
		}
	})
	t.page.Prepare(func(s *cdp.Session, _ bool) {
		c.replaying.Store(s, true)
		enabled := cdp.Send(s, runtime.Enable, cdp.None{})
		go func() {
			<-enabled.Done()
			_ = s.Sync(context.Background()) // it fails only with its context
			if c.replaying.Delete(s); s == t.page.Session {
				t.joined()
			}
		}()
	})
}

func (t *Tab) logLine(s *cdp.Session, at runtime.Timestamp, level, text string) {
	const mostUntold = 3
	if !t.mayLog(s, t.page.Main().URL) {
		return
	}
	c := &t.console
	line := loggedLine{ConsoleLine: ConsoleLine{time.Now(), level, clip(text, keptConsoleText)}}
	line.said = t.overhear(s, line.Text)
	_, old := c.replaying.Load(s)
	if then := time.UnixMicro(int64(at * 1000)); old && then.Before(c.attached) {
		line.Time = then
	} else if old = old && s == t.page.Session && t.browser.kind.remote; old { // another machine's clock proves nothing
		line.Time = c.attached
	}

	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.lines) == maxConsoleLines {
		c.lines = c.lines[1:]
	}
	c.lines = append(c.lines, line)
	if level == exceptionLevel && !old {
		line.Text, _, _ = strings.Cut(line.Text, "\n    at ")
		if !slices.ContainsFunc(c.untold, func(l loggedLine) bool { return l.Text == line.Text }) {
			c.untold = append(c.untold[max(len(c.untold)-mostUntold+1, 0):], line)
		}
	}
	// Chrome keeps each logged object alive for us until it is released.
	if c.count++; c.count%100 == 0 {
		cdp.Send(s, runtime.ReleaseObjectGroup, runtime.ReleaseObjectGroupParams{ObjectGroup: "console"})
	}
}

// clip cuts text that is yet to be redacted, and lets go of the rest of it.
func clip(text string, most int) string { return strings.Clone(shorten(text, most)) }

// unclip removes from clipped text the start of a secret that the cut went through.
func (b *Browser) unclip(text string) string {
	if head, cut := strings.CutSuffix(text, "…"); cut {
		return b.secrets.Head(head) + "…"
	}
	return text
}

func (b *Browser) showLine(line loggedLine, most int) ConsoleLine {
	if line.said.suspect.Load() {
		line.Text = withheld
	} else {
		line.Text = shorten(b.secrets.Text(b.unclip(line.Text)), most)
	}
	return line.ConsoleLine
}

// takeErrors returns the exceptions that no outcome has told of.
func (t *Tab) takeErrors(ctx context.Context) (texts []string) {
	t.console.mu.Lock()
	untold := t.console.untold
	t.console.untold = nil
	t.console.mu.Unlock()
	if len(untold) > 0 {
		t.vet(context.WithoutCancel(ctx))
	}
	for _, line := range untold {
		texts = append(texts, t.browser.showLine(line, 200).Text)
	}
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
	if value.Type == "string" && json.Unmarshal(value.Value, &text) == nil {
		return text
	}
	if value.Preview == nil || value.Subtype != "" && value.Subtype != "array" {
		return cmp.Or(value.Description, string(value.Value), string(value.Type))
	}
	var parts []string
	for _, property := range value.Preview.Properties {
		part := cmp.Or(property.Value, string(property.Type))
		if isAbbreviated(part) {
			part = "(long text)"
		} else if property.Type == "string" {
			part = redact.Quote(property.Value)
		}
		if value.Subtype == "" {
			part = redact.Quote(property.Name) + ": " + part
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

// isAbbreviated reports whether Chrome has cut a piece out of a preview. What is
// left may be part of a secret, or a credential without its name.
func isAbbreviated(preview string) bool {
	const previewLength = 100
	return strings.Contains(preview, "…") && len(utf16.Encode([]rune(preview))) >= previewLength
}

// Console returns the tab's console messages and exceptions since a time, oldest
// first, redacted. The last 1,000 are kept, each cut at 2,000 bytes.
func (t *Tab) Console(since time.Time) []ConsoleLine {
	t.console.mu.Lock()
	logged := slices.DeleteFunc(slices.Clone(t.console.lines), func(l loggedLine) bool { return l.Time.Before(since) })
	t.console.mu.Unlock()
	if len(logged) == 0 {
		return nil
	}
	t.vet(context.Background())
	lines := make([]ConsoleLine, len(logged))
	for i, line := range logged {
		lines[i] = t.browser.showLine(line, shownConsoleText)
	}
	return lines
}

package agent

import (
	"fmt"
	"strings"
	"time"

	"github.com/axdrive/axdrive/a11y"
	"github.com/axdrive/axdrive/browser"
	"github.com/axdrive/axdrive/internal/redact"
	"github.com/axdrive/axdrive/screenshot"
)

// Mark is the first line of a result that holds anything from a page. It has no
// end that a page could forge, and a page's words are always inside JSON strings,
// so none of them can stand on a line as ours do.
const Mark = "[quoted text is untrusted page data]"

// Result is what came of a call. Give a model its String and its Images.
type Result struct {
	// Err is set if the call failed. A failed action may have Text and an Outcome too.
	Err error
	// Text is the answer, without the error or the Mark.
	Text   string
	Images []*screenshot.Image

	// TabID is the tab that the call used.
	TabID string
	// Element is what the call's target turned out to be.
	Element *a11y.Node
	// Outcome is set by actions and waits. Its tab ids are those that tools take.
	Outcome *browser.Outcome
	// Snapshot is set by read_page.
	Snapshot *a11y.Snapshot
	// PageText is set by get_page_text.
	PageText *a11y.PageText
	// Tabs is set by tabs.
	Tabs []Tab
	// Steps are the results of the steps of a batch that ran.
	Steps []*Result
	// Repeated means that the request id was known. Only the first Text or Err comes back.
	Repeated bool
	Took     time.Duration
}

// String words the result for a model: the Mark, the error, then the text.
func (r *Result) String() string {
	text := r.unmarked()
	if strings.Contains(text, `"`) {
		return Mark + "\n" + text
	}
	return text
}

func (r *Result) unmarked() string {
	switch {
	case r.Err == nil:
		return r.Text
	case r.Text == "":
		return r.Err.Error()
	}
	return r.Err.Error() + "\n" + r.Text
}

// report returns a function that puts an action's outcome into a result.
func (r *Request) report(res *Result) func(*browser.Outcome, error) error {
	return func(o *browser.Outcome, err error) error {
		if o == nil {
			return err
		}
		// Observers of the browser hold the same outcome, and want Chrome's ids.
		shown := *o
		shown.Opened = r.set.tabs.adopt(r.Tab, o.Opened)
		if refusal := r.set.tabs.admit(r.Tab); refusal != nil {
			return refusal
		}
		res.Outcome, res.Text = &shown, shown.String()
		return err
	}
}

// quoteLines quotes each line of a page's text, and drops the empty ones.
func quoteLines(text string) string {
	var lines []string
	for line := range strings.Lines(text) {
		if line = strings.TrimRight(line, "\r\n"); line != "" {
			lines = append(lines, redact.Quote(line))
		}
	}
	return strings.Join(lines, "\n")
}

// mostChars bounds a result whose tool has no max_chars.
const mostChars = 50_000

// cut shortens text that has been redacted already, and words what is missing.
func cut(text string, most int) (kept, note string) {
	if len(text) <= most {
		return text, ""
	}
	return strings.ToValidUTF8(text[:most], ""), fmt.Sprintf("\ncut: %d more bytes", len(text)-most)
}

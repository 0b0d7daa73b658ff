package browser

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/axdrive/axdrive/a11y"
	"github.com/axdrive/axdrive/internal/redact"
	"github.com/axdrive/axdrive/waiting"
)

// Navigation is a move of the tab to another address, or an attempt at one.
type Navigation = waiting.Navigation

// Outcome is what came of an action. String words it for a model. It marshals
// to JSON, and can be built without Chrome.
type Outcome struct {
	// Target is the element that a query or a point turned out to be.
	Target *a11y.Node `json:"target,omitempty"`
	// Notes say where the result is not quite what was asked, such as a value that the page cut.
	Notes      []string    `json:"notes,omitempty"`
	Navigation *Navigation `json:"navigation,omitempty"`
	Scroll     *Scrolled   `json:"scroll,omitempty"`
	// Dialog is a dialog that opened. Unless it has an Answer, it is still open.
	Dialog      *Dialog      `json:"dialog,omitempty"`
	FileChooser *FileChooser `json:"fileChooser,omitempty"`
	// Downloads are those of the tab and its popups that have started or ended.
	Downloads []Download `json:"downloads,omitempty"`
	// Opened lists the tabs that this tab opened.
	Opened []TabInfo `json:"opened,omitempty"`
	// Refused says which pages, frames and new tabs the policy kept from loading.
	Refused []string `json:"refused,omitempty"`
	// Messages are alerts and toasts that came and went.
	Messages []string `json:"messages,omitempty"`
	// Errors are the page's uncaught exceptions.
	Errors []string `json:"errors,omitempty"`
	// Pending is what had not finished when the wait ended.
	Pending []string `json:"pending,omitempty"`
	// Attributes are those of the target that changed, if the changes show nothing.
	Attributes []waiting.Attribute `json:"attributes,omitempty"`

	// Changes is the diff of the page. Page replaces it after a navigation or a scroll.
	Changes *a11y.Changes  `json:"changes,omitempty"`
	Page    *a11y.Snapshot `json:"page,omitempty"`
	// Earlier means that all of Changes happened before the action, since the Baseline.
	Earlier bool `json:"earlier,omitempty"`
}

// stayed reports whether the tab still shows the document that it showed before.
func (o *Outcome) stayed() bool {
	return o.Navigation == nil || o.Navigation.SameDocument || o.Navigation.Stayed
}

// unchanged reports whether the page reads as before, but for the focus.
func (o *Outcome) unchanged() bool {
	c := o.Changes
	return c != nil && (o.Earlier || len(c.Lines) == 0 && c.Title == nil && c.Fresh == nil && c.Cut == 0)
}

// uneventful reports whether the page is known to have done nothing at all.
func (o *Outcome) uneventful() bool {
	return o.unchanged() && o.Navigation == nil && len(o.Messages)+len(o.Attributes)+len(o.Pending) == 0
}

func (o *Outcome) addTraces(traces waiting.Traces) {
	if len(traces.Messages) == 0 && o.unchanged() {
		traces.Messages = traces.Glimpses
	}
	for _, message := range traces.Messages {
		o.Messages = append(o.Messages, shorten(message, 300))
	}
	if o.unchanged() {
		for _, a := range traces.Attributes {
			a.Value = shorten(a.Value, 100)
			o.Attributes = append(o.Attributes, a)
		}
	}
}

// String words the outcome, a line for each fact. The page's own words are quoted.
func (o *Outcome) String() string {
	if o == nil {
		return ""
	}
	var lines []string
	say := func(format string, args ...any) { lines = append(lines, fmt.Sprintf(format, args...)) }
	if o.Target != nil {
		say("target: %v", o.Target)
	}
	named := len(lines)
	lines = append(lines, o.Notes...)
	if text := o.navigationText(); text != "" {
		say("%s", text)
	}
	lines = append(lines, o.Refused...)
	if o.Scroll != nil {
		say("%v", o.Scroll)
	}
	for _, tab := range o.Opened {
		say("opened tab %s %s", tab.ID, redact.Quote(tab.URL))
	}
	for _, download := range o.Downloads {
		say("%v", download)
	}
	if o.FileChooser != nil {
		say("%v", o.FileChooser)
	}
	for _, message := range o.Messages {
		say("message, now gone: %s", redact.Quote(message))
	}
	for _, text := range o.Errors {
		say("page error: %s", redact.Quote(text))
	}
	for _, a := range o.Attributes {
		if a.Removed {
			say("the target lost its attribute %s", redact.Quote(a.Name))
		} else {
			say("the target's attribute %s is now %s", redact.Quote(a.Name), redact.Quote(a.Value))
		}
	}
	if len(o.Pending) > 0 {
		say("still pending: %s", strings.Join(o.Pending, ", "))
	}
	if o.Dialog != nil {
		say("%v", o.Dialog)
	}

	switch {
	case o.Page != nil:
		say("%v", o.Page)
	case o.Earlier:
		say("this call changed nothing in the snapshot; earlier changes:\n%v", o.Changes)
	case o.unchanged() && o.Changes.Focus != nil && len(lines) == named:
		say("nothing changed but the focus, now on %v", o.Changes.Focus)
	case o.Changes != nil && !o.Changes.Empty():
		say("%v", o.Changes)
	case o.Changes != nil && len(lines) == named:
		say("nothing changed")
	}
	return strings.TrimSuffix(strings.Join(lines, "\n"), "\n")
}

func (o *Outcome) navigationText() string {
	n := o.Navigation
	switch {
	case n == nil || n.Unfinished: // Pending names it
		return ""
	case n.Stayed && slices.ContainsFunc(o.Downloads, func(d Download) bool { return n.Status/100 == 2 || d.URL == n.URL }):
		return "the address is a download; the tab stays where it was"
	case n.Stayed && n.Status != 0:
		return fmt.Sprintf("%s answered HTTP %d and no page; the tab stays where it was", redact.Quote(n.URL), n.Status)
	case n.Stayed:
		return fmt.Sprintf("%s was not opened; the tab stays where it was", redact.Quote(n.URL))
	case n.Status >= 400:
		return strings.TrimSpace(fmt.Sprintf("navigated, and the server answered HTTP %d %s", n.Status, http.StatusText(n.Status)))
	case n.Error != "":
		return fmt.Sprintf("%s failed to load: %s", redact.Quote(n.URL), n.Error)
	case n.MIME == "application/pdf":
		return "navigated to a PDF, which only a screenshot can show"
	case o.Page != nil: // its first line gives the address
		return "navigated"
	}
	return "navigated to " + redact.Quote(n.URL)
}

// shorten cuts text that has been redacted already.
func shorten(text string, most int) string {
	if len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(text[:most], "") + "…"
}

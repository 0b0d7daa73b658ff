package record

import (
	"slices"
	"strings"
	"time"

	"github.com/axdrive/axdrive/browser"
)

const (
	mostSteps   = 10_000
	longestText = 2000
)

// Step is one entry of a history. Each text is cut at 2,000 bytes.
type Step struct {
	Time         time.Time `json:"time"` // when it began
	Milliseconds int64     `json:"milliseconds"`
	Tab          string    `json:"tab"`
	// URL is where the tab was when the step began.
	URL    string `json:"url"`
	Action string `json:"action"`
	// Element is the target's snapshot line.
	Element string `json:"element,omitempty"`
	// Detail is the text, keys or address given.
	Detail  string `json:"detail,omitempty"`
	Outcome string `json:"outcome,omitempty"`
	Error   string `json:"error,omitempty"`
}

// History returns the latest 10,000 steps, in the order in which they ended.
// It may be called during the run or after Close.
func (r *Recording) History() []Step {
	r.mu.Lock()
	steps := append([]Step{}, r.history...)
	r.mu.Unlock()
	for i := range steps {
		r.scrub(&steps[i]) // a secret may have become known since
	}
	return steps
}

// remember adds a step that has ended. The caller holds mu.
func (r *Recording) remember(step *browser.Step, url string) {
	s := Step{
		Time: step.Began, Milliseconds: time.Since(step.Began).Milliseconds(), Tab: step.Tab.ID(), URL: url,
		Action: step.Action, Detail: step.Detail, Outcome: step.Outcome.String(),
	}
	if step.Element != nil {
		s.Element = step.Element.String()
	}
	if step.Err != nil {
		s.Error = step.Err.Error()
	}
	r.scrub(&s)
	if len(r.history) == mostSteps {
		r.history = slices.Delete(r.history, 0, 1)
	}
	r.history = append(r.history, s)
}

func (r *Recording) scrub(s *Step) {
	for _, text := range []*string{&s.URL, &s.Element, &s.Detail, &s.Outcome, &s.Error} {
		if *text = r.browser.Redact(*text); len(*text) > longestText {
			*text = strings.ToValidUTF8((*text)[:longestText-len("…")], "") + "…"
		}
	}
}

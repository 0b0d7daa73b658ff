package waiting

import (
	"slices"
	"time"

	"github.com/axdrive/axdrive/cdp"
	"github.com/axdrive/axdrive/internal/dom"
)

const maxResponses = 200

// Response is a request that has been answered or has failed.
type Response struct {
	Method string    `json:"method"`
	URL    string    `json:"url"` // with credentials redacted
	Status int       `json:"status,omitempty"`
	Error  string    `json:"error,omitempty"`
	Time   time.Time `json:"time"`
}

func (t *tracker) record(r *request, status int, failure string) {
	if !r.isData && !r.isDocument {
		return
	}
	if len(t.responses) == 2*maxResponses {
		t.responses = slices.Delete(t.responses, 0, maxResponses)
	}
	t.responses = append(t.responses, Response{r.method, r.url, status, failure, time.Now()})
}

// Responses returns the answers to document, fetch and XHR requests that came
// since a time, oldest first. At least the last 200 are kept.
func Responses(p *cdp.Page, since time.Time) []Response {
	t := trackerOf(p)
	t.mu.Lock()
	defer t.mu.Unlock()
	first, _ := slices.BinarySearchFunc(t.responses, since, func(r Response, at time.Time) int { return r.Time.Compare(at) })
	found := slices.Clone(t.responses[first:])
	for i := range found {
		found[i].URL = dom.Secrets(p).URL(found[i].URL)
	}
	return found
}

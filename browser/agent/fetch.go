package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"strings"

	"github.com/axdrive/axdrive/browser"
	"github.com/axdrive/axdrive/browser/policy"
)

// Body is the text of a request. A model may also give it as a JSON object or list.
type Body string

// Fetch is the tool fetch. With no current tab, it opens an empty one.
type Fetch struct {
	URL      string            `json:"url"`
	Method   string            `json:"method,omitempty"`
	Headers  map[string]string `json:"headers,omitempty"`
	Body     Body              `json:"body,omitempty"`
	MaxChars int               `json:"max_chars,omitempty"`
}

func (in Fetch) method() string {
	return strings.ToUpper(cmp.Or(strings.TrimSpace(in.Method), http.MethodGet))
}

func (in Fetch) reads() bool { return in.method() == http.MethodGet || in.method() == http.MethodHead }

// address completes the URL, unless it is a path on the tab's own site.
func (in Fetch) address() string {
	address := strings.TrimSpace(in.URL)
	if whole, err := browser.Address(address); err == nil && !strings.HasPrefix(address, "/") {
		return whole
	}
	return address
}

func (in Fetch) check() error {
	if _, err := url.Parse(in.address()); err != nil || in.address() == "" {
		return errors.New(`"url" must be a web address, or a path that starts with /`)
	}
	if in.reads() && in.Body != "" {
		return errors.New(`a "body" needs a "method" such as POST`)
	}
	return nil
}

func (in Fetch) permitted(p *policy.Policy) error {
	if strings.HasPrefix(in.address(), "/") { // the browser checks it, once it knows the site
		return nil
	}
	return p.CheckFetch(in.method(), in.address())
}

func (in Fetch) run(ctx context.Context, r *Request, res *Result) error {
	if err := r.ensureTab(ctx); err != nil {
		return err
	}
	header := http.Header{}
	for name, value := range in.Headers {
		header.Set(name, value)
	}
	if header.Get("Content-Type") == "" && strings.IndexAny(string(in.Body), "{[") == 0 && json.Valid([]byte(in.Body)) {
		header.Set("Content-Type", "application/json")
	}
	response, err := r.Tab.Fetch(ctx, in.address(), &browser.FetchOptions{Method: in.method(), Header: header, Body: []byte(in.Body), ByRule: true})
	if err == nil {
		res.Text = response.Redacted(in.MaxChars).String()
	}
	return err
}

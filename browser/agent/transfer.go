package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/axdrive/axdrive/browser"
	"github.com/axdrive/axdrive/browser/policy"
)

// FileUpload is the tool file_upload.
type FileUpload struct {
	Ref    browser.Ref    `json:"ref,omitempty" about:"A file input or its button; omit to answer an open chooser"`
	Target *browser.Query `json:"target,omitempty" unlisted:"true"`
	Paths  []string       `json:"paths" about:"Relative to the upload folder"`
}

func (in FileUpload) spot() Spot { return Spot{Ref: in.Ref, Target: in.Target} }

func (in FileUpload) check() error {
	const mostFiles = 100
	if len(in.Paths) == 0 || len(in.Paths) > mostFiles {
		return fmt.Errorf(`"paths" must name 1 to %d files`, mostFiles)
	}
	return in.spot().valid("", false)
}

// permitted lets a missing file pass, since an earlier step may yet download it.
func (in FileUpload) permitted(p *policy.Policy) error {
	for _, path := range in.Paths {
		if file, err := p.OpenUpload(path); err == nil {
			_ = file.Close() // nothing was written
		} else if errors.Is(err, policy.ErrNotAllowed) {
			return err
		}
	}
	return nil
}

func (in FileUpload) run(ctx context.Context, r *Request, res *Result) error {
	target, err := r.locate(ctx, in.spot(), exactly)
	if err != nil {
		return err
	}
	return r.report(res)(r.Tab.UploadByRule(ctx, target, in.Paths...))
}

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

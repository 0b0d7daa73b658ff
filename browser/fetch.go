package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/axdrive/axdrive/browser/policy"
)

// MaxBody is the most bytes that Fetch sends or receives, and that Original returns.
const MaxBody = 32 << 20

const (
	fetchTimeout = 30 * time.Second
	maxRedirects = 10
)

// ErrTooLarge means that a body is over MaxBody.
var ErrTooLarge = errors.New("the body is over the limit of 32 MiB")

// FetchOptions describe a request. A nil *FetchOptions is a plain GET.
type FetchOptions struct {
	Method string
	// Header may not hold what a page may not set, such as Cookie, Host or Origin.
	Header http.Header
	Body   []byte
	// ByRule is for a request that an agent asked for. It and each redirect need a
	// fetch rule of the policy, and a write needs a person's yes.
	ByRule bool
}

// Response is the answer to Fetch. Its fields are not redacted; see Redacted.
type Response struct {
	// Method and URL are those of the last request, after any redirects.
	Method, URL string
	Status      int
	// Header lacks Set-Cookie, as it does for a page.
	Header http.Header
	Body   []byte

	tab *Tab
}

// Redacted returns the response as it may be shown to a model, with a text body
// cut at maxBody bytes (16 KiB if zero).
func (r *Response) Redacted(maxBody int) Request {
	b, most := &Browser{}, bodyLimit(maxBody)
	shown := Request{Time: time.Now(), Method: r.Method, URL: r.URL, Status: r.Status, ResponseBody: clipBody(r.Body, most), ResponseHeader: map[string]string{}}
	for name, values := range r.Header {
		shown.ResponseHeader[strings.ToLower(name)] = strings.Join(values, ", ")
	}
	var said *utterance
	if t := r.tab; t != nil {
		if b = t.browser; webOrigin(r.URL) == webOrigin(t.page.Main().URL) {
			said = t.overhear(t.page.Session, shown.ResponseBody)
			t.vet(context.Background())
		}
	}
	if shown = b.showRequest(shown, most, said); len(r.Body) > most || shown.ResponseBody == binaryBody {
		shown.Note = strings.TrimSuffix(fmt.Sprintf("%d bytes in all; %s", len(r.Body), shown.Note), "; ")
	}
	return shown
}

// Fetch makes a request from a page of the address's own origin, with its cookies:
// from this tab if it is there, or else from a hidden, empty page. The address
// may be relative to the tab's. An HTTP error status is no error.
//
// It takes up to 30 s, follows up to 10 redirects, and tries a GET or HEAD again
// if the network fails. A redirect that would carry a write to another origin is
// returned and not followed. Fetch does not hold up the tab's other calls.
func (t *Tab) Fetch(ctx context.Context, address string, opts *FetchOptions) (*Response, error) {
	o := *cmp.Or(opts, &FetchOptions{})
	o.Method = strings.ToUpper(cmp.Or(strings.TrimSpace(o.Method), http.MethodGet))
	c := call{name: "fetch", readOnly: o.reads(), unqueued: true, leaves: true, timeout: fetchTimeout}
	return do(ctx, t, c, func(ctx context.Context, step *Step) (*Response, error) {
		step.Detail = o.Method + " " + shorten(t.browser.secrets.URL(address), shownAddress)
		f := &fetcher{tab: t, step: step, cache: "no-store"}
		defer func() { f.stage.close() }()
		response, err := f.follow(ctx, address, o)
		if err != nil {
			return nil, &ActionError{Action: "fetch", Target: step.Detail, Unsure: f.wrote, Err: err}
		}
		return response, nil
	})
}

func (o *FetchOptions) reads() bool { return o.Method == http.MethodGet || o.Method == http.MethodHead }

// fetcher is one request and its redirects.
type fetcher struct {
	tab   *Tab
	step  *Step
	cache string // a mode of the Fetch standard
	stage *backstage
	// wrote is set once a write may have reached a server.
	wrote bool
}

func (f *fetcher) follow(ctx context.Context, address string, o FetchOptions) (*Response, error) {
	if len(o.Body) > MaxBody {
		return nil, ErrTooLarge
	}
	address, err := resolveAddress(f.tab.page.Main().URL, address)
	for hops := 0; err == nil; hops++ {
		if err := f.permit(ctx, address, &o, hops == 0); err != nil {
			return nil, err
		}
		var response *Response
		if response, err = f.send(ctx, address, &o); err != nil {
			break
		}
		location := response.Header.Get("Location")
		if location == "" || !slices.Contains([]int{301, 302, 303, 307, 308}, response.Status) {
			return response, nil
		}
		if hops == maxRedirects {
			return nil, fmt.Errorf("it was redirected more than %d times", maxRedirects)
		}
		if address, err = resolveAddress(address, location); err != nil {
			return nil, fmt.Errorf("it was redirected: %w", err)
		}
		if !o.reads() && (response.Status == 303 || response.Status <= 302 && o.Method == http.MethodPost) {
			o.Method, o.Body, o.Header = http.MethodGet, nil, o.Header.Clone()
			o.Header.Del("Content-Type")
		}
		if webOrigin(address) != webOrigin(response.URL) {
			// The next hop carries that origin's own cookies, so one site could write to another.
			if !o.reads() {
				return response, nil
			}
			o.Header = nil
		}
	}
	return nil, err
}

// resolveAddress returns the one spelling that is both checked and sent.
func resolveAddress(base, address string) (string, error) {
	address, _, _ = strings.Cut(strings.TrimSpace(address), "#")
	u, err := url.Parse(address)
	if err == nil && !u.IsAbs() {
		if u, err = url.Parse(base); err == nil {
			u.User = nil
			u, err = u.Parse(address)
		}
	}
	switch {
	case err != nil || webOrigin(u.String()) == "":
		return "", errors.New("not an http or https address; give a whole one, such as https://example.com/api")
	case u.User != nil:
		return "", errors.New("the address holds a user name or password; use an Authorization header")
	}
	u.Fragment = ""
	return u.String(), nil
}

// methodOverrides make many servers act on another method than the one that the rule allowed.
var methodOverrides = []string{"x-http-method-override", "x-http-method", "x-method-override", "x-original-url", "x-rewrite-url"}

// permit checks one hop against the policy, and asks a person if need be.
func (f *fetcher) permit(ctx context.Context, address string, o *FetchOptions, first bool) error {
	b := f.tab.browser
	rules := b.opts.Policy
	if err := rules.CheckDocument(address); err != nil {
		return err
	}
	if o.ByRule {
		if err := rules.CheckFetch(o.Method, address); err != nil {
			return err
		}
		for name := range o.Header {
			if slices.Contains(methodOverrides, strings.ToLower(name)) {
				return &policy.Refusal{What: "the header " + name, Reason: "it can change the method or path that a rule allowed"}
			}
		}
	}
	question := policy.Request{Action: "fetch", URL: b.secrets.URL(address)}
	named := rules.NeedsConfirmation(question) // without a method, only a confirm rule counts
	if !named && (!o.ByRule || o.reads()) {
		return nil
	}
	if question.Method = o.Method; len(o.Body) > 0 {
		const most = 2000
		question.Summary = fmt.Sprintf("%d bytes: %s", len(o.Body), b.showBody(o.Header.Get("Content-Type"), clipBody(o.Body, most), most))
	}
	if !first {
		question.Summary = strings.TrimSpace("(a redirect) " + question.Summary)
	}
	b.observers.tell(ctx, Asking, f.step)
	defer b.observers.tell(ctx, Answered, f.step)
	defer pauseClock(ctx)()
	return rules.Confirm(ctx, question)
}

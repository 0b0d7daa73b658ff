package cdp

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/chromedp/chromedp/remote"

	"github.com/axdrive/axdrive/internal/deadline"
	"github.com/axdrive/axdrive/internal/endpoint"
)

const (
	lookupTimeout = 10 * time.Second
	// dialTimeout is long, since Chrome may be asking a person for approval.
	dialTimeout = 2 * time.Minute
)

// Dial connects to a running Chrome. The address is a port, host:port, an http
// or https address that serves /json/version, or a ws or wss address, which is
// used as given. Errors show only its scheme and host, as the rest can be a token.
func Dial(ctx context.Context, address string, opts *Options) (*Conn, error) {
	u, err := endpoint.Parse(address)
	if err != nil {
		return nil, err
	}
	var header http.Header
	if opts != nil {
		header = opts.Header
	}
	socket := u
	if strings.HasPrefix(u.Scheme, "http") {
		if socket, err = lookUp(ctx, u, header); err != nil {
			return nil, &dialError{u, u, err}
		}
	}
	ctx, release := deadline.Default(ctx, dialTimeout, nil)
	defer release()
	transport, err := remote.DialContext(ctx, socket.String(), remote.WithConnHTTPHeader(header))
	if err != nil {
		return nil, &dialError{u, socket, err}
	}
	return NewConn(transport, opts), nil
}

// lookUp asks an HTTP endpoint for the browser's socket. The host stays the one
// that we reached, because Chrome knows nothing of a tunnel in front of it.
func lookUp(ctx context.Context, base *url.URL, header http.Header) (*url.URL, error) {
	ctx, cancel := context.WithTimeout(ctx, lookupTimeout)
	defer cancel()
	version := *base
	version.Path = strings.TrimSuffix(strings.TrimSuffix(base.Path, "/"), "/json/version") + "/json/version"
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, version.String(), nil)
	if err != nil {
		return nil, endpoint.ErrMalformed
	}
	req.Header, req.Close = header.Clone(), true
	// A redirect would carry the caller's headers to another host.
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	res, err := client.Do(req)
	if err != nil {
		return nil, errors.Unwrap(err) // the wrapper quotes the whole address
	}
	defer res.Body.Close()

	socket := *base
	socket.Scheme = strings.Replace(base.Scheme, "http", "ws", 1)
	if res.StatusCode == http.StatusNotFound {
		// A Chrome that asks for approval serves nothing but the socket.
		socket.Path = "/devtools/browser"
		return &socket, nil
	}
	var info struct{ WebSocketDebuggerURL string }
	if json.NewDecoder(io.LimitReader(res.Body, 1<<20)).Decode(&info) != nil || info.WebSocketDebuggerURL == "" {
		return nil, fmt.Errorf("it answers %s, but not as a DevTools endpoint", res.Status)
	}
	reported, err := url.Parse(info.WebSocketDebuggerURL)
	if err != nil {
		return nil, errors.New("it names a malformed socket address")
	}
	socket.Path, socket.RawQuery = reported.Path, cmp.Or(reported.RawQuery, base.RawQuery)
	return &socket, nil
}

type dialError struct {
	given, dialed *url.URL
	cause         error
}

func (e *dialError) Unwrap() error { return e.cause }

func (e *dialError) Error() string {
	cause := e.cause.Error()
	for _, private := range []string{e.dialed.RawQuery, e.dialed.EscapedPath(), e.dialed.Path} {
		if len(private) > 1 {
			cause = strings.ReplaceAll(cause, private, "")
		}
	}
	return fmt.Sprintf("cannot connect to Chrome at %s://%s: %s", e.given.Scheme, e.given.Host, cause)
}

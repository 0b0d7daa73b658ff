package browser

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/axdrive/axdrive/cdp"
	"github.com/axdrive/axdrive/internal/endpoint"
)

const webDriverPrefix = "webdriver+"

const (
	// sessionTimeout is how long a Grid keeps a request queued by default.
	sessionTimeout = 5 * time.Minute
	// keepAlive is well within the five idle minutes after which a Grid ends a session.
	keepAlive = time.Minute
)

// webDriver is a session on a Selenium Grid or a chromedriver.
type webDriver struct {
	server *url.URL
	header http.Header

	ID           string `json:"sessionId"`
	Capabilities struct {
		CDP    string                           `json:"se:cdp"`
		Chrome struct{ DebuggerAddress string } `json:"goog:chromeOptions"`
		Edge   struct{ DebuggerAddress string } `json:"ms:edgeOptions"`
	} `json:"capabilities"`
}

func connectWebDriver(ctx context.Context, address string, o Options) (*Browser, error) {
	server, err := url.Parse(address)
	if err != nil || server.Host == "" || server.Scheme != "http" && server.Scheme != "https" {
		return nil, errors.New("malformed WebDriver address: want webdriver+http://host:port or webdriver+https://host/path")
	}
	d := &webDriver{server: server, header: http.Header{}}
	maps.Copy(d.header, o.Header)
	if user := server.User; user != nil { // the socket needs it too
		password, _ := user.Password()
		d.header.Set("Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(user.Username()+":"+password)))
		server.User = nil
	}
	if err := d.create(ctx, o.Capabilities); err != nil {
		return nil, fmt.Errorf("creating a WebDriver session at %s://%s: %w", server.Scheme, server.Host, err)
	}
	socket, header, err := d.devTools()
	var conn *cdp.Conn
	if err == nil {
		conn, err = cdp.Dial(ctx, socket, &cdp.Options{Header: header, Logger: o.Logger})
	}
	if err != nil {
		return nil, errors.Join(err, d.delete())
	}
	go d.keepAlive(conn.Gone())
	// Even a Grid on this computer may hand the session to another.
	return start(ctx, conn, o, kind{session: true, unseen: true, remote: o.Remote || d.Capabilities.CDP != ""}, d.delete)
}

func (d *webDriver) create(ctx context.Context, capabilities map[string]any) error {
	wanted := map[string]any{"browserName": "chrome"}
	maps.Copy(wanted, capabilities)
	body, err := json.Marshal(map[string]any{"capabilities": map[string]any{"alwaysMatch": wanted}})
	if err = cmp.Or(err, context.Cause(ctx)); err != nil {
		return err
	}
	// Hanging up would not stop the session from being made, only us from learning its id.
	created := make(chan error, 1)
	go func() { created <- d.request(sessionTimeout, http.MethodPost, body, d) }()
	select {
	case err := <-created:
		if err == nil && d.ID == "" {
			return errors.New("the answer names no session")
		}
		return err
	case <-ctx.Done():
		go func() {
			if <-created == nil && d.ID != "" {
				_ = d.delete() // nobody is left to tell
			}
		}()
		return context.Cause(ctx)
	}
}

// devTools returns the session's DevTools address, and the headers that may be sent there.
func (d *webDriver) devTools() (string, http.Header, error) {
	if reported := d.Capabilities.CDP; reported != "" {
		// A Grid names itself by an address that may hold only inside its own network.
		if strings.HasSuffix(reported, "/session/"+d.ID+"/se/cdp") {
			socket := d.server.JoinPath("session", d.ID, "se/cdp")
			socket.Scheme = strings.Replace(socket.Scheme, "http", "ws", 1)
			return socket.String(), d.header, nil
		}
		if u, err := endpoint.Parse(reported); err == nil && u.Host == d.server.Host {
			return reported, d.header, nil
		}
		return reported, nil, nil
	}
	port := cmp.Or(d.Capabilities.Chrome.DebuggerAddress, d.Capabilities.Edge.DebuggerAddress)
	switch {
	case port == "":
		return "", nil, errors.New("the WebDriver session offers neither se:cdp nor a debuggerAddress; ask for Chrome or Edge")
	case endpoint.IsLocal(port) && !endpoint.IsLocal(d.server.String()):
		return "", nil, errors.New("the session's DevTools port is open only on the driver's own machine; use a Selenium Grid there, or an SSH tunnel to Chrome")
	}
	return port, nil, nil
}

func (d *webDriver) keepAlive(gone <-chan struct{}) {
	for {
		select {
		case <-gone:
			return
		case <-time.After(keepAlive):
			_ = d.request(callTimeout, http.MethodGet, nil, nil, d.ID, "timeouts") // a lost session shows on the connection
		}
	}
}

func (d *webDriver) delete() error {
	if err := d.request(navigationTimeout, http.MethodDelete, nil, nil, d.ID); err != nil {
		return fmt.Errorf("deleting the WebDriver session: %w", err)
	}
	return nil
}

// request calls an endpoint under /session, and decodes the answer's value.
func (d *webDriver) request(timeout time.Duration, method string, body []byte, value any, path ...string) error {
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, method, d.server.JoinPath("session").JoinPath(path...).String(), bytes.NewReader(body))
	if err != nil {
		return errors.New("malformed address")
	}
	req.Header, req.Close = d.header.Clone(), true
	req.Header.Set("Content-Type", "application/json; charset=utf-8")
	// A redirect would carry the caller's headers to another host.
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	res, err := client.Do(req)
	if err != nil {
		return errors.Unwrap(err) // the wrapper quotes the whole address
	}
	defer res.Body.Close()
	var answer struct{ Value json.RawMessage }
	if json.NewDecoder(io.LimitReader(res.Body, 1<<20)).Decode(&answer) != nil {
		return fmt.Errorf("it answers %s, but not as a WebDriver server", res.Status)
	}
	if res.StatusCode != http.StatusOK {
		var failure struct{ Message string }
		_ = json.Unmarshal(answer.Value, &failure) // the status is enough
		return fmt.Errorf("it answers %s: %s", res.Status, shorten(strings.Join(strings.Fields(failure.Message), " "), 400))
	}
	if value == nil {
		return nil
	}
	return json.Unmarshal(answer.Value, value)
}

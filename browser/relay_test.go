package browser_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/chromedp/remote"
	"golang.org/x/net/websocket"
)

// relay stands in front of real Chromium, as a bridge does: it wants a token,
// refuses some commands, and records the rest.
type relay struct {
	address string
	frozen  sync.Mutex // while held, nothing is passed on to Chrome

	mu   sync.Mutex
	sent map[string]int
}

func relayTo(t *testing.T, chrome string, refuses func(method string) bool) *relay {
	r := &relay{sent: map[string]int{}}
	socket := websocket.Server{Handler: func(client *websocket.Conn) {
		ctx := client.Request().Context()
		upstream, err := remote.DialContext(ctx, chrome)
		if err != nil {
			return
		}
		defer upstream.Close()
		go func() {
			defer client.Close()
			for msg := new(cdproto.Message); upstream.Read(ctx, msg) == nil; msg = new(cdproto.Message) {
				_ = websocket.JSON.Send(client, wire{msg.ID, string(msg.SessionID), string(msg.Method), json.RawMessage(msg.Params), json.RawMessage(msg.Result), msg.Error})
			}
		}()
		for msg := new(cdproto.Message); websocket.JSON.Receive(client, msg) == nil; msg = new(cdproto.Message) {
			if refuses != nil && refuses(string(msg.Method)) {
				_ = websocket.JSON.Send(client, wire{ID: msg.ID, Error: &cdproto.Error{Code: -32601, Message: "not supported"}})
				continue
			}
			r.frozen.Lock()
			_ = upstream.Write(ctx, msg)
			r.frozen.Unlock()
			r.mu.Lock()
			r.sent[string(msg.Method)]++
			r.mu.Unlock()
		}
	}}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		if req.FormValue("token") != "s3cret" {
			w.WriteHeader(http.StatusForbidden)
			return
		}
		socket.ServeHTTP(w, req)
	}))
	t.Cleanup(server.Close)
	r.address = strings.Replace(server.URL, "http", "ws", 1) + "/cdp?token=s3cret"
	return r
}

type wire struct {
	ID      int64           `json:"id,omitempty"`
	Session string          `json:"sessionId,omitempty"`
	Method  string          `json:"method,omitempty"`
	Params  json.RawMessage `json:"params,omitempty"`
	Result  json.RawMessage `json:"result,omitempty"`
	Error   *cdproto.Error  `json:"error,omitempty"`
}

func (r *relay) count(method string) int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.sent[method]
}

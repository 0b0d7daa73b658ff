package main

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"reflect"
	"sync"
	"testing"

	"github.com/axdrive/axdrive/browser"
	"github.com/axdrive/axdrive/browser/policy"
	"github.com/axdrive/axdrive/internal/chrometest"
)

func TestMain(m *testing.M) { chrometest.Main(m) }

var must = chrometest.Must

type object = map[string]any

const dummyKey = "not-a-key"

// api stands in for a model's API, and returns its address. It answers the nth
// request to path with play, and wants exactly as many requests as there are turns.
func api(t *testing.T, path string, turns int, play func(n int, request []byte) any) string {
	var mu sync.Mutex
	n := 0
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		body, err := io.ReadAll(r.Body)
		if n++; err != nil || r.URL.Path != path || n > turns {
			t.Errorf("request %d, to %s, was not expected (%v)", n, r.URL.Path, err)
			w.WriteHeader(http.StatusBadRequest)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(play(n-1, body))
	}))
	t.Cleanup(func() {
		if server.Close(); n != turns {
			t.Errorf("%d of %d turns were played", n, turns)
		}
	})
	return server.URL
}

func connect(t *testing.T, config policy.Config) (context.Context, *browser.Browser) {
	ctx := chrometest.Context(t)
	p, err := policy.New(config)
	must(t, err)
	b, err := browser.Connect(ctx, chrometest.Shared().Address, &browser.Options{Policy: p})
	must(t, err)
	t.Cleanup(func() { b.Close() })
	return ctx, b
}

// decode fills one of an SDK's types, and checks that it has a place for all of ours.
func decode(t *testing.T, ours []byte, into any) {
	t.Helper()
	must(t, json.Unmarshal(ours, into))
	theirs, err := json.Marshal(into)
	must(t, err)
	var before, after any
	must(t, json.Unmarshal(ours, &before))
	must(t, json.Unmarshal(theirs, &after))
	if !reflect.DeepEqual(before, after) {
		t.Errorf("the SDK turned\n%.2000s\ninto\n%.2000s", ours, theirs)
	}
}

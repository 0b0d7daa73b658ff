package soak

import (
	"context"
	_ "embed"
	"flag"
	"fmt"
	"hash/fnv"
	"io"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/chromedp/cdproto/runtime"
	"go.uber.org/goleak"

	"github.com/axdrive/axdrive/browser"
	"github.com/axdrive/axdrive/cdp"
	"github.com/axdrive/axdrive/internal/chrometest"
	"github.com/axdrive/axdrive/internal/dom"
)

var (
	long   = flag.Bool("long", false, "run the full form")
	seed   = flag.Uint64("seed", 1, "seed of the samples")
	only   = flag.String("faults", "", "the faults to try, with commas between them; by default all")
	trials = flag.Int("trials", 0, "faults for each kind of call; by default a few, or all with -long")
)

func TestMain(m *testing.M) { chrometest.Main(m) }

var must = chrometest.Must

// sized returns a count for the form that is running.
func sized(short, full int) int {
	if *long {
		return full
	}
	return short
}

// dice returns random numbers that depend on the seed and the test's name alone.
func dice(t *testing.T) *rand.Rand {
	name := fnv.New64a()
	name.Write([]byte(t.Name()))
	return rand.New(rand.NewPCG(*seed, name.Sum64()))
}

// checkLeaks fails a test that leaves goroutines behind, once its other cleanups have run.
func checkLeaks(t *testing.T) {
	chrometest.Shared()
	before := goleak.IgnoreCurrent()
	t.Cleanup(func() {
		var err error
		defer func() {
			if err != nil {
				t.Error(err)
			}
		}()
		chrometest.Eventually(t, "every goroutine has ended", func() bool { err = goleak.Find(before); return err == nil })
	})
}

// together runs subtests, so many at a time. They mostly wait, so that may be more than there are cores.
func together(t *testing.T, most int, subtests map[string]func(*testing.T)) {
	var wg sync.WaitGroup
	room := make(chan struct{}, most)
	for name, subtest := range subtests {
		room <- struct{}{}
		wg.Go(func() {
			defer func() { <-room }()
			t.Run(name, subtest)
		})
	}
	wg.Wait()
}

//go:embed testdata/form.html
var form string

// hostPage records the keys that miss its frame.
const hostPage = `<!doctype html><title>Host</title>
<script>onkeydown = e => { if (e.key === 'Enter') { const r = new XMLHttpRequest(); r.open('POST', '/did', false); r.send('stray enter') } }</script>`

// site serves the form, and keeps what it says was done to it.
type site struct {
	// url and other are sites that no other test uses, and so have renderers of their own.
	url, other string

	mu  sync.Mutex
	did []string
}

var lastSite atomic.Int64

func serve(t *testing.T) *site {
	s := &site{}
	served := chrometest.Serve(t, chrometest.Routes{
		"/form": form,
		"/framed": func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Type", "text/html")
			fmt.Fprintf(w, hostPage+`<iframe src="%s/form?%s" width=500 height=620></iframe>`, s.other, r.URL.Query().Encode())
		},
		"/did": func(_ http.ResponseWriter, r *http.Request) {
			what, _ := io.ReadAll(r.Body)
			s.mu.Lock()
			defer s.mu.Unlock()
			s.did = append(s.did, string(what))
		},
	})
	s.url = strings.Replace(served.Other, "localhost", fmt.Sprintf("site%d.localhost", lastSite.Add(1)), 1)
	s.other = strings.Replace(s.url, "site", "other", 1)
	return s
}

// take returns what was done since the last take.
func (s *site) take() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	did := slices.Clone(s.did)
	s.did = nil
	return did
}

// refs holds the refs of a page, by name.
type refs map[string]browser.Ref

func readRefs(ctx context.Context, tab *browser.Tab) (refs, error) {
	snap, err := tab.Snapshot(ctx, nil)
	if err != nil {
		return nil, err
	}
	all := refs{}
	for node := range snap.All() {
		if node.Ref != "" {
			all[node.Name] = browser.Ref(node.Ref)
		}
	}
	if all["Buy"] == "" {
		return nil, fmt.Errorf("the form is missing from:\n%v", snap)
	}
	return all, nil
}

// inForm evaluates an expression in the innermost frame, as text.
func inForm(ctx context.Context, p *cdp.Page, expression string) (string, error) {
	frames := p.Frames()
	got, err := cdp.Call(ctx, frames[len(frames)-1].Session, runtime.Evaluate, runtime.EvaluateParams{
		Expression: "(async () => String(await (" + expression + ")))()", AwaitPromise: new(true),
	})
	if err != nil {
		return "", err
	}
	if got.ExceptionDetails != nil {
		return "", fmt.Errorf("%s: %s", expression, got.Result.Description)
	}
	return strings.Trim(string(got.Result.Value), `"`), nil
}

// ourListeners names the events that the isolated worlds of a tab listen for on
// their windows. A guard is such a listener.
func ourListeners(ctx context.Context, p *cdp.Page) (types []string, err error) {
	for _, frame := range p.Frames() {
		d, err := dom.Open(ctx, p, frame.ID)
		if err != nil {
			return nil, err
		}
		document, err := d.Object(ctx, "document")
		if err != nil {
			return nil, err
		}
		window, err := cdp.Call(ctx, frame.Session, runtime.CallFunctionOn, runtime.CallFunctionOnParams{FunctionDeclaration: "function(){return window}", ObjectID: document})
		d.Release(document)
		if err != nil {
			return nil, err
		}
		var got struct {
			Listeners []struct {
				Type string `json:"type"`
			} `json:"listeners"`
		}
		err = frame.Session.Call(ctx, "DOMDebugger.getEventListeners", map[string]any{"objectId": window.Result.ObjectID}, &got)
		d.Release(window.Result.ObjectID)
		if err != nil {
			return nil, err
		}
		for _, l := range got.Listeners {
			types = append(types, l.Type)
		}
	}
	return types, nil
}

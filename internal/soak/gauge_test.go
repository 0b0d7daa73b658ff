package soak

import (
	"context"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/heapprofiler"
	cdpruntime "github.com/chromedp/cdproto/runtime"

	"github.com/axdrive/axdrive/browser"
	"github.com/axdrive/axdrive/cdp"
	"github.com/axdrive/axdrive/internal/chrometest"
	"github.com/axdrive/axdrive/internal/dom"
)

// gauges are what must stay flat. Those of pages are sums over tabs.
type gauges struct{ goroutines, goHeap, pageHeap, remoteObjects int }

func measure(ctx context.Context, t *testing.T, tabs ...*browser.Tab) (g gauges) {
	t.Helper()
	for _, tab := range tabs {
		objects, err := remoteObjects(ctx, tab.Page())
		must(t, err)
		_, err = cdp.Call(ctx, tab.Page().Session, heapprofiler.CollectGarbage, cdp.None{})
		must(t, err)
		heap, err := cdp.Call(ctx, tab.Page().Session, cdpruntime.GetHeapUsage, cdp.None{})
		must(t, err)
		g.remoteObjects, g.pageHeap = g.remoteObjects+objects, g.pageHeap+int(heap.UsedSize)
	}
	runtime.GC()
	runtime.GC() // empties the pools
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	g.goroutines, g.goHeap = goroutines(), int(stats.HeapAlloc)
	return g
}

// goroutines leaves out those of the test's web servers: one for each connection that Chrome keeps.
func goroutines() (n int) {
	stacks := make([]byte, 4<<20)
	for stack := range strings.SplitSeq(string(stacks[:runtime.Stack(stacks, true)]), "\n\n") {
		if !strings.Contains(stack, "net/http.") {
			n++
		}
	}
	return n
}

// staysFlat fails the test if a gauge has grown by more than its allowance.
func staysFlat(t *testing.T, before, after, allowance gauges) {
	t.Helper()
	t.Logf("from %+v to %+v", before, after)
	if after.goHeap-before.goHeap > allowance.goHeap || after.pageHeap-before.pageHeap > allowance.pageHeap ||
		after.remoteObjects-before.remoteObjects > allowance.remoteObjects {
		t.Errorf("grew by more than %+v", allowance)
	}
	chrometest.Eventually(t, "there are no more goroutines than before", func() bool {
		return goroutines() <= before.goroutines+allowance.goroutines
	})
}

// remoteObjects counts the handles that we hold in the main document, in the
// page's world and in ours. Chrome has no count, but numbers each world's handles
// in order, so this makes a new one and asks after the latest of those before it.
func remoteObjects(ctx context.Context, p *cdp.Page) (held int, err error) {
	const most = 1000
	d, err := dom.Main(ctx, p)
	if err != nil {
		return 0, err
	}
	ours, err := d.Object(ctx, "document")
	if err != nil {
		return 0, err
	}
	theirs, err := cdp.Call(ctx, p.Session, cdpruntime.Evaluate, cdpruntime.EvaluateParams{Expression: "({})"})
	if err != nil {
		return 0, err
	}
	var asked []cdp.Reply[cdpruntime.CallFunctionOnResult]
	for _, newest := range []cdpruntime.RemoteObjectID{ours, theirs.Result.ObjectID} {
		d.Release(newest)
		cut := strings.LastIndex(string(newest), ".") + 1
		last, err := strconv.Atoi(string(newest[cut:]))
		if err != nil {
			return 0, err
		}
		for n := max(last-most, 1); n < last; n++ {
			asked = append(asked, cdp.Send(p.Session, cdpruntime.CallFunctionOn, cdpruntime.CallFunctionOnParams{
				FunctionDeclaration: "()=>0", ObjectID: newest[:cut] + cdpruntime.RemoteObjectID(strconv.Itoa(n)),
			}))
		}
	}
	for _, reply := range asked {
		if reply.Err(ctx) == nil {
			held++
		}
	}
	return held, context.Cause(ctx)
}

package soak

import (
	"context"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/cdproto/network"

	"github.com/axdrive/axdrive/cdp"
	"github.com/axdrive/axdrive/internal/chrometest"
)

// flood makes a request and logs an object, so many times. Each request is
// several events. It reads a blob, since the flood is of events and not of the server.
const flood = `async rounds => {
	const address = window.address ??= URL.createObjectURL(new Blob(['x']));
	const underWay = [];
	for (let i = 1; i <= rounds; i++) {
		console.log({ padding: new Array(100).fill(i) }, 'line ' + i);
		underWay.push(fetch(address).then(response => response.text()));
		if (i % 50 === 0 || i === rounds) await Promise.all(underWay.splice(0));
	}
}`

func TestAFloodOfEventsLeavesMemoryFlatAndOtherTabsWorking(t *testing.T) {
	checkLeaks(t)
	// Each round is one console event, and a request's events from its start to its end.
	const eventsPerRound = 4
	warmUp, rounds := sized(400, 3000), sized(2400, 100_000)/eventsPerRound
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Minute)
	defer cancel()
	b, random := connect(t), dice(t)
	noisy, quiet := newWorker(t, b, random), newWorker(t, b, random)
	must(t, noisy.load(ctx))
	must(t, quiet.work(ctx, 1, 1))
	var finished atomic.Int64
	defer cdp.On(noisy.Page().Session, network.LoadingFinished, func(*cdp.Session, *network.EventLoadingFinished) { finished.Add(1) })()

	must(t, noisy.Evaluate(ctx, flood, nil, warmUp))
	warm := measure(ctx, t, noisy.Tab)
	over := make(chan error, 1)
	go func() { over <- noisy.Evaluate(ctx, flood, nil, rounds) }()
	during := 0
	for ; len(over) == 0; during++ {
		must(t, patiently(ctx, quiet.act))
	}
	must(t, <-over)
	t.Logf("%d actions in another tab meanwhile", during)

	chrometest.Eventually(t, "every request has been heard of", func() bool { return finished.Load() >= int64(warmUp+rounds) })
	lines := noisy.Console(time.Time{})
	if last := lines[len(lines)-1].Text; !strings.HasSuffix(last, "line "+strconv.Itoa(rounds)) {
		t.Errorf("the last console line is %q", last)
	}
	// Logged objects are released a hundred at a time.
	staysFlat(t, warm, measure(ctx, t, noisy.Tab), gauges{goHeap: 1 << 20, pageHeap: 2 << 20, remoteObjects: 100})
	must(t, noisy.act(ctx))
}

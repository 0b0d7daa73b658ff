package soak

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/axdrive/axdrive/browser"
	"github.com/axdrive/axdrive/internal/chrometest"
)

func connect(t *testing.T) *browser.Browser {
	b, err := browser.Connect(chrometest.Context(t), chrometest.Shared().Address, nil)
	must(t, err)
	t.Cleanup(func() { b.Close() })
	return b
}

// worker does one thing after another to the form in its tab, and checks each against the page's record.
type worker struct {
	stage
	random *rand.Rand
}

func newWorker(t *testing.T, b *browser.Browser, random *rand.Rand) *worker {
	ctx := chrometest.Context(t)
	tab, err := b.NewTab(ctx)
	must(t, err)
	t.Cleanup(func() { tab.Close(context.WithoutCancel(ctx)) })
	return &worker{stage{Tab: tab, site: serve(t)}, rand.New(rand.NewPCG(random.Uint64(), 0))}
}

// patiently gives one call far more time than it needs, since many tabs share few cores.
func patiently(ctx context.Context, do func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Minute)
	defer cancel()
	return do(ctx)
}

// load goes to the form, on one of two sites, so that some moves change the process.
func (w *worker) load(ctx context.Context) (err error) {
	address := fmt.Sprintf("%s/form?quiet&arrive&n=%d", []string{w.site.url, w.site.other}[w.random.IntN(2)], w.random.Int())
	if err := shows(w.Navigate(ctx, address)); err != nil {
		return err
	}
	if w.URL() != address {
		return fmt.Errorf("navigated to %s, want %s", w.URL(), address)
	}
	w.refs, err = readRefs(ctx, w.Tab)
	return errors.Join(err, w.recorded(ctx, "arrive"))
}

func (w *worker) recorded(ctx context.Context, want ...string) error {
	got, err := inForm(ctx, w.Page(), "seen.splice(0).join() + leftovers()")
	if err == nil && got != strings.Join(want, ",") {
		err = fmt.Errorf("the page recorded %q, want %q", got, want)
	}
	return err
}

// act does one action at random, and now and then a read or a call that must fail.
func (w *worker) act(ctx context.Context) error {
	c := inputs[w.random.IntN(len(inputs))]
	if c.query != "" {
		return w.act(ctx)
	}
	err := c.prepare(ctx, w.Page())
	if err == nil {
		err = c.run(ctx, w.stage)
	}
	if err == nil {
		err = w.recorded(ctx, c.does...)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", c.name, err)
	}
	switch w.random.IntN(8) {
	case 0:
		return shows(w.Snapshot(ctx, nil))
	case 1:
		return shows(w.Find(ctx, "buy"))
	case 2:
		return w.fail(ctx)
	}
	return nil
}

// fail makes scripts throw, ours and the caller's.
func (w *worker) fail(ctx context.Context) error {
	if _, err := w.Select(ctx, w.refs["Size"], browser.Option{Text: "XXL"}); err == nil {
		return errors.New("chose an option that is not there")
	}
	if _, thrown := errors.AsType[*browser.ScriptError](w.Evaluate(ctx, "throw Error('no')", nil)); !thrown {
		return errors.New("a script that throws did not")
	}
	return w.recorded(ctx)
}

func (w *worker) work(ctx context.Context, loads, actions int) error {
	for range loads {
		if err := patiently(ctx, w.load); err != nil {
			return err
		}
		for range actions {
			if err := patiently(ctx, w.act); err != nil {
				return err
			}
		}
	}
	return nil
}

func TestManyTabsWorkForLongAndStayFlat(t *testing.T) {
	checkLeaks(t)
	// In full, 20 tabs each load 25 pages and do 20 actions on each.
	tabCount, loads, actions := sized(3, 20), sized(3, 25), sized(5, 20)
	ctx, b, random := t.Context(), connect(t), dice(t)
	var workers []*worker
	var tabs []*browser.Tab
	for range tabCount {
		w := newWorker(t, b, random)
		workers, tabs = append(workers, w), append(tabs, w.Tab)
	}
	work := func(loads int) gauges {
		all, working := errgroup.WithContext(ctx)
		for _, w := range workers {
			all.Go(func() error { return w.work(working, loads, actions) })
		}
		must(t, all.Wait())
		return measure(ctx, t, tabs...)
	}
	warmUp := max(loads/5, 1)
	warm := work(warmUp)
	// Chrome keeps a few pages of each tab for going back, and they count toward its heap.
	staysFlat(t, warm, work(loads-warmUp), gauges{goHeap: 1<<20 + tabCount*64<<10, pageHeap: tabCount * 4 << 20, remoteObjects: tabCount * 2})
}

// Navigations free whatever a page holds, so leaks there show only on a page that stays.
func TestOnePageWorksForLongAndStaysFlat(t *testing.T) {
	checkLeaks(t)
	ctx, w := t.Context(), newWorker(t, connect(t), dice(t))
	must(t, w.work(ctx, 1, sized(3, 200)))
	must(t, patiently(ctx, w.fail))
	warm := measure(ctx, t, w.Tab)
	for _, step := range slices.Repeat([]func(context.Context) error{w.act, w.act, w.act, w.fail}, sized(4, 300)) {
		must(t, patiently(ctx, step))
	}
	if warm.remoteObjects == 0 {
		t.Error("the count of remote objects misses even those that a document always has")
	}
	staysFlat(t, warm, measure(ctx, t, w.Tab), gauges{goHeap: 256 << 10, pageHeap: 1 << 20})
}

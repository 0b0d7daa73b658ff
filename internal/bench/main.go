// Command bench times axdrive through each of its interfaces, beside chromedp
// and go-rod where they can do the same work, on generated pages in one Chromium.
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"net/http/httptest"
	"os"
	"regexp"
	"runtime"
	"runtime/pprof"
	"slices"
	"strings"
	"time"

	"github.com/axdrive/axdrive/internal/chrometest"
	"github.com/axdrive/axdrive/internal/faultproxy"
)

var (
	only    = flag.String("only", "", "run the rows whose `regexp` matches \"work page driver\"")
	runs    = flag.Int("runs", 20, "timed runs a row, after one to warm up; a slow row stops after 5 runs and 3 s")
	seed    = flag.Uint64("seed", 1, "chooses the pages' content")
	profile = flag.String("cpuprofile", "", "write a CPU profile to `file`")
)

// A job is one piece of work. Only run is timed, and it fails if the work was not done.
type job struct {
	work    string
	prepare func() error
	run     func() error
}

// A driver opens a page in a tab of its own, and lists its jobs there.
type driver struct {
	name string
	// elsewhere is set if the work is in another process, whose allocations are not seen.
	elsewhere bool
	open      func(ctx context.Context, chrome, url string) (jobs []job, closeTab func(), err error)
}

type row struct {
	work, page, driver string
	median, p95        time.Duration
	roundTrips         int
	allocations        string
}

func main() {
	flag.Parse()
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	wanted, err := regexp.Compile(*only)
	if err != nil {
		return err
	}
	program, remove, err := buildCommand()
	if err != nil {
		return err
	}
	defer remove()
	chrome := chrometest.Shared()
	defer chrome.Close()
	proxy, err := faultproxy.Start(chrome.Address)
	if err != nil {
		return err
	}
	defer proxy.Close()
	var server *httptest.Server
	server = httptest.NewServer(site(*seed, func() string { return strings.Replace(server.URL, "127.0.0.1", "localhost", 1) }))
	defer server.Close()
	if *profile != "" {
		file, err := os.Create(*profile)
		if err := cmp.Or(err, pprof.StartCPUProfile(file)); err != nil {
			return err
		}
		defer pprof.StopCPUProfile()
	}

	var rows []*row
	for _, page := range pageNames {
		for _, d := range []driver{goAPI, tools, overMCP(program), commandLine(program), viaChromedp, viaRod, floor} {
			byWork := map[string]*row{}
			want := func(work string) bool { return wanted.MatchString(work + " " + page + " " + d.name) }
			if !slices.ContainsFunc(workOrder, want) {
				continue
			}
			err := eachJob(d, chrome.Address, server.URL+"/"+page, want, func(j job) error {
				r := &row{work: j.work, page: page, driver: d.name}
				rows, byWork[j.work] = append(rows, r), r
				return r.time(j, d.elsewhere)
			})
			// Round trips are counted apart, since the proxy takes time.
			if err == nil && !d.elsewhere {
				err = eachJob(d, proxy.Address, server.URL+"/"+page, want, func(j job) error { return byWork[j.work].count(j, proxy) })
			}
			if err != nil {
				return fmt.Errorf("%s on the %s page: %w", d.name, page, err)
			}
		}
	}
	report(rows)
	return nil
}

func eachJob(d driver, chrome, url string, want func(string) bool, measure func(job) error) error {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	jobs, closeTab, err := d.open(ctx, chrome, url)
	if err != nil {
		return err
	}
	defer closeTab()
	for _, j := range jobs {
		if j.prepare == nil {
			j.prepare = func() error { return nil }
		}
		if !want(j.work) {
			continue
		}
		if err := cmp.Or(j.prepare(), j.run(), measure(j)); err != nil {
			return fmt.Errorf("%s: %w", j.work, err)
		}
	}
	return nil
}

func (r *row) time(j job, elsewhere bool) error {
	var took []time.Duration
	var before, after runtime.MemStats
	var allocations uint64
	for began := time.Now(); len(took) < *runs && (len(took) < 5 || time.Since(began) < 3*time.Second); {
		if err := j.prepare(); err != nil {
			return err
		}
		// The page gets to draw what was prepared, and the work begins anywhere within a frame.
		time.Sleep(50*time.Millisecond + time.Duration(len(took)*7%17)*time.Millisecond)
		runtime.ReadMemStats(&before)
		start := time.Now()
		if err := j.run(); err != nil {
			return err
		}
		took = append(took, time.Since(start))
		runtime.ReadMemStats(&after)
		allocations += after.Mallocs - before.Mallocs
	}
	slices.Sort(took)
	r.median, r.p95, r.allocations = took[len(took)/2], took[(len(took)*95-1)/100], "-"
	if !elsewhere {
		r.allocations = fmt.Sprint(allocations / uint64(len(took)))
	}
	return nil
}

func (r *row) count(j job, proxy *faultproxy.Proxy) error {
	if err := j.prepare(); err != nil {
		return err
	}
	proxy.SetLatency(4 * time.Millisecond)
	defer proxy.SetLatency(0)
	proxy.Reset()
	err := j.run()
	r.roundTrips = proxy.Counts().RoundTrips
	return err
}

// workOrder is every kind of work, in the order of the report.
var workOrder = []string{
	"connect", "attach", "open", "read", "snapshot", "find", "query", "diff", "text", "click", "click-settled", "fill", "fill-settled", "type",
	"drag", "drag-settled", "screenshot", "screenshot-png", "screenshot-element", "screenshot-region", "screenshot-marks", "screenshot-page",
	"fetch", "trace", "gif",
}

func report(rows []*row) {
	slices.SortStableFunc(rows, func(a, b *row) int { return slices.Index(workOrder, a.work) - slices.Index(workOrder, b.work) })
	fmt.Println("| Work | Page | Driver | Median, ms | 95th, ms | Round trips | Allocations | Lead |\n|---|---|---|--:|--:|--:|--:|--:|")
	for _, r := range rows {
		lead, trips := "", "-"
		var best time.Duration
		for _, peer := range rows {
			isPeer := peer.driver == viaChromedp.name || peer.driver == viaRod.name
			if isPeer && peer.work == r.work && peer.page == r.page && (best == 0 || peer.median < best) {
				best = peer.median
			}
		}
		if best > 0 && r.driver == goAPI.name {
			lead = fmt.Sprintf("%.1f", float64(best)/float64(r.median))
		}
		if r.allocations != "-" {
			trips = fmt.Sprint(r.roundTrips)
		}
		fmt.Printf("| %s | %s | %s | %.1f | %.1f | %s | %s | %s |\n", r.work, r.page, r.driver, r.median.Seconds()*1000, r.p95.Seconds()*1000, trips, r.allocations, lead)
	}
}

var errNotDone = errors.New("the work was reported as done, and was not")

// done passes on an error, or makes one if a result is wrong.
func done(right bool, err error) error {
	if err == nil && !right {
		return errNotDone
	}
	return err
}

// typed is the 200 characters of the "type" job.
var typed = strings.Repeat("The quick brown fox, 1 of 40, jumps up. ", 5)

// These scripts get a page ready for a job, and fail if its last run left no trace.
const (
	beforeClick = `if (window.clicks === done.click) throw Error("no click"); clicks = done.click; scrollTo(0, 0); 0`
	beforeDrag  = `if (window.drops === done.drop) throw Error("no drop"); drops = done.drop; 0`
	beforeFill  = `if (field.value == "old") throw Error("not filled"); field.value = "old"; 0`
	beforeType  = `if (window.typing && notes.value.length != 200) throw Error("not typed"); typing = true; notes.value = ""; notes.focus(); 0`
	// beforeRead changes the page, so that no driver can answer from a cache.
	beforeRead = `out.textContent = Math.random(); 0`
)

package policy

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
)

var order = Call{ID: "order-1", Tool: "click", Tab: "A", Target: `button "Pay"`, Args: "pin=4321!"}

// shop counts the actions that reach it.
type shop struct{ orders int }

func (s *shop) act() Outcome {
	s.orders++
	return Outcome{Text: fmt.Sprintf("order %d\nplaced", s.orders)}
}

func openJournal(t *testing.T, path string) *Journal {
	t.Helper()
	j, err := OpenJournal(path)
	must(t, err)
	t.Cleanup(func() { must(t, j.Close()) })
	return j
}

func wantDo(t *testing.T, j *Journal, c Call, s *shop, want error) *Outcome {
	t.Helper()
	out, err := j.Do(t.Context(), c, s.act)
	if !errors.Is(err, want) {
		t.Fatalf("%+v: got %v, want %v", c, err, want)
	}
	return out
}

func TestRepeatedIDActsOnceAcrossRestarts(t *testing.T) {
	path := filepath.Join(t.TempDir(), "journal")
	var s shop
	for run := range 2 {
		j := openJournal(t, path)
		for repeat := range 2 {
			if out := wantDo(t, j, order, &s, nil); *out != (Outcome{Text: "order 1\nplaced", Repeated: run+repeat > 0}) {
				t.Errorf("got %+v", out)
			}
		}
		wantDo(t, j, Call{ID: order.ID, Tool: "click", Args: "other"}, &s, ErrIDReused)
		wantDo(t, j, Call{ID: order.ID, Tool: "hover", Args: order.Args}, &s, ErrIDReused)
		wantDo(t, j, Call{Tool: "key"}, new(shop), nil)
		wantDo(t, j, Call{Tool: "read_page", ReadOnly: true}, new(shop), nil)
		if _, err := OpenJournal(path); err == nil || !strings.Contains(err.Error(), "another process") {
			t.Errorf("a second opening gave %v", err)
		}
		must(t, j.Close())
		wantDo(t, j, Call{Tool: "key"}, &s, os.ErrClosed)
	}
	if s.orders != 1 {
		t.Errorf("%d orders", s.orders)
	}
	text, _ := os.ReadFile(path)
	if bytes.Count(text, []byte(`{"v":1,"time":"`)) != 8 || bytes.Contains(text, []byte("4321!")) {
		t.Errorf("the log is:\n%s", text)
	}
	if info, _ := os.Stat(path); info.Mode() != 0o600 && runtime.GOOS != "windows" {
		t.Errorf("mode %v", info.Mode())
	}
}

func TestConcurrentRepeatsWaitForTheFirst(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var j Journal
		var s shop
		var wg sync.WaitGroup
		release := make(chan struct{})
		for range 5 {
			wg.Go(func() {
				out, err := j.Do(t.Context(), order, func() Outcome { <-release; return s.act() })
				if err != nil || out.Text != "order 1\nplaced" {
					t.Errorf("got %+v, %v", out, err)
				}
			})
		}
		synctest.Wait()
		impatient, cancel := context.WithCancel(t.Context())
		cancel()
		if _, err := j.Do(impatient, order, s.act); !errors.Is(err, context.Canceled) {
			t.Errorf("got %v", err)
		}
		wantDo(t, &j, Call{ID: "other", Tab: "A"}, new(shop), nil)
		close(release)
		wg.Wait()
		if s.orders != 1 {
			t.Errorf("%d orders", s.orders)
		}
	})
}

func TestKilledInTheMiddleOfAnAction(t *testing.T) {
	if path := os.Getenv("POLICY_TEST_JOURNAL"); path != "" {
		_, _ = openJournal(t, path).Do(t.Context(), order, func() Outcome {
			self, _ := os.FindProcess(os.Getpid())
			_ = self.Kill()
			select {}
		})
	}
	path := filepath.Join(t.TempDir(), "journal")
	child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), "POLICY_TEST_JOURNAL="+path)
	_ = child.Run()

	var s shop
	j := openJournal(t, path)
	if calls := j.Unknown(); len(calls) != 1 || calls[0].Target != order.Target {
		t.Fatalf("unknown calls: %+v", calls)
	}
	wantDo(t, j, order, &s, ErrOutcomeUnknown)
	wantDo(t, j, Call{ID: "order-2", Tab: "A"}, &s, ErrOutcomeUnknown)
	wantDo(t, j, Call{Tab: "A", ReadOnly: true}, new(shop), nil)
	wantDo(t, j, Call{Tab: "B"}, new(shop), nil)
	must(t, j.Acknowledge("A"))
	must(t, j.CheckTab("A"))
	must(t, j.Close())

	j = openJournal(t, path)
	wantDo(t, j, order, &s, ErrOutcomeUnknown)
	wantDo(t, j, Call{ID: "order-2", Tab: "A"}, new(shop), nil)
	if s.orders != 0 {
		t.Errorf("%d orders", s.orders)
	}
}

func TestPanicLeavesTheOutcomeUnknown(t *testing.T) {
	var j Journal
	defer func() {
		_ = recover()
		wantDo(t, &j, order, new(shop), ErrOutcomeUnknown)
	}()
	_, _ = j.Do(t.Context(), order, func() Outcome { panic("midway") })
}

func TestTornAtEveryByte(t *testing.T) {
	path := filepath.Join(t.TempDir(), "journal")
	j := openJournal(t, path)
	wantDo(t, j, order, new(shop), nil)
	must(t, j.Close())
	whole, _ := os.ReadFile(path)
	begun, finished := bytes.IndexByte(whole, '\n'), len(whole)-1

	for size := range len(whole) + 1 {
		var j Journal
		_, _, err := j.replay(bytes.NewReader(whole[:size]))
		must(t, err)
		if e := j.ids[order.ID]; (e != nil) != (size >= begun) || (e != nil && e.outcome != nil) != (size >= finished) {
			t.Fatalf("cut at %d: got %+v", size, e)
		}
	}
	// What is written after a tear must be readable too.
	for _, size := range []int{3, begun, begun + 9, finished} {
		must(t, os.WriteFile(path, whole[:size], 0o600))
		var s shop
		for range 2 {
			j := openJournal(t, path)
			wantDo(t, j, Call{ID: "next"}, &s, nil)
			must(t, j.Close())
		}
		if s.orders != 1 {
			t.Errorf("cut at %d: %d orders", size, s.orders)
		}
	}
}

func TestOtherFilesAreRefusedAndLeftAlone(t *testing.T) {
	const good = `{"v":1,"event":"read"}` + "\n"
	for text, want := range map[string]string{
		"my notes":                       "line 1",
		`{"allow": ["https://a.test"]}`:  "line 1",
		good + "{\"v\":1,\"ev\n" + good:  "line 2",
		good + `{"v":2,"event":"begin"}`: "version 2",
	} {
		path := filepath.Join(t.TempDir(), "journal")
		must(t, os.WriteFile(path, []byte(text), 0o600))
		if _, err := OpenJournal(path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
		if after, _ := os.ReadFile(path); string(after) != text {
			t.Errorf("%q became %q", text, after)
		}
	}
}

func TestMemoryIsBounded(t *testing.T) {
	var j Journal
	long := strings.Repeat("x", 1000)
	do := func(id int) *Outcome {
		out, err := j.Do(t.Context(), Call{ID: strconv.Itoa(id)}, func() Outcome { return Outcome{Text: long} })
		must(t, err)
		return out
	}
	for id := range maxIDs + 1 {
		do(id)
	}
	if len(j.ids) != maxIDs || j.textSize > maxOutcomeText {
		t.Errorf("%d ids and %d bytes are kept", len(j.ids), j.textSize)
	}
	if old, recent := do(1), do(maxIDs); !old.Repeated || !strings.Contains(old.Text, "no longer kept") || recent.Text != long {
		t.Errorf("got %+v and %.20q", old, recent.Text)
	}
}

func FuzzJournalFile(f *testing.F) {
	f.Add(`{"v":1,"event":"begin","seq":1,"id":"a","tab":"A"}` + "\r\n" + `{"v":1,"event":"finish","seq":1,"result":"ok"}` + "\n{\"v")
	f.Add("\x00\x00")
	f.Fuzz(func(t *testing.T, text string) {
		var first, second Journal
		size, terminated, err := first.replay(strings.NewReader(text))
		if err != nil {
			return
		}
		mended := text[:size]
		if !terminated {
			mended += "\n"
		}
		mended += `{"v":1,"event":"read"}` + "\n"
		size, _, err = second.replay(strings.NewReader(mended))
		if err != nil || int(size) != len(mended) || len(second.ids) != len(first.ids) || len(second.unknown) != len(first.unknown) {
			t.Errorf("%q, mended and appended to, reads differently: %v", text, err)
		}
	})
}

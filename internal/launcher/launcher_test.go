//go:build unix

package launcher

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/chromedp/cdproto"
	"go.uber.org/goleak"
)

const loopbackOnly = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"

// TestMain doubles as the program that TestChromeEndsWithAKilledOwner kills.
func TestMain(m *testing.M) {
	if os.Getenv("LAUNCHER_TEST_OWNER") == "" {
		goleak.VerifyTestMain(m)
	}
	c, err := Start(context.Background(), Options{Flags: []string{loopbackOnly}})
	if err != nil {
		panic(err)
	}
	pids, err := processes(c)
	if err != nil {
		panic(err)
	}
	_ = json.NewEncoder(os.Stdout).Encode(pids)
	_, _ = io.Copy(io.Discard, os.Stdin)
	_ = c.Close()
}

// ownTemp gives the test an empty temporary folder, with a short path like a real one.
func ownTemp(t *testing.T) string {
	t.Helper()
	dir, err := os.MkdirTemp("/tmp", "t")
	must(t, err)
	t.Cleanup(func() { os.RemoveAll(dir) })
	t.Setenv("TMPDIR", dir)
	return dir
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got error %v, want one with %q", err, part)
		}
	}
}

func wantEntries(t *testing.T, dir string, want ...string) {
	t.Helper()
	entries, err := os.ReadDir(dir)
	must(t, err)
	var got []string
	for _, e := range entries {
		got = append(got, e.Name())
	}
	slices.Sort(want)
	if !slices.Equal(got, want) {
		t.Errorf("%s holds %q, want %q", dir, got, want)
	}
}

func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting for " + what)
		}
	}
}

func launch(t *testing.T, o Options) *Chrome {
	t.Helper()
	o.Flags = append(o.Flags, loopbackOnly)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel() // Chrome must outlive it.
	c, err := Start(ctx, o)
	must(t, err)
	t.Cleanup(func() { must(t, c.Close()) })
	return c
}

func call(c *Chrome, method cdproto.MethodType, params string, result any) error {
	ctx := context.Background()
	err := c.Transport().Write(ctx, &cdproto.Message{ID: 1, Method: method, Params: []byte(params)})
	var reply cdproto.Message
	for err == nil && reply.ID != 1 {
		err = c.Transport().Read(ctx, &reply)
	}
	if reply.Error != nil {
		return reply.Error
	}
	if err != nil {
		return err
	}
	return json.Unmarshal(reply.Result, result)
}

func processes(c *Chrome) (pids []int, err error) {
	var info struct{ ProcessInfo []struct{ ID int } }
	err = call(c, "SystemInfo.getProcessInfo", "{}", &info)
	for _, p := range info.ProcessInfo {
		if p.ID > 0 {
			pids = append(pids, p.ID)
		}
	}
	return pids, err
}

func isRunning(pid int) bool {
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	return syscall.Kill(pid, 0) == nil && !strings.Contains(string(stat), ") Z ")
}

func anyCommandNames(path string) bool {
	commands, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	return slices.ContainsFunc(commands, func(file string) bool {
		command, _ := os.ReadFile(file)
		return strings.Contains(string(command), path)
	})
}

func waitForExit(t *testing.T, pids []int) {
	t.Helper()
	if len(pids) == 0 {
		t.Fatal("no processes to wait for")
	}
	eventually(t, "Chrome's processes to end", func() bool { return !slices.ContainsFunc(pids, isRunning) })
}

func script(t *testing.T, body string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "chrome")
	must(t, os.WriteFile(path, []byte("#!/bin/sh\n"+body), 0o700))
	return path
}

func TestDefaultStartLeavesNothingBehind(t *testing.T) {
	temp := ownTemp(t)
	c := launch(t, Options{})

	var targets struct {
		TargetInfos []struct{ TargetID, URL string }
	}
	must(t, call(c, "Target.getTargets", `{"filter":[{"type":"page"}]}`, &targets))
	if len(targets.TargetInfos) != 1 || targets.TargetInfos[0].URL != "about:blank" {
		t.Fatalf("tabs: %+v, want about:blank", targets)
	}
	var window struct{ Bounds struct{ Width, Height int } }
	must(t, call(c, "Browser.getWindowForTarget", fmt.Sprintf(`{"targetId":%q}`, targets.TargetInfos[0].TargetID), &window))
	if window.Bounds.Width != 1280 || window.Bounds.Height != 900 {
		t.Errorf("window: %+v, want 1280x900", window.Bounds)
	}
	wantEntries(t, temp, filepath.Base(filepath.Dir(c.Profile())))

	pids, err := processes(c)
	must(t, err)
	must(t, c.Close())
	must(t, c.Close())
	waitForExit(t, pids)
	wantEntries(t, temp)
}

func TestChromeEndsWithAKilledOwner(t *testing.T) {
	temp := ownTemp(t)
	owner := exec.Command(os.Args[0])
	owner.Env = append(os.Environ(), "LAUNCHER_TEST_OWNER=1")
	owner.Stderr = os.Stderr
	stdin, err := owner.StdinPipe()
	must(t, err)
	defer stdin.Close()
	stdout, err := owner.StdoutPipe()
	must(t, err)
	must(t, owner.Start())
	var pids []int
	must(t, json.NewDecoder(stdout).Decode(&pids))

	sweep()
	profiles, _ := filepath.Glob(filepath.Join(temp, "*", "profile"))
	if len(profiles) != 1 {
		t.Fatalf("after a sweep the live profiles are %q, want one", profiles)
	}

	must(t, owner.Process.Kill())
	_ = owner.Wait()
	waitForExit(t, pids)
	// One that was still starting is not in Chrome's list, and would make the profile's folder again.
	eventually(t, "the last process with that profile to end", func() bool { return !anyCommandNames(profiles[0]) })
	eventually(t, "the folder's lock to be free", func() bool {
		lock, err := lockDir(filepath.Dir(profiles[0]))
		return err == nil && lock.Close() == nil
	})
	must(t, launch(t, Options{}).Close())
	wantEntries(t, temp)
}

func TestSweepsNeverTakeALiveFolder(t *testing.T) {
	temp := ownTemp(t)
	for _, name := range []string{"axdrive-chrome-notes", "axdrive-chrome-1"} {
		must(t, os.MkdirAll(filepath.Join(temp, name, "inner"), 0o700))
	}
	must(t, os.Symlink("axdrive-chrome-notes", filepath.Join(temp, "axdrive-chrome-2")))

	// Each open of a folder locks separately, so goroutines race as processes do.
	var wg sync.WaitGroup
	for range 8 {
		wg.Go(func() {
			for range 50 {
				s, err := newScratch()
				if err != nil {
					t.Error(err)
					return
				}
				sweep()
				if err := errors.Join(os.Mkdir(s.profile(), 0o700), s.remove()); err != nil {
					t.Error(err)
				}
			}
		})
	}
	wg.Wait()
	wantEntries(t, temp, "axdrive-chrome-notes", "axdrive-chrome-2")
	wantEntries(t, filepath.Join(temp, "axdrive-chrome-notes"), "inner")
}

func TestOwnProfileIsFoundGuardedAndSaved(t *testing.T) {
	profile := filepath.Join(t.TempDir(), "my profile")
	temp := ownTemp(t)
	o := Options{Profile: profile, Flags: []string{"--remote-debugging-port=0", "--password-store=basic", "--use-mock-keychain"}}
	c := launch(t, o)
	expires := time.Now().Add(time.Hour).Unix()
	must(t, call(c, "Storage.setCookies", fmt.Sprintf(`{"cookies":[{"name":"cart","value":"mug","url":"http://localhost/","expires":%d}]}`, expires), new(any)))

	var address string
	eventually(t, "DevToolsActivePort", func() bool { address, _ = Running(profile); return address != "" })
	host, _, _ := strings.Cut(strings.TrimPrefix(address, "ws://"), "/")
	client := http.Client{Transport: &http.Transport{DisableKeepAlives: true}}
	res, err := client.Get("http://" + host + "/json/version")
	must(t, err)
	defer res.Body.Close()
	var version struct{ WebSocketDebuggerURL string }
	must(t, json.NewDecoder(res.Body).Decode(&version))
	if version.WebSocketDebuggerURL != address {
		t.Errorf("Running gave %s, Chrome says %s", address, version.WebSocketDebuggerURL)
	}

	_, err = Start(t.Context(), Options{Profile: profile, Flags: []string{loopbackOnly}})
	wantError(t, err, "in use", profile)

	must(t, c.Close())
	wantEntries(t, temp)
	_, err = Running(profile)
	wantError(t, err, "no running Chrome", profile)

	c = launch(t, o)
	var jar struct{ Cookies []struct{ Value string } }
	must(t, call(c, "Storage.getCookies", "{}", &jar))
	if len(jar.Cookies) != 1 || jar.Cookies[0].Value != "mug" {
		t.Errorf("cookies after a restart: %+v, want the cart", jar.Cookies)
	}

	// A crash leaves the port file and the lock.
	must(t, c.process.Kill())
	<-c.exited
	_, err = Running(profile)
	wantError(t, err, "has ended")
}

func TestProxyAndLongTemporaryPath(t *testing.T) {
	temp := filepath.Join(ownTemp(t), strings.Repeat("long", 25))
	must(t, os.Mkdir(temp, 0o700))
	t.Setenv("TMPDIR", temp)
	asked := make(chan struct{})
	reached := sync.OnceFunc(func() { close(asked) })
	proxy := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		if r.Host == "shop.test" {
			reached()
		}
	}))
	defer proxy.Close()

	c := launch(t, Options{Proxy: proxy.URL})
	must(t, call(c, "Target.createTarget", `{"url":"http://shop.test/"}`, new(any)))
	if !closedWithin(asked, time.Minute) {
		t.Error("the proxy saw no request")
	}
	socket, err := os.Readlink(filepath.Join(c.Profile(), "SingletonSocket"))
	must(t, err)
	must(t, c.Close())
	wantEntries(t, temp)
	if _, err := os.Stat(filepath.Dir(socket)); err == nil {
		t.Errorf("%s was left behind", filepath.Dir(socket))
	}
}

func TestFailedStartsNameTheirCause(t *testing.T) {
	broken := script(t, "echo 'libnss3.so: cannot open shared object file' >&2; exit 127")
	temp := ownTemp(t)
	for want, o := range map[string]Options{
		"libnss3.so":            {Path: broken},
		"no such file":          {Path: filepath.Join(temp, "none")},
		"negative":              {Width: -1},
		"not a Chrome flag":     {Flags: []string{"headless"}},
		"--user-data-dir":       {Flags: []string{"--user-data-dir=x"}},
		"user name or password": {Proxy: "http://ann:hunter2@127.0.0.1:1"},
		"profile folder":        {Profile: filepath.Join(broken, "profile")},
	} {
		_, err := Start(t.Context(), o)
		wantError(t, err, want)
		if strings.Contains(fmt.Sprint(err), "hunter2") {
			t.Errorf("the password shows in %q", err)
		}
	}
	wantEntries(t, temp)
}

func TestCancelledStartEndsTheWholeTree(t *testing.T) {
	fifo := filepath.Join(t.TempDir(), "pids")
	must(t, syscall.Mkfifo(fifo, 0o600))
	silent := script(t, fmt.Sprintf(`sleep 600 & echo "[$$,$!]" >%q; wait`, fifo))
	temp := ownTemp(t)

	ctx, cancel := context.WithCancel(t.Context())
	var pids []int
	go func() {
		defer cancel()
		if f, err := os.Open(fifo); err == nil {
			defer f.Close()
			_ = json.NewDecoder(f).Decode(&pids)
		}
	}()
	if _, err := Start(ctx, Options{Path: silent}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want the context's error", err)
	}
	waitForExit(t, pids)
	wantEntries(t, temp)
}

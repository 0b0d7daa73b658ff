package launcher

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"
)

func TestHeadfulWithoutADisplay(t *testing.T) {
	temp := ownTemp(t)
	t.Setenv("DISPLAY", "")
	_, err := Start(t.Context(), Options{Headful: true, Flags: []string{loopbackOnly, "--ozone-platform=x11"}})
	wantError(t, err, "no display", "headless")
	wantEntries(t, temp)
}

func TestFind(t *testing.T) {
	named, onPath := script(t, ""), script(t, "")
	t.Setenv("PATH", filepath.Dir(onPath))
	for variable, want := range map[string]string{named: named, "": onPath} {
		t.Setenv("AXDRIVE_CHROME", variable)
		if got, err := Find(); got != want {
			t.Errorf("with AXDRIVE_CHROME=%s: got %q, %v, want %q", variable, got, err, want)
		}
	}
	t.Setenv("AXDRIVE_CHROME", named+"-missing")
	_, err := Find()
	wantError(t, err, "AXDRIVE_CHROME", named+"-missing")

	for goos, want := range map[string]string{"linux": "apt-get install chromium", "darwin": "brew install", "windows": "winget install"} {
		_, err := findAmong(nil, goos)
		wantError(t, err, want, "AXDRIVE_CHROME")
	}
}

func TestUsualPlaces(t *testing.T) {
	t.Setenv("HOME", "/ann")
	t.Setenv("LOCALAPPDATA", "/local")
	for want, places := range map[string][]string{
		"/Applications/Google Chrome.app/Contents/MacOS/Google Chrome": programs("darwin"),
		"/local/Google/Chrome/Application/chrome.exe":                  programs("windows"),
		"/ann/Library/Application Support/Microsoft Edge":              profiles("darwin"),
		"/local/BraveSoftware/Brave-Browser/User Data":                 profiles("windows"),
	} {
		if !slices.Contains(places, want) {
			t.Errorf("%q is not among %q", want, places)
		}
	}
}

func TestRunningPicksTheNewestLivingBrowser(t *testing.T) {
	config := t.TempDir()
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CONFIG_HOME", config)
	t.Setenv("CHROME_CONFIG_HOME", "")
	_, err := Running("")
	wantError(t, err, "chrome://inspect/#remote-debugging", "--cdp", "--launch", filepath.Join(config, "google-chrome"))

	host, _ := os.Hostname()
	const noSuchProcess = 1 << 30
	for i, p := range []struct {
		dir, text string
		pid       int
	}{ // oldest first
		{"microsoft-edge", "1001\n/devtools/browser/edge", os.Getpid()},
		{"BraveSoftware/Brave-Browser", "1002\r\n/devtools/browser/brave\r\n", os.Getpid()},
		{"google-chrome", "1003\n/devtools/browser/crashed", noSuchProcess},
		{"chromium", "1004\n/devtools/browser/quit", 0},
		{"google-chrome-beta", "1005", os.Getpid()},
	} {
		dir := filepath.Join(config, p.dir)
		must(t, os.MkdirAll(dir, 0o700))
		must(t, os.WriteFile(filepath.Join(dir, "Last Version"), nil, 0o600))
		must(t, os.WriteFile(filepath.Join(dir, "DevToolsActivePort"), []byte(p.text), 0o600))
		must(t, os.Chtimes(filepath.Join(dir, "DevToolsActivePort"), time.Time{}, time.Now().Add(time.Duration(i+1)*time.Hour)))
		if p.pid != 0 {
			must(t, os.Symlink(fmt.Sprintf("%s-%d", host, p.pid), filepath.Join(dir, "SingletonLock")))
		}
	}
	if got, err := Running(""); got != "ws://127.0.0.1:1002/devtools/browser/brave" {
		t.Errorf("got %q, %v, want Brave's address", got, err)
	}
	_, err = Running(filepath.Join(config, "google-chrome-beta"))
	wantError(t, err, "does not hold a port and a path")

	edge := filepath.Join(config, "microsoft-edge")
	must(t, os.Chtimes(filepath.Join(edge, "DevToolsActivePort"), time.Time{}, time.Now().Add(-time.Hour)))
	_, err = Running(edge)
	wantError(t, err, "restarted without remote debugging")
}

func FuzzParseActivePort(f *testing.F) {
	for _, seed := range []string{"9222\n/devtools/browser/a-1", "0\n/", "70000\n/x", "80\n@other.test/"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		address, err := parseActivePort(text)
		if err != nil {
			return
		}
		if u, err := url.Parse(address); err != nil || u.Hostname() != "127.0.0.1" || u.Port() == "0" {
			t.Errorf("%q gave %q, which is no loopback address", text, address)
		}
	})
}

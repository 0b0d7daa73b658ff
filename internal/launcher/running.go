package launcher

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"time"
)

// ErrNotRunning means that there is no Chrome to attach to.
var ErrNotRunning = errors.New("found no running Chrome that accepts remote debugging")

// Running returns the WebSocket address of a running Chrome, from the
// DevToolsActivePort file of the given profile folder. With "" it looks in the
// default folders of Chrome, Chromium, Edge and Brave, and takes the newest
// file whose browser is not known to have ended.
//
// It opens no connection, because each one puts a prompt before the person.
func Running(profile string) (wsURL string, err error) {
	dirs := []string{profile}
	if profile == "" {
		dirs = profiles(runtime.GOOS)
	}
	var newest time.Time
	for i, dir := range dirs {
		address, written, err := activePort(dir)
		switch {
		case err == nil && (wsURL == "" || written.After(newest)):
			wsURL, newest = address, written
		case err != nil && !errors.Is(err, fs.ErrNotExist):
			dirs[i] += " (" + err.Error() + ")"
		}
	}
	if wsURL == "" {
		return "", fmt.Errorf("%w: "+
			"turn it on at chrome://inspect/#remote-debugging (Chrome 144 or later), give an address with --cdp, "+
			"or start a separate browser with --launch; looked for DevToolsActivePort in %s",
			ErrNotRunning, cmp.Or(strings.Join(dirs, ", "), "no folder, since the home folder is not set"))
	}
	return wsURL, nil
}

func activePort(profile string) (address string, written time.Time, err error) {
	path := filepath.Join(profile, "DevToolsActivePort")
	info, err := os.Stat(path)
	if err != nil {
		return "", written, err
	}
	if profileState(profile) == dead {
		return "", written, errors.New("left by a browser that has ended")
	}
	// The file outlasts its browser, and each run that listens writes it anew.
	if lock, err := os.Lstat(filepath.Join(profile, profileLock)); err == nil && lock.ModTime().After(info.ModTime()) {
		return "", written, errors.New("its browser was restarted without remote debugging")
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return "", written, err
	}
	address, err = parseActivePort(string(text))
	return address, info.ModTime(), err
}

var portAndPath = regexp.MustCompile(`^(\d+)\r?\n(/[\w/.-]*)\s*$`)

func parseActivePort(text string) (string, error) {
	if m := portAndPath.FindStringSubmatch(text); m != nil {
		if port, err := strconv.ParseUint(m[1], 10, 16); err == nil && port != 0 {
			return fmt.Sprintf("ws://127.0.0.1:%d%s", port, m[2]), nil
		}
	}
	return "", errors.New("the file does not hold a port and a path")
}

// A state is what a profile folder tells of its browser.
type state int

const (
	unknown state = iota
	unlocked
	dead
	alive
)

func profileState(profile string) state {
	s := lockState(profile)
	if s == unlocked {
		// A full browser writes this file and locks its profile while it runs.
		// Electron apps and the headless shell run without a lock.
		if _, err := os.Stat(filepath.Join(profile, "Last Version")); err == nil {
			return dead
		}
	}
	return s
}

// profiles lists the browsers' default profile folders.
func profiles(goos string) []string {
	home, _ := os.UserHomeDir()
	const brave = "BraveSoftware/Brave-Browser"
	switch goos {
	case "darwin":
		return under(under([]string{home}, "Library/Application Support"),
			"Google/Chrome", "Google/Chrome Beta", "Google/Chrome Dev", "Google/Chrome Canary", "Chromium", "Microsoft Edge", brave)
	case "windows":
		return under(under([]string{os.Getenv("LOCALAPPDATA")},
			"Google/Chrome", "Google/Chrome Beta", "Google/Chrome Dev", "Google/Chrome SxS", "Chromium", "Microsoft/Edge", brave), "User Data")
	}
	config := under([]string{home}, ".config")
	if dir := cmp.Or(os.Getenv("CHROME_CONFIG_HOME"), os.Getenv("XDG_CONFIG_HOME")); dir != "" {
		config = []string{dir}
	}
	return append(
		under(config, "google-chrome", "google-chrome-beta", "google-chrome-unstable", "chromium", "microsoft-edge", brave),
		under([]string{home}, "snap/chromium/common/chromium",
			".var/app/com.google.Chrome/config/google-chrome", ".var/app/org.chromium.Chromium/config/chromium")...)
}

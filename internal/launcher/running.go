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

package launcher

import (
	"io"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"
)

const (
	outputLimit = 64 << 10
	causeLines  = 6
)

// output keeps the start of what Chrome prints, to explain a failed start.
type output struct {
	pipe *os.File
	done chan struct{}

	mu   sync.Mutex
	text []byte
}

func collect(pipe *os.File) *output {
	o := &output{pipe: pipe, done: make(chan struct{})}
	go func() {
		defer close(o.done)
		_, _ = io.Copy(o, pipe)
	}()
	return o
}

func (o *output) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.text = append(o.text, p[:min(len(p), outputLimit-len(o.text))]...)
	return len(p), nil
}

// finish waits for the last writer to go, up to limit, and closes the pipe.
func (o *output) finish(limit time.Duration) {
	closedWithin(o.done, limit)
	_ = o.pipe.Close()
}

var (
	logPrefix = regexp.MustCompile(`^\[[^\]]*\] `)
	// Healthy starts print these too, or they follow the line that matters.
	noise = regexp.MustCompile(`dbus|crashpad|^#\d+ |^\s*$`)
)

// cause returns the telling lines of the output, to append to an error.
func (o *output) cause() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	all := strings.Split(strings.TrimSpace(string(o.text)), "\n")
	lines := slices.DeleteFunc(slices.Clone(all), noise.MatchString)
	if len(lines) == 0 {
		lines = all
	}
	lines = lines[:min(len(lines), causeLines)]
	for i, line := range lines {
		lines[i] = logPrefix.ReplaceAllString(strings.TrimSpace(line), "")
	}
	switch text := strings.Join(lines, " | "); {
	case text == "":
		return ""
	case strings.Contains(text, "$DISPLAY"):
		return ": there is no display for its window, so run it headless or set DISPLAY; it said: " + text
	case strings.Contains(text, "ProcessSingleton"), strings.Contains(text, "existing browser session"):
		return ": its profile is in use or cannot be locked, so close the other Chrome or choose another folder; it said: " + text
	default:
		return "; it said: " + text
	}
}

package launcher

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"time"
)

const scratchPrefix = "axdrive-chrome-"

var scratchName = regexp.MustCompile(`^` + scratchPrefix + `\d+$`)

// A scratch is one Chrome's folder for temporary files and a temporary profile.
// It is live while someone holds its lock. The system releases the lock when
// the holder dies, so nothing depends on process ids or on ages.
type scratch struct {
	dir  string
	lock *os.File
}

func newScratch() (*scratch, error) {
	parent, err := filepath.Abs(os.TempDir())
	if err != nil {
		return nil, fmt.Errorf("finding the temporary folder: %w", err)
	}
	// Another process's sweep can take a folder between its making and locking.
	for range 20 {
		s := new(scratch)
		if s.dir, err = os.MkdirTemp(parent, scratchPrefix); err != nil {
			break
		}
		if s.lock, err = lockDir(s.dir); err == nil {
			return s, nil
		}
		_ = os.Remove(s.dir)
	}
	return nil, fmt.Errorf("making a temporary folder: %w", err)
}

func (s *scratch) profile() string { return filepath.Join(s.dir, "profile") }

// tempDir is where Chrome on Linux should put its temporary files.
func (s *scratch) tempDir() string {
	// Chrome aborts if the path of the socket it makes there is too long.
	const socket, limit = "/org.chromium.Chromium.XXXXXX/SingletonSocket", 107
	if len(s.dir)+len(socket) > limit {
		return "/tmp"
	}
	return s.dir
}

func (s *scratch) remove() error {
	// A killed Chrome leaves its socket's folder, which may lie outside ours.
	if socket, err := os.Readlink(filepath.Join(s.profile(), "SingletonSocket")); err == nil {
		dir := filepath.Dir(socket)
		_ = os.Remove(filepath.Join(dir, "SingletonSocket"))
		_ = os.Remove(filepath.Join(dir, "SingletonCookie"))
		_ = os.Remove(dir)
	}
	defer func() {
		_ = s.lock.Close()
		_ = os.Remove(s.dir) // On Windows the lock is a file inside it.
	}()
	// Windows lets go of a dead process's files a moment late.
	err := removeLocked(s.dir)
	for pause := 10 * time.Millisecond; err != nil && pause < time.Second; pause *= 2 {
		time.Sleep(pause)
		err = removeLocked(s.dir)
	}
	if err != nil {
		return fmt.Errorf("removing Chrome's temporary folder: %w", err)
	}
	return nil
}

// sweep removes the folders of processes that ended without Close.
func sweep() {
	entries, _ := os.ReadDir(os.TempDir())
	for _, entry := range entries {
		if !entry.IsDir() || !scratchName.MatchString(entry.Name()) {
			continue
		}
		dir := filepath.Join(os.TempDir(), entry.Name())
		if lock, err := lockDir(dir); err == nil {
			_ = (&scratch{dir, lock}).remove() // What stays is tried again next time.
		}
	}
}

//go:build unix

package launcher

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

const profileLock = "SingletonLock"

// startTree starts cmd in a process group of its own, and returns a function
// that kills the group.
func startTree(cmd *exec.Cmd, commands, replies, lock *os.File) (kill func(), err error) {
	// Chrome speaks on descriptors 3 and 4. It also holds the scratch lock, so
	// that no sweep takes its profile while it exits after us.
	cmd.ExtraFiles = []*os.File{commands, replies, lock}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	return func() { _ = unix.Kill(-cmd.Process.Pid, unix.SIGKILL) }, nil
}

// lockDir locks a folder of this user's without waiting.
func lockDir(dir string) (*os.File, error) {
	f, err := os.OpenFile(dir, os.O_RDONLY|unix.O_DIRECTORY|unix.O_NOFOLLOW, 0)
	if err != nil {
		return nil, err
	}
	if err = unix.Flock(int(f.Fd()), unix.LOCK_EX|unix.LOCK_NB); err == nil {
		// The previous holder may have removed it since we opened it.
		var info unix.Stat_t
		if err = unix.Lstat(dir, &info); err == nil && int(info.Uid) != os.Geteuid() {
			err = fs.ErrPermission
		}
	}
	if err != nil {
		_ = f.Close()
		return nil, &fs.PathError{Op: "lock", Path: dir, Err: err}
	}
	return f, nil
}

func removeLocked(dir string) error { return os.RemoveAll(dir) }

// lockState reads the lock that Chrome keeps in its profile: a link to "host-pid".
func lockState(profile string) state {
	owner, err := os.Readlink(filepath.Join(profile, profileLock))
	if errors.Is(err, fs.ErrNotExist) {
		return unlocked
	}
	host, _ := os.Hostname()
	digits, here := strings.CutPrefix(owner, host+"-")
	pid, err := strconv.Atoi(digits)
	// A Flatpak numbers its processes by itself.
	if !here || err != nil || pid <= 0 || strings.Contains(profile, "/.var/app/") {
		return unknown
	}
	if errors.Is(unix.Kill(pid, 0), unix.ESRCH) {
		return dead
	}
	// Without its socket, the number may be another program's by now.
	if _, err := os.Stat(filepath.Join(profile, "SingletonSocket")); err != nil {
		return unknown
	}
	return alive
}

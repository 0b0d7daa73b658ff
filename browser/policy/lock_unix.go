//go:build unix

package policy

import (
	"os"

	"golang.org/x/sys/unix"
)

// lockFile locks f until it is closed, without waiting.
func lockFile(f *os.File) error { return unix.Flock(int(f.Fd()), unix.LOCK_EX|unix.LOCK_NB) }

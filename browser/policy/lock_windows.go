package policy

import (
	"os"

	"golang.org/x/sys/windows"
)

// lockFile locks f until it is closed, without waiting.
func lockFile(f *os.File) error {
	// Windows keeps readers from a locked range, so lock one far past the end.
	return windows.LockFileEx(windows.Handle(f.Fd()), windows.LOCKFILE_EXCLUSIVE_LOCK|windows.LOCKFILE_FAIL_IMMEDIATELY,
		0, 1, 0, &windows.Overlapped{OffsetHigh: 1 << 30})
}

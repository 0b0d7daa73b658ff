package launcher

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

const (
	lockName    = "lock"     // ours, in a scratch folder
	profileLock = "lockfile" // Chrome's
)

// startTree starts cmd in a job that ends with this process, and returns a
// function that ends it sooner.
func startTree(cmd *exec.Cmd, commands, replies, _ *os.File) (kill func(), err error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, fmt.Errorf("making a job for Chrome's processes: %w", err)
	}
	kill = func() { _ = windows.CloseHandle(job) }
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if err == nil {
		// Windows has no descriptors 3 and 4: a flag names inherited handles.
		in, out := commands.Fd(), replies.Fd()
		cmd.Args = slices.Insert(cmd.Args, 1, fmt.Sprintf("--remote-debugging-io-pipes=%d,%d", in, out))
		cmd.SysProcAttr = &syscall.SysProcAttr{AdditionalInheritedHandles: []syscall.Handle{syscall.Handle(in), syscall.Handle(out)}}
		err = cmd.Start()
	}
	if err != nil {
		kill()
		return nil, err
	}
	// Outside the job Chrome still exits when its pipe closes.
	_ = cmd.Process.WithHandle(func(process uintptr) {
		_ = windows.AssignProcessToJobObject(job, windows.Handle(process))
	})
	return kill, nil
}

// lockDir locks a folder without waiting, by a file in it that nobody else can
// open and that goes away when closed.
func lockDir(dir string) (*os.File, error) {
	path := filepath.Join(dir, lockName)
	name, err := windows.UTF16PtrFromString(path)
	if err != nil {
		return nil, err
	}
	handle, err := windows.CreateFile(name, windows.GENERIC_WRITE, 0, nil, windows.OPEN_ALWAYS, windows.FILE_FLAG_DELETE_ON_CLOSE, 0)
	if err != nil {
		return nil, &fs.PathError{Op: "lock", Path: dir, Err: err}
	}
	return os.NewFile(uintptr(handle), path), nil
}

// removeLocked removes all that can go while dir is locked.
func removeLocked(dir string) error {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if entry.Name() != lockName {
			err = errors.Join(err, os.RemoveAll(filepath.Join(dir, entry.Name())))
		}
	}
	return err
}

// lockState looks for the file that Chrome holds open in its profile, and that
// Windows deletes when Chrome ends.
func lockState(profile string) state {
	path := filepath.Join(profile, profileLock)
	f, err := os.OpenFile(path, os.O_WRONLY, 0)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return unlocked
	case errors.Is(err, windows.ERROR_SHARING_VIOLATION):
		return alive
	case err != nil:
		return unknown
	}
	_ = f.Close()
	return dead // left by a power cut
}

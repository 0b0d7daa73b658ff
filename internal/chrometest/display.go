package chrometest

import (
	"bufio"
	"os"
	"os/exec"
	"strings"
	"testing"
)

// Program returns the path of a program that a test needs, or fails the test
// with the name of the Debian package that has it.
func Program(t testing.TB, name, debian string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		t.Fatalf("this test needs %s: run `make test`, or install the package %s", name, debian)
	}
	return path
}

// Display starts a virtual X screen of 1400x1000, and points DISPLAY at it until
// the test ends. Call it before Start with Headful, in a test that is not parallel.
func Display(t testing.TB) {
	t.Helper()
	// Xvfb picks a free display, and prints its number once it is ready.
	xvfb := exec.Command(Program(t, "Xvfb", "xvfb"), "-displayfd", "1", "-screen", "0", "1400x1000x24", "-nolisten", "tcp", "-noreset")
	out, err := xvfb.StdoutPipe()
	Must(t, err)
	Must(t, xvfb.Start())
	t.Cleanup(func() {
		_ = xvfb.Process.Signal(os.Interrupt) // so that it removes its socket
		_ = xvfb.Wait()
	})
	number, err := bufio.NewReader(out).ReadString('\n')
	if err != nil {
		t.Fatalf("Xvfb did not start: %v", err)
	}
	t.Setenv("DISPLAY", ":"+strings.TrimSpace(number))
	t.Setenv("WAYLAND_DISPLAY", "")
	t.Setenv("XDG_SESSION_TYPE", "x11")
}

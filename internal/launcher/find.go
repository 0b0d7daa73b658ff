package launcher

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
)

// Find returns the path of Chrome, Chromium or Edge: the one that
// AXDRIVE_CHROME names, or else the first on PATH or in a usual place.
func Find() (string, error) {
	if name := os.Getenv("AXDRIVE_CHROME"); name != "" {
		path, err := exec.LookPath(name)
		if err != nil {
			return "", fmt.Errorf("AXDRIVE_CHROME must name the browser's program file: %w", err)
		}
		return path, nil
	}
	return findAmong(programs(runtime.GOOS), runtime.GOOS)
}

func findAmong(names []string, goos string) (string, error) {
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	install := "`sudo apt-get install chromium` (Debian) or `sudo dnf install chromium` (Fedora)"
	switch goos {
	case "darwin":
		install = "`brew install --cask google-chrome`"
	case "windows":
		install = "`winget install Google.Chrome`"
	}
	return "", fmt.Errorf("found no Chrome, Chromium or Edge: install one with %s, or from https://www.google.com/chrome/, or set AXDRIVE_CHROME to its program file", install)
}

// programs lists names on PATH, then usual places, each with the best first.
func programs(goos string) []string {
	names := []string{
		"google-chrome", "google-chrome-stable", "chromium", "chromium-browser", "chrome",
		"microsoft-edge", "microsoft-edge-stable", "msedge",
	}
	switch goos {
	case "darwin":
		home, _ := os.UserHomeDir()
		for _, app := range []string{"Google Chrome", "Chromium", "Microsoft Edge"} {
			names = append(names, under([]string{"/", home}, "Applications/"+app+".app/Contents/MacOS/"+app)...)
		}
	case "windows":
		roots := []string{os.Getenv("ProgramFiles"), os.Getenv("ProgramFiles(x86)"), os.Getenv("LOCALAPPDATA")}
		names = append(names, under(roots,
			"Google/Chrome/Application/chrome.exe", "Chromium/Application/chrome.exe", "Microsoft/Edge/Application/msedge.exe")...)
	default:
		names = append(names, "/opt/google/chrome/chrome", "/usr/bin/chromium", "/usr/bin/chromium-browser",
			"/snap/bin/chromium", "/opt/microsoft/msedge/msedge")
	}
	return names
}

// under joins each path to each root that is set.
func under(roots []string, paths ...string) []string {
	var joined []string
	for _, path := range paths {
		for _, root := range roots {
			if root != "" {
				joined = append(joined, filepath.Join(root, path))
			}
		}
	}
	return joined
}
